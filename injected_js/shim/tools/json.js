/** Reads the page's objects without a look at `Object.prototype`, where any script can write. */

import { List, ShimTypeError, apply, enumerableKeys, getPrototypeOf, hasOwn } from "../shared.js";
import { isArray, stringify } from "../shared.js";

const JSON_LEVELS = 200;

/** @type {(value: unknown) => boolean} */
export const isObject = (value) =>
  typeof value === "function" || (typeof value === "object" && value !== null);

/**
 * A property of the object or of its class.
 * @type {(object: any, key: string) => any}
 */
export function memberOf(object, key) {
  for (let holder = object; holder; holder = getPrototypeOf(holder)) {
    if (!hasOwn(holder, key)) continue;
    const isRoot = getPrototypeOf(holder) === null && hasOwn(holder, "isPrototypeOf");
    return isRoot ? undefined : object[key];
  }
  return undefined;
}

/** @type {(value: any, level?: number) => string | undefined} */
export function toJson(value, level = 0) {
  if (isObject(value) && (!isArray(value) || hasOwn(value, "toJSON"))) {
    const convert = memberOf(value, "toJSON");
    if (typeof convert === "function") value = apply(convert, value, [""]);
  }
  if (typeof value === "function") return undefined;
  if (!isObject(value)) return stringify(value);
  if (level > JSON_LEVELS) throw new ShimTypeError("Converting circular structure to JSON");
  let text = "";
  if (isArray(value)) {
    for (const item of new List(value)) text += (text && ",") + (toJson(item, level + 1) ?? "null");
    return `[${text}]`;
  }
  for (const key of new List(enumerableKeys(value))) {
    const item = toJson(value[key], level + 1);
    if (item !== undefined) text += `${text && ","}${stringify(key)}:${item}`;
  }
  return `{${text}}`;
}

/** @type {(value: any, action: (text: string) => void) => void} */
export function eachString(value, action) {
  if (typeof value === "string") action(value);
  else if (isObject(value)) {
    for (const key of new List(enumerableKeys(value))) eachString(value[key], action);
  }
}
