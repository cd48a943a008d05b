/** The proxy serves a region as one placeholder. Its elements come back when the page needs them. */

import { bare, slice, trim } from "../builtins.js";
import { List, SafeWeakMap, SafeWeakSet } from "../collections.js";
import { appendChild, attributeNames, firstChild, getAttribute, removeChild } from "../dom.js";
import { TEXT, insertBefore, nodeType, setData, replaceChildren, textContent } from "../dom.js";
import { giveAttribute } from "./attributes.js";
import { hush } from "./observers.js";
import { parseInert, takeOriginals } from "./originals.js";
import { servedKeys, servedRegionOf } from "./served_markup.js";

/**
 * The served placeholder of each region that has its elements back, and the one that the guard
 * makes of the same content.
 * @type {SafeWeakMap<Element, {served: string, ours: string}>}
 */
const namesakes = new SafeWeakMap();

/** @type {(markup: string, onto?: Element) => DocumentFragment} `onto` gets its attributes. */
export function contentIn(markup, onto) {
  const content = parseInert(markup);
  const outer = /** @type {Element} */ (firstChild(content));
  // A parser drops the tags of `body` here.
  if (!outer || slice(markup, 0, 5) === "<body") return content;
  removeChild(content, outer);
  for (let child; (child = firstChild(outer));) appendChild(content, child);
  for (const name of new List(onto && attributeNames(outer))) {
    const value = getAttribute(outer, name) ?? "";
    if (onto && (name === "href" || getAttribute(onto, name) === null))
      giveAttribute(onto, name, value);
  }
  return content;
}

/**
 * The caller masks it again.
 * @param {Element} element
 * @param {boolean} isEdited If so, its own attributes come back too.
 */
export function restoreServed(element, isEdited) {
  takeOriginals(element);
  const served = servedRegionOf(element);
  // The parser may be halfway through it, or the page may have changed it.
  if (!served || trim(textContent(element) ?? "") !== served.placeholder) return;
  servedKeys.delete(element);
  namesakes.set(element, bare({ served: served.placeholder, ours: "" }));
  if (served.followsLinks) followingLinks.add(element);
  hush();
  const content = contentIn(served.markup, isEdited ? element : undefined);
  // While its first child stays, it is still the region that was served.
  const first = /** @type {Node} */ (firstChild(element));
  if (!isEdited && nodeType(first) === TEXT) {
    setData(first, "");
    insertBefore(content, first, firstChild(content));
  }
  replaceChildren(element, content);
}

/** @type {SafeWeakSet<Element>} Restored regions whose links the proxy let be followed. */
export const followingLinks = new SafeWeakSet();

/** @type {(element: Element, placeholder: string) => string} The served one, until it changes. */
export function keptPlaceholder(element, placeholder) {
  const known = namesakes.get(element);
  return known && (known.ours ||= placeholder) === placeholder ? known.served : placeholder;
}
