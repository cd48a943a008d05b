/**
 * Watches documents and shadow roots. A MutationObserver runs before the browser paints, and
 * before anything outside the page can read it.
 */

import { bare, getter, hasOwn, slice, uncurry } from "../builtins.js";
import { List, SafeMap, SafeSet, SafeWeakSet } from "../collections.js";
import {
  DOCUMENT,
  ELEMENT,
  contains,
  documentElement,
  eachMatch,
  firstChild,
  getAttribute,
  readyState,
  eachOf,
  isConnected,
  nodeType,
  ownerDocument,
  parentNode,
  removeChild,
  rootOf,
  soon,
  windowOf,
} from "../dom.js";
import { editsForThePage } from "./editors.js";
import { maskAgain } from "./fields.js";
import { quietly, takeRecords } from "./observers.js";
import { PACKED_ORIGINALS, holders, takeOriginals } from "./originals.js";
import { learnPastes } from "./pastes.js";
import { Pass } from "./pass.js";
import { followAddress, selectors } from "./rules.js";
import { hideClosedScripts } from "./scripts.js";
import { writes } from "./writes.js";

const Observer = MutationObserver;
const observe = uncurry(Observer.prototype.observe);
const recordTarget = getter(MutationRecord.prototype, "target");
const recordType = getter(MutationRecord.prototype, "type");
const addedNodes = getter(MutationRecord.prototype, "addedNodes");
const changedAttribute = getter(MutationRecord.prototype, "attributeName");
const EVERYTHING = bare({ subtree: true, childList: true, attributes: true, characterData: true });

const observer = new Observer((records) => catchUp(records));
/** @type {SafeWeakSet<Node>} */
const watchedRoots = new SafeWeakSet();
/** @type {SafeSet<Document>} */
const watchedDocuments = new SafeSet();
/** @type {SafeSet<Node>} Roots to visit whole, and fields whose value was set, in the next pass. */
const due = new SafeSet();
/** @type {SafeMap<Document, string>} Each with the selector to revisit it for. */
const dueAgain = new SafeMap();
/** @type {SafeSet<Element>} Fields that have changed, and elements with packed originals. */
const changedFields = new SafeSet();
const arrived = /** @type {SafeSet<Element>} */ (new SafeSet());
// `selectors.any` grows with each new rule. This is as much of it as has been searched for.
let searched = selectors.any;
let isMasking = false;
let hasFailed = false;

export const watching = {
  // The editable element that the agent is typing in.
  typedIn: /** @type {Node | null} */ (null),
  protect: /** @type {(child: Window | null) => void} */ (() => {}),
  // Called when every change so far has been masked.
  settled: /** @type {() => void} */ (() => {}),
};

/** @param {Node} root */
function watch(root) {
  if (watchedRoots.has(root)) return false;
  watchedRoots.add(root);
  observe(observer, root, EVERYTHING);
  if (nodeType(root) === DOCUMENT) watchedDocuments.add(/** @type {Document} */ (root));
  return true;
}

/** @param {Node} node */
export function visitSoon(node) {
  if (!due.size) soon(() => catchUp());
  due.add(node);
}

/** @type {(shown: Document, selector: string) => void} */
function addRevisit(shown, selector) {
  const earlier = dueAgain.get(shown);
  dueAgain.set(shown, earlier ? `${earlier},${selector}` : selector);
}

/** @param {Document} shown Its parser has ended, or it has loaded. */
export function revisitSoon(shown) {
  addRevisit(shown, readyState(shown) === "complete" ? "input,textarea" : selectors.any);
  soon(() => catchUp());
}

/** @param {Node | null} node If it is a masked field, it is masked again, in a region or not. */
export function fieldChanged(node) {
  if (!node || !holders.get(node)?.label) return;
  if (!changedFields.size) soon(() => catchUp());
  changedFields.add(/** @type {Element} */ (node));
}

/** @param {Node} node */
function noteArrival(node) {
  const element = /** @type {Element} */ (node);
  if (nodeType(node) === ELEMENT && getAttribute(element, PACKED_ORIGINALS) !== null)
    arrived.add(element);
  if (firstChild(node)) eachMatch(node, `[${PACKED_ORIGINALS}]`, (each) => arrived.add(each));
}

