/** Who is calling. V8's call sites ignore `sourceURL`, and give the hash of each script. */

import { List, PageError, appendChild, attachHiddenRoot, bare, callSitesBy } from "../shared.js";
import { createBeside, documentElement, isOurs, removeChild, windowIn } from "../shared.js";

const STACK_FRAMES = 200;

/** For when a script has locked the page's `Error`. Nothing outside hears this frame load. */
function callSitesByNewFrame() {
  const root = documentElement(document);
  if (!root) return null;
  const holder = createBeside(root, "div");
  const frame = createBeside(root, "iframe");
  appendChild(attachHiddenRoot(holder, bare({ mode: "closed" })), frame);
  appendChild(root, holder);
  try {
    return callSitesBy(/** @type {Realm} */ (windowIn(frame)).Error, STACK_FRAMES);
  } finally {
    removeChild(root, holder);
  }
}

/**
 * The page's calls, innermost first, and the names of the shim's own functions among them.
 * @returns {{frames: List<StackFrame>, ownNames: List<string>}}
 */
export function inspectStack() {
  const sites = callSitesBy(PageError, STACK_FRAMES) ?? callSitesByNewFrame() ?? new List();
  const frames = new List();
  const ownNames = new List();
  for (const site of sites) {
    const hash = site.getScriptHash() ?? "";
    const address = site.getFileName() ?? "";
    if (isOurs(hash, sites)) ownNames.push(site.getFunctionName());
    // A built-in has neither.
    else if (hash || address || site.getLineNumber()) {
      frames.push({ address, hash, position: site.getPosition() ?? 0 });
    }
  }
  // A stranger may be below what was cut off.
  if (sites.length >= STACK_FRAMES) frames.push({ address: "", hash: "", position: 0 });
  return { frames, ownNames };
}

/** @type {(frame: StackFrame | undefined) => string} */
export const scriptKey = (frame) => (frame ? frame.hash || frame.address : "");

/** @type {(frames: StackFrame[], key: string) => boolean} */
export const hasScript = (frames, key) =>
  key !== "" && new List(frames).some((frame) => scriptKey(frame) === key);
