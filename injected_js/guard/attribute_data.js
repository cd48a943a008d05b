/** Data in an attribute: a stand-in or a placeholder in the DOM, and whole for the page's code. */

import { includes, lower, test } from "../builtins.js";
import { List, SafeMap, SafeSet } from "../collections.js";
import { matches } from "../dom.js";
import { eachPart } from "../parts.js";
import { isPageCalling } from "./callers.js";
import { keep } from "./originals.js";
import { maskedData } from "./repeated_attributes.js";
import { readServed } from "./served_markup.js";

/** @type {SafeMap<unknown, string>} */
const dataByStandIn = new SafeMap();
/** @type {SafeMap<unknown, string>} Values that repeat a region, by what is shown of them. */
const copiesByShown = new SafeMap();
/** @type {SafeSet<unknown>} */
const namesWithCopies = new SafeSet();
let hasCopiesApart = false;
let holders = "";

/** @param {string} selector */
function noteHolders(selector) {
  if (!includes(holders, selector)) holders += (holders && ",") + selector;
}

/** @type {(name: string, areApart?: boolean) => void} Long ones are with the regions' markup. */
export function expectCopiesIn(name, areApart = false) {
  namesWithCopies.add(lower(name));
  hasCopiesApart ||= areApart;
  if (test(/^data-[\w-]+$/, name)) noteHolders(`[${name}*="[masked"]`);
}

/** @type {(name: string, shown: string, original: string) => void} For data, or for code. */
export function keepCopy(name, shown, original) {
  if (!includes(shown, "[masked")) return;
  copiesByShown.set(shown, original);
  expectCopiesIn(name);
  if (test(/^\[masked [^\]]*\]$/, shown)) keep(shown, original);
}

/** @type {(shown: string) => string | undefined} */
export function copyBehind(shown) {
  if (hasCopiesApart && !copiesByShown.has(shown) && includes(shown, "[masked")) readServed();
  return copiesByShown.get(shown);
}

eachPart((part) => {
  for (const entry of new List(part.attributeData)) {
    dataByStandIn.set(entry[1], entry[2]);
    noteHolders(`[${entry[0]}^='{"maskproxy":']`);
  }
});

/** @type {(element: Element) => boolean} */
export const holdsData = (element) => holders !== "" && matches(element, holders);

/** @param {unknown} name A title or a label may show the same placeholder, and stays masked. */
const holdsCopies = (name) =>
  typeof name === "string" && (test(/^data-/i, name) || namesWithCopies.has(lower(name)));

/**
 * For an agent's tool, what has become a region since stays masked.
 * @type {(value: unknown, name: unknown) => unknown}
 */
export function dataFor(value, name) {
  const mayBeCopy = typeof value === "string" && includes(value, "[masked") && holdsCopies(name);
  const original = mayBeCopy ? copyBehind(value) : undefined;
  if (original !== undefined && isPageCalling()) return original;
  const data = holders ? dataByStandIn.get(value) : undefined;
  if (data === undefined) return value;
  return isPageCalling() ? (copyBehind(data) ?? data) : maskedData(data);
}

/** @type {(value: string | null, name: string) => string | null} For code that is the page's. */
export function originalData(value, name) {
  if (value === null) return null;
  const data = dataByStandIn.get(value);
  if (data === undefined && !(includes(value, "[masked") && holdsCopies(name))) return value;
  return copyBehind(data ?? value) ?? data ?? value;
}
