/** The built-ins that only the shim needs, captured before any script of the page runs. */

import { getter, setter, uncurry } from "../builtins.js";

export const { freeze, keys: enumerableKeys, preventExtensions } = Object;
export const { deleteProperty } = Reflect;
export const { iterator: ITERATOR, toStringTag: TO_STRING_TAG } = Symbol;
export const ShimProxy = Proxy;
export const ShimTypeError = TypeError;
export const ShimUrl = URL;
export const OBJECT_PROTOTYPE = Object.prototype;
export const ARRAY_PROTOTYPE = Array.prototype;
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

export const formElements = getter(HTMLFormElement.prototype, "elements");
export const optionValue = getter(HTMLOptionElement.prototype, "value");
export const inputValue = getter(HTMLInputElement.prototype, "value");
export const areaValue = getter(HTMLTextAreaElement.prototype, "value");
export const collectionLength = getter(HTMLCollection.prototype, "length");
export const FieldEvent = Event;
export const putInputValue = setter(HTMLInputElement.prototype, "value");
export const putAreaValue = setter(HTMLTextAreaElement.prototype, "value");
export const putChecked = setter(HTMLInputElement.prototype, "checked");
export const putSelected = setter(HTMLOptionElement.prototype, "selected");

export const requestUrl = getter(Request.prototype, "url");
export const requestMethod = getter(Request.prototype, "method");

export const Channel = MessageChannel;
export const nearPort = getter(MessageChannel.prototype, "port1");
export const farPort = getter(MessageChannel.prototype, "port2");
/** @type {(port: MessagePort, text: string) => void} */
export const postOnPort = uncurry(MessagePort.prototype.postMessage);
export const startPort = uncurry(MessagePort.prototype.start);
export const messageOrigin = getter(MessageEvent.prototype, "origin");
export const messageSource = getter(MessageEvent.prototype, "source");
export const messagePorts = getter(MessageEvent.prototype, "ports");

export const timingEntries = uncurry(Performance.prototype.getEntriesByType);
export const timingName = getter(PerformanceEntry.prototype, "name");
export const pageTimings = performance;
/** @type {(element: Element, selector: string) => Element | null} */
export const closestTo = uncurry(Element.prototype.closest);
export const PageError = Error;
export const attachHiddenRoot = uncurry(Element.prototype.attachShadow);
/** @type {(form: HTMLFormElement, button?: any) => void} */
export const submitForm = uncurry(HTMLFormElement.prototype.requestSubmit);
/** @type {(element: any) => void} */
export const focusOn = uncurry(HTMLElement.prototype.focus);

export const PageSocket = WebSocket;
export const sendOnSocket = uncurry(WebSocket.prototype.send);
export const closeSocket = uncurry(WebSocket.prototype.close);

export const ChangeObserver = MutationObserver;
export const observeChanges = uncurry(MutationObserver.prototype.observe);
export const takeChanges = uncurry(MutationObserver.prototype.takeRecords);
export const stopObserving = uncurry(MutationObserver.prototype.disconnect);
export const nodesAdded = getter(MutationRecord.prototype, "addedNodes");

const parentGetter = getter(window, "parent");

/** @type {(realm: Window) => Window | null} Null at the top. */
export function parentWindow(realm) {
  let above;
  try {
    above = parentGetter(/** @type {Realm} */ (realm));
  } catch {
    // Another origin's page can't redefine it for us.
    above = realm.parent;
  }
  return above === realm ? null : above;
}

export const OWN_ORIGIN = window.origin;
export const IS_SECURE = window.isSecureContext;
