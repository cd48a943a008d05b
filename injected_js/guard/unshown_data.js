/**
 * Markup or JSON that a script keeps in a `data-` attribute. The judge sees its words only once
 * they are drawn, so until then they are masked, and the page's scripts get the original.
 */

import { parseJson, replaceMatches, slice, test } from "../builtins.js";
import { addRegion, isPlaceholder } from "./regions.js";

const MARKUP = new RegExp(VOCABULARY.copies.markup);
const STRING = /"[^"\\]*(?:\\[^]?[^"\\]*)*"?/g;
// As in masking/injection/attribute_data.py. A single word is masked only if it is a copy.
const WORDS = /[^!-~]|\\u/;

/** @param {string} literal */
function textOf(literal) {
  try {
    return parseJson(literal);
  } catch {
    return slice(literal, 1);
  }
}

/** @param {string} value JSON keeps its shape, since a custom element is told of the change. */
export function withoutUnshownWords(value) {
  if (test(MARKUP, value)) return addRegion("value", "repeat", value);
  if (!test(/^\s*[{[]/, value)) return value;
  return replaceMatches(value, STRING, ({ 0: literal }) => {
    const stays = !test(WORDS, literal) || isPlaceholder(slice(literal, 1, -1));
    return stays ? literal : `"${addRegion("value", "repeat", textOf(literal))}"`;
  });
}
