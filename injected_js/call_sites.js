/** The running calls, from V8. Its call sites ignore `sourceURL`, and give each script's hash. */

import { bare, defineProperty, getOwnPropertyDescriptor } from "./builtins.js";
import { List } from "./collections.js";

const { deleteProperty } = Reflect;

/**
 * Gives the property a value for the time of `action`, which is left out if the page has locked it.
 * @type {(owner: object, key: string, value: unknown, action: () => void) => void}
 */
export function withProperty(owner, key, value, action) {
  const before = getOwnPropertyDescriptor(owner, key);
  if (!defineProperty(owner, key, bare({ value, writable: true, configurable: true }))) return;
  try {
    action();
  } finally {
    if (before) defineProperty(owner, key, bare(before));
    else deleteProperty(owner, key);
  }
}

/** @type {(hash: string, sites: List<any>) => boolean} Whether it is the guard's or the shim's. */
export const isOurs = (hash, sites) =>
  hash === sites[0].getScriptHash() || hash === VOCABULARY.toolsHash;

/** @type {(Errors: ErrorConstructor, most: number) => List<any> | null} Innermost first. */
export function callSitesBy(Errors, most) {
  let sites = null;
  /** @type {(error: Error, given: any[]) => void} */
  const keep = (_, given) => void (sites = new List(given));
  withProperty(Errors, "stackTraceLimit", most, () =>
    withProperty(Errors, "prepareStackTrace", keep, () => new Errors().stack),
  );
  return sites;
}
