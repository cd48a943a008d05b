/** The built-ins that only the shim needs, captured before any script of the page runs. */

import { getter, uncurry } from "../builtins.js";

export const { freeze, keys: enumerableKeys, preventExtensions } = Object;
export const { deleteProperty } = Reflect;
export const { iterator: ITERATOR, toStringTag: TO_STRING_TAG } = Symbol;
export const ShimProxy = Proxy;
export const ShimTypeError = TypeError;
export const ShimUrl = URL;
export const OBJECT_PROTOTYPE = Object.prototype;
const Exception = DOMException;

/** @type {(name: string, message: string) => DOMException} */
export const domError = (name, message) => new Exception(message, name);
/** @type {(code: Function) => string} */
export const sourceOf = uncurry(Function.prototype.toString);
export const urlOrigin = getter(URL.prototype, "origin");
export const urlHost = getter(URL.prototype, "hostname");
export const urlPort = getter(URL.prototype, "port");
export const urlScheme = getter(URL.prototype, "protocol");
export const documentAddress = getter(Document.prototype, "URL");

export const fireEvent = uncurry(EventTarget.prototype.dispatchEvent);
export const stopListening = uncurry(EventTarget.prototype.removeEventListener);
export const stopEvent = uncurry(Event.prototype.stopImmediatePropagation);
export const targetOfEvent = getter(Event.prototype, "target");
export const wasPrevented = getter(Event.prototype, "defaultPrevented");
export const messageData = getter(MessageEvent.prototype, "data");
export const cancelTimer = clearTimeout.bind(window);

export const Aborter = AbortController;
export const signalOf = getter(AbortController.prototype, "signal");
export const abortWith = uncurry(AbortController.prototype.abort);
export const isAborted = getter(AbortSignal.prototype, "aborted");
export const abortReason = getter(AbortSignal.prototype, "reason");

export const OWN_ORIGIN = window.origin;
export const IS_SECURE = window.isSecureContext;
