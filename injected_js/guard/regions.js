/** Names regions, and deposits their content in the vault. */

import { slice, stringify } from "../builtins.js";
import { send } from "../channel.js";
import { List, SafeMap } from "../collections.js";
import { inOwnTask, later, listen, soon } from "../dom.js";
import { eachPart } from "../parts.js";
import { keyedHash } from "./hash.js";
import { textIn, tidied } from "./plain_text.js";

const DEPOSIT_CHARS = 2000000;
const ENTRY_CHARS = 60;
// The proxy may have restarted, so what is masked again after this long is deposited again.
const TRUSTED_MS = 1000;
const WAIT_MS = 200;

const pageAge = performance.now.bind(performance);

/**
 * Placeholders that the proxy or the guard made. Text that only looks like one is masked like any
 * other, or its author would choose the label.
 * @type {SafeMap<string, number>} Each with when it went to the vault.
 */
const issued = new SafeMap();
eachPart((part) => {
  for (const placeholder of new List(part.placeholders)) issued.set(placeholder, 0);
});

/** @typedef {{kind: RegionKind, label: string, detail: string, content: string}} Entry */

/** @type {SafeMap<string, Entry>} The latest values, which a form may yet send. */
const values = new SafeMap();
let valueChars = 0;
/** @type {List<Entry>} */
let undeposited = new List();
let undepositedChars = 0;
let queuedAt = 0;
let unanswered = 0;
let isLeaving = false;

export function deposit() {
  if (!undeposited.length) return;
  let json = `[${pageAge() | 0}`;
  for (const { kind, label, detail, content } of undeposited) {
    json += `,["${kind}","${label}",${detail ? stringify(detail) : '""'},${stringify(content)}]`;
  }
  undeposited = new List();
  undepositedChars = 0;
  unanswered++;
  send("deposit", `${json}]`, () => --unanswered || deposit());
}

// One task may draw many times. The page needs no deposit to go on, so all of that shares one.
const depositAfterTask = inOwnTask(deposit);

/** @type {(text: string) => boolean} */
export const isPlaceholder = (text) => text[0] === "[" && issued.has(text);
/** @type {(placeholder: string) => string} */
export const idOf = (placeholder) => slice(placeholder, -13, -1);

/**
 * @param {RegionKind} kind
 * @param {string} label
 * @param {string} content
 * @param {string} [detail] A link's address, or a field's name.
 * @returns {string} The placeholder.
 */
export function addRegion(kind, label, content, detail = "") {
  const text = kind === "markup" ? textIn(content) : kind === "text" ? tidied(content) : "";
  if (text) {
    kind = "text";
    content = text;
  }
  const head = kind === "text" || kind === "value" ? "text\0\0" : `${kind}\0${detail}\0`;
  const placeholder = `[masked ${label} ${keyedHash(head + content)}]`;
  // The clock is slow to read, and a deposit never waits for long.
  const now = undeposited.length ? queuedAt : (queuedAt = pageAge());
  if (now - (issued.get(placeholder) ?? -TRUSTED_MS) < TRUSTED_MS) return placeholder;
  issued.set(placeholder, now);
  const entry = { kind, label, detail, content };
  if (kind === "value") keepValue(placeholder, entry);
  queue(entry);
  return placeholder;
}

/** @type {(placeholder: string, entry: Entry) => void} */
function keepValue(placeholder, entry) {
  if (values.has(placeholder)) return;
  if (valueChars > DEPOSIT_CHARS) {
    values.clear();
    valueChars = 0;
  }
  values.set(placeholder, entry);
  valueChars += sizeOf(entry);
}

/** @type {(entry: Entry) => number} About as much as it takes in a deposit. */
const sizeOf = ({ detail, content }) => detail.length + content.length + ENTRY_CHARS;

/** @param {Entry} entry */
function queue(entry) {
  if (undeposited.push(entry) === 1) {
    if (isLeaving) soon(deposit);
    // A busy page is slow to hear of an answer, so it sends a few large deposits and not many small.
    else if (unanswered) later(deposit, WAIT_MS);
    else depositAfterTask();
  }
  undepositedChars += sizeOf(entry);
  if (undepositedChars > DEPOSIT_CHARS) deposit();
}

/** Whatever the vault has lost meanwhile, it has a form's values when the form arrives. */
function depositValues() {
  values.forEach(queue);
  soon(deposit);
}

/** @param {Event} event */
function onPageTransition(event) {
  isLeaving = event.type === "pagehide";
  deposit();
}

listen(window, "formdata", depositValues, true);
listen(window, "pagehide", onPageTransition, true);
listen(window, "pageshow", onPageTransition, true);
