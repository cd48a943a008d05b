/** The DOM's methods, captured early. They also can't be shadowed by a form field's name. */

import { getter, setter, uncurry } from "./builtins.js";

export const ELEMENT = 1;
export const TEXT = 3;
export const CDATA = 4;
export const INSTRUCTION = 7;
export const COMMENT = 8;
export const DOCUMENT = 9;
export const FRAGMENT = 11;
export const XHTML = "http://www.w3.org/1999/xhtml";

export const nodeType = getter(Node.prototype, "nodeType");
export const parentNode = getter(Node.prototype, "parentNode");
export const firstChild = getter(Node.prototype, "firstChild");
export const nextSibling = getter(Node.prototype, "nextSibling");
export const isConnected = getter(Node.prototype, "isConnected");
export const baseUri = getter(Node.prototype, "baseURI");
export const textContent = getter(Node.prototype, "textContent");
export const ownerDocument = /** @type {(node: Node) => Document} */ (
  getter(Node.prototype, "ownerDocument")
);
export const rootOf = uncurry(Node.prototype.getRootNode);
export const appendChild = uncurry(Node.prototype.appendChild);
export const insertBefore = uncurry(Node.prototype.insertBefore);
export const removeChild = uncurry(Node.prototype.removeChild);
export const replaceChild = uncurry(Node.prototype.replaceChild);
export const contains = uncurry(Node.prototype.contains);
/** @type {(element: Element, content: Node) => void} */
export const replaceChildren = uncurry(Element.prototype.replaceChildren);
/** @type {(element: Element, content: Node) => void} */
export const replaceWith = uncurry(Element.prototype.replaceWith);
export const dataOf = /** @type {(node: Node) => string} */ (
  getter(CharacterData.prototype, "data")
);
export const setData = /** @type {(node: Node, data: string) => void} */ (
  setter(CharacterData.prototype, "data")
);

export const localName = getter(Element.prototype, "localName");
export const namespaceOf = getter(Element.prototype, "namespaceURI");
export const firstElement = getter(Element.prototype, "firstElementChild");
export const nextElement = getter(Element.prototype, "nextElementSibling");
export const openShadowRoot = getter(Element.prototype, "shadowRoot");
export const innerHtml = getter(Element.prototype, "innerHTML");
export const outerHtml = getter(Element.prototype, "outerHTML");
export const attributeNames = uncurry(Element.prototype.getAttributeNames);
export const hasAttributes = uncurry(Element.prototype.hasAttributes);
export const getAttribute = uncurry(Element.prototype.getAttribute);
export const setAttribute = uncurry(Element.prototype.setAttribute);
export const removeAttribute = uncurry(Element.prototype.removeAttribute);
/** @type {(element: Element, selector: string) => boolean} */
export const matches = uncurry(Element.prototype.matches);
export const hostOf = getter(ShadowRoot.prototype, "host");
export const templateContent = getter(HTMLTemplateElement.prototype, "content");

export const documentElement = getter(Document.prototype, "documentElement");
export const currentScript = getter(Document.prototype, "currentScript");
export const readyState = getter(Document.prototype, "readyState");
export const windowOf = getter(Document.prototype, "defaultView");
export const createText = uncurry(Document.prototype.createTextNode);
const createElementNs = uncurry(Document.prototype.createElementNS);

/** @type {(target: EventTarget, type: string, listener: (event: any) => void, capture: boolean) => void} */
export const listen = uncurry(EventTarget.prototype.addEventListener);
export const composedPath = uncurry(Event.prototype.composedPath);
export const preventDefault = uncurry(Event.prototype.preventDefault);

export const later = setTimeout.bind(window);
export const soon = queueMicrotask.bind(window);

const Channel = MessageChannel;
const firstPort = getter(MessageChannel.prototype, "port1");
const secondPort = getter(MessageChannel.prototype, "port2");
const setOnMessage = setter(MessagePort.prototype, "onmessage");
/** @type {(port: MessagePort, message: unknown) => void} */
const postOnPort = uncurry(MessagePort.prototype.postMessage);

/**
 * Gives a function that has `action` run in a task of its own. A hidden tab may hold a timer back
 * for a minute, but not a message.
 * @param {() => void} action
 */
export function inOwnTask(action) {
  const channel = new Channel();
  setOnMessage(firstPort(channel), action);
  return () => postOnPort(secondPort(channel), 0);
}

/** @type {(near: Node, tag: string) => Element} */
export const createBeside = (near, tag) => createElementNs(ownerDocument(near), XHTML, tag);
/** @type {(element: Element, tag: string) => boolean} */
export const isHtml = (element, tag) =>
  localName(element) === tag && namespaceOf(element) === XHTML;

/** @type {(target: any) => boolean} */
export function isElement(target) {
  try {
    return nodeType(target) === ELEMENT;
  } catch {
    return false;
  }
}

const inElement = uncurry(Element.prototype.querySelectorAll);
const inDocument = uncurry(Document.prototype.querySelectorAll);
const inFragment = uncurry(DocumentFragment.prototype.querySelectorAll);
const listLength = getter(NodeList.prototype, "length");

/**
 * @template {Node} T
 * @param {NodeListOf<T> | NodeList} nodes
 * @param {(node: T) => void} action
 */
export function eachOf(nodes, action) {
  const count = listLength(nodes);
  for (let index = 0; index < count; index++) action(/** @type {T} */ (nodes[index]));
}

/** @type {(root: Node, selector: string, action: (element: Element) => void) => void} */
export function eachMatch(root, selector, action) {
  const type = nodeType(root);
  const query = type === ELEMENT ? inElement : type === DOCUMENT ? inDocument : inFragment;
  eachOf(query(/** @type {never} */ (root), selector), action);
}
