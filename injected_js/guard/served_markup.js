/**
 * The markup of regions, for a script that looks into one or edits it. What the proxy has kept
 * apart is read, and if need be fetched, the first time that any is wanted: masking/html/originals.py.
 */

import { parseJson } from "../builtins.js";
import { List, SafeMap, SafeWeakMap } from "../collections.js";
import { eachPart } from "../parts.js";
import { keepCopy } from "./attribute_data.js";
import { escapeHtml } from "./attributes.js";
import { request } from "./notes.js";

/** @typedef {{placeholder: string, markup: string, followsLinks: boolean | null}} Served */

/** @type {SafeMap<string, string>} By placeholder: the markup of a region, with its own element. */
export const markups = new SafeMap();
/** @type {SafeWeakMap<Node, string>} For the elements whose content the proxy took out. */
export const servedKeys = new SafeWeakMap();
/** @type {SafeMap<unknown, Served>} */
const byKey = new SafeMap();
/** @type {SafeMap<string, string>} By placeholder: texts that were masked where they stood. */
const texts = new SafeMap();
/** @type {List<string>} The keys that have come since `markups` was last brought up to date. */
let arrived = new List();

/** @type {List<string>} Each is JSON, or the id to fetch that by. */
const unread = new List();
eachPart((part) => new List(part.markups).forEach((each) => unread.push(each)));

/** @type {(key: string, placeholder: string, markup: string, followsLinks: boolean | null) => void} */
export function keepServed(key, placeholder, markup, followsLinks) {
  byKey.set(key, { placeholder, markup, followsLinks });
}

/** @type {(element: Element, key: string) => void} */
export function noteServed(element, key) {
  servedKeys.set(element, key);
  arrived.push(key);
}

/** If the proxy has lost it, the page's scripts get only the placeholders. */
export function readServed() {
  while (unread.length) {
    const each = /** @type {string} */ (unread.pop());
    const found = each[0] === "{" ? parseJson(each) : request("notes", { markups: each });
    for (const one of new List(found?.markups)) keepServed(one[0], one[1], one[2], one[3]);
    for (const one of new List(found?.texts)) texts.set(one[0], one[1]);
    for (const one of new List(found?.data)) keepCopy(one[2], one[0], one[1]);
  }
}

/** @param {string} placeholder Of two elements that share it, the later is mostly the source. */
export function markupOf(placeholder) {
  readServed();
  for (const key of arrived) {
    const served = byKey.get(key);
    if (served) markups.set(served.placeholder, served.markup);
  }
  arrived = new List();
  const text = texts.get(placeholder);
  return markups.get(placeholder) ?? (text && `<p>${escapeHtml(text)}</p>`);
}

/** @param {Element} element Nothing if only a text in it was masked. */
export function servedRegionOf(element) {
  const key = servedKeys.get(element);
  if (key && !byKey.has(key)) readServed();
  const served = byKey.get(key);
  return served?.followsLinks === null ? undefined : served;
}
