/** Keeps an author's words out of the addresses that a script opens or puts in the address bar. */

import { apply, asString, includes, slice, test } from "../builtins.js";
import { List } from "../collections.js";
import { eachMatch, isConnected, later, listen, preventDefault, soon } from "../dom.js";
import { documentElement, textContent } from "../dom.js";
import { patchMethod, patchSetter } from "../patch.js";
import { hasNewWords, shownAddress } from "./aliases.js";
import { asking } from "./asking.js";
import { valueOf } from "./fields.js";
import { resolve } from "./links.js";
import { real } from "./notes.js";
import { maskRepeatIn } from "./repeated_attributes.js";
import { sourcesOf } from "./repeats.js";
import { followLocation } from "./routers.js";

const READABLE_CHARS = 30000;

/**
 * @param {Realm} realm
 * @param {() => void} catchUp Masks what the page has changed so far.
 */
export function protectNavigation(realm, catchUp) {
  const { location, navigation, navigator } = /** @type {any} */ (realm);

  /** @param {unknown} given The agent's own words stay, as in a search that it has typed. */
  function shown(given) {
    const address = asString(given);
    // Routers replace an entry with itself, and the agent can read that address already.
    if (resolve(address, realm.document).address === location.href) return given;
    if (!hasNewWords(address) && !sourcesOf(address)) return given;
    catchUp();
    const root = documentElement(realm.document);
    let readable = slice((root && textContent(root)) ?? "", 0, READABLE_CHARS);
    eachMatch(realm.document, "input:not([type=hidden]),textarea", (field) => {
      readable += `\n${valueOf(field)}`;
    });
    asking.readable = readable;
    return shownAddress(address);
  }

  /** @type {(owner: object, name: string, index: number) => void} */
  const aliasArgument = (owner, name, index) =>
    patchMethod(owner, name, (original, self, given) => {
      if (given[index]) given[index] = shown(given[index]);
      return apply(original, self, given);
    });
  aliasArgument(realm.History.prototype, "pushState", 2);
  aliasArgument(realm.History.prototype, "replaceState", 2);
  aliasArgument(/** @type {any} */ (realm).Navigation.prototype, "navigate", 0);
  aliasArgument(realm, "open", 0);

  /** @param {any} event Nothing can patch `location`, but what is done with it can be done again. */
  function onNavigate(event) {
    const { url } = event.destination;
    const isTyped = event.userInitiated && !event.sourceElement;
    const isOther = !test(/push|replace/, event.navigationType) || event.downloadRequest !== null;
    if (isTyped || isOther || event.formData || !test(/^http/, url)) return;
    const aliased = shown(url);
    if (aliased === url) return;
    preventDefault(event);
    event.stopImmediatePropagation();
    // A page that takes its alias for a wrong address would send itself to the right one for ever.
    const isLoop = aliased === location.href && !navigator.userActivation.hasBeenActive;
    if (!isLoop) location[event.navigationType === "push" ? "assign" : "replace"](aliased);
  }
  listen(navigation, "navigate", onNavigate, false);
  listen(navigation, "currententrychange", () => followLocation(realm), false);
  followLocation(realm);

  function scrollToFragment() {
    if (!includes(location.hash, "masked-")) return;
    const id = decodeURIComponent(slice(real(location.hash), 1));
    later(() => realm.document.getElementById(id)?.scrollIntoView());
  }
  listen(realm, "hashchange", scrollToFragment, false);
  listen(realm, "DOMContentLoaded", scrollToFragment, false);

  for (const name of new List(["submit", "requestSubmit"])) {
    patchMethod(realm.HTMLFormElement.prototype, name, (original, form, given) => {
      catchUp();
      return apply(original, form, given);
    });
  }
  protectImages(realm, catchUp);
}

/**
 * The console names an image that fails to load. Loading starts in a microtask, which is queued
 * before the observer's, so a pass is queued before both.
 * @type {(realm: Realm, catchUp: () => void) => void}
 */
function protectImages(realm, catchUp) {
  /** @type {List<Element>} */
  const sources = new List();

  function maskImages() {
    for (let source; (source = sources.pop());) {
      /** @param {Element} image A pass sees only those that are in the page. */
      const alias = (image) => (maskRepeatIn(image, "src"), maskRepeatIn(image, "srcset"));
      if (isConnected(source)) continue;
      alias(source);
      eachMatch(source, "img", alias);
    }
    catchUp();
  }

  /** @type {(mayLoad: (given: any[]) => boolean) => import("../patch.js").Replacement} */
  const passFirst = (mayLoad) => (original, self, given) => {
    if (mayLoad(given) && sources.push(self) === 1) soon(maskImages);
    return apply(original, self, given);
  };
  const inMarkup = passFirst((given) => test(/<ima?g/i, given[given.length - 1]));
  const element = realm.Element.prototype;
  for (const name of new List(["src", "srcset"])) {
    patchSetter(realm.HTMLImageElement.prototype, name, passFirst(Boolean));
  }
  const inAttribute = passFirst((given) => given[0] === "src" || given[0] === "srcset");
  patchMethod(element, "setAttribute", inAttribute);
  for (const name of new List(["innerHTML", "outerHTML"])) patchSetter(element, name, inMarkup);
  patchSetter(realm.ShadowRoot.prototype, "innerHTML", inMarkup);
  for (const name of new List(["insertAdjacentHTML", "setHTMLUnsafe"])) {
    patchMethod(element, name, inMarkup);
  }
}
