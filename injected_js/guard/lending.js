/**
 * The page's own scripts read the true text, markup and attributes of fields, editors and hidden
 * scripts. Agents read from another world or over the DevTools protocol, and never meet these.
 */

import { apply, bare, getter, includes, slice, startsWith, uncurry } from "../builtins.js";
import { List, SafeSet } from "../collections.js";
import { DOCUMENT, ELEMENT, FRAGMENT, attributeNames, dataOf, firstChild } from "../dom.js";
import { getAttribute, isConnected, localName, matches, nextSibling, nodeType } from "../dom.js";
import { removeAttribute, setAttribute, setData } from "../dom.js";
import { inherit, patchGetter, patchMethod } from "../patch.js";
import { dataFor, holdsData } from "./attribute_data.js";
import { placeholderInside } from "./blanking.js";
import { isPageCalling } from "./callers.js";
import { EDITOR_MARK, NOT_FETCHED, maskEveryEditor } from "./editors.js";
import { isField } from "./fields.js";
import { infers } from "./judging.js";
import { resolve } from "./links.js";
import {
  OUT_OF_EDITOR,
  expand,
  holderFor,
  holders,
  inertCopy,
  takeOriginals,
} from "./originals.js";
import { rememberMasked } from "./repeats.js";
import { HIDDEN_SCRIPT, refillScript } from "./scripts.js";
import { above } from "./shadows.js";
import { CONSTRAINTS, restoreConstraints, setAside } from "./validation.js";

/** @typedef {import("./originals.js").Holder} Holder */
/** @typedef {import("../patch.js").Replacement} Replacement */

const DOCTYPE = 10;
const DatasetProxy = Proxy;
const cloneNode = uncurry(Node.prototype.cloneNode);
const ownerOfAttribute = getter(Attr.prototype, "ownerElement");
const nameOfAttribute = getter(Attr.prototype, "name");
const recordTarget = getter(MutationRecord.prototype, "target");

/** @type {SafeSet<string>} */
const lentValues = new SafeSet();

/** @type {(element: Element) => boolean} */
const isRegionOnly = (element) =>
  !!getAttribute(element, "data-masked") && getAttribute(element, EDITOR_MARK) === null;

/**
 * @param {Node} node
 * @returns {Holder | undefined | null} Null where the page gets no originals. Undefined for a
 * field that the agent can't have typed in.
 */
export function holderAround(node) {
  for (let at = /** @type {Node | null} */ (node); at; at = above(at)) {
    if (nodeType(at) !== ELEMENT) continue;
    const element = /** @type {Element} */ (at);
    takeOriginals(element);
    if (holders.has(element)) return holders.get(element);
    if (isField(element) || matches(element, "select,datalist")) {
      return isConnected(element) ? holderFor(element) : undefined;
    }
    if (getAttribute(element, EDITOR_MARK) !== null) return OUT_OF_EDITOR;
    if (isRegionOnly(element)) return null;
  }
  return isConnected(node) ? null : OUT_OF_EDITOR;
}

/**
 * A script may copy a field's text into a preview or an editor. No judge would see that on a
 * declared site, so from now on it is looked for everywhere.
 * @param {string} original
 */
function expectCopies(original) {
  if (infers || lentValues.has(original)) return;
  lentValues.add(original);
  rememberMasked(original);
  maskEveryEditor();
}

/** @type {(shown: string, holder?: Holder) => string} */
function truthOf(shown, holder) {
  if (!holder?.isEditor) return expand(shown, holder, (_, __, original) => expectCopies(original));
  const hasPrefix = startsWith(shown, `${NOT_FETCHED}[masked`);
  return expand(hasPrefix ? slice(shown, NOT_FETCHED.length) : shown, holder);
}

/** @type {<T>(shown: T, node: Node) => T | string} The truth, if the page itself is asking. */
export function lend(shown, node) {
  if (typeof shown !== "string" || !includes(shown, "[masked")) return shown;
  const holder = holderAround(node);
  const isLent = holder !== null && expand(shown, holder) !== shown && isPageCalling();
  return isLent ? truthOf(shown, holder) : shown;
}

/** @type {(copy: Node, holder: Holder | undefined | null) => void} With null, only scripts. */
function fillIn(copy, holder) {
  const element = /** @type {Element} */ (copy);
  const type = nodeType(copy);
  if (type === ELEMENT && localName(element) === "script") refillScript(element);
  if (holder !== null && type === ELEMENT) {
    // A copy of an ordinary region, outside the page.
    if (!isField(element) && isRegionOnly(element)) holder = null;
    else fillInAttributes(element, holder);
  } else if (holder !== null && type !== FRAGMENT && type !== DOCUMENT && type !== DOCTYPE) {
    setData(copy, truthOf(dataOf(copy), holder));
  }
  for (let child = firstChild(copy); child; child = nextSibling(child)) fillIn(child, holder);
}

