/** Origins, and which of them a permissions policy lets use tools. */

import { List, OWN_ORIGIN, ShimUrl, asString, baseUri, exec, getAttribute } from "../shared.js";
import { test, urlHost, urlOrigin, urlScheme } from "../shared.js";

const LOOPBACK = /^(?:(?:.+\.)?localhost\.?|127(?:\.\d+){3}|\[::1\])$/;
const ALLOW_TOOLS = /(?:^|;)\s*tools(?:\s+([^;]*))?(?:;|$)/;
const ALLOW_ITEM = /\S+/g;

/** @type {(address: unknown, base?: string) => URL | null} */
export function parseUrl(address, base) {
  try {
    return new ShimUrl(asString(address), base);
  } catch {
    return null;
  }
}

/** @type {(address: unknown, base?: string) => string} Nothing if it has none. */
export function originIn(address, base) {
  const url = parseUrl(address, base);
  return url && urlOrigin(url) !== "null" ? urlOrigin(url) : "";
}

/** @type {(address: string) => string} Its origin, if that is potentially trustworthy. */
export function secureOrigin(address) {
  const url = parseUrl(address);
  const isSecure =
    url && (test(/^(?:https|wss):$/, urlScheme(url)) || test(LOOPBACK, urlHost(url)));
  return isSecure ? originIn(address) : "";
}

/** @type {(place: Place, origin: string) => boolean} By the document's own header. */
export function headerAllows(place, origin) {
  const { allowlist } = place.guarded.settings;
  /** @type {(item: string) => boolean} */
  const isMatch = (item) =>
    item === "*" || (item === "self" ? OWN_ORIGIN : originIn(item)) === origin;
  return allowlist === null || new List(allowlist).some(isMatch);
}

/** @type {(frame: Element) => string} */
export const frameOrigin = (frame) =>
  originIn(getAttribute(frame, "src") ?? "", baseUri(frame)) || OWN_ORIGIN;

/** @type {(frame: Element, origin: string) => boolean} By its `allow` attribute. */
export function frameAllows(frame, origin) {
  const declared = exec(ALLOW_TOOLS, getAttribute(frame, "allow") ?? "");
  if (!declared) return origin === OWN_ORIGIN;
  const items = declared[1] || "'src'";
  ALLOW_ITEM.lastIndex = 0;
  for (let item; (item = exec(ALLOW_ITEM, items)?.[0]);) {
    const named = item === "'self'" ? OWN_ORIGIN : originIn(item);
    if (item === "*" || (item === "'src'" ? frameOrigin(frame) : named) === origin) return true;
  }
  return false;
}
