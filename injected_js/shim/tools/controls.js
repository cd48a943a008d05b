/** A form's controls, grouped into the parameters of its tool. */

import { ELEMENT, List, SafeMap, TEXT, areaValue, collapse, collectionLength } from "../shared.js";
import { dataOf, eachMatch, firstChild, formElements, getAttribute } from "../shared.js";
import { inputValue, localName, lower, matches, nextSibling, nodeType } from "../shared.js";
import { optionValue, test, trim } from "../shared.js";

/**
 * @typedef {object} Parameter
 * @property {string} kind An input's type, "textarea", "select", "checkboxes" or "multiple".
 * @property {List<Element>} controls
 */

const NO_PARAMETER = /^(?:submit|reset|button|image|file)$/;
const LABELLED = /^(?:input|select|textarea|button|output|meter|progress)$/;

/** @type {(form: HTMLFormElement) => List<Element>} */
export function controlsOf(form) {
  const all = formElements(form);
  const controls = new List();
  for (let index = 0; index < collectionLength(/** @type {any} */ (all)); index++)
    controls.push(all[index]);
  return controls;
}

/** @type {(control: any) => string} As the agent sees it. The page's getter gives the original. */
export const shownValue = (control) =>
  (localName(control) === "option"
    ? optionValue
    : localName(control) === "input"
      ? inputValue
      : areaValue)(control);

/** @type {(control: Element) => string} */
function kindOfControl(control) {
  const tag = localName(control);
  if (tag === "select") return getAttribute(control, "multiple") === null ? tag : "multiple";
  if (tag !== "input") return tag === "textarea" ? tag : "";
  const type = lower(getAttribute(control, "type") ?? "text");
  const isDescribed = getAttribute(control, "toolparamdescription") !== null;
  return test(NO_PARAMETER, type) || (type === "hidden" && !isDescribed) ? "" : type || "text";
}

/** @type {(form: HTMLFormElement) => SafeMap<string, Parameter>} */
export function parametersOf(form) {
  /** @type {SafeMap<string, Parameter>} */
  const parameters = new SafeMap();
  for (const control of controlsOf(form)) {
    const name = trim(getAttribute(control, "name") ?? "");
    const kind = kindOfControl(control);
    const isFixed = "textarea[readonly], input[readonly]:not([type=checkbox i], [type=radio i])";
    if (!name || !kind || matches(control, `:disabled, ${isFixed}`)) continue;
    const group = parameters.get(name) ?? { kind, controls: new List() };
    parameters.set(name, group);
    if (group.controls.push(control) === 1) continue;
    // Only radio buttons and check boxes can share a name.
    const isBoxes = kind === "checkbox" && (group.kind === kind || group.kind === "checkboxes");
    if (isBoxes) group.kind = "checkboxes";
    else if (kind !== "radio" || group.kind !== kind) group.kind = "";
  }
  parameters.forEach(({ kind }, name) => kind || parameters.delete(name));
  return parameters;
}

/** @type {(node: Node) => string} Without the text of the controls in it. */
function labelText(node) {
  let text = "";
  for (let child = firstChild(node); child; child = nextSibling(child)) {
    if (nodeType(child) === TEXT) text += dataOf(child);
    else if (nodeType(child) === ELEMENT) {
      if (!test(LABELLED, localName(/** @type {Element} */ (child)))) text += labelText(child);
    }
  }
  return text;
}

/** @type {(control: any) => string} Read from the DOM, so what is masked there stays masked. */
export function labelOfControl(control) {
  let joined = "";
  for (const label of new List(control.labels ?? [])) {
    const text = trim(labelText(label));
    if (collapse(text)) joined += (joined && "; ") + text;
  }
  return joined;
}

/** @type {(parameter: Parameter) => List<any>} Its options, or its boxes or buttons. */
export function choicesOf({ controls }) {
  if (localName(controls[0]) !== "select") return controls;
  const options = new List();
  eachMatch(controls[0], "option", (option) => options.push(option));
  return options;
}
