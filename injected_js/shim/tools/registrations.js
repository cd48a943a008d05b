/** The tools of this shim's documents. Only what `offerTool` returns can take one back. */

import { List, SafeMap, SafeSet, documentAddress, domError, eachMatch, exec } from "../shared.js";
import { getAttribute, pageTimings, parseJson, resolve, timingEntries } from "../shared.js";
import { timingName } from "../shared.js";
import { eachString } from "./json.js";
import { hubListeners, tellHub } from "./places.js";

/**
 * @typedef {object} Registration
 * @property {number} serial
 * @property {Place} place
 * @property {ToolOffer} offer
 * @property {string | null} scope
 * @property {string} destinations A regular expression for the other sites that it may contact.
 * @property {((refusal: DOMException | null) => void) | null} settle Null once it has a verdict.
 */

const LOADED_SCRIPTS = 200;
const SHOWN_PLACEHOLDER = /\[masked [a-z0-9-]{1,32} [0-9a-f]{12}\]/g;
const SCRIPT_FILE = /^[^?#]*\.m?js(?:[?#]|$)/;

/** @type {SafeMap<number, Registration>} */
export const registrations = new SafeMap();
let offersMade = 0;

/** @type {(place: Place) => List<string>} The proxy looks for a tool's words in these. */
function loadedScripts(place) {
  const found = new List();
  /** @param {string} address */
  const add = (address) =>
    found.length < LOADED_SCRIPTS && !found.includes(address) && found.push(address);
  eachMatch(place.document, "script[src]", (script) => {
    add(resolve(getAttribute(script, "src") ?? "", script).address);
  });
  // A module's imports have no element.
  for (const entry of new List(timingEntries(pageTimings, "resource"))) {
    if (exec(SCRIPT_FILE, timingName(entry))) add(timingName(entry));
  }
  return found;
}

/** @type {(place: Place, offer: ToolOffer) => object} What the guard knows of its strings. */
function maskedStrings({ guarded }, { title, description, schema }) {
  const repeats = new List();
  const issued = new List();
  const seen = new SafeSet();
  eachString([title, description, schema && parseJson(schema)], (text) => {
    if (seen.has(text)) return;
    seen.add(text);
    const masked = guarded.withoutRepeats(text);
    if (masked !== text) repeats.push([text, masked]);
    SHOWN_PLACEHOLDER.lastIndex = 0;
    for (let found; (found = exec(SHOWN_PLACEHOLDER, masked));) {
      if (guarded.isPlaceholder(found[0])) issued.push(found[0]);
    }
  });
  return { repeats, issued };
}

/** @type {(registration: Registration, purged: boolean) => void} */
function withdraw(registration, purged) {
  const { serial } = registration;
  if (registrations.delete(serial)) tellHub({ type: "unregister", serial, purged });
  if (purged) registration.settle?.(null);
}

/**
 * @param {Place} place
 * @param {ToolOffer} offer
 * @param {(refusal: DOMException | null) => void} settle
 * @returns {() => void} The handle that withdraws it.
 */
export function offerTool(place, offer, settle) {
  const serial = ++offersMade;
  const registration = { serial, place, offer, scope: offer.scope, destinations: "", settle };
  registrations.set(serial, registration);
  const { annotations } = offer;
  tellHub({
    ...offer,
    ...maskedStrings(place, offer),
    run: undefined,
    type: "register",
    serial,
    document: place.number,
    page: documentAddress(place.document),
    loaded: loadedScripts(place),
    hints: {
      read_only: !!annotations?.readOnlyHint,
      untrusted_content: !!annotations?.untrustedContentHint,
      consequential: !!annotations?.consequentialHint,
      debugging: !!annotations?.debugging,
    },
  });
  return () => withdraw(registration, false);
}

/** @param {Place} place It has moved to another route, and took its frames along. */
export function purgeAfterNavigation(place) {
  registrations.forEach((registration) => {
    let holder = /** @type {Place | null} */ (registration.place);
    while (holder && holder !== place) holder = holder.parent;
    if (!holder) return;
    // The rules may give it a scope that only the verdict will tell.
    if (registration.settle) outlived.add(registration);
    if (registration.scope === "navigation") withdraw(registration, true);
  });
}

/** @type {SafeSet<Registration>} */
const outlived = new SafeSet();

/** @param {Place} place It has been closed. */
export function dropToolsOf(place) {
  registrations.forEach((each) => each.place === place && registrations.delete(each.serial));
  if (place.isJoined) tellHub({ type: "closed", document: place.number });
}

/** @type {(refusal: string) => DOMException} */
function refusalError(refusal) {
  if (refusal === "duplicate") return domError("InvalidStateError", "Duplicate tool name");
  const excess = refusal === "large" ? "The tool is too large" : "The page has too many tools";
  return domError("QuotaExceededError", `${excess} for maskproxy.`);
}

hubListeners.set("verdict", ({ serial, refusal, terms }) => {
  const registration = registrations.get(serial);
  if (!registration) return;
  const { settle } = registration;
  registration.settle = null;
  if (refusal) registrations.delete(serial);
  else {
    registration.scope = terms.scope ?? registration.scope;
    registration.destinations = terms.destinations;
  }
  settle?.(refusal ? refusalError(refusal) : null);
  if (outlived.delete(registration) && registration.scope === "navigation") {
    withdraw(registration, true);
  }
});
