/**
 * Finds a region's text where the page repeats it. masking/repeats.py explains the rules, which
 * keep an author from having the site's own controls masked.
 */

import {
  charCodeAt,
  collapse,
  fromCharCode,
  includes,
  lower,
  parseJson,
  replaceMatches,
  slice,
  test,
  wholly,
} from "../builtins.js";
import { List, SafeMap, SafeSet } from "../collections.js";
import {
  ELEMENT,
  attributeNames,
  getAttribute,
  isConnected,
  localName,
  nodeType,
  parentNode,
  textContent,
} from "../dom.js";
import { PAGE } from "../settings.js";
import { WORDLESS, isField, maskField, needsMask, valueOf } from "./fields.js";
import { addRegion } from "./regions.js";
import { writeAttribute } from "./writes.js";

const { repeatMin: MIN_CHARS, repeatKey: KEY_CHARS } = VOCABULARY;
const SPOKEN = wholly(VOCABULARY.spokenAttributes);
const WORKING = wholly(VOCABULARY.workingAttributes);
const WORKING_VALUE = wholly(VOCABULARY.workingValue, "");
const ADDRESS_HOLDER = wholly(VOCABULARY.addressAttributes);
const CONTROLS = wholly(VOCABULARY.controls);
const CONTROL_ROLES = wholly(VOCABULARY.controlRoles);
const CONTROL_LABEL = wholly(VOCABULARY.controlLabel);
const ANY_PLACEHOLDER = /\[masked [a-z0-9-]{1,32} [0-9a-f]{12}\]/g;
const BLANKS = "\0".repeat(64);
const WATCHED_WORDS = 200000;

/** @type {SafeSet<string>} */
const repeatKeys = new SafeSet();
/** @type {SafeSet<string>} */
const repeatStarts = new SafeSet();
/**
 * Elements by the start of each word in their attributes: a region may come after its repeat.
 * @type {SafeMap<string, SafeSet<Element>>}
 */
const watchedWords = new SafeMap();
let wordsSincePruning = 0;
/** @type {SafeSet<Element>} */
const suspects = new SafeSet();

/** @type {(text: string) => string} Lower case, at the same length. */
const fold = (text) => lower(replaceMatches(text, /\u0130/g, () => "i"));
/** @type {(code: number) => boolean} */
const isWordCode = (code) => (code >= 97 && code <= 122) || (code >= 48 && code <= 57);

/** @param {string} text */
export function rememberMasked(text) {
  if (text.length < MIN_CHARS) return;
  const key = fold(slice(collapse(slice(text, 0, 512)), 0, KEY_CHARS));
  if (key.length < MIN_CHARS || repeatKeys.has(key) || test(WORDLESS, key)) return;
  repeatKeys.add(key);
  const start = slice(key, 0, MIN_CHARS);
  repeatStarts.add(start);
  watchedWords.get(start)?.forEach((element) => suspects.add(element));
  watchedWords.delete(start);
}

for (const key of PAGE.repeats) {
  repeatKeys.add(key);
  repeatStarts.add(slice(key, 0, MIN_CHARS));
}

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

/** @type {(plain: string, holder?: Element) => List<{start: number, end: number}>} */
function spansIn(plain, holder) {
  const folded = replaceMatches(fold(plain), ANY_PLACEHOLDER, (one) =>
    slice(BLANKS, 0, one[0].length),
  );
  /** @type {List<{start: number, end: number}>} */
  const spans = new List();
  for (let start = 0; start + MIN_CHARS <= folded.length; start++) {
    if (charCodeAt(folded, start) <= 32 || isWordCode(charCodeAt(folded, start - 1))) continue;
    const word = slice(folded, start, start + MIN_CHARS);
    const end = repeatStarts.has(word) ? repeatEnd(folded, start) : 0;
    if (end) {
      spans.push({ start, end });
      start = end - 1;
    } else if (holder) watchWord(word, holder);
  }
  return spans;
}

/** @type {(folded: string, start: number) => number} */
function repeatEnd(folded, start) {
  for (let length = KEY_CHARS; length >= MIN_CHARS; length--) {
    const end = start + length;
    if (end > folded.length || !repeatKeys.has(slice(folded, start, end))) continue;
    if (length === KEY_CHARS) return folded.length;
    if (!isWordCode(charCodeAt(folded, end)) || charCodeAt(folded, end - 1) > 127) return end;
  }
  return 0;
}