/** @param {Node} root */
export function watchRoot(root) {
  if (watch(root)) visitSoon(root);
}

/** @param {Node} node */
function isOurs(node) {
  const shown = ownerDocument(node) ?? /** @type {Document} */ (node);
  const realm = shown === document ? null : windowOf(shown);
  // Two guards on one document would each mask the other's placeholders for ever.
  return !realm || !hasOwn(realm, "__maskproxy");
}

/** @type {(pass: Pass, record: MutationRecord, target: Node) => void} */
function note(pass, record, target) {
  const type = recordType(record);
  fieldChanged(type === "characterData" ? parentNode(target) : target);
  if (type === "attributes") {
    return pass.attributeChanged(/** @type {Element} */ (target), changedAttribute(record) ?? "");
  }
  // The parser reports each node, and the first report has led to all of them.
  if (pass.hasVisited(target)) return;
  const isOutside = pass.touch(target);
  let hasNewText = type === "characterData";
  eachOf(addedNodes(record), (node) => {
    if (nodeType(node) !== ELEMENT) hasNewText = true;
    else if (isOutside && parentNode(node) === target) pass.visit(node);
    else noteArrival(node);
  });
  if (!isOutside || !hasNewText) return;
  const isTyped = watching.typedIn !== null && contains(watching.typedIn, target);
  if (!isTyped) pass.textChanged(type === "childList" ? target : parentNode(target));
}

/** @param {ArrayLike<MutationRecord>} records */
function runPass(records) {
  const pass = new Pass(watch, watching.protect, noteArrival);
  /** @type {SafeSet<Node>} */
  const roots = new SafeSet();
  learnPastes();
  followAddress();
  if (searched !== selectors.any) {
    const added = slice(selectors.any, searched.length + 1);
    searched = selectors.any;
    watchedDocuments.forEach((shown) =>
      windowOf(shown) ? addRevisit(shown, added) : watchedDocuments.delete(shown),
    );
  }
  due.forEach((node) => (isOurs(node) && pass.touch(node) ? pass.visit(node) : noteArrival(node)));
  due.clear();
  for (let index = 0; index < records.length; index++) {
    const target = recordTarget(records[index]);
    if (!pass.hasVisited(target) && !isOurs(target)) continue;
    note(pass, records[index], target);
    if (selectors.farReaching && isConnected(target)) roots.add(rootOf(target));
  }
  dueAgain.forEach((selector, shown) => {
    if (isOurs(shown) && pass.touch(shown)) pass.revisit(shown, selector);
    else noteArrival(shown);
  });
  dueAgain.clear();
  roots.forEach((root) => pass.search(root, selectors.farReaching));
  writes.count = 0;
  return pass;
}

/**
 * Masks whatever has changed, now.
 * @param {ArrayLike<MutationRecord>} [records]
 */
export function catchUp(records = takeRecords(observer)) {
  if (isMasking) return void soon(() => catchUp(records));
  isMasking = true;
  try {
    if (hasFailed) return hideEverything();
    do {
      const pass = runPass(records);
      const beforeWrites = takeRecords(observer);
      quietly(() => {
        arrived.forEach(takeOriginals);
        arrived.clear();
        changedFields.forEach(maskAgain);
        changedFields.clear();
        pass.finish();
        hideClosedScripts();
      });
      const counted = writes.count;
      while (editsForThePage.length) editsForThePage.pop()?.();
      const after = takeRecords(observer);
      const pending = new List(beforeWrites);
      if (after.length !== counted) for (const record of new List(after)) pending.push(record);
      records = pending;
    } while (records.length || due.size || searched !== selectors.any);
    watching.settled();
  } catch (error) {
    hasFailed = true;
    hideEverything();
    throw error;
  } finally {
    isMasking = false;
  }
}

/** The guard has failed, so nothing on the page can be trusted to be masked. */
function hideEverything() {
  watchedDocuments.forEach((shown) => {
    const root = documentElement(shown);
    if (root) removeChild(shown, root);
  });
}
