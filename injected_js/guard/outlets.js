/** The ways out of a page besides its DOM: the console, errors, dialogs and download names. */

import { apply, asString, exec, getter, slice, stringify, test } from "../builtins.js";
import { List } from "../collections.js";
import { getAttribute, preventDefault, setAttribute } from "../dom.js";
import { patchMethod } from "../patch.js";
import { addRegion, isPlaceholder } from "./regions.js";
import { repeatsMasked, withoutRepeats } from "./repeats.js";

const LOGGING = new List(
  (
    "log info warn error debug trace dir dirxml table group groupCollapsed assert " +
    "count countReset time timeLog timeEnd timeStamp"
  ).split(" "),
);
const LOGGED_CHARS = 20000;
const messageOf = getter(ErrorEvent.prototype, "message");
const typeOfEvent = getter(Event.prototype, "type");
const reasonOf = getter(PromiseRejectionEvent.prototype, "reason");
const logError = console.error.bind(console);

/** @param {unknown} value */
function describe(value) {
  try {
    const json = typeof value === "object" && value !== null ? stringify(value) : "";
    return json && json !== "{}" ? json : asString(value);
  } catch {
    return "[object]";
  }
}

/**
 * A page may log its data long before it shows any, so every message with words is a region.
 * @param {List<unknown>} values
 */
function maskedMessage(values) {
  let text = "";
  for (const value of values) text += (text && " ") + describe(value);
  if (isPlaceholder(text) || test(/^(?:[-\d. ]|true|false|null|undefined){0,64}$/, text))
    return text;
  return addRegion("text", "console", slice(text, 0, LOGGED_CHARS));
}

/**
 * A page makes a file's name from its data, in ways that no search for repeats would find.
 * @param {Element} link
 */
export function nameDownload(link) {
  const name = getAttribute(link, "download");
  const extension = name && (exec(/(?:\.tar)?\.[a-z0-9]{1,5}$/i, name)?.[0] ?? "");
  if (name) setAttribute(link, "download", `download${extension}`);
}

/**
 * @param {Realm} realm
 * @param {() => void} catchUp Masks what the page has changed so far.
 */
export function protectOutlets(realm, catchUp) {
  for (const name of LOGGING) {
    patchMethod(realm.console, name, (original, self, given) => {
      const values = new List(given);
      if (name === "assert" && values.shift()) return undefined;
      const message = values.length ? [maskedMessage(values)] : [];
      return apply(original, self, name === "assert" ? [false, message[0] ?? ""] : message);
    });
  }
  for (const name of new List(["alert", "confirm", "prompt"])) {
    patchMethod(realm, name, (original, self, given) => {
      catchUp();
      if (given.length) given[0] = withoutRepeats(asString(given[0]));
      if (given.length > 1 && repeatsMasked(asString(given[1]))) {
        given[1] = addRegion("value", "repeat", asString(given[1]));
      }
      return apply(original, self, given);
    });
  }
}

/**
 * A listener that keeps an uncaught error out of the console if it quotes a region.
 * @param {() => void} catchUp
 * @returns {(event: Event) => void}
 */
export const errorHider = (catchUp) => (event) => {
  if (!event.isTrusted) return;
  const isRejection = typeOfEvent(event) === "unhandledrejection";
  const text = describe((isRejection ? reasonOf : messageOf)(/** @type {never} */ (event)));
  catchUp();
  if (!repeatsMasked(text)) return;
  preventDefault(event);
  logError(`Uncaught ${addRegion("text", "error", text)}`);
};
