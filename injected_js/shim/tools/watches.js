/** Follows an agent's call of a read-only tool, to tell what it does from what the page does. */

import { ChangeObserver, ELEMENT, List, SafeMap, bare, baseUri, eachMatch } from "../shared.js";
import { eachOf, getAttribute, isOwnSite, later, matches, nodeType } from "../shared.js";
import { nodesAdded, observeChanges, removeAttribute, soon, stopObserving } from "../shared.js";
import { takeChanges, test, urlHost, urlPort, urlScheme, wholly } from "../shared.js";
import { parseUrl } from "./origins.js";
import { tellHub } from "./places.js";
import { hasScript, inspectStack, scriptKey } from "./stack.js";

/**
 * @typedef {object} Watch
 * @property {string} call
 * @property {import("./registrations.js").Registration} registration
 * @property {MutationObserver | null} observer Null once the call has ended.
 * @property {List<MutationRecord>} changes In the current task.
 * @property {string} worst The violation that was reported.
 */

const ANY_CHANGE = bare({ subtree: true, childList: true, attributes: true, characterData: true });

/** @type {SafeMap<string, Watch>} By the name of the function that awaits the tool. */
const runningWatches = new SafeMap();
const causes = {
  // The call whose code is on the stack now.
  direct: /** @type {Watch | null} */ (null),
  // The call that began this task, and so its microtasks.
  recent: /** @type {Watch | null} */ (null),
};

/** @returns {Watch | null} The call that the running code belongs to. */
export function watchOfCaller() {
  const { direct, recent } = causes;
  if (direct || !(recent || runningWatches.size)) return direct;
  // V8 adds the functions that are awaiting the running one.
  const { frames, ownNames } = inspectStack();
  for (const name of ownNames) {
    const watch = runningWatches.get(name);
    if (watch) return watch;
  }
  const own = recent?.registration.offer.frames ?? [];
  return frames.some((frame) => hasScript(own, scriptKey(frame))) ? recent : null;
}

/** @param {Watch} watch */
export function resumeWatch(watch) {
  causes.recent = watch;
  later(() => causes.recent === watch && (causes.recent = null), 0);
}

/** @type {<T>(watch: Watch, action: () => T) => T} */
export function within(watch, action) {
  const before = causes.direct;
  forgetChanges(watch);
  causes.direct = watch;
  try {
    return action();
  } finally {
    causes.direct = before;
    resumeWatch(watch);
    blameChanges(watch);
  }
}

/** @type {(watch: Watch, violation: "wrote" | "sent_to_other_site") => void} */
export function report(watch, violation) {
  if (watch.worst === violation || watch.worst === "sent_to_other_site") return;
  watch.worst = violation;
  tellHub({ type: "conduct", call: watch.call, violation });
}

/** @type {(watch: Watch, address: unknown, near: Node) => boolean} It reports one that does. */
export function leavesSite(watch, address, near) {
  const url = parseUrl(address, baseUri(near));
  if (!url || !test(/^(?:http|ws)s?:$/, urlScheme(url)) || isOwnSite(urlHost(url))) return false;
  const port = urlPort(url) || (test(/s:$/, urlScheme(url)) ? 443 : 80);
  if (test(wholly(watch.registration.destinations), `${urlHost(url)}:${port}`)) return false;
  report(watch, "sent_to_other_site");
  return true;
}

/** @param {Watch} watch */
export function forgetChanges(watch) {
  if (watch.observer) takeChanges(watch.observer);
  watch.changes = new List();
}

/**
 * A change says nothing of who made it, so it counts only in a task where the tool's code ran.
 * @param {Watch} watch
 */
export function blameChanges(watch) {
  if (!watch.observer) return;
  const { changes } = watch;
  for (const change of new List(takeChanges(watch.observer))) changes.push(change);
  watch.changes = new List();
  /** @param {Element} element */
  const stopLoad = (element) => {
    if (leavesSite(watch, getAttribute(element, "src"), element)) removeAttribute(element, "src");
  };
  for (const change of changes) {
    report(watch, "wrote");
    eachOf(nodesAdded(change), (/** @type {Element} */ node) => {
      if (nodeType(node) !== ELEMENT) return;
      if (matches(node, "[src]")) stopLoad(node);
      eachMatch(node, "[src]", stopLoad);
    });
  }
}

/**
 * A timer would let other tasks in first. This outlasts any likely chain of awaits.
 * @type {(action: () => void, hops?: number) => void}
 */
function atEndOfTask(action, hops = 64) {
  soon(() => (hops ? atEndOfTask(action, hops - 1) : action()));
}

/** @type {(call: string, registration: Watch["registration"]) => Watch} */
export function beginWatch(call, registration) {
  /** @type {Watch} */
  const watch = { call, registration, observer: null, changes: new List(), worst: "" };
  watch.observer = new ChangeObserver((records) => {
    const changes = (watch.changes = new List(records));
    atEndOfTask(() => watch.changes === changes && (watch.changes = new List()));
  });
  observeChanges(watch.observer, registration.place.document, ANY_CHANGE);
  runningWatches.set(call, watch);
  return watch;
}

/** @param {Watch} watch What it left running is still its own. */
export function endWatch(watch) {
  blameChanges(watch);
  if (watch.observer) stopObserving(watch.observer);
  watch.observer = null;
  runningWatches.delete(watch.call);
}
