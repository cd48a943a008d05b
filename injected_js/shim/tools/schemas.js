/** The input schema of a form, as Chromium makes it. */

import { List, bare, closestTo, getAttribute, localName, test, textContent } from "../shared.js";
import { trim } from "../shared.js";
import { choicesOf, labelOfControl, parametersOf, shownValue } from "./controls.js";
import { toJson } from "./json.js";

/** @typedef {import("./controls.js").Parameter} Parameter */

const DATE_NOTE = "Dates MUST be provided in 'YYYY-MM-DD' format.";
const MONTH_FORMAT = "[0-9]{4}-(0[1-9]|1[0-2])";
const TIME_FORMAT = "([01][0-9]|2[0-3]):[0-5][0-9]";
const DECIMAL = /^-?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?$/i;

/** @type {(control: Element, name: string) => number | undefined} */
function numberAttribute(control, name) {
  const text = getAttribute(control, name) ?? "";
  return test(DECIMAL, text) ? +text : undefined;
}

/** @type {(control: Element, isRange: boolean) => object} */
function numberSchema(control, isRange) {
  const minimum = numberAttribute(control, "min") ?? (isRange ? 0 : undefined);
  const maximum = numberAttribute(control, "max") ?? (isRange ? 100 : undefined);
  const given = numberAttribute(control, "step") ?? 0;
  const step = given > 0 ? given : 1;
  // Steps count from the least value, and `multipleOf` from zero.
  const steps = (minimum ?? numberAttribute(control, "value") ?? 0) / step;
  const offset = (steps < 0 ? -steps : steps) % 1;
  const isAligned = offset < 1e-9 || offset > 1 - 1e-9;
  const hasStep = isAligned && !test(/^any$/i, getAttribute(control, "step") ?? "");
  const pattern = isRange ? undefined : (getAttribute(control, "pattern") ?? undefined);
  return { type: "number", minimum, maximum, multipleOf: hasStep ? step : undefined, pattern };
}

/** @type {(control: Element) => string} */
function timeFormat(control) {
  const step = numberAttribute(control, "step") ?? 60;
  if (step >= 60) return TIME_FORMAT;
  return `${TIME_FORMAT}(:[0-5][0-9]${step < 1 ? "(\\.[0-9]{1,3})?" : ""})?`;
}

/** @type {(parameter: Parameter) => object} */
function choiceSchema(parameter) {
  const anyOf = new List();
  const values = new List();
  for (const choice of choicesOf(parameter)) {
    const isOption = localName(choice) === "option";
    const title = isOption ? textContent(choice) : labelOfControl(choice) || undefined;
    anyOf.push({ type: "string", const: shownValue(choice), title });
    values.push(shownValue(choice));
  }
  return { type: "string", anyOf, enum: values };
}

/** @type {(parameter: Parameter) => object} */
function valueSchema(parameter) {
  const { kind } = parameter;
  const control = parameter.controls[0];
  /** @type {(format: string) => object} */
  const formatted = (format) => ({ type: "string", format: `^${format}$` });
  switch (kind) {
    case "checkbox":
      return { type: "boolean" };
    case "number":
    case "range":
      return numberSchema(control, kind === "range");
    case "select":
    case "radio":
      return choiceSchema(parameter);
    case "multiple":
    case "checkboxes":
      return { type: "array", items: choiceSchema(parameter), uniqueItems: true };
    case "date":
      return { type: "string", format: "date" };
    case "datetime-local":
      return formatted(`${MONTH_FORMAT}-[0-9]{2}T${timeFormat(control)}`);
    case "month":
      return formatted(MONTH_FORMAT);
    case "week":
      return formatted("[0-9]{4}-W(0[1-9]|[1-4][0-9]|5[0-3])");
    case "time":
      return formatted(timeFormat(control));
    case "color":
      return formatted("#[0-9a-zA-Z]{6}");
  }
  const pattern = kind === "textarea" ? null : getAttribute(control, "pattern");
  return { type: "string", pattern: pattern ?? undefined };
}

/** @type {(parameter: Parameter) => string} */
function parameterDescription({ kind, controls }) {
  const control = controls[0];
  if (controls.length > 1) {
    const group = closestTo(control, "fieldset");
    const isShared = group && controls.every((each) => closestTo(each, "fieldset") === group);
    return (isShared && getAttribute(group, "toolparamdescription")) || "";
  }
  const text =
    getAttribute(control, "toolparamdescription") ||
    labelOfControl(control) ||
    trim(getAttribute(control, "aria-description") ?? "");
  if (kind !== "date") return text;
  return text ? `${text} (${DATE_NOTE})` : DATE_NOTE;
}

/** @type {(form: HTMLFormElement) => string} */
export function schemaOfForm(form) {
  /** @type {Record<string, object>} */
  const properties = bare({});
  const required = new List();
  parametersOf(form).forEach((parameter, name) => {
    const description = parameterDescription(parameter) || undefined;
    properties[name] = { ...valueSchema(parameter), description };
    if (parameter.controls.some((each) => getAttribute(each, "required") !== null)) {
      required.push(name);
    }
  });
  return toJson({ type: "object", properties, required }) ?? "";
}
