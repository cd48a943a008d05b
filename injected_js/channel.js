/** Requests to `/.maskproxy/`, which the proxy answers itself. */

import { bare, byteLength, getter, then, uncurry } from "./builtins.js";
import { List } from "./collections.js";
import { later } from "./dom.js";
import { PAGE, scramble } from "./settings.js";

const nativeFetch = fetch.bind(window);
const statusOf = getter(Response.prototype, "status");
const NativeBlob = Blob;
const Xhr = XMLHttpRequest;
/** @type {(request: XMLHttpRequest, method: string, url: string, async: boolean) => void} */
const openXhr = uncurry(Xhr.prototype.open);
const sendXhr = uncurry(Xhr.prototype.send);
const xhrStatus = getter(Xhr.prototype, "status");
const xhrText = getter(Xhr.prototype, "responseText");

// Browsers allow 64 KB of requests that outlive their page.
const KEEPALIVE_BYTES = 16384;
const RETRIES = 5;
// A DevTools client is sent each body twice over, unless it is a blob. That costs a little too.
const BLOB_BYTES = 16384;

/** @param {Uint8Array<ArrayBuffer>} bytes */
const asBody = (bytes) =>
  byteLength(bytes) < BLOB_BYTES ? bytes : new NativeBlob(new List([bytes]));

/** @type {(name: string) => string} */
export const reservedUrl = (name) => PAGE.origin + VOCABULARY.reservedPath + name;

/**
 * Sends without waiting, and tries again after a failure.
 * @param {string} name
 * @param {string} json
 * @param {() => void} [done] Called when the first try has ended, however it did.
 */
export function send(name, json, done) {
  const bytes = scramble(json);
  /** @param {number} attempt */
  const post = (attempt) => {
    const retry = () => attempt < RETRIES && later(() => post(attempt + 1), 50 * 4 ** attempt);
    const keepalive = attempt === 0 && byteLength(bytes) < KEEPALIVE_BYTES;
    // A blob may not outlive its page.
    const body = keepalive ? bytes : asBody(bytes);
    /** @type {RequestInit} */
    const options = bare({ method: "POST", mode: "no-cors", credentials: "omit", body, keepalive });
    const sent = nativeFetch(reservedUrl(name), options);
    then(sent, (response) => statusOf(response) >= 500 && retry(), retry);
    if (done && !attempt) then(sent, done, done);
  };
  post(0);
}

/** @type {(method: string, name: string, body: XMLHttpRequestBodyInit | null) => string | null} */
function requestAndWait(method, name, body) {
  try {
    const request = new Xhr();
    openXhr(request, method, reservedUrl(name), false);
    sendXhr(request, body);
    return xhrStatus(request) === 200 ? xhrText(request) : null;
  } catch {
    return null;
  }
}

/**
 * Blocks the page until the proxy answers, so that nothing is painted or read meanwhile.
 * @param {string} name
 * @param {string} json
 * @returns {string | null} The answer, or null after any failure.
 */
export const askAndWait = (name, json) => requestAndWait("POST", name, asBody(scramble(json)));

/** @type {(name: string) => string | null} The same for a file, which the browser keeps. */
export const fetchAndWait = (name) => requestAndWait("GET", name, null);
