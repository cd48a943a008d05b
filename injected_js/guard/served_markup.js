/**
 * The markup of regions, for a script that looks into one or edits it. What the proxy has kept
 * apart is read, and if need be fetched, the first time that any is wanted: masking/html/originals.py.
 */

import { parseJson } from "../builtins.js";
import { List, SafeMap, SafeWeakMap } from "../collections.js";
import { eachPart } from "../parts.js";
import { request } from "./notes.js";

/** @typedef {{placeholder: string, markup: string, followsLinks: boolean}} ServedRegion */

/** @type {SafeMap<string, string>} By placeholder: the markup of a region, with its own element. */
export const markups = new SafeMap();
/** @type {SafeMap<unknown, ServedRegion>} */
const regionsByKey = new SafeMap();
/** @type {SafeWeakMap<Node, string>} For the elements whose content the proxy took out. */
export const servedKeys = new SafeWeakMap();

/** @type {List<string>} Each is JSON, or the id to fetch that by. */
const unread = new List();
eachPart((part) => new List(part.markups).forEach((each) => unread.push(each)));

/** @type {(key: string, placeholder: string, markup: string, followsLinks: boolean) => void} */
export function keepServed(key, placeholder, markup, followsLinks) {
  markups.set(placeholder, markup);
  if (key) regionsByKey.set(key, { placeholder, markup, followsLinks });
}

/** If the proxy has lost it, the page's scripts get only the placeholders. */
function readAll() {
  for (let each; (each = unread.pop());) {
    const found = each[0] === "{" ? parseJson(each) : request("notes", { markups: each });
    for (const entry of new List(found?.markups))
      keepServed(entry[0], entry[1], entry[2], entry[3]);
  }
}

/** @param {string} placeholder */
export function markupOf(placeholder) {
  if (!markups.has(placeholder)) readAll();
  return markups.get(placeholder);
}

/** @param {Element} element */
export function servedRegionOf(element) {
  const key = servedKeys.get(element);
  if (key && !regionsByKey.has(key)) readAll();
  return regionsByKey.get(key);
}
