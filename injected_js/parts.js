/**
 * A streamed page is masked part by part. A comment before each later part holds what that part
 * adds to the lists in the page's settings: see addon/maskproxy/masking/streaming/parts.py.
 */

import { bare, getter, slice, startsWith, uncurry } from "./builtins.js";
import { List } from "./collections.js";
import { COMMENT, dataOf, eachOf, listen, nodeType, parentNode, removeChild } from "./dom.js";
import { PAGE, unpackSettings } from "./settings.js";

const addedNodes = getter(MutationRecord.prototype, "addedNodes");
const disconnect = uncurry(MutationObserver.prototype.disconnect);
const { seam } = /** @type {{seam?: string}} */ (PAGE);

/** @type {List<(part: PageSettings) => void>} */
const readers = new List();

/**
 * Calls `read` with the page's settings, and again for each later part, before that part is masked
 * or its scripts run. The lists of a later part hold only what is new.
 * @param {(part: PageSettings) => void} read
 */
export function eachPart(read) {
  readers.push(read);
  read(PAGE);
}

/** @param {Node} node */
function readSeam(node) {
  if (!seam || nodeType(node) !== COMMENT || !startsWith(dataOf(node), seam)) return;
  const part = unpackSettings(slice(dataOf(node), seam.length));
  removeChild(/** @type {Node} */ (parentNode(node)), node);
  for (const read of readers) read(part);
}

if (seam) {
  // Observers are called in the order in which they were made, so this one comes before the guard's.
  const observer = new MutationObserver((records) => {
    for (const record of new List(records)) eachOf(addedNodes(record), readSeam);
  });
  observer.observe(document, bare({ subtree: true, childList: true }));
  listen(document, "DOMContentLoaded", () => disconnect(observer), true);
}
