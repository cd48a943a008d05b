/** Opaque addresses for the links in and around regions. */

import { collapse, getter, slice, startsWith, test } from "../builtins.js";
import { SafeWeakMap } from "../collections.js";
import { baseUri, getAttribute, later, setAttribute } from "../dom.js";
import { PAGE } from "../settings.js";
import { addRegion, idOf } from "./regions.js";
import { writeAttribute } from "./writes.js";

const Url = URL;
const hrefOf = getter(URL.prototype, "href");
const hostnameOf = getter(URL.prototype, "hostname");
const LINK_PATH = `${VOCABULARY.reservedPath}link/`;
const NO_ADDRESS = /^\s*(?:#|javascript:\s*(?:void\s*\(?0\)?)?;?)?\s*$/;

/** @type {SafeWeakMap<Element, {href: string, opaque: string}>} */
const siteLinks = new SafeWeakMap();
/** @type {Element | null} */
let clicked = null;

/** @type {(host: string) => boolean} */
export const isOwnSite = (host) =>
  host === PAGE.site ||
  host === `[${PAGE.site}]` ||
  slice(host, -PAGE.site.length - 1) === `.${PAGE.site}`;

/** @type {(href: string, near: Node) => {address: string, host: string}} */
export function resolve(href, near) {
  try {
    const url = new Url(href, baseUri(near));
    return { address: hrefOf(url), host: hostnameOf(url) };
  } catch {
    return { address: href, host: "" };
  }
}

/** @type {(href: string) => string} The id in an opaque address, or nothing. */
export function opaqueId(href) {
  const id = slice(href, LINK_PATH.length);
  return startsWith(href, LINK_PATH) && test(/^[0-9a-f]{12}$/, id) ? id : "";
}

/**
 * @param {Element} link
 * @param {boolean} byTemplate
 * @param {string} [text]
 * @param {string} [name]
 */
export function hideAddress(link, byTemplate, text = "", name = "href") {
  const href = getAttribute(link, name);
  if (href === null || link === clicked || opaqueId(href) || test(NO_ADDRESS, href)) return;
  const { address, host } = resolve(href, link);
  const isSiteLink = byTemplate && startsWith(address, "http") && isOwnSite(host);
  const content = text ? `${slice(collapse(text), 0, 500)}\n${address}` : address;
  const kind = isSiteLink ? "site-link" : "author-link";
  const opaque = LINK_PATH + idOf(addRegion(kind, "link", content, address));
  if (isSiteLink && name === "href") siteLinks.set(link, { href, opaque });
  writeAttribute(link, name, opaque);
}

/**
 * A router reads the address during the click. It is about to be the page's own address anyway.
 * @param {Element} link
 */
export function lendAddress(link) {
  const known = siteLinks.get(link);
  if (!known || getAttribute(link, "href") !== known.opaque) return;
  clicked = link;
  setAttribute(link, "href", known.href);
  later(() => {
    clicked = null;
    setAttribute(link, "href", getAttribute(link, "href") ?? known.href);
  }, 0);
}
