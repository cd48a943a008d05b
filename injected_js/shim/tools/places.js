/** Which documents may use tools, and this shim's line to the tab's hub. */

import { List, OWN_ORIGIN, SafeMap, frameOf, later, parentWindow, places } from "../shared.js";
import { hubHears, newMember } from "./hub.js";
import { frameAllows, headerAllows } from "./origins.js";
import { joinFromFrame } from "./ports.js";

/** @type {SafeMap<string, (message: ShimMessage) => void>} By the type of the hub's message. */
export const hubListeners = new SafeMap();
/** @type {SafeMap<number, (answer: ShimMessage) => void>} */
const openAsks = new SafeMap();

const hubLine = {
  // Null if this frame may not use tools, and undefined until that is known.
  tell: /** @type {((message: ShimMessage) => void) | null | undefined} */ (undefined),
  waiting: /** @type {List<() => void>} */ (new List()),
  asks: 0,
};

/** @type {(message: ShimMessage) => void} */
const hearHub = (message) => hubListeners.get(message.type)?.(message);
/** @type {(message: ShimMessage) => void} */
export const tellHub = (message) => hubLine.tell?.(message);

/** @param {() => void} action */
function whenLinked(action) {
  if (hubLine.tell === undefined && !parentWindow(window)) {
    const member = newMember(OWN_ORIGIN, null, hearHub);
    hubLine.tell = (message) => hubHears(member, message);
  }
  if (hubLine.tell !== undefined) return action();
  if (hubLine.waiting.push(action) > 1) return;
  joinFromFrame(hearHub, (tell) => {
    hubLine.tell = tell;
    for (const waiting of hubLine.waiting) waiting();
  });
}

/** @type {(place: Place) => boolean} */
function policyAllows(place) {
  if (!headerAllows(place, OWN_ORIGIN)) return false;
  if (!place.parent) return true;
  const frame = frameOf(place.realm);
  return (!frame || frameAllows(frame, OWN_ORIGIN)) && policyAllows(place.parent);
}

/** @param {Place} place */
function joinPlace(place) {
  if (place.isJoined || place.isClosed) return;
  place.isJoined = true;
  if (place.tree && place.parent) joinPlace(place.parent);
  const { number, tree, address, guarded } = place;
  const { markup, signature } = guarded.settings;
  const served = { address, scripts: guarded.scripts, markup, signature };
  const realm = parentWindow(window) ? null : place.realm;
  tellHub({ type: "document", document: number, tree, window: realm, ...served });
}

/**
 * In the tab's own origin it answers at once.
 * @type {(place: Place, then: (isAllowed: boolean) => void) => void}
 */
export function whenAllowed(place, then) {
  if (!policyAllows(place)) return then(false);
  whenLinked(() => {
    if (hubLine.tell) joinPlace(place);
    then(hubLine.tell !== null);
  });
}

/**
 * @type {(request: ShimMessage, then: (answer: ShimMessage) => void) => () => void}
 * Gives a function that calls it off.
 */
export function askHub(request, then) {
  const ask = ++hubLine.asks;
  openAsks.set(ask, then);
  later(() => openAsks.has(ask) && tellHub({ ...request, ask }), 0);
  return () => openAsks.delete(ask) && later(() => tellHub({ type: "abort", ask }), 0);
}

/** @type {(number: number) => Place | undefined} */
export function placeNumbered(number) {
  let found;
  places.forEach((place) => place.number === number && (found = place));
  return found;
}

hubListeners.set("answer", (answer) => {
  const then = openAsks.get(answer.ask);
  openAsks.delete(answer.ask);
  then?.(answer);
});
hubListeners.set("change", (change) => placeNumbered(change.document)?.announce("toolchange"));
