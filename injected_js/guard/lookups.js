/**
 * The page's scripts find what masking has changed. An author may have chosen the ids and classes
 * inside a region, so each is left out until a script asks for it, which makes it the site's word.
 */

import { apply, asString, includes, indexOf, lower, replaceMatches } from "../builtins.js";
import { slice, test } from "../builtins.js";
import { List, SafeMap, SafeSet } from "../collections.js";
import { eachMatch, getAttribute, rootOf } from "../dom.js";
import { eachPart } from "../parts.js";
import { patchMethod } from "../patch.js";
import { formerAttribute } from "./attributes.js";
import { isPageCalling } from "./callers.js";
import { quietly } from "./observers.js";
import { placeholdersOf } from "./originals.js";
import { restoreServed } from "./served.js";
import { servedRegionOf } from "./served_markup.js";
import { CHECKED_INPUTS } from "./validation.js";
import { catchUp } from "./watch.js";
import { writeAttribute } from "./writes.js";

/** @typedef {import("../patch.js").Replacement} Replacement */

const NAME = /[#.]?(?:[\w-]|[^\0-~]|\\.)+/g;
const NOT_NAMES = /\[[^\]]*\]|::?[\w-]+(?:\([^)]*\))?/g;
const LAST_COMPOUND = /[^\s>+~,]+(?=\s*(?:,|$))/g;
const IN_MARKUP = /<([a-z][\w-]*)| (id|class)="([^"]*)"/g;
// A region that holds only a field has no placeholder of its own.
const IN_REGIONS = "[data-masked],[data-masked] *,[data-maskproxy-empty] *";
const CHANGED_ATTRIBUTE = /\[(type|value|name|data-[\w-]+)=(["']?)([^\]]*)\2\]/g;

/** @type {SafeSet<string>} Those of the elements in regions, as a selector writes them. */
const namesInside = new SafeSet();
eachPart((part) => new List(part.namesInside).forEach((name) => namesInside.add(name)));
/** @type {SafeSet<string>} */
const sought = new SafeSet();
/** @type {SafeMap<string, number>} By selector: the value of `arrivals` at its last search. */
const searched = new SafeMap();
let arrivals = 0;

/** @type {(attribute: string, value: string, each: (name: string, bare: string) => void) => void} */
function eachName(attribute, value, each) {
  replaceMatches(value, /\S+/g, (one) => {
    each((attribute === "id" ? "#" : ".") + one[0], one[0]);
    return "";
  });
}

/** @type {(attribute: string, value: string) => void} An id or classes, taken off an element. */
export function noteNames(attribute, value) {
  arrivals++;
  eachName(attribute, value, (name) => namesInside.add(name));
}

/** @param {string} markup A served region's, with its own element. */
export function noteNamesIn(markup) {
  arrivals++;
  const ownEnd = indexOf(markup, ">");
  replaceMatches(markup, IN_MARKUP, (one) => {
    if (one.index < ownEnd) return "";
    if (one[2]) noteNames(one[2], one[3]);
    else namesInside.add(one[1]);
    return "";
  });
}

/** @type {(attribute: string, value: string) => string} Those that a script has asked for. */
export function soughtNames(attribute, value) {
  let kept = "";
  eachName(attribute, value, (name, bare) => sought.has(name) && (kept += (kept && " ") + bare));
  return kept;
}

/** @param {string} selector */
function namesOf(selector) {
  /** @type {List<string>} */
  const names = new List();
  replaceMatches(selector, NAME, (one) => {
    const name = replaceMatches(one[0], /\\(.)/g, (escape) => escape[1]);
    names.push(test(/^[#.]/, name) ? name : lower(name));
    return "";
  });
  return names;
}

/** @type {(root: Node, selector: string) => boolean} Whether it may match now. */
function bringBack(root, selector) {
  if (!arrivals || searched.get(selector) === arrivals) return false;
  const plain = replaceMatches(selector, NOT_NAMES, () => "");
  /** @type {List<List<string>>} */
  const wanted = new List();
  replaceMatches(plain, LAST_COMPOUND, (compound) => {
    const names = namesOf(compound[0]);
    if (names.length && names.every((name) => namesInside.has(name))) wanted.push(names);
    return "";
  });
  if (wanted.length && !isPageCalling()) return false;
  if (searched.size > 1000) searched.clear();
  if (wanted.length) {
    for (const name of namesOf(plain)) sought.add(name);
    quietly(() => eachMatch(rootOf(root), IN_REGIONS, (each) => giveBack(each, wanted)));
    catchUp();
  }
  searched.set(selector, arrivals);
  return wanted.length > 0;
}

/** @type {(element: Element, wanted: List<List<string>>) => void} */
function giveBack(element, wanted) {
  const markup = servedRegionOf(element)?.markup ?? "";
  /** @param {string} name */
  const isThere = (name) => includes(markup, test(/^[#.]/, name) ? slice(name, 1) : `<${name}`);
  if (wanted.some((names) => names.every(isThere))) restoreServed(element, false);
  for (const attribute of new List(["id", "class"])) {
    const names = soughtNames(attribute, formerAttribute(element, attribute));
    if (names && !includes(getAttribute(element, attribute) ?? "", names)) {
      writeAttribute(element, attribute, names);
    }
  }
}

/** @param {unknown} selector It also matches an element whose type, value, name or data is masked. */
function widened(selector) {
  if (!placeholdersOf.size || typeof selector !== "string" || !includes(selector, "="))
    return selector;
  return replaceMatches(selector, CHANGED_ATTRIBUTE, (one) => {
    let others = "";
    if (one[1] === "type")
      others = test(CHECKED_INPUTS, one[3]) ? `,[data-maskproxy-type=${one[3]}]` : "";
    else
      for (const shown of placeholdersOf.get(one[3]) ?? new List())
        others += `,[${one[1]}="${shown}"]`;
    return others && isPageCalling() ? `:is(${one[0]}${others})` : one[0];
  });
}

/** @type {(asSelector: (name: string) => string, isEmpty: (found: any) => boolean) => Replacement} */
const lookingUp = (asSelector, isEmpty) => (original, root, given) => {
  const found = apply(original, root, given);
  if (!arrivals || !isEmpty(found) || !bringBack(root, asSelector(asString(given[0]))))
    return found;
  return apply(original, root, given);
};

/** @type {(next: Replacement) => Replacement} */
const widening = (next) => (original, root, given) => {
  if (given.length) given[0] = widened(given[0]);
  return next(original, root, given);
};

/** @param {Realm} realm */
export function protectLookups(realm) {
  /** @type {(name: string) => string} */
  const escaped = (name) => replaceMatches(name, /[^\w\s-]/g, (one) => `\\${one[0]}`);
  /** @type {(found: any) => boolean} */
  const isNone = (found) => !found;
  /** @type {(found: any) => boolean} */
  const hasNone = (found) => !found[0];
  const byId = lookingUp((id) => `#${escaped(id)}`, isNone);
  const byClass = lookingUp(
    (names) => replaceMatches(` ${escaped(names)}`, /\s+/g, () => "."),
    hasNone,
  );
  for (const { prototype } of new List([realm.Document, realm.Element, realm.DocumentFragment])) {
    patchMethod(prototype, "querySelector", widening(lookingUp(asString, isNone)));
    patchMethod(prototype, "querySelectorAll", widening(lookingUp(asString, hasNone)));
    patchMethod(prototype, "getElementById", byId);
    patchMethod(prototype, "getElementsByClassName", byClass);
    patchMethod(prototype, "getElementsByTagName", lookingUp(asString, hasNone));
    patchMethod(prototype, "matches", widening(apply));
    patchMethod(prototype, "closest", widening(apply));
  }
}
