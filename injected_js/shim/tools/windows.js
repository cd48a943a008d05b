/** Finds windows in the tab's tree of frames, across origins too. */

import { exec, parentWindow } from "../shared.js";

const PATH_STEP = /\d+/g;

/** @type {(holder: Window, index: number) => Window | undefined} */
function childWindow(holder, index) {
  try {
    return holder[index];
  } catch {
    return undefined;
  }
}

/** @type {(realm: Window) => string} A window can't be posted to another, but this can. */
export function windowPath(realm) {
  const above = parentWindow(realm);
  if (!above) return "";
  let index = 0;
  while ((childWindow(above, index) ?? realm) !== realm) index++;
  return `${windowPath(above)}/${index}`;
}

/** @type {(path: string) => Window | null} */
export function windowAt(path) {
  let found = /** @type {Window | undefined} */ (window.top);
  PATH_STEP.lastIndex = 0;
  for (let step; found && (step = exec(PATH_STEP, path));) found = childWindow(found, +step[0]);
  return found ?? null;
}
