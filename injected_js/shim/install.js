/**
 * Gives a document the WebMCP API. One shim serves every document that it can reach: a script can
 * tamper with a frame's built-ins before the frame's own guard runs, but not with the tab's.
 */

import { apply, bare, defineProperty, getter } from "../builtins.js";
import { listen, readyState } from "../dom.js";
import { isPlaceholder } from "../guard/regions.js";
import { rememberMasked, withoutRepeats } from "../guard/repeats.js";
import { patchMethod } from "../patch.js";
import { PAGE } from "../settings.js";
import { lockAbortControllers } from "./controllers.js";
import { closePlace, listenForFrames, places, scanFormsSoon } from "./documents.js";
import { provideContext } from "./interfaces.js";
import { loaded } from "./loading.js";
import { IS_SECURE, documentAddress, parentWindow } from "./natives.js";
import { extendSubmitEvents } from "./submit_events.js";

// On each document that a shim serves: the function by which it takes on a frame.
const ADOPT = Symbol.for("maskproxy.adopt");
const wasKept = getter(PageTransitionEvent.prototype, "persisted");
const { NavigationCurrentEntryChangeEvent: EntryChange } = /** @type {any} */ (window);
const navigationTypeOf = getter(EntryChange.prototype, "navigationType");

/** @type {Guarded | null} */
const ownGuard = PAGE.tools && {
  settings: PAGE.tools,
  scripts: PAGE.scripts,
  isPlaceholder,
  rememberMasked,
  withoutRepeats: (text) => withoutRepeats(text),
};
let placesMade = 0;
/** @type {() => void} Of the shim that serves this guard's documents. */
let onGuardSettled = () => {};

/** @param {Place} place */
function followLifecycle(place) {
  const { realm } = place;
  let route = place.address;
  /** @param {Event} event */
  const onEntryChange = (event) => {
    if (!event.isTrusted) return;
    const before = route;
    route = documentAddress(place.document);
    // Routers replace an entry with itself to keep a scroll position.
    const type = navigationTypeOf(event);
    if (route !== before || type === "push" || type === "traverse") {
      loaded.tools?.purgeAfterNavigation(place);
    }
  };
  /** @param {PageTransitionEvent} event */
  const onHide = (event) => {
    if (!event.isTrusted) return;
    if (realm === window && !parentWindow(realm)) loaded.tools?.pause();
    else if (!wasKept(event)) closePlace(place);
  };
  /** @param {PageTransitionEvent} event */
  const onShow = (event) => {
    if (event.isTrusted && wasKept(event) && realm === window) loaded.tools?.resume();
  };
  listen(/** @type {any} */ (realm).navigation, "currententrychange", onEntryChange, false);
  listen(realm, "pagehide", onHide, true);
  listen(realm, "pageshow", onShow, true);
}

/** @type {(realm: Realm, guarded: Guarded) => () => void} */
function serveRealm(realm, guarded) {
  const before = places.get(realm);
  if (before?.document === realm.document) {
    // The parent's guard can reach a served frame before the frame's own has run.
    if (!before.isJoined && before.guarded === before.parent?.guarded) before.guarded = guarded;
    return scanFormsSoon;
  }
  if (before) closePlace(before);
  const above = parentWindow(realm);
  const parent = (above && places.get(above)) ?? null;
  const number = ++placesMade;
  /** @type {Place} */
  const place = /** @type {any} */ ({
    number,
    realm,
    document: realm.document,
    address: documentAddress(realm.document),
    guarded,
    parent,
    tree: parent?.tree ?? (above || realm === window ? 0 : number),
    context: null,
    announce: null,
    isJoined: false,
    isClosed: false,
  });
  places.set(realm, place);
  defineProperty(place.document, ADOPT, bare({ value: serveRealm }));
  provideContext(place);
  lockAbortControllers(realm);
  extendSubmitEvents(realm);
  // Pages keep their own copy of `fetch`, so this can't wait for a call.
  patchMethod(realm, "fetch", (original, self, given) =>
    (loaded.tools?.watchingFetch(realm) ?? apply)(original, self, given),
  );
  followLifecycle(place);
  listenForFrames(realm);
  return scanFormsSoon;
}

/** @returns {typeof serveRealm} */
function findAdopter() {
  try {
    return /** @type {any} */ (parentWindow(window)?.document)?.[ADOPT] ?? serveRealm;
  } catch {
    // The parent is of another origin.
    return serveRealm;
  }
}

const adopter = findAdopter();

/** @param {Realm} realm The page's own window, or a blank frame or popup of its making. */
export function installShim(realm) {
  // Like the browser's own, the API is only for secure contexts.
  if (ownGuard && IS_SECURE) onGuardSettled = adopter(realm, ownGuard);
}

export function noticeChanges() {
  if (readyState(document) !== "loading") onGuardSettled();
}
