/** A custom element is handed its attributes' values, and must get what `getAttribute` gives. */

import { apply } from "../builtins.js";
import { withProperty } from "../call_sites.js";
import { patchMethod } from "../patch.js";
import { originalData } from "./attribute_data.js";
import { takeOriginals } from "./originals.js";

/** @param {Function} callback */
const withOriginals = (callback) =>
  /** @type {(this: Element, name: string, from: string | null, to: string | null, space: unknown) => void} */
  function (name, from, to, space) {
    takeOriginals(this);
    const before = originalData(from, name);
    const after = originalData(to, name);
    const isOnlyMasked = after !== to && after === before;
    if (!isOnlyMasked) apply(callback, this, [name, before, after, space]);
  };

/** @param {Realm} realm */
export function protectComponents(realm) {
  patchMethod(realm.CustomElementRegistry.prototype, "define", (original, registry, given) => {
    const prototype = given[1]?.prototype;
    const callback = prototype?.attributeChangedCallback;
    let isDefined = false;
    const define = () => void ((isDefined = true), apply(original, registry, given));
    // The browser reads the callback only now, so the class is left as it was.
    if (typeof callback === "function") {
      withProperty(prototype, "attributeChangedCallback", withOriginals(callback), define);
    }
    if (!isDefined) define();
  });
}
