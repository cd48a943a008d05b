/** The masks in force, and which of them an element matches. */

import { bare, includes, lower, replaceMatches, slice, test, wholly } from "../builtins.js";
import { List, SafeSet } from "../collections.js";
import { getAttribute, matches } from "../dom.js";
import { PAGE } from "../settings.js";
import { real } from "./notes.js";

/** @typedef {{label: string, follow_links: boolean, restore: boolean}} Mask */

const decodePath = decodeURIComponent;
// These can start to match when something other than the element or an ancestor changes.
const FAR_REACHING = /[+~](?!=)|:(?:has|nth-|first-|last-|only-|empty)/i;

/** @type {List<MaskSettings>} */
const regionMasks = new List();
/** @type {List<MaskSettings>} */
const attributeMasks = new List();
/** @type {SafeSet<string>} */
const inForce = new SafeSet();
/** @type {List<{mask: MaskSettings, paths: RegExp}>} */
let dormant = new List();
let lastAddress = "";

export const selectors = {
  // Whatever may be a region, has been one, or has an attribute to mask.
  any: `${VOCABULARY.markers},[data-masked],[data-maskproxy-empty]`,
  farReaching: "",
};

let inLowerCase = lower(selectors.any);

/** @param {MaskSettings} mask */
export function enforce(mask) {
  const name = `${mask.selector}\0${new List(mask.attributes).join()}\0${mask.label}`;
  if (inForce.has(name)) return;
  inForce.add(name);
  (mask.attributes.length ? attributeMasks : regionMasks).push(mask);
  selectors.any += `,${mask.selector}`;
  inLowerCase += lower(`,${mask.selector}`);
  if (test(FAR_REACHING, mask.selector)) {
    selectors.farReaching += (selectors.farReaching && ",") + mask.selector;
  }
}

for (const mask of PAGE.masks) {
  if (mask.paths) dormant.push({ mask, paths: wholly(mask.paths, "is") });
  else enforce(mask);
}

const METADATA = new List(VOCABULARY.metadata);
let hasRegions = false;

/** A page with regions repeats them in its title and its descriptions. */
export function enforceMetadata() {
  // Where each text needs a reason, these are judged like the rest.
  if (hasRegions || PAGE.isJudged) return;
  hasRegions = true;
  for (const mask of METADATA) enforce(mask);
}

if (PAGE.placeholders.length) enforceMetadata();

/** A page can change its path. A rule stays in force after it leaves, as the content may stay. */
export function followAddress() {
  if (!dormant.length || lastAddress === location.href) return;
  lastAddress = location.href;
  const path = replaceMatches(decoded(real(location.pathname)), /\/{2,}/g, () => "/");
  const trimmed = path[path.length - 1] === "/" ? slice(path, 0, -1) : `${path}/`;
  const spellings = new List([path, trimmed, path + decoded(real(location.search))]);
  const waiting = dormant;
  dormant = new List();
  for (const each of waiting) {
    if (spellings.some((spelling) => test(each.paths, spelling))) enforce(each.mask);
    else dormant.push(each);
  }
}

/** @param {string} text */
function decoded(text) {
  try {
    return decodePath(text);
  } catch {
    return text;
  }
}

/** @type {(name: string) => boolean} */
export const affectsMatching = (name) =>
  name === "class" || name === "id" || includes(inLowerCase, lower(name));

/** @type {(label: string) => Mask} */
export const plainMask = (label) => bare({ label, follow_links: false, restore: false });

/**
 * The first rule gives the label, and any rule can add an option.
 * @param {Element} element
 * @returns {Mask | null}
 */
export function maskFor(element) {
  /** @type {Mask | null} */
  let found = null;
  for (let index = 0; index < regionMasks.length; index++) {
    const mask = regionMasks[index];
    const hasOption = mask.follow_links || mask.restore;
    if ((found && !hasOption) || !matches(element, mask.selector)) continue;
    found = !found
      ? mask
      : {
          label: found.label,
          follow_links: found.follow_links || mask.follow_links,
          restore: found.restore || mask.restore,
        };
  }
  if (found || !matches(element, VOCABULARY.markers)) return found;
  const name = lower(getAttribute(element, "data-tag-name") ?? "");
  const label = replaceMatches(name, /[^a-z0-9]+/g, (gap) =>
    gap.index && gap.index + gap[0].length < name.length ? "-" : "",
  );
  return plainMask(slice(label, 0, 32) || "content");
}

/** @type {(element: Element, action: (mask: MaskSettings) => void) => void} */
export function eachAttributeMask(element, action) {
  for (let index = 0; index < attributeMasks.length; index++) {
    if (matches(element, attributeMasks[index].selector)) action(attributeMasks[index]);
  }
}
