/** Puts a call's arguments into a form. If one doesn't fit, none is put in. */

import { FieldEvent, List, bare, enumerableKeys, expand, fireEvent, isArray } from "../shared.js";
import { localName, putAreaValue, putChecked, putInputValue, putSelected } from "../shared.js";
import { test, trim } from "../shared.js";
import { choicesOf, parametersOf, shownValue } from "./controls.js";

/** @typedef {import("./controls.js").Parameter} Parameter */

const NUMERAL = /^(?:-?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?)?$/i;
// React doesn't hear of a value that is set through the element's own property.

/** @type {(control: Element, hasChanged?: boolean) => void} */
function announceInput(control, hasChanged = true) {
  if (hasChanged)
    fireEvent(control, new FieldEvent("input", bare({ bubbles: true, composed: true })));
  fireEvent(control, new FieldEvent("change", bare({ bubbles: true })));
}

/** @type {(box: any, isChecked: boolean) => void} */
function checkBox(box, isChecked) {
  const hasChanged = box.checked !== isChecked;
  putChecked(box, isChecked);
  announceInput(box, hasChanged);
}

/** @type {(choice: Element, value: string) => boolean} The proxy restores an agent's placeholder. */
const hasValue = (choice, value) =>
  shownValue(choice) === value || expand(shownValue(choice)) === value;

/** @type {(parameter: Parameter, values: List<string>) => (() => void) | null} */
function choosing(parameter, values) {
  const choices = choicesOf(parameter);
  if (!values.every((value) => choices.some((choice) => hasValue(choice, value)))) return null;
  const { kind, controls } = parameter;
  return () => {
    let hasChanged = false;
    for (const choice of choices) {
      const isChosen = values.some((value) => hasValue(choice, value));
      if (kind === "checkboxes" || (kind === "radio" && isChosen)) checkBox(choice, isChosen);
      else if (kind === "multiple" || (kind === "select" && isChosen)) {
        hasChanged ||= choice.selected !== isChosen;
        putSelected(choice, isChosen);
      }
    }
    if (hasChanged) announceInput(controls[0]);
  };
}

/** @type {(parameter: Parameter, value: unknown) => (() => void) | null} Null if it doesn't fit. */
function fillingWith(parameter, value) {
  const { kind } = parameter;
  const control = /** @type {any} */ (parameter.controls[0]);
  if (kind === "multiple" || kind === "checkboxes") {
    if (!isArray(value)) return null;
    const values = new List();
    for (const each of new List(value)) values.push(`${each}`);
    return choosing(parameter, values);
  }
  if (typeof value === "object") return null;
  const text = `${value}`;
  if (kind === "select" || kind === "radio") return choosing(parameter, new List([text]));
  if (kind === "checkbox") {
    if (!test(/^(?:true|false|0|1)$/i, text)) return null;
    return () => checkBox(control, test(/^(?:true|1)$/i, text));
  }
  if ((kind === "number" || kind === "range") && !test(NUMERAL, text)) return null;
  const put = localName(control) === "input" ? putInputValue : putAreaValue;
  // The browser empties a date or a time that it can't read.
  const trial = control.cloneNode();
  put(trial, text);
  if (trim(text) && !shownValue(trial)) return null;
  return () => {
    if (shownValue(control) === text) return;
    put(control, text);
    announceInput(control);
  };
}

/** @type {(form: HTMLFormElement, input: any) => string} What is wrong with the input, if anything. */
export function fillForm(form, input) {
  const parameters = parametersOf(form);
  const steps = new List();
  for (const name of new List(enumerableKeys(input))) {
    const parameter = parameters.get(name);
    if (!parameter) {
      return `Input contains a parameter "${name}" but there is no such parameter for the tool`;
    }
    const step = fillingWith(parameter, input[name]);
    const quoted = typeof input[name] === "string" ? ` "${input[name]}"` : "";
    if (!step) return `Invalid value${quoted} for parameter ${name}`;
    steps.push(step);
  }
  for (const step of steps) step();
  return "";
}
