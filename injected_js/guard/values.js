/** Masks short values where they stand. Their elements keep their attributes, and keep working. */

import { indexOf, slice, trim } from "../builtins.js";
import { SafeWeakMap } from "../collections.js";
import { dataOf, firstElement, getAttribute, rootOf, textContent } from "../dom.js";
import { escapeHtml } from "./attributes.js";
import { isField, maskField } from "./fields.js";
import { addRegion, idOf, isPlaceholder } from "./regions.js";
import { rememberMasked } from "./repeats.js";
import { markups } from "./served_markup.js";
import { style } from "./styles.js";
import { eraseAttribute, writeAttribute, writeData } from "./writes.js";

/**
 * @typedef {object} Rewrite The text becomes `before`, a placeholder for `hidden`, and `after`.
 * @property {string} before
 * @property {string} hidden
 * @property {string} after
 * @property {string} label
 */

const VALUE_MARK = "data-maskproxy-value";

/** @type {SafeWeakMap<Node, {original: string, shown: string}>} */
const maskedTexts = new SafeWeakMap();

/** @type {(element: Element) => boolean} */
export const holdsAValue = (element) => getAttribute(element, VALUE_MARK) !== null;
/** @type {(node: Node) => boolean} */
export const isMaskedText = (node) => maskedTexts.get(node)?.shown === dataOf(node);

/** @param {Node} node A text node. A parser or a script may have added to its placeholder. */
export function originalText(node) {
  const data = dataOf(node);
  const known = maskedTexts.get(node);
  const at = known && (known.shown || !data) ? indexOf(data, known.shown) : -1;
  if (!known || at < 0) return data;
  return slice(data, 0, at) + known.original + slice(data, at + known.shown.length);
}

/** @param {Node} node It must be masked again, or judged, before the page goes on. */
export function unmaskText(node) {
  const original = originalText(node);
  maskedTexts.delete(node);
  if (original !== dataOf(node)) writeData(node, original);
}

/** @param {Rewrite} rewrite */
export function rewritten({ before, hidden, after, label }) {
  if (label !== "metadata") rememberMasked(hidden);
  const placeholder = addRegion("text", label, hidden);
  markups.set(placeholder, `<p>${escapeHtml(hidden)}</p>`);
  return before + placeholder + after;
}

/** @type {(node: Node, shown: string) => void} */
export function maskText(node, shown) {
  maskedTexts.set(node, { original: originalText(node), shown });
  if (dataOf(node) !== shown) writeData(node, shown);
}

/** @type {(element: Element, placeholder: string) => void} */
function mark(element, placeholder) {
  writeAttribute(element, "data-masked", idOf(placeholder));
  writeAttribute(element, VALUE_MARK, "");
  style(rootOf(element), false);
}

/** @param {Element} field */
export function maskValue(field) {
  const placeholder = maskField(field, "field");
  if (placeholder) mark(field, placeholder);
}

/** @param {Element} element One whose text has changed. */
export function markIfValue(element) {
  if (isField(element)) return;
  const text = firstElement(element) ? "" : trim(textContent(element) ?? "");
  if (isPlaceholder(text)) mark(element, text);
  else if (holdsAValue(element)) unmark(element);
}

/** @param {Element} element */
export function unmark(element) {
  eraseAttribute(element, "data-masked");
  eraseAttribute(element, VALUE_MARK);
}
