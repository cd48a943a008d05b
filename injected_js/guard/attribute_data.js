/** An app's data in an attribute: a stand-in in the DOM, and whole for the page's own code. */

import { apply, bare } from "../builtins.js";
import { List, SafeMap, SafeSet } from "../collections.js";
import { matches } from "../dom.js";
import { inherit, patchGetter, patchMethod } from "../patch.js";
import { PAGE } from "../settings.js";
import { maskedData } from "./repeated_attributes.js";

const DatasetProxy = Proxy;
/** @type {SafeMap<unknown, string>} */
const dataByStandIn = new SafeMap();
/** @type {SafeSet<string>} */
const holderSelectors = new SafeSet();
for (const entry of PAGE.attributeData) {
  dataByStandIn.set(entry[1], entry[2]);
  holderSelectors.add(`[${entry[0]}^='{"maskproxy":']`);
}
const HOLDERS = Array.from(holderSelectors).join();

/** @param {unknown} value What has become a region since stays masked, for any reader. */
function dataFor(value) {
  const data = dataByStandIn.get(value);
  return data === undefined ? value : maskedData(data);
}

/** @type {ProxyHandler<any>} */
const LENDING = bare({
  get: (dataset, name) => dataFor(dataset[name]),
  set: (dataset, name, value) => {
    dataset[name] = value;
    return true;
  },
});

/** @param {Realm} realm */
export function protectAttributeData(realm) {
  if (!HOLDERS) return;
  /** @type {import("../patch.js").Replacement} */
  const lend = (original, self, given) => dataFor(apply(original, self, given));
  patchMethod(realm.Element.prototype, "getAttribute", lend);
  patchMethod(realm.Element.prototype, "getAttributeNS", lend);
  for (const name of new List(["value", "nodeValue", "textContent"])) {
    inherit(realm.Attr.prototype, realm.Node.prototype, name);
    patchGetter(realm.Attr.prototype, name, lend);
  }
  patchGetter(realm.HTMLElement.prototype, "dataset", (original, element, given) => {
    const dataset = apply(original, element, given);
    return matches(element, HOLDERS) ? new DatasetProxy(dataset, LENDING) : dataset;
  });
}