/** @type {(copy: Element, holder?: Holder) => void} */
function fillInAttributes(copy, holder) {
  takeOriginals(copy);
  restoreConstraints(copy);
  for (const name of new List(attributeNames(copy))) {
    const value = getAttribute(copy, name) ?? "";
    if (startsWith(name, "data-mask")) removeAttribute(copy, name);
    else if (includes(value, "[masked")) setAttribute(copy, name, truthOf(value, holder));
  }
}

/** @type {(node: Node) => Node} */
function trueCopy(node) {
  const copy = nodeType(node) === DOCUMENT ? cloneNode(node, true) : inertCopy(node, true);
  fillIn(copy, holderAround(node));
  return copy;
}

/** @type {(markup: string, node: Node) => boolean} */
const hidesSomething = (markup, node) =>
  (includes(markup, HIDDEN_SCRIPT) ||
    (includes(markup, "[masked") && holderAround(node) !== null)) &&
  isPageCalling();

/** @type {Replacement} */
function serialising(original, node, given) {
  const markup = apply(original, node, given);
  return hidesSomething(markup, node) ? apply(original, trueCopy(node), given) : markup;
}

/** @type {Replacement} */
const lending = (original, node, given) => lend(apply(original, node, given), node);

/** @type {(value: unknown, element: Element | null, name: unknown) => unknown} */
const lendAttribute = (value, element, name) =>
  dataFor(element ? lend(value, element) : value, name);

/** @param {Realm} realm */
function lendTexts(realm) {
  const { Node, Element } = realm;
  patchGetter(Node.prototype, "textContent", (original, node, given) => {
    const text = apply(original, node, given);
    return placeholderInside(node) ?? lend(text, node);
  });
  patchGetter(Node.prototype, "nodeValue", lending);
  patchGetter(realm.CharacterData.prototype, "data", lending);
  patchGetter(realm.Text.prototype, "wholeText", lending);
  patchGetter(realm.MutationRecord.prototype, "oldValue", (original, record, given) =>
    lend(apply(original, record, given), recordTarget(record)),
  );
  patchGetter(
    Element.prototype,
    "innerHTML",
    (original, element, given) =>
      placeholderInside(element, true) ?? serialising(original, element, given),
  );
  patchGetter(Element.prototype, "outerHTML", serialising);
  patchMethod(Element.prototype, "getHTML", serialising);
  patchMethod(realm.XMLSerializer.prototype, "serializeToString", (original, self, given) => {
    const markup = apply(original, self, given);
    return hidesSomething(markup, given[0]) ? apply(original, self, [trueCopy(given[0])]) : markup;
  });
}

/** @param {Realm} realm */
function lendAttributes(realm) {
  const { prototype } = realm.Element;
  patchMethod(prototype, "getAttribute", (original, element, given) => {
    const value = apply(original, element, given);
    const aside = CONSTRAINTS.includes(given[0]) ? setAside(element, given[0]) : null;
    return aside !== null && isPageCalling() ? aside : lendAttribute(value, element, given[0]);
  });
  patchMethod(prototype, "getAttributeNS", (original, element, given) =>
    lendAttribute(apply(original, element, given), element, given[1]),
  );
  for (const name of new List(["value", "nodeValue", "textContent"])) {
    inherit(realm.Attr.prototype, realm.Node.prototype, name);
    patchGetter(realm.Attr.prototype, name, (original, attribute, given) =>
      lendAttribute(
        apply(original, attribute, given),
        ownerOfAttribute(attribute),
        nameOfAttribute(attribute),
      ),
    );
  }
  /** @type {Replacement} */
  const lendingDataset = (original, element, given) => {
    const dataset = apply(original, element, given);
    if (!holdsData(element) && !matches(element, `[${EDITOR_MARK}],[${EDITOR_MARK}] *`))
      return dataset;
    /** @type {ProxyHandler<any>} */
    const handler = bare({
      get: (_, name) => lendAttribute(dataset[name], element, "data-"),
      set: (_, name, value) => ((dataset[name] = value), true),
    });
    return new DatasetProxy(dataset, handler);
  };
  patchGetter(realm.HTMLElement.prototype, "dataset", lendingDataset);
  patchGetter(realm.SVGElement.prototype, "dataset", lendingDataset);
  /** @type {(name: string) => Replacement} */
  const lendingAddress = (name) => (original, element, given) => {
    const address = apply(original, element, given);
    const shown = getAttribute(element, name);
    const truth = lend(shown, element);
    return truth === shown ? address : resolve(truth ?? "", element).address;
  };
  patchGetter(realm.HTMLAnchorElement.prototype, "href", lendingAddress("href"));
  patchGetter(realm.HTMLImageElement.prototype, "src", lendingAddress("src"));
  patchGetter(realm.HTMLImageElement.prototype, "alt", lending);
  patchGetter(realm.HTMLElement.prototype, "title", lending);
}

/** @param {Realm} realm */
export function protectGetters(realm) {
  lendAttributes(realm);
  lendTexts(realm);
}
