/**
 * Words that a script keeps in an attribute. The judge sees them only once they are drawn, so until
 * then they are masked, and the page's scripts get the original: masking/copies/unshown.py.
 */

import { exec, parseJson, replaceMatches, slice, test, wholly } from "../builtins.js";
import { addRegion, isPlaceholder } from "./regions.js";
import { decoded } from "./repeats.js";

const PLAIN_WORD = new RegExp(VOCABULARY.copies.plainWord, "g");
// A string's first and last words touch its quotes, and so are not counted here.
const FEWEST_WORDS = VOCABULARY.copies.sentenceWords - 2;
const READ_BY_BROWSER = wholly(VOCABULARY.copies.readByTheBrowser);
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

/** @param {string} value Of a `data-` attribute. Markup and JSON there need no question. */
export function withoutUnshownWords(value) {
  if (test(MARKUP, value)) return addRegion("value", "repeat", value);
  if (!test(/^\s*[{[]/, value)) return value;
  return replaceMatches(value, STRING, ({ 0: literal }) => {
    const stays = !test(WORDS, literal) || isPlaceholder(slice(literal, 1, -1));
    return stays ? literal : `"${addRegion("value", "repeat", textOf(literal))}"`;
  });
}

/** @param {string} text */
function hasPlainWords(text) {
  let count = (PLAIN_WORD.lastIndex = 0);
  while (count < FEWEST_WORDS && exec(PLAIN_WORD, text)) count++;
  return count === FEWEST_WORDS;
}

/** @type {(name: string, value: string) => boolean} For data or code. The proxy decides. */
export function mayHoldUnshownWords(name, value) {
  if (!test(/[^!-~]|[<\\%]/, value) || test(READ_BY_BROWSER, name)) return false;
  if (test(MARKUP, value) || hasPlainWords(value)) return true;
  return test(/[\\%<&]/, value) && hasPlainWords(decoded(value));
}
