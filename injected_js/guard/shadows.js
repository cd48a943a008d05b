/** Keeps every shadow root within the guard's reach, closed ones too, and templates' content. */

import { apply, asString, replaceMatches, test } from "../builtins.js";
import { SafeWeakMap } from "../collections.js";
import {
  FRAGMENT,
  hostOf,
  isHtml,
  nodeType,
  openShadowRoot,
  parentNode,
  templateContent,
} from "../dom.js";
import { afterwards, patchGetter, patchMethod } from "../patch.js";
import { isTrustedHtml, trustedHtml } from "../trusted.js";

const CLOSED_IN_MARKUP = /(shadowrootmode\s*=\s*["']?)closed/gi;

/** @type {SafeWeakMap<Element, ShadowRoot>} */
const closedRoots = new SafeWeakMap();

/** @type {(host: Element) => ShadowRoot | null} */
export const shadowOf = (host) => openShadowRoot(host) ?? closedRoots.get(host) ?? null;

/** @type {SafeWeakMap<Node, Element>} */
const templateOf = new SafeWeakMap();

/** @param {Element} element */
export function contentOf(element) {
  if (!isHtml(element, "template")) return null;
  const content = templateContent(/** @type {HTMLTemplateElement} */ (element));
  templateOf.set(content, element);
  return content;
}

/** @type {(node: Node) => Node | null} Its parent, across shadow roots and templates. */
export function above(node) {
  const parent = parentNode(node);
  if (parent || nodeType(node) !== FRAGMENT) return parent;
  return templateOf.get(node) ?? hostIfAny(node);
}

/** @param {Node} fragment Only this getter tells a shadow root of any window from a plain one. */
function hostIfAny(fragment) {
  try {
    return hostOf(/** @type {ShadowRoot} */ (fragment));
  } catch {
    return null;
  }
}

/** @type {(markup: string) => string} No script can reach a closed root that a parser made. */
export const withOpenRoots = (markup) =>
  replaceMatches(markup, CLOSED_IN_MARKUP, (match) => `${match[1]}open`);

/** @type {import("../patch.js").Replacement} */
function openingRoots(original, self, given) {
  for (let index = 0; index < given.length; index++) {
    const isTrusted = isTrustedHtml(given[index]);
    const markup = isTrusted ? asString(given[index]) : given[index];
    if (typeof markup !== "string" || !test(/shadowrootmode/i, markup)) continue;
    given[index] = isTrusted ? trustedHtml(withOpenRoots(markup)) : withOpenRoots(markup);
  }
  return apply(original, self, given);
}

/**
 * @param {Realm} realm
 * @param {(root: ShadowRoot) => void} watch
 */
export function protectShadows(realm, watch) {
  /** @type {(self: unknown, root: ShadowRoot | null) => void} */
  const found = (_, root) => {
    if (!root) return;
    closedRoots.set(hostOf(root), root);
    watch(root);
  };
  patchMethod(realm.Element.prototype, "attachShadow", (original, host, given) => {
    // A clone's closed root would be made without this method.
    if (given[0]?.clonable) given[0] = { ...given[0], mode: "open" };
    return afterwards(found)(original, host, given);
  });
  patchGetter(realm.Element.prototype, "shadowRoot", afterwards(found));
  patchGetter(realm.ElementInternals.prototype, "shadowRoot", afterwards(found));
  patchMethod(realm.Element.prototype, "setHTMLUnsafe", openingRoots);
  patchMethod(realm.ShadowRoot.prototype, "setHTMLUnsafe", openingRoots);
  patchMethod(realm.Document, "parseHTMLUnsafe", openingRoots);
  patchMethod(realm.Document.prototype, "write", openingRoots);
  patchMethod(realm.Document.prototype, "writeln", openingRoots);
}
