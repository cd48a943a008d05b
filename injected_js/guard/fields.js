/** Form fields. Their values become placeholders, which the proxy restores on the way out. */

import { collapse, getter, lower, setter, test, trim, wholly } from "../builtins.js";
import { SafeSet } from "../collections.js";
import {
  XHTML,
  dataOf,
  firstChild,
  getAttribute,
  localName,
  namespaceOf,
  nextSibling,
  nodeType,
  TEXT,
  textContent,
} from "../dom.js";
import { addRegion, isPlaceholder } from "./regions.js";
import { eraseAttribute, writeAttribute, writeData } from "./writes.js";

export const WORDLESS = wholly(VOCABULARY.wordless);
const TEXT_INPUTS = wholly(VOCABULARY.textInputs);
const TYPED_VALUES = 2000;

const inputValue = getter(HTMLInputElement.prototype, "value");
const setInputValue = setter(HTMLInputElement.prototype, "value");
const areaValue = getter(HTMLTextAreaElement.prototype, "value");
const setAreaValue = setter(HTMLTextAreaElement.prototype, "value");

/** @type {SafeSet<string>} */
const typedValues = new SafeSet();

/** @type {(element: Element) => boolean} */
export function isField(element) {
  const tag = localName(element);
  const isNamed = tag === "input" || tag === "textarea" || tag === "option";
  return isNamed && namespaceOf(element) === XHTML;
}

/** @type {(field: any) => string} */
export function valueOf(field) {
  const tag = localName(field);
  return tag === "input" ? inputValue(field) : tag === "textarea" ? areaValue(field) : "";
}

/**
 * What the agent typed stays visible, even after a framework has written it back.
 * @param {string} value
 */
export function rememberTyped(value) {
  if (typedValues.size >= TYPED_VALUES) typedValues.clear();
  typedValues.add(lower(trim(value)));
}

/** @type {(value: string) => boolean} */
export const needsMask = (value) =>
  trim(value) !== "" && !isPlaceholder(trim(value)) && !typedValues.has(lower(trim(value)));

/**
 * Masks a field's default value, its text and its current value.
 * @param {Element} field
 * @param {string} label
 * @returns {string} The placeholder that it now shows, if it shows one.
 */
export function maskField(field, label) {
  const tag = localName(field);
  const type = lower(getAttribute(field, "type") ?? "");
  const name = getAttribute(field, "name") ?? "";
  /** @param {string} value */
  const placeholderFor = (value) => {
    if (tag === "input" && !test(TEXT_INPUTS, type)) writeAttribute(field, "type", "text");
    eraseAttribute(field, "pattern");
    return addRegion("value", label, value, name);
  };

  const given = getAttribute(field, "value") ?? "";
  const isChoice = tag !== "input" || type === "checkbox" || type === "radio";
  if (needsMask(given) && !(isChoice && test(WORDLESS, given))) {
    writeAttribute(field, "value", placeholderFor(given));
  }
  const text = tag === "button" ? "" : (textContent(field) ?? "");
  if (needsMask(text)) setText(field, placeholderFor(tag === "option" ? collapse(text) : text));
  const value = isChoice && tag !== "textarea" ? "" : valueOf(field);
  if (type !== "file" && needsMask(value)) {
    (tag === "input" ? setInputValue : setAreaValue)(
      /** @type {never} */ (field),
      placeholderFor(value),
    );
  }
  const shown = trim(tag === "option" ? (textContent(field) ?? "") : valueOf(field));
  return isPlaceholder(shown) ? shown : "";
}

/**
 * Keeps every node, since a framework may hold on to them.
 * @type {(parent: Node, text: string) => string}
 */
function setText(parent, text) {
  for (let node = firstChild(parent); node; node = nextSibling(node)) {
    if (nodeType(node) !== TEXT) text = setText(node, text);
    else {
      if (dataOf(node) !== text) writeData(node, text);
      text = "";
    }
  }
  return text;
}
