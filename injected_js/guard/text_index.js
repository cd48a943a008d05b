/**
 * Hashes of the runs of letters in a text, folded as masking/copies/words.py folds them. They only
 * tell what may be a copy: the proxy decides, so a collision costs a question and nothing else.
 */

import { charCodeAt, fromCharCode, lower, test, uncurry } from "../builtins.js";

const { shortestText: SHORTEST_TEXT, shortestRun: SHORTEST_RUN } = VOCABULARY.copies;
const UNSPACED = new RegExp(`[${VOCABULARY.copies.unspaced}]`);
const UNSEEN = 0;
const GAP = 1;
const ACCENT = 2;
const LETTER = 3;
const WORD = 4;
const WORD_START = 0x10000;

/** @type {(text: string, form: string) => string} */
const normalize = uncurry(String.prototype.normalize);
const { imul } = Math;
const Codes = Int32Array;
const kinds = new Uint8Array(0x10000);
let letters = new Codes(0);
let room = 0;

/** @param {number} code */
function kindOf(code) {
  const character = fromCharCode(code);
  if (test(/[\u0300-\u036f\u3099\u309a]/, character)) return ACCENT;
  return test(UNSPACED, character) ? WORD : test(/[\p{L}\p{N}]/u, character) ? LETTER : GAP;
}

/** @param {string} text Fills `letters`, and gives their count. */
function fold(text) {
  text = lower(normalize(text, "NFKD"));
  if (room <= 2 * text.length) letters = new Codes((room = 4 * text.length + 1));
  let count = 0;
  let start = WORD_START;
  for (let index = 0; index < text.length; index++) {
    const code = charCodeAt(text, index);
    if (kinds[code] === UNSEEN) kinds[code] = kindOf(code);
    const kind = kinds[code];
    if (kind === ACCENT) continue;
    if (kind === WORD) letters[count++] = code | WORD_START;
    if (kind !== GAP) letters[count++] = kind === WORD ? code : code | start;
    start = kind === LETTER ? 0 : WORD_START;
  }
  letters[count] = WORD_START;
  return count;
}

/**
 * @param {string} text
 * @param {boolean} isMasked A masked text that is shorter than a run counts only as a whole.
 * @param {(key: number) => void} action
 */
export function eachKey(text, isMasked, action) {
  const count = fold(text);
  for (let start = 0; start < count; start++) {
    if (letters[start] < WORD_START) continue;
    let key = 0;
    for (let length = 1; length <= SHORTEST_RUN && start + length <= count; length++) {
      key = (imul(key, 65599) + (letters[start + length - 1] & 0xffff)) & 0x3fffffff;
      const isWhole = isMasked ? length === count : letters[start + length] >= WORD_START;
      if (length === SHORTEST_RUN || (isWhole && length >= SHORTEST_TEXT)) action(key);
    }
  }
}
