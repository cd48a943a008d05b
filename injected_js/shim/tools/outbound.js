/** The ways that a read-only tool could send. What is bound for another site is stopped. */

import { List, NativePromise, SafeWeakSet, ShimProxy, ShimTypeError, apply } from "../shared.js";
import { asString, bare, construct, defineProperty, domError, exec } from "../shared.js";
import { getAttribute, listen, localName, lower, patchMethod, patchSetter } from "../shared.js";
import { preventDefault, requestMethod, requestUrl, targetOfEvent, test, then } from "../shared.js";
import { memberOf } from "./json.js";
import { blameChanges, leavesSite, report, resumeWatch, watchOfCaller, within } from "./watches.js";

/** @typedef {import("./watches.js").Watch} Watch */

const STOPPED = "A read-only tool may not send to another site.";
const READING = /^(?:get|head|options)$/i;
const ADDRESS_IN_SET = /[^\s,]\S*/g;

/** @type {SafeWeakSet<object>} */
const observedRealms = new SafeWeakSet();

/**
 * A replacement that does nothing of its own unless a watched call is running.
 * @type {(check: (watch: Watch, self: any, given: any[], go: () => any) => unknown) => import("../../patch.js").Replacement}
 */
const whenWatched = (check) => (original, self, given) => {
  const watch = watchOfCaller();
  if (!watch) return apply(original, self, given);
  blameChanges(watch);
  return check(watch, self, given, () => apply(original, self, given));
};

/** @type {(watch: Watch, address: unknown, method: unknown, near: Node) => boolean} */
function maySend(watch, address, method, near) {
  if (leavesSite(watch, address, near)) return false;
  if (!test(READING, asString(method))) report(watch, "wrote");
  return true;
}

/** @type {(realm: Realm) => import("../../patch.js").Replacement} */
export const watchingFetch = (realm) =>
  whenWatched((watch, _, given, go) => {
    let address;
    let method = "get";
    try {
      address = requestUrl(given[0]);
      method = requestMethod(given[0]);
    } catch {
      address = given[0] = asString(given[0]);
    }
    method = (given[1] && memberOf(given[1], "method")) ?? method;
    if (!maySend(watch, address, method, realm.document)) {
      return new NativePromise((_, reject) => reject(new ShimTypeError(STOPPED)));
    }
    const response = go();
    const resume = () => resumeWatch(watch);
    then(response, resume, resume);
    return response;
  });

/** @type {(realm: any) => void} */
function observeConnections(realm) {
  const near = realm.document;
  const opening = whenWatched((watch, _, given, go) => {
    given[1] = asString(given[1]);
    // It then fails as for an address that can't be reached.
    if (!maySend(watch, given[1], given[0], near)) given[1] = "about:blank";
    return go();
  });
  patchMethod(realm.XMLHttpRequest.prototype, "open", opening);
  const beacon = whenWatched(
    (watch, _, given, go) => maySend(watch, given[0], "post", near) && go(),
  );
  patchMethod(realm.Navigator.prototype, "sendBeacon", beacon);
  const message = whenWatched((watch, socket, _, go) => {
    if (!leavesSite(watch, socket.url, near)) go();
  });
  patchMethod(realm.WebSocket.prototype, "send", message);
  for (const name of new List(["WebSocket", "EventSource"])) {
    /** @type {(Original: Function, given: any[], target: Function) => object} */
    const connect = (Original, given, target) => {
      const watch = watchOfCaller();
      if (watch && leavesSite(watch, given[0], near)) throw domError("SecurityError", STOPPED);
      return construct(Original, given, target);
    };
    const value = new ShimProxy(realm[name], bare({ construct: connect }));
    defineProperty(realm, name, bare({ value }));
  }
}

/** @type {(realm: any) => void} */
function observeElements(realm) {
  /** @type {(watch: Watch, addresses: unknown, near: Node) => boolean} */
  const anyLeaves = (watch, addresses, near) => {
    const text = asString(addresses);
    ADDRESS_IN_SET.lastIndex = 0;
    for (let found; (found = exec(ADDRESS_IN_SET, text));) {
      if (leavesSite(watch, found[0], near)) return true;
    }
    return leavesSite(watch, text, near);
  };
  const loading = whenWatched(
    (watch, element, given, go) => anyLeaves(watch, given[0], element) || go(),
  );
  for (const kind of new List(["Image", "Script", "IFrame", "Media", "Source", "Embed"])) {
    patchSetter(realm[`HTML${kind}Element`].prototype, "src", loading);
  }
  patchSetter(realm.HTMLImageElement.prototype, "srcset", loading);
  patchSetter(realm.HTMLLinkElement.prototype, "href", loading);
  const setting = whenWatched((watch, element, given, go) => {
    if (!anyLeaves(watch, given[1], element)) go();
  });
  patchMethod(realm.Element.prototype, "setAttribute", (original, element, given) => {
    const name = lower(asString(given[0]));
    const loads =
      name === "src" || name === "srcset" || (name === "href" && localName(element) === "link");
    return loads ? setting(original, element, given) : apply(original, element, given);
  });
}

/** @type {(realm: any) => void} */
function observeNavigations(realm) {
  /** @type {(watch: Watch, form: Element, button?: Element | null) => boolean} */
  const maySubmit = (watch, form, button) => {
    const action = (button && getAttribute(button, "formaction")) ?? getAttribute(form, "action");
    return maySend(watch, action ?? "", "post", form);
  };
  const submitting = whenWatched((watch, form, _, go) => void (maySubmit(watch, form) && go()));
  patchMethod(realm.HTMLFormElement.prototype, "submit", submitting);
  /** @param {SubmitEvent} event */
  const onSubmit = (event) => {
    const watch = event.isTrusted && watchOfCaller();
    const form = /** @type {Element} */ (targetOfEvent(event));
    if (watch && !maySubmit(watch, form, event.submitter)) preventDefault(event);
  };
  listen(realm, "submit", onSubmit, true);
  /** @param {any} event */
  const onNavigate = (event) => {
    const watch = event.isTrusted && watchOfCaller();
    if (watch && leavesSite(watch, event.destination.url, realm.document)) preventDefault(event);
  };
  listen(realm.navigation, "navigate", onNavigate, false);
  const opening = whenWatched((watch, _, given, go) =>
    leavesSite(watch, given[0] ?? "", realm.document) ? null : go(),
  );
  patchMethod(realm, "open", opening);
}

/** @type {(realm: any) => void} */
function followTimers(realm) {
  const scheduling = whenWatched((watch, _, given, go) => {
    const callback = given[0];
    if (typeof callback === "function") {
      given[0] = function () {
        return within(watch, () => apply(callback, this, arguments));
      };
    }
    return go();
  });
  const names = ["setTimeout", "setInterval", "requestAnimationFrame", "requestIdleCallback"];
  for (const name of new List(names)) patchMethod(realm, name, scheduling);
}

/** @param {Realm} realm It is left alone until an agent first calls a read-only tool. */
export function observeRealm(realm) {
  if (observedRealms.has(realm.document)) return;
  observedRealms.add(realm.document);
  for (const observe of new List([
    followTimers,
    observeConnections,
    observeElements,
    observeNavigations,
  ])) {
    try {
      observe(realm);
    } catch {
      // The page has replaced an interface with something else. The proxy still looks.
    }
  }
}
