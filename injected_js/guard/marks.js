/**
 * Which texts have been judged already, each at its place. The same words at another place, such
 * as a button's in a row that a script adds, are judged anew.
 */

import { collapse, includes, replaceMatches, slice, test, trim, wholly } from "../builtins.js";
import { List, SafeMap, SafeSet, SafeWeakMap } from "../collections.js";
import { ELEMENT, getAttribute, localName, nodeType, parentNode } from "../dom.js";
import { eachPart } from "../parts.js";
import { PAGE } from "../settings.js";
import { isForeignFrame } from "./frames.js";
import { keyedHash } from "./hash.js";
import { isPlaceholder } from "./regions.js";

const PLACE_LEVELS = 3;
const MARK_CHARS = 6;
const REMEMBERED = 50000;
const PLAINLY_WORDLESS = /^[\s!-@[-`{-~]{0,72}$/;
const SIGNS = wholly(`[\\s\\d${VOCABULARY.signs}]{1,8}`);
const GAP = "[\\s\\d,.:/+-]";
const A_TIME = wholly(
  `now|(?=.*\\d)(?=.{1,72}$)${GAP}*(?:(?:${VOCABULARY.timeWords})(?:${GAP}+|$)){1,6}`,
);
const PLACEHOLDER = /\[masked [a-z0-9-]+ \w{12}\]/g;
const DIGITS = /\d+/g;
const NODE_CHARS = 2000;

/** @type {SafeSet<string>} Hashes, as masking/inference/served.py computes them. */
const served = new SafeSet();
/** @type {SafeSet<string>} */
const shown = new SafeSet();
/** @type {SafeWeakMap<Node, string>} What each node has shown, with a NUL round each text. */
const shownByNode = new SafeWeakMap();
/** @type {SafeMap<string, import("./values.js").Rewrite>} By a place and the exact text. */
const rewrites = new SafeMap();

// Over plain HTTP the proxy took a frame for a tab, so its verdicts may be too lenient.
const isMisjudged = isForeignFrame ? !PAGE.isStrict : PAGE.isPublication && top !== self;
eachPart((part) => new List(isMisjudged ? [] : part.marks).forEach((mark) => served.add(mark)));

/** @param {Node | null} holder */
export function placeOf(holder) {
  let place = "";
  for (let level = 0; holder && level < PLACE_LEVELS && nodeType(holder) === ELEMENT; level++) {
    const tag = localName(/** @type {Element} */ (holder));
    if (tag === "body" || tag === "html" || tag === "template") break;
    place += `${tag}.${getAttribute(/** @type {Element} */ (holder), "class") ?? ""}\0`;
    holder = parentNode(holder);
  }
  return place;
}

/** @type {(text: string) => string} What is left to judge of it. */
export function wordsIn(text) {
  if (!trim(text)) return "";
  const rest = replaceMatches(text, PLACEHOLDER, (one) => (isPlaceholder(one[0]) ? "" : one[0]));
  if (test(PLAINLY_WORDLESS, rest)) return "";
  const words = collapse(rest);
  return test(A_TIME, words) || test(SIGNS, words) ? "" : replaceMatches(words, DIGITS, () => "0");
}

/** @type {(place: string, attribute: string, words: string) => string} */
export const markOf = (place, attribute, words) => `${place}${attribute}\0${words}`;

/** @param {string} mark */
export function isKnown(mark) {
  if (shown.has(mark)) return true;
  if (!served.has(slice(keyedHash(`text\0\0${mark}`), 0, MARK_CHARS))) return false;
  noteShown(mark);
  return true;
}

/** @param {string} mark */
export function noteShown(mark) {
  if (shown.size > REMEMBERED) shown.clear();
  shown.add(mark);
}

/**
 * A script may move a node, change the classes round it, or copy its tooltip to its label. None of
 * that makes its words anyone else's.
 * @type {(node: Node, words: string) => boolean}
 */
export const hasShown = (node, words) => includes(shownByNode.get(node) ?? "", `\0${words}\0`);

/** @type {(node: Node, words: string) => void} */
export function noteShownBy(node, words) {
  const before = shownByNode.get(node) ?? "";
  shownByNode.set(node, `${before.length > NODE_CHARS ? "" : before}\0${words}\0`);
}

/** @type {(mark: string, text: string) => import("./values.js").Rewrite | undefined} */
export const earlierRewrite = (mark, text) => rewrites.get(`${mark}\0${text}`);

/** @type {(mark: string, text: string, rewrite: import("./values.js").Rewrite) => void} */
export function noteRewrite(mark, text, rewrite) {
  if (rewrites.size > REMEMBERED) rewrites.clear();
  rewrites.set(`${mark}\0${text}`, rewrite);
}

/** What the agent has typed is shown from now on, where the same words were masked before. */
export const forgetRewrites = () => rewrites.clear();
