/** All that the bulk of the shim, in tools/, may use of the guard and of the browser. */

export { NativePromise, apply, asString, bare, collapse, construct } from "../builtins.js";
export { defineProperty, exec, getPrototypeOf, hasOwn, isArray } from "../builtins.js";
export { lower, parseJson, slice, stringify, test, then, trim, wholly } from "../builtins.js";
export { callSitesBy, isOurs } from "../call_sites.js";
export { reservedUrl } from "../channel.js";
export { List, SafeMap, SafeSet, SafeWeakMap, SafeWeakSet } from "../collections.js";
export { ELEMENT, TEXT, appendChild, baseUri, createBeside, dataOf } from "../dom.js";
export { documentElement, eachMatch, eachOf, firstChild, getAttribute, isHtml } from "../dom.js";
export { later, listen, localName, matches, nextSibling, nodeType } from "../dom.js";
export { preventDefault, readyState, removeAttribute, removeChild, soon } from "../dom.js";
export { textContent, windowOf } from "../dom.js";
export { frameOf, windowIn } from "../guard/frames.js";
export { isOwnSite, resolve } from "../guard/links.js";
export { expand } from "../guard/originals.js";
export { patchMethod, patchSetter } from "../patch.js";
export { PAGE, scramble, unpack } from "../settings.js";
export { JOIN, MAY_I, TOOL_FORMS, places, scanIfDue } from "./documents.js";
export { loaded } from "./loading.js";
export { NOT_INVOKED } from "./submit_events.js";
export * from "./natives.js";
