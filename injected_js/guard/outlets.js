/** The ways out of a page besides its DOM: the console, errors, dialogs, the clipboard, pixels. */

import { apply, asString, exec, getter, slice, stringify, test, uncurry } from "../builtins.js";
import { List, SafeSet } from "../collections.js";
import { getAttribute, isElement, listen, preventDefault, setAttribute, soon } from "../dom.js";
import { patchMethod } from "../patch.js";
import { hasNewWords } from "./aliases.js";
import { askNow, isJudged } from "./asking.js";
import { protectNavigation } from "./navigation.js";
import { addRegion, deposit, isPlaceholder } from "./regions.js";
import { drawnTexts, wordsIn } from "./repeated_attributes.js";
import { sourcesOf } from "./repeats.js";
import { protectRouters } from "./routers.js";

const LOGGING = new List(
  (
    "log info warn error debug trace dir dirxml table group groupCollapsed assert " +
    "count countReset time timeLog timeEnd timeStamp"
  ).split(" "),
);
const LOGGED_CHARS = 20000;
const TEXTS_PER_CANVAS = 1000;
const messageOf = getter(ErrorEvent.prototype, "message");
const typeOfEvent = getter(Event.prototype, "type");
const reasonOf = getter(PromiseRejectionEvent.prototype, "reason");
const targetOf = getter(Event.prototype, "target");
const stopEvent = uncurry(Event.prototype.stopImmediatePropagation);
const report = reportError.bind(window);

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

  /**
   * @param {string} kind Of place, as masking/copies/live.py knows them.
   * @param {unknown} given
   * @param {boolean} [isAlwaysAsked]
   */
  function shown(kind, given, isAlwaysAsked) {
    const text = asString(given);
    const words = kind === "#style" ? wordsIn(text) : text;
    if (!test(/\p{L}.*\p{L}/su, words)) return given;
    catchUp();
    const found = sourcesOf(words);
    return found || isAlwaysAsked ? askNow(kind, text, found) : given;
  }
  /** @type {(given: unknown) => unknown} */
  const copied = (given) => shown("#clipboard", given, isJudged || hasNewWords(asString(given)));
  /** @type {(owner: any, names: string, change: (given: any[], self: any) => void) => void} */
  const before = (owner, names, change) => {
    for (const name of new List(owner ? names.split(" ") : [])) {
      patchMethod(owner.prototype ?? owner, name, (original, self, given) => {
        if (given.length) change(given, self);
        return apply(original, self, given);
      });
    }
  };

  before(realm, "alert confirm prompt", (given) => {
    given[0] = shown("#message", given[0]);
    if (given.length > 1) given[1] = shown("#message", given[1]);
    // Nothing else runs until the dialog is closed.
    deposit();
  });
  for (const tag of new List(["Input", "TextArea", "Select", "Button"])) {
    const fields = /** @type {any} */ (realm)[`HTML${tag}Element`];
    before(fields, "setCustomValidity", (given) => (given[0] = shown("#message", given[0])));
  }
  before(realm.CSSStyleSheet, "insertRule replace replaceSync", (given) => {
    given[0] = shown("#style", given[0]);
  });
  for (const kind of new List([
    realm.CanvasRenderingContext2D,
    realm.OffscreenCanvasRenderingContext2D,
  ])) {
    before(kind, "fillText strokeText", (given, { canvas }) => {
      const text = asString((given[0] = shown("#drawn", given[0], isJudged)));
      if (!canvas.nodeType) return;
      const drawn = drawnTexts.get(canvas) ?? new SafeSet();
      if (drawn.size < TEXTS_PER_CANVAS) drawnTexts.set(canvas, drawn.add(text));
      sourcesOf(text, canvas);
    });
  }

  before(realm.Clipboard, "writeText", (given) => (given[0] = copied(given[0])));
  before(realm.Clipboard, "write", (given) => {
    /** @type {(item: ClipboardItem, type: string) => Promise<Blob>} */
    const masked = async (item, type) => {
      const blob = await item.getType(type);
      return test(/^text/, type) ? new Blob([`${copied(await blob.text())}`], { type }) : blob;
    };
    given[0] = Array.from(given[0], (/** @type {ClipboardItem} */ item) => {
      const parts = item.types.map((type) => [type, masked(item, type)]);
      return new ClipboardItem(Object.fromEntries(parts));
    });
  });
  before(realm.DataTransfer, "setData", (given) => {
    if (test(/^(?:copy|cut)$/, `${realm.event?.type}`)) given[1] = copied(given[1]);
  });
  // The old way: a script selects the text in an element that it removes again at once.
  /** @param {ClipboardEvent} event */
  const onCopy = (event) => {
    const text = `${realm.getSelection()}`;
    const masked = isScripted && !event.defaultPrevented ? copied(text) : text;
    if (masked === text) return;
    preventDefault(event);
    event.clipboardData?.setData("text/plain", `${masked}`);
  };
  let isScripted = false;
  before(realm.Document, "execCommand", () => {
    isScripted = true;
    soon(() => (isScripted = false));
  });
  listen(realm, "copy", onCopy, false);

  protectRouters(realm);
  protectNavigation(realm, catchUp);
}

let isReporting = false;

/**
 * An uncaught error can quote data that the page has yet to show, so the console gets another in
 * its place, whose message is a placeholder. The page's own listeners hear only the first.
 * @param {Event} event
 */
export function hideError(event) {
  if (isReporting) return stopEvent(event);
  // A file that fails to load has an event of the same name, at its element.
  if (!event.isTrusted || isElement(targetOf(event))) return;
  const isRejection = typeOfEvent(event) === "unhandledrejection";
  const cause = (isRejection ? reasonOf : messageOf)(/** @type {never} */ (event));
  preventDefault(event);
  isReporting = true;
  report(addRegion("text", "error", slice(describe(cause), 0, LOGGED_CHARS) || "Error"));
  isReporting = false;
}