/** @type {(match: RegExpExecArray) => string} */
const unescaped = (match) =>
  match[1] ? fromCharCode(+`0x${match[1]}`) : includes("nrt", match[2]) ? " " : match[2];

/** @type {(text: string, holder?: Element) => boolean} */
export const repeatsMasked = (text, holder) =>
  spansIn(collapse(replaceMatches(text, /\\u([0-9a-f]{4})|\\(.)/gi, unescaped)), holder).length > 0;

/**
 * @param {string} text
 * @param {Element} [holder] The element whose attribute it is.
 */
export function withoutRepeats(text, holder) {
  const plain = collapse(text);
  const spans = spansIn(plain, holder);
  const isLabel = spans.length > 0 && holder && test(CONTROL_LABEL, plain) && isControl(holder);
  let result = "";
  let done = 0;
  for (const { start, end } of spans) {
    if (isLabel && (start === 0 || plain[start] === lower(plain[start]))) continue;
    result += slice(plain, done, start) + addRegion("text", "repeat", slice(plain, start, end));
    done = end;
  }
  return done ? result + slice(plain, done) : text;
}

/** @param {Element} element */
function isControl(element) {
  const tag = localName(element);
  if (test(CONTROLS, tag) || test(CONTROL_ROLES, getAttribute(element, "role") ?? "")) return true;
  if (tag === "a") return !test(/\p{L}/u, textContent(element) ?? "");
  const parent = /** @type {Element | null} */ (parentNode(element));
  return parent !== null && nodeType(parent) === ELEMENT && localName(parent) === "button";
}

/** @type {(text: string, holder: Element) => boolean} */
const isRepeatingData = (text, holder) => !test(WORKING_VALUE, text) && repeatsMasked(text, holder);

/** @type {(data: string, holder: Element) => string} JSON keeps its shape. */
function maskedData(data, holder) {
  try {
    if (!test(/^\s*[[{]/, data) || !parseJson(data)) throw null;
  } catch {
    return addRegion("value", "repeat", data);
  }
  return replaceMatches(data, /"(?:\\.|[^"\\])*"(?=(\s*:)?)/g, (literal) => {
    const text = parseJson(literal[0]);
    const isMasked = !literal[1] && isRepeatingData(text, holder);
    return isMasked ? `"${addRegion("value", "repeat", text)}"` : literal[0];
  });
}

/** @type {SafeMap<string, "spoken" | "working" | "data">} */
const attributeUses = new SafeMap();

/** @type {(element: Element, name: string) => void} */
export function maskRepeatIn(element, name) {
  let use = attributeUses.get(name);
  if (!use) {
    use = test(SPOKEN, name) ? "spoken" : test(WORKING, name) ? "working" : "data";
    attributeUses.set(name, use);
  }
  const value = use === "working" ? "" : (getAttribute(element, name) ?? "");
  if (value.length < MIN_CHARS) return;
  const type = name === "value" ? (getAttribute(element, "type") ?? "") : "";
  if (use === "spoken" || type === "submit" || type === "button" || type === "reset") {
    writeAttribute(element, name, withoutRepeats(value, element));
  } else if (name === "value" && isField(element)) {
    if (needsMask(value) && isRepeatingData(value, element)) maskField(element, "repeat");
  } else if (test(ADDRESS_HOLDER, name) && !test(/\s/, value)) {
    return;
  } else if (isRepeatingData(value, element)) {
    writeAttribute(element, name, maskedData(value, element));
  }
}

/** @param {Element} element An element outside every region. */
export function maskRepeats(element) {
  const names = attributeNames(element);
  for (let index = 0; index < names.length; index++) maskRepeatIn(element, names[index]);
  const value = isField(element) ? valueOf(element) : "";
  if (value === getAttribute(element, "value") || !needsMask(value)) return;
  if (isRepeatingData(value, element)) maskField(element, "repeat");
}

/** @param {(element: Element) => void} action For each element that a new region may repeat. */
export function takeSuspects(action) {
  suspects.forEach((element) => {
    suspects.delete(element);
    if (isConnected(element)) action(element);
  });
}
