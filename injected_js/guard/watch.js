/**
 * Watches documents and shadow roots. A MutationObserver runs before the browser paints, and
 * before anything outside the page can read it.
 */

import { bare, getter, hasOwn, uncurry } from "../builtins.js";
import { List, SafeSet, SafeWeakSet } from "../collections.js";
import {
  DOCUMENT,
  ELEMENT,
  TEXT,
  documentElement,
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
import { keepTyped } from "./blanking.js";
import { Pass } from "./pass.js";
import { followAddress, selectors } from "./rules.js";
import { hideClosedScripts } from "./scripts.js";
import { writes } from "./writes.js";

const contains = uncurry(Node.prototype.contains);
const Observer = MutationObserver;
const observe = uncurry(Observer.prototype.observe);
const takeRecords = uncurry(Observer.prototype.takeRecords);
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
let searchedVersion = selectors.version;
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

/** @type {(pass: Pass, record: MutationRecord) => void} */
function note(pass, record) {
  const target = recordTarget(record);
  const type = recordType(record);
  if (type === "attributes") {
    return pass.attributeChanged(/** @type {Element} */ (target), changedAttribute(record) ?? "");
  }
  const isTyped = watching.typedIn !== null && contains(watching.typedIn, target);
  if (isTyped) {
    if (type === "characterData") keepTyped(target);
    else eachOf(addedNodes(record), (node) => nodeType(node) === TEXT && keepTyped(node));
  }
  if (!pass.touch(target)) return;
  let hasNewText = type === "characterData";
  eachOf(addedNodes(record), (node) => {
    if (nodeType(node) !== ELEMENT) hasNewText = true;
    else if (parentNode(node) === target) pass.visit(node);
  });
  if (hasNewText && !isTyped) pass.textChanged(type === "childList" ? target : parentNode(target));
}

/** @param {ArrayLike<MutationRecord>} records */
function runPass(records) {
  const pass = new Pass(watch, watching.protect);
  /** @type {SafeSet<Node>} */
  const roots = new SafeSet();
  followAddress();
  if (searchedVersion !== selectors.version) {
    searchedVersion = selectors.version;
    watchedDocuments.forEach((shown) =>
      windowOf(shown) ? due.add(shown) : watchedDocuments.delete(shown),
    );
  }
  due.forEach((node) => isOurs(node) && pass.touch(node) && pass.visit(node));
  due.clear();
  for (let index = 0; index < records.length; index++) {
    const target = recordTarget(records[index]);
    if (!isOurs(target)) continue;
    note(pass, records[index]);
    if (selectors.farReaching && isConnected(target)) roots.add(rootOf(target));
  }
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
      pass.finish();
      hideClosedScripts();
      const after = takeRecords(observer);
      const pending = new List(beforeWrites);
      if (after.length !== writes.count) for (const record of new List(after)) pending.push(record);
      records = pending;
    } while (records.length || due.size || searchedVersion !== selectors.version);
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
