/** A `blob:` document is shown without the proxy or the guard, so none may be opened. */

import { apply, asString, getter, startsWith, test, uncurry } from "../builtins.js";
import { getAttribute, listen, preventDefault } from "../dom.js";
import { patchMethod } from "../patch.js";
import { resolve } from "./links.js";

// Under any other type these stop working. Images and media are known by their bytes.
const NEEDS_ITS_TYPE = /^(?:\w+\/(?:x-)?(?:java|ecma)script|text\/css|text\/vtt|application\/wasm)/;
const typeOfBlob = getter(Blob.prototype, "type");
const sliceBlob = uncurry(Blob.prototype.slice);
const { NavigateEvent: Navigate, NavigationDestination: Destination } = /** @type {any} */ (window);
const destinationOf = getter(Navigate.prototype, "destination");
const downloadRequestOf = getter(Navigate.prototype, "downloadRequest");
const urlOf = getter(Destination.prototype, "url");

// A new, blank window fires no `navigate` event, so the page could send it to an SVG.
let hasPopup = false;

/** @param {Blob | MediaSource} source */
function asDownload(source) {
  let type;
  try {
    type = typeOfBlob(/** @type {Blob} */ (source));
  } catch {
    return source;
  }
  if (test(NEEDS_ITS_TYPE, type) || (startsWith(type, "image/svg") && !hasPopup)) return source;
  return sliceBlob(/** @type {Blob} */ (source), 0, undefined, "application/octet-stream");
}

/** @type {(link: Element, event: Event) => void} */
export function stopBlobLink(link, event) {
  const { address } = resolve(getAttribute(link, "href") ?? "", link);
  if (startsWith(address, "blob:") && getAttribute(link, "download") === null)
    preventDefault(event);
}

/** @param {Realm} realm */
export function protectBlobs(realm) {
  patchMethod(realm.URL, "createObjectURL", (original, self, given) =>
    apply(original, self, [asDownload(given[0])]),
  );
  patchMethod(realm, "open", (original, self, given) => {
    if (given[0] && test(/^\s*blob:/i, asString(given[0]))) return null;
    hasPopup = true;
    return apply(original, self, given);
  });
  /** @param {Event} event */
  const stopBlob = (event) => {
    const isBlob = startsWith(urlOf(destinationOf(event)), "blob:");
    if (isBlob && downloadRequestOf(event) === null) preventDefault(event);
  };
  listen(/** @type {any} */ (realm).navigation, "navigate", stopBlob, false);
}
