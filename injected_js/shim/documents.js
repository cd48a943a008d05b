/** The documents that this shim serves, and the signs in them that a page uses tools. */

import { SafeMap } from "../collections.js";
import { eachMatch, later, listen } from "../dom.js";
import { loadTools, loaded } from "./loading.js";
import { messageData, stopEvent } from "./natives.js";

export const TOOL_FORMS = "form[toolname][tooldescription]";
export const MAY_I = "maskproxy: may this frame use tools?";
export const JOIN = "maskproxy: this frame uses tools";

/** @type {SafeMap<Window, Place>} */
export const places = new SafeMap();
let isScanDue = false;

/** @param {Place} place */
export function closePlace(place) {
  if (place.isClosed) return;
  place.isClosed = true;
  if (places.get(place.realm) === place) places.delete(place.realm);
  loaded.tools?.dropToolsOf(place);
}

export function scanIfDue() {
  if (!isScanDue) return;
  isScanDue = false;
  let hasForms = false;
  if (!loaded.tools) {
    places.forEach((place) => eachMatch(place.document, TOOL_FORMS, () => (hasForms = true)));
  }
  (hasForms ? loadTools() : loaded.tools)?.scanForms();
}

/** The guard calls it once it has masked a change, so a schema never holds unmasked text. */
export function scanFormsSoon() {
  if (isScanDue) return;
  isScanDue = true;
  later(scanIfDue, 0);
}

/** @param {Realm} realm Its own listeners never hear a frame of another origin greet the shim. */
export function listenForFrames(realm) {
  /** @param {MessageEvent} event */
  const onMessage = (event) => {
    const greeting = event.isTrusted && messageData(event);
    if (greeting !== MAY_I && greeting !== JOIN) return;
    stopEvent(event);
    loadTools()?.answerFrame(event);
  };
  listen(realm, "message", onMessage, true);
}
