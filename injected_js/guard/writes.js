/**
 * The guard's own changes to the DOM, counted. When a pass leaves exactly that many mutation
 * records, none is the page's, and they need no second look.
 */

import { appendChild, getAttribute, removeAttribute, setAttribute, setData } from "../dom.js";

export const writes = { count: 0 };

/** @type {(node: Node, data: string) => void} */
export function writeData(node, data) {
  writes.count++;
  setData(node, data);
}

/** @type {(element: Element, name: string, value: string) => void} */
export function writeAttribute(element, name, value) {
  if (getAttribute(element, name) === value) return;
  writes.count++;
  setAttribute(element, name, value);
}

/** @type {(element: Element, name: string) => void} */
export function eraseAttribute(element, name) {
  if (getAttribute(element, name) === null) return;
  writes.count++;
  removeAttribute(element, name);
}

/** @type {(parent: Node, child: Node) => void} */
export function writeChild(parent, child) {
  writes.count++;
  appendChild(parent, child);
}
