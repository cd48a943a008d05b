/**
 * What each placeholder in a field or an editor stands for. The DOM holds the placeholder, so the
 * browser's own editing and copying move it about whole, and getters put the original back.
 */

import { bare, includes, parseJson, replaceMatches, setter } from "../builtins.js";
import { slice, uncurry } from "../builtins.js";
import { List, SafeMap, SafeSet, SafeWeakMap } from "../collections.js";
import { getAttribute, templateContent, textContent } from "../dom.js";
import { unpack } from "../settings.js";
import { trustedHtml } from "../trusted.js";
import { expectCopiesIn, keepCopy } from "./attribute_data.js";
import { addRegion } from "./regions.js";
import { noteNamesIn } from "./lookups.js";
import { keepServed, markupOf, noteServed } from "./served_markup.js";
import { PLACEHOLDERS, placeholderIn, typedPlaceholders } from "./typing.js";
import { eraseAttribute } from "./writes.js";

/**
 * @typedef {object} Holder A field or an editor.
 * @property {string} label Empty until it has been masked.
 * @property {SafeSet<string>} own The placeholders that stand for its own content.
 * @property {string} text Its last content, as the page sees it.
 * @property {string} flags For each character of `text`, "1" if the agent typed it, or else "0".
 * @property {boolean} [isEmptied] It has been empty since it held `text`.
 * @property {boolean} [isEditor]
 * @property {boolean} [hasOnlyOwn] No other placeholder stands for anything here.
 */

export const PACKED_ORIGINALS = "data-maskproxy-original";

const inert = document.implementation.createHTMLDocument();
const importInert = uncurry(Document.prototype.importNode);
const setInnerHtml = setter(Element.prototype, "innerHTML");
const TEMPLATE = inert.createElement("template");

/** @type {SafeMap<string, string>} By placeholder. */
export const originals = new SafeMap();
/** @type {SafeMap<string, List<string>>} By original: one for each label. */
export const placeholdersOf = new SafeMap();
/** @type {SafeMap<string, string>} */
const textsOfMarkups = new SafeMap();
/** @type {SafeWeakMap<Node, Holder>} */
export const holders = new SafeWeakMap();

/** @type {<T extends Node>(node: T, isDeep: boolean) => T} One that loads and runs nothing. */
export const inertCopy = (node, isDeep) => /** @type {any} */ (importInert(inert, node, isDeep));

/** @type {(placeholder: string) => string} */
export const labelOf = (placeholder) => slice(placeholder, 8, -14);

/** @param {string} markup */
export function parseInert(markup) {
  const template = inertCopy(TEMPLATE, false);
  setInnerHtml(template, trustedHtml(markup));
  return templateContent(template);
}

/** @param {Node} element */
export function holderFor(element) {
  let holder = holders.get(element);
  if (!holder) {
    holder = bare({ label: "", own: new SafeSet(), text: "", flags: "" });
    holders.set(element, holder);
  }
  return holder;
}

/** Stands in for the editor of a node that has been copied or taken out of one. */
export const OUT_OF_EDITOR = holderFor(TEMPLATE);
OUT_OF_EDITOR.isEditor = OUT_OF_EDITOR.hasOnlyOwn = true;

/** @type {(placeholder: string, text: string) => void} */
export function keep(placeholder, text) {
  if (originals.has(placeholder)) return;
  originals.set(placeholder, text);
  if (!placeholdersOf.has(text)) placeholdersOf.set(text, new List());
  placeholdersOf.get(text)?.push(placeholder);
}

/** @type {(label: string, text: string, holder?: Holder, fieldName?: string) => string} */
export function hide(label, text, holder, fieldName) {
  const placeholder = addRegion("value", label, text, fieldName);
  keep(placeholder, text);
  holder?.own.add(placeholder);
  return placeholder;
}

/** @type {(element: Element, packed: string) => void} */
function takeOriginal(element, packed) {
  const entry = parseJson(unpack(packed));
  if (typeof entry[2] === "string") keepCopy(entry[2], entry[0], entry[1]);
  else if (entry.length > 2) {
    keepServed(packed, entry[0], entry[1], entry[2]);
    noteServed(element, packed);
    if (entry[2] !== null) noteNamesIn(entry[1]);
  } else {
    keep(entry[0], entry[1]);
    const holder = holderFor(element);
    holder.own.add(entry[0]);
    holder.label ||= labelOf(entry[0]);
  }
}

/** @param {Element} element Takes off what masking/html/originals.py has put on it. */
export function takeOriginals(element) {
  const packed = getAttribute(element, PACKED_ORIGINALS);
  if (packed === null) return;
  eraseAttribute(element, PACKED_ORIGINALS);
  replaceMatches(packed, /#(\S+)|@(\S+)|\S+/g, (each) => {
    try {
      if (each[2]) expectCopiesIn(each[2], true);
      else if (!each[1]) takeOriginal(element, each[0]);
      else {
        noteServed(element, each[1]);
        // The names in markup that is kept apart have come with the page's settings.
        noteNamesIn("");
      }
    } catch {
      // It was packed for another origin. The proxy restores its placeholder on saving.
    }
    return "";
  });
}

/** @type {(placeholder: string, holder?: Holder) => string | undefined} */
function originalOf(placeholder, holder) {
  const isForeign = holder && !holder.own.has(placeholder);
  if (isForeign && (holder.hasOnlyOwn || typedPlaceholders.has(placeholder))) return undefined;
  // An ordinary region's text is given only once the page has put it in a field or an editor.
  const markup = holder && !originals.has(placeholder) && markupOf(placeholder);
  if (!markup) return originals.get(placeholder);
  if (!textsOfMarkups.has(markup))
    textsOfMarkups.set(markup, textContent(parseInert(markup)) ?? "");
  return textsOfMarkups.get(markup);
}

/**
 * Replaces each placeholder that has an original, unless the agent typed it there.
 * @param {string} shown
 * @param {Holder} [holder] Where it is. Without one, the agent can't have typed it.
 * @param {(start: number, end: number, original: string, placeholder: string) => void} [found]
 */
export function expand(shown, holder, found) {
  if (!includes(shown, "[masked")) return shown;
  return replaceMatches(shown, PLACEHOLDERS, (one) => {
    const placeholder = placeholderIn(one);
    const original = originalOf(placeholder, holder);
    if (original === undefined) return one[0];
    found?.(one.index, one.index + one[0].length, original, placeholder);
    return original;
  });
}

/** @type {(shown: string, offset: number, holder?: Holder) => boolean} */
export function isInPlaceholder(shown, offset, holder) {
  let isInside = false;
  expand(shown, holder, (start, end) => (isInside ||= start < offset && offset < end));
  return isInside;
}

/**
 * The page's offset for one in the DOM. A place inside a placeholder counts as its end.
 * @type {(shown: string, offset: number, holder?: Holder) => number}
 */
export function trueOffset(shown, offset, holder) {
  let result = offset;
  expand(shown, holder, (start, end, original) => {
    if (start < offset) result += original.length - ((offset < end ? offset : end) - start);
  });
  return result;
}

/**
 * The DOM's offset for one of the page's, or -1 if that is inside an original.
 * @type {(shown: string, offset: number, holder?: Holder) => number}
 */
export function shownOffset(shown, offset, holder) {
  expand(shown, holder, (start, end, { length }) => {
    if (offset > start) offset = offset < start + length ? -1 : offset + end - start - length;
  });
  return offset;
}
