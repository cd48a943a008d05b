/** Joins a frame of another origin to the tab's hub. The browser vouches for the frame's origin. */

import { Channel, JOIN, List, MAY_I, OWN_ORIGIN, SafeMap, eachMatch, farPort } from "../shared.js";
import { later, listen, messageData, messageOrigin, messagePorts } from "../shared.js";
import { messageSource, nearPort, parentWindow, parseJson, places, postOnPort } from "../shared.js";
import { startPort, windowIn } from "../shared.js";
import { closeSheet, hubHears, newMember } from "./hub.js";
import { toJson } from "./json.js";
import { frameAllows, frameOrigin, headerAllows } from "./origins.js";

const REPLY_MS = 5000;
const GONE_CHECK_MS = 1000;

/** @type {SafeMap<Window, import("./table.js").Member>} */
const remoteMembers = new SafeMap();

/** @type {(port: MessagePort, hear: (message: ShimMessage) => void) => (message: ShimMessage) => void} */
function converse(port, hear) {
  listen(port, "message", (event) => hear(parseJson(messageData(event))), false);
  startPort(port);
  return (message) => postOnPort(port, toJson(message) ?? "");
}

/** @type {(target: Window, greeting: string, hear: (message: ShimMessage) => void) => (message: ShimMessage) => void} */
function greet(target, greeting, hear) {
  const channel = new Channel();
  target.postMessage(greeting, "*", new List([farPort(channel)]));
  return converse(nearPort(channel), hear);
}

/**
 * For a frame whose parent is of another origin.
 * @param {(message: ShimMessage) => void} hear
 * @param {(tell: ((message: ShimMessage) => void) | null) => void} then Null if it may not.
 */
export function joinFromFrame(hear, then) {
  let isAnswered = false;
  /** @param {boolean} may */
  const onAnswer = (may) => {
    if (isAnswered) return;
    isAnswered = true;
    then(may === true ? greet(/** @type {Window} */ (window.top), JOIN, hear) : null);
  };
  greet(/** @type {Window} */ (parentWindow(window)), MAY_I, onAnswer);
  later(() => onAnswer(false), REPLY_MS);
}

/**
 * Whether the frame that holds `source`, or leads to it, has been given the feature.
 * @type {(source: Window, origin: string) => Place | null}
 */
function sponsorOf(source, origin) {
  let child = source;
  let above = parentWindow(child);
  while (above && !places.has(above)) {
    child = above;
    above = parentWindow(child);
  }
  const place = above && places.get(above);
  // A frame of this origin is served directly, so here it is a script that poses as one.
  if (!place || (child === source && origin === OWN_ORIGIN)) return null;
  let isAllowed = false;
  eachMatch(place.document, "iframe[allow]", (frame) => {
    if (windowIn(frame) !== child) return;
    const given = child === source ? origin : frameOrigin(frame);
    isAllowed = frameAllows(frame, given) && headerAllows(place, given);
  });
  return isAllowed ? place : null;
}

/** @type {(source: Window) => void} */
function dropMember(source) {
  remoteMembers.get(source)?.sheets.forEach(closeSheet);
  remoteMembers.delete(source);
}

/** @type {(source: Window, origin: string, port: MessagePort) => void} */
function admitMember(source, origin, port) {
  dropMember(source);
  /** @param {ShimMessage} message */
  const hear = (message) => remoteMembers.get(source) === member && hubHears(member, message);
  const member = newMember(origin, source, converse(port, hear));
  remoteMembers.set(source, member);
  // A frame that is removed can't be relied on to say so.
  const check = () => {
    if (remoteMembers.get(source) !== member) return;
    if (source.closed) dropMember(source);
    else later(check, GONE_CHECK_MS);
  };
  check();
}

/**
 * @param {MessageEvent} event A frame's greeting.
 * @param {(place: Place, then: (isAllowed: boolean) => void) => void} whenAllowed
 */
export function answerFrame(event, whenAllowed) {
  const greeting = messageData(event);
  const source = /** @type {Window | null} */ (messageSource(event));
  const origin = messageOrigin(event);
  const port = messagePorts(event)[0];
  if (!source || !port) return;
  const sponsor = sponsorOf(source, origin);
  /** @param {boolean} isAllowed */
  const reply = (isAllowed) => {
    if (greeting === MAY_I) postOnPort(port, `${isAllowed}`);
    else if (isAllowed && !parentWindow(window)) admitMember(source, origin, port);
  };
  if (sponsor) whenAllowed(sponsor, reply);
  else reply(false);
}
