/** Tag names that an author made up. They are words too, and can't be changed in place. */

import { apply, includes, test, wholly } from "../builtins.js";
import { SafeWeakMap, SafeWeakSet } from "../collections.js";
import {
  XHTML,
  appendChild,
  createBeside,
  firstChild,
  matches,
  namespaceOf,
  ownerDocument,
  parentNode,
  replaceChild,
  windowOf,
} from "../dom.js";
import { patchMethod } from "../patch.js";

const KNOWN_HTML = wholly(
  "a|abbr|address|area|article|aside|audio|b|base|bdi|bdo|big|blockquote|body|br|button|canvas|" +
    "caption|center|cite|code|col|colgroup|data|datalist|dd|del|details|dfn|dialog|div|dl|dt|em|" +
    "embed|fieldset|figcaption|figure|font|footer|form|frame|frameset|h[1-6]|head|header|hgroup|hr|" +
    "html|i|iframe|img|input|ins|kbd|label|legend|li|link|main|map|mark|menu|meta|meter|nav|nobr|" +
    "noscript|object|ol|optgroup|option|output|p|picture|pre|progress|q|rp|rt|ruby|s|samp|script|" +
    "search|section|select|slot|small|source|span|strike|strong|style|sub|summary|sup|table|tbody|" +
    "td|template|textarea|tfoot|th|thead|time|title|tr|track|tt|u|ul|var|video|wbr",
);
const KNOWN_FOREIGN = wholly("svg|g|path|use|circle|rect|line|polyline|polygon|text|tspan|math");

/** @type {SafeWeakMap<Node, Element>} */
const standIns = new SafeWeakMap();
/** @type {SafeWeakSet<object>} */
const redirected = new SafeWeakSet();

/** @type {(element: Element, tag: string) => boolean} */
export function isMadeUp(element, tag) {
  if (namespaceOf(element) !== XHTML) return !test(KNOWN_FOREIGN, tag);
  return includes(tag, "-") ? !matches(element, ":defined") : !test(KNOWN_HTML, tag);
}

/**
 * Puts a span in the element's place, with its children.
 * @param {Element} element
 */
export function standInFor(element) {
  const span = createBeside(element, "span");
  for (let child; (child = firstChild(element));) appendChild(span, child);
  replaceChild(/** @type {Node} */ (parentNode(element)), span, element);
  standIns.set(element, span);
  const realm = /** @type {Realm | null} */ (windowOf(ownerDocument(span)));
  if (realm && !redirected.has(realm)) redirectToStandIns(realm);
  return span;
}

/**
 * A framework that still holds the old element must not throw when it updates around it.
 * @param {Realm} realm
 */
function redirectToStandIns(realm) {
  redirected.add(realm);
  /** @type {import("../patch.js").Replacement} */
  const redirect = (original, parent, given) => {
    for (let index = 0; index < given.length; index++) {
      given[index] = standIns.get(given[index]) ?? given[index];
    }
    return apply(original, standIns.get(parent) ?? parent, given);
  };
  patchMethod(realm.Node.prototype, "appendChild", redirect);
  patchMethod(realm.Node.prototype, "insertBefore", redirect);
  patchMethod(realm.Node.prototype, "removeChild", redirect);
  patchMethod(realm.Node.prototype, "replaceChild", redirect);
}
