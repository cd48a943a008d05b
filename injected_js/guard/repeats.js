/** Remembers what has been masked, and finds it again however a page has escaped it. */

import { collapse, fromCharCode, includes, replaceMatches } from "../builtins.js";
import { List, SafeMap, SafeSet } from "../collections.js";
import { isConnected } from "../dom.js";
import { PAGE } from "../settings.js";
import { selectors } from "./rules.js";
import { TextIndex } from "./text_index.js";

const WATCHED_WORDS = 200000;
const ESCAPE = /\\u([0-9a-f]{4})|\\x([0-9a-f]{2})|\\(.)/gi;
const REFERENCE = /&(?:#(x[0-9a-f]{1,4}|\d{1,5})|(amp|lt|gt|quot|apos|nbsp));/gi;
const PERCENT_CODED = /(?:%[0-9a-f]{2})+/gi;
const NAMED_CHARACTERS = new SafeMap();
for (const pair of Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" })) {
  NAMED_CHARACTERS.set(pair[0], pair[1]);
}

const decodeComponent = decodeURIComponent;
const maskedTexts = new TextIndex(PAGE.repeats);
/** Those whose rule says `everywhere`. */
export const textsEverywhere = new TextIndex(PAGE.everywhere);
/**
 * Elements by the start of each word in their attributes: a region may come after its repeat.
 * @type {SafeMap<string, SafeSet<Element>>}
 */
const watchedWords = new SafeMap();
let wordsSincePruning = 0;
/** @type {SafeSet<Element>} */
const suspects = new SafeSet();

/** @type {(text: string, isEverywhere?: boolean) => void} */
export function rememberMasked(text, isEverywhere = false) {
  if (isEverywhere && textsEverywhere.add(text)) selectors.version++;
  const start = maskedTexts.add(text);
  if (!start || !watchedWords.size) return;
  watchedWords.get(start)?.forEach((element) => suspects.add(element));
  watchedWords.delete(start);
}

/** @type {(element?: Element) => ((word: string) => void) | undefined} */
const watcherFor = (element) => element && ((word) => watchWord(word, element));

/** @type {(word: string, element: Element) => void} */
function watchWord(word, element) {
  if (++wordsSincePruning > WATCHED_WORDS) {
    wordsSincePruning = 0;
    watchedWords.forEach((elements, each) => {
      elements.forEach((one) => isConnected(one) || elements.delete(one));
      if (!elements.size) watchedWords.delete(each);
    });
  }
  const elements = watchedWords.get(word) ?? new SafeSet();
  watchedWords.set(word, elements.add(element));
}

/** @type {(code: string) => string} */
export const unescaped = (code) =>
  replaceMatches(code, ESCAPE, (one) => {
    if (one[3] === undefined) return fromCharCode(+`0x${one[1] ?? one[2]}`);
    return includes("nrt", one[3]) ? " " : one[3];
  });

/** @type {(markup: string) => string} */
const withoutReferences = (markup) =>
  replaceMatches(markup, REFERENCE, (one) =>
    one[1] ? fromCharCode(+`0${one[1]}`) : (NAMED_CHARACTERS.get(one[2]) ?? " "),
  );

/** @type {(address: string) => string} */
export const unquoted = (address) =>
  replaceMatches(address, PERCENT_CODED, (one) => {
    try {
      return decodeComponent(one[0]);
    } catch {
      return one[0];
    }
  });

// JSON can hold JSON. The text may itself look escaped, so it is looked for at each step.
const DECODERS = new List([unescaped, unescaped, withoutReferences, unquoted]);

/**
 * @param {string} code
 * @param {Element} [holder] It is looked at again if a later region may be in the code.
 */
export function repeatsMasked(code, holder) {
  const missed = watcherFor(holder);
  if (maskedTexts.spansIn(collapse(code), missed).length) return true;
  for (let index = 0; index < DECODERS.length; index++) {
    const decoded = DECODERS[index](code);
    if (decoded !== code && maskedTexts.spansIn(collapse(decoded), missed).length) return true;
    code = decoded;
  }
  return false;
}

/**
 * @param {string} text
 * @param {Element} [holder]
 * @param {(plain: string, span: import("./text_index.js").Span) => boolean} [counts]
 */
export const withoutRepeats = (text, holder, counts = () => true) =>
  maskedTexts.replace(text, counts, watcherFor(holder));

/** @param {(element: Element) => void} action For each element that a new region may repeat. */
export function takeSuspects(action) {
  suspects.forEach((element) => {
    suspects.delete(element);
    if (isConnected(element)) action(element);
  });
}
