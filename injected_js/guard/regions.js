/** Names regions, and deposits their content in the vault. */

import { slice, stringify } from "../builtins.js";
import { send } from "../channel.js";
import { List, SafeMap } from "../collections.js";
import { later, listen, soon } from "../dom.js";
import { eachPart } from "../parts.js";
import { keyedHash } from "./hash.js";
import { textIn, tidied } from "./plain_text.js";

const DEPOSIT_CHARS = 2000000;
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

/** @type {SafeMap<string, string>} The deposits of the latest values, which a form may yet send. */
const values = new SafeMap();
let valueChars = 0;
let undeposited = "";
let unanswered = 0;
let isLeaving = false;

export function deposit() {
  if (!undeposited) return;
  unanswered++;
  send("deposit", `[${pageAge() | 0},${undeposited}]`, () => --unanswered || deposit());
  undeposited = "";
}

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
  const head = kind === "text" || kind === "value" ? "text\0" : `${kind}\0${detail}`;
  const placeholder = `[masked ${label} ${keyedHash(`${head}\0${content}`)}]`;
  const now = pageAge();
  if (now - (issued.get(placeholder) ?? -TRUSTED_MS) < TRUSTED_MS) return placeholder;
  issued.set(placeholder, now);
  const entry = `["${kind}","${label}",${stringify(detail)},${stringify(content)}]`;
  if (kind === "value") keepValue(placeholder, entry);
  queue(entry);
  return placeholder;
}

/** @type {(placeholder: string, entry: string) => void} */
function keepValue(placeholder, entry) {
  if (values.has(placeholder)) return;
  if (valueChars > DEPOSIT_CHARS) {
    values.clear();
    valueChars = 0;
  }
  values.set(placeholder, entry);
  valueChars += entry.length;
}

/** @param {string} entry */
function queue(entry) {
  if (undeposited) undeposited += ",";
  // A busy page is slow to hear of an answer, so it sends a few large deposits and not many small.
  else if (unanswered && !isLeaving) later(deposit, WAIT_MS);
  else soon(deposit);
  undeposited += entry;
  if (undeposited.length > DEPOSIT_CHARS) deposit();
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
