/** Puts the guard on one window: the page's own, or a blank frame or popup of its making. */

import { apply, bare, defineProperty, getter } from "../builtins.js";
import { List, SafeWeakSet } from "../collections.js";
import { composedPath, eachMatch, isConnected, isElement, later, listen } from "../dom.js";
import { localName, matches, rootOf, soon } from "../dom.js";
import { afterwards, patchMethod } from "../patch.js";
import { installShim, noticeChanges } from "../shim/install.js";
import { protectBlobs, stopBlobLink } from "./blobs.js";
import { protectCarets } from "./carets.js";
import { protectComponents } from "./components.js";
import { noticeEditors } from "./editors.js";
import { depositServedValues, protectFields } from "./field_getters.js";
import { fillSrcdoc, needsGuard, protectFrames, windowIn } from "./frames.js";
import { protectInternals } from "./internals.js";
import { followKeys, protectTargetRanges } from "./keys.js";
import { protectGetters } from "./lending.js";
import { lendAddress } from "./links.js";
import { protectLookups } from "./lookups.js";
import { protectObservers } from "./observers.js";
import { holders } from "./originals.js";
import { hideError, nameDownload, protectOutlets } from "./outlets.js";
import { protectRequests } from "./requests.js";
import { protectScripts } from "./scripts.js";
import { protectShadows } from "./shadows.js";
import { protectStyles, registerStyles } from "./styles.js";
import { catchUp, fieldChanged, revisitSoon, visitSoon, watchRoot, watching } from "./watch.js";
import { protectWorkers } from "./workers.js";

const eventTarget = getter(Event.prototype, "target");

/** @type {SafeWeakSet<object>} */
const protectedParts = new SafeWeakSet();

/** @type {(target: any) => boolean} */
const isAnchor = (target) =>
  isElement(target) && (localName(target) === "a" || localName(target) === "area");

/** @param {Event} event */
function onClick(event) {
  const link = /** @type {Element | undefined} */ (new List(composedPath(event)).find(isAnchor));
  if (!link) return;
  nameDownload(link);
  stopBlobLink(link, event);
  lendAddress(link);
}

/** @param {Event} event Its fields get their defaults back once the event is over. */
function onReset(event) {
  const root = rootOf(/** @type {Node} */ (eventTarget(event)));
  const recheck = () => eachMatch(root, "input,textarea", fieldChanged);
  soon(recheck);
  later(recheck, 0);
}

/** @param {Element} element A script may read it in its next statement. */
function onMadeEditable(element) {
  if (!isConnected(element)) return;
  visitSoon(element);
  if (!holders.get(element)?.isEditor && matches(element, "[data-masked],:has([data-masked])"))
    catchUp();
}

/** @param {Event} event */
function onLoad(event) {
  const target = eventTarget(event);
  if (isElement(target)) protectChild(windowIn(/** @type {Element} */ (target)));
}

/** @type {(event: Event) => void} */
const onReadyState = (event) => revisitSoon(/** @type {Document} */ (eventTarget(event)));

/** @param {EventTarget} root A window, or a shadow root, whose inside a window can't see. */
function listenOn(root) {
  listen(root, "click", onClick, true);
  listen(root, "reset", onReset, true);
  listen(root, "formdata", depositServedValues, true);
  followKeys(root);
}

/** @param {Realm} realm `document.open` removes these, so they are added again after it. */
function addListeners(realm) {
  const shown = realm.document;
  listenOn(realm);
  listen(realm, "error", hideError, true);
  listen(realm, "unhandledrejection", hideError, true);
  listen(shown, "load", onLoad, true);
  // A parser attaches a shadow root, and closes the last script, without any mutation.
  listen(shown, "readystatechange", onReadyState, true);
}

/** @param {Realm} realm */
function patchRealm(realm) {
  protectGetters(realm);
  protectComponents(realm);
  protectScripts(realm);
  protectCarets(realm);
  protectTargetRanges(realm);
  protectObservers(realm);
  protectLookups(realm);
  protectStyles(realm);
  noticeEditors(realm, onMadeEditable);
  protectShadows(realm, (root) => {
    listenOn(root);
    watchRoot(root);
  });
  protectFrames(realm, protectChild, () => catchUp());
  protectBlobs(realm);
  protectWorkers(realm);
  protectRequests(realm);
  protectInternals(realm, (element) => isConnected(element) && visitSoon(element));
  protectOutlets(realm, () => catchUp());

  protectFields(realm, (field) => {
    fieldChanged(field);
    if (isConnected(field)) visitSoon(field);
  });
  // A link that is not in the page gets clicks that no window hears.
  /** @type {import("../patch.js").Replacement} */
  const clicking = (original, target, given) => {
    if (isAnchor(target)) listen(target, "click", onClick, true);
    return apply(original, target, given);
  };
  patchMethod(realm.HTMLElement.prototype, "click", clicking);
  patchMethod(realm.EventTarget.prototype, "dispatchEvent", clicking);
  const reopened = afterwards((shown) => shown === realm.document && addListeners(realm));
  for (const name of new List(["open", "write", "writeln"]))
    patchMethod(realm.Document.prototype, name, reopened);
  listen(/** @type {any} */ (realm).navigation, "currententrychange", () => catchUp(), false);
}

/** @param {Realm} child A `srcdoc` frame, whose only script calls this on its parent. */
function fillFrame(child) {
  protectChild(child);
  fillSrcdoc(child);
}

/** @param {Realm} realm */
export function protect(realm) {
  const shown = realm.document;
  if (protectedParts.has(shown)) return;
  protectedParts.add(shown);
  // A frame that the page made may hold `srcdoc` frames too. A served one's guard replaces this.
  defineProperty(realm, "__maskproxyFill", bare({ value: fillFrame, configurable: true }));
  registerStyles(realm);
  watchRoot(shown);
  addListeners(realm);
  // A frame's first document can hand its window on to the next.
  if (!protectedParts.has(realm.Node)) {
    protectedParts.add(realm.Node);
    patchRealm(realm);
  }
  installShim(realm);
}

/** @param {Window | null} child */
export function protectChild(child) {
  if (needsGuard(child)) protect(child);
}

watching.protect = protectChild;
watching.settled = noticeChanges;
