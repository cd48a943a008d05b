/** Names regions, and deposits their content in the vault. */

import { slice, stringify } from "../builtins.js";
import { send } from "../channel.js";
import { SafeSet } from "../collections.js";
import { soon } from "../dom.js";
import { PAGE } from "../settings.js";
import { keyedHash } from "./hash.js";

const DEPOSIT_CHARS = 2000000;

/**
 * Placeholders that the proxy or the guard made. Text that only looks like one is masked like any
 * other, or its author would choose the label.
 * @type {SafeSet<string>}
 */
const issued = new SafeSet();
PAGE.placeholders.forEach((placeholder) => issued.add(placeholder));

let undeposited = "";

function deposit() {
  if (undeposited) send("deposit", `[${undeposited}]`);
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
  const placeholder = `[masked ${label} ${keyedHash(`${kind}\0${label}\0${detail}\0${content}`)}]`;
  if (issued.has(placeholder)) return placeholder;
  issued.add(placeholder);
  if (undeposited) undeposited += ",";
  else soon(deposit);
  undeposited += `["${kind}","${label}",${stringify(detail)},${stringify(content)}]`;
  if (undeposited.length > DEPOSIT_CHARS) deposit();
  return placeholder;
}
