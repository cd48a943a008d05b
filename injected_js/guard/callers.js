/**
 * Tells the page's own scripts from an agent's tools. Some tools run in the page's world and report
 * what they read: browser-use reads a field back after typing, and lists a menu's options.
 */

import { getter, includes, startsWith } from "../builtins.js";
import { callSitesBy, isOurs } from "../call_sites.js";
import { List, SafeSet } from "../collections.js";
import { currentScript } from "../dom.js";
import { sha256 } from "./sha256.js";

const FRAMES = 16;
// Each of our scripts is shorter. V8 takes milliseconds to hash one of a site's that is so long.
const LONG_SCRIPT = 2 ** 18;
const PageError = Error;
const currentEvent = getter(window, "event");

/** @type {List<string>} */
const unhashedScripts = new List();
/** @type {SafeSet<string>} */
const scriptHashes = new SafeSet();

/** @param {string} text A script that is inserted has no address, like one that a tool runs. */
export function noteInlineScript(text) {
  unhashedScripts.push(text);
}

/** @param {string} hash */
function isInlineScript(hash) {
  while (!scriptHashes.has(hash) && unhashedScripts.length) {
    scriptHashes.add(sha256(/** @type {string} */ (unhashedScripts.pop())));
  }
  return scriptHashes.has(hash);
}

export const isPageCalling = () =>
  !!currentEvent(window) || !!currentScript(document) || hasPageOnStack();

export function hasPageOnStack() {
  const sites = callSitesBy(PageError, FRAMES);
  // Only the page could have locked `Error`.
  if (!sites) return true;
  for (const site of sites) {
    if (!site.getLineNumber()) continue;
    if (site.getPosition() < LONG_SCRIPT && isOurs(site.getScriptHash(), sites)) continue;
    // React wraps a field's getter in one of its own, whoever is reading.
    if (startsWith(`${site.getFunctionName()} `, "get ")) continue;
    if (!site.isEval()) return !!site.getFileName() || isInlineScript(site.getScriptHash());
    if (includes(site.getEvalOrigin(), "://")) return true;
  }
  return false;
}
