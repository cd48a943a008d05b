/** A custom element can give itself an accessible name that no attribute shows. */

import { getter, setter } from "../builtins.js";
import { List, SafeWeakMap } from "../collections.js";
import { afterwards, patchMethod, patchSetter } from "../patch.js";

/** @type {(keyof ElementInternals)[]} */
const SPOKEN_NAMES = [
  "ariaLabel",
  "ariaDescription",
  "ariaPlaceholder",
  "ariaRoleDescription",
  "ariaValueText",
  "ariaKeyShortcuts",
];
const SPOKEN_INTERNALS = new List(
  SPOKEN_NAMES.map((name) => ({
    name,
    get: getter(ElementInternals.prototype, name),
    set: setter(ElementInternals.prototype, name),
  })),
);

/** @type {SafeWeakMap<Element, ElementInternals>} */
const internalsOf = new SafeWeakMap();
/** @type {SafeWeakMap<ElementInternals, Element>} */
const ownerOfInternals = new SafeWeakMap();

/** @param {Element} element One that is a region, or is in one. */
export function silenceInternals(element) {
  const internals = internalsOf.get(element);
  if (!internals) return;
  for (const { get, set } of SPOKEN_INTERNALS) if (get(internals)) set(internals, null);
}

/** @type {(realm: Realm, changed: (element: Element) => void) => void} */
export function protectInternals(realm, changed) {
  const attached = afterwards((element, internals) => {
    internalsOf.set(element, internals);
    ownerOfInternals.set(internals, element);
  });
  patchMethod(realm.HTMLElement.prototype, "attachInternals", attached);
  const named = afterwards((internals) => {
    const element = ownerOfInternals.get(internals);
    if (element) changed(element);
  });
  for (const { name } of SPOKEN_INTERNALS)
    patchSetter(realm.ElementInternals.prototype, name, named);
}
