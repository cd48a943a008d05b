/** Finds the attributes and fields that may repeat a region, and the addresses with new words. */

import {
  bare,
  includes,
  replaceMatches,
  setter,
  startsWith,
  test,
  uncurry,
  wholly,
} from "../builtins.js";
import { List, SafeSet, SafeWeakMap, remembered } from "../collections.js";
import { attributeNames, getAttribute, localName, matches, setAttribute } from "../dom.js";
import { rootOf, textContent } from "../dom.js";
import { trustedScript } from "../trusted.js";
import { hasNewWords } from "./aliases.js";
import { ask, askNow, isJudged } from "./asking.js";
import { copyBehind, keepCopy } from "./attribute_data.js";
import { isField, maskField, needsMask, valueOf } from "./fields.js";
import { hideAddress, isOwnSite, resolve } from "./links.js";
import { sourcesOf, wasServed } from "./repeats.js";
import { mayHoldUnshownWords, withoutUnshownWords } from "./unshown_data.js";
import { countWrite, writeAttribute } from "./writes.js";

const { copies } = VOCABULARY;
const USES = new List(copies.uses.map((pair) => ({ use: pair[0], names: wholly(pair[1]) })));
const LOADS_CODE = wholly(copies.loadsCode);
const LOADED = new RegExp(copies.loaded);
const SENTENCE_IN_ADDRESS = /^(?=\/|https?:|\d+;)(?=\S*$).*?(?:[a-z]{1,20}[-_+%]\d*){3}[a-z]/i;
const NOTABLE_NAME = new RegExp(copies.notableName);
const OF_A_RECORD = new RegExp(copies.ofARecord);
const HEADING = wholly(copies.headings);
// By its shape, since the guard doesn't know those in markup that the page has fetched.
const ONE_PLACEHOLDER = /^\s*\[masked [\w-]+ \w{12}\]\s*$/;
const NAME = /\S+/g;
const ONE_OR_TWO_WORDS = /^[A-Za-z][a-z]*(?: [A-Za-z][a-z]*)?$/;
const CSS_WORDS = new RegExp(copies.cssWords, "g");

const NativeProxy = Proxy;
const sourceOf = uncurry(Function.prototype.toString);
const attributeNode = uncurry(Element.prototype.getAttributeNode);
const setNodeValue = setter(Attr.prototype, "value");

const useOf = remembered((name) => USES.find((each) => test(each.names, name))?.use ?? "data");
/** @type {SafeWeakMap<Element, SafeSet<string>>} By canvas. */
export const drawnTexts = new SafeWeakMap();

/** @type {(link: Element) => boolean} In a frame, an author may have written the menu too. */
const isThePagesOwn = (link) =>
  isJudged && top === self && rootOf(link) === document && matches(link, copies.ownLinks);

/** @param {string} css The strings in it that could be shown. */
export function wordsIn(css) {
  let words = "";
  replaceMatches(css, CSS_WORDS, (found) => (words += found[2]));
  return words;
}

/** @param {string} data JSON keeps its shape. */
export function maskedData(data) {
  const found = sourcesOf(data);
  return found ? askNow("data-json", data, found) : data;
}

/** @type {(element: Element, name: string, value: string) => void} */
function write(element, name, value) {
  if (startsWith(name, "on")) return writeAttribute(element, name, trustedScript(value));
  // `setAttribute` refuses a name such as `@click`.
  countWrite();
  setNodeValue(/** @type {Attr} */ (attributeNode(element, name)), value);
}

/**
 * An inline handler runs its original code, since it may cut a string that has been masked. The
 * browser compiles that while it is in the attribute, and keeps it once it is set as a property.
 * @type {(element: any, name: string, shown: string) => void}
 */
function restoreHandler(element, name, shown) {
  const original = startsWith(name, "on") && copyBehind(shown);
  // The page's policy may forbid such handlers, or a script may have set another.
  if (!original || typeof element[name] !== "function") return;
  if (!includes(sourceOf(element[name]), shown)) return;
  write(element, name, original);
  const handler = element[name];
  write(element, name, shown);
  // A proxy doesn't show its source.
  if (handler) element[name] = new NativeProxy(handler, bare({}));
}

/**
 * As masking/copies/names.py. Where boundaries are inferred it needs three words, or a prefix such
 * as `tag-`.
 * @type {(names: string, holder: Element) => SafeSet<string> | null}
 */
function sourcesOfNames(names, holder) {
  /** @type {SafeSet<string> | null} */
  let found = null;
  replaceMatches(names, NAME, ({ 0: name }) => {
    if (!test(NOTABLE_NAME, name)) return "";
    sourcesOf(name, holder)?.forEach((source) => {
      if (test(ONE_OR_TWO_WORDS, source) && !test(OF_A_RECORD, name)) return;
      (found ??= new SafeSet()).add(source);
    });
    return "";
  });
  return found;
}

/** @type {(value: string) => string} It may have been masked in part already. */
const originalOf = (value) => (includes(value, "[masked") && copyBehind(value)) || value;

/** @type {(element: Element, name: string) => void} */
function maskUnshownData(element, name) {
  const value = getAttribute(element, name) ?? "";
  const shown = withoutUnshownWords(value);
  if (shown === value) return;
  keepCopy(name, shown, originalOf(value));
  write(element, name, shown);
}

/** @type {(element: Element, name: string) => void} */
export function maskRepeatIn(element, name) {
  const use = useOf(name);
  if (use === "data" && isJudged && startsWith(name, "data-")) maskUnshownData(element, name);
  const value = use === "working" ? "" : getAttribute(element, name);
  if (!value) return;
  // A heading's id is made of its words, however few.
  const isSifted =
    use === "names" && isJudged && !(name === "id" && test(HEADING, localName(element)));
  if (isSifted && !test(NOTABLE_NAME, value)) return;
  if (use === "data") restoreHandler(element, name, value);
  const tag = localName(element);
  const isLabel =
    name === "value" && test(/^(?:submit|button|reset)$/, `${getAttribute(element, "type")}`);
  if (isLabel || use === "spoken" ? isJudged : name === "value" && !needsMask(value)) return;
  let text = value;
  let address = "";
  if (use === "address") {
    const isLoaded = tag === "link" && test(LOADED, getAttribute(element, "rel") ?? "");
    if (isLoaded || test(LOADS_CODE, tag) || test(/^(?:data|blob):/, value)) return;
    address = value;
  } else if (use === "style") {
    replaceMatches(value, /url\(["']?(?!["']|data:)([^"')]+)/g, (url) => (address += ` ${url[1]}`));
    text = wordsIn(value) + address;
  } else if (use === "data" && test(SENTENCE_IN_ADDRESS, value)) address = value;
  const found = text ? (isSifted ? sourcesOfNames : sourcesOf)(text, element) : null;
  const isMaskedLink =
    tag === "a" &&
    name === "href" &&
    includes(value, "//") &&
    !isOwnSite(resolve(value, element).host) &&
    !isThePagesOwn(element) &&
    test(ONE_PLACEHOLDER, textContent(element) ?? "");
  const isUnshown =
    isJudged && use === "data" && tag !== "meta" && mayHoldUnshownWords(name, value);
  const isSuspect = found || isUnshown || (address && hasNewWords(address));
  if (!isMaskedLink && (!isSuspect || wasServed(name, value, found))) return;

  /** @param {string | true} verdict */
  const change = (verdict) => {
    if (getAttribute(element, name) !== value) return;
    if (verdict !== true) {
      if (use === "data" && name !== "value") keepCopy(name, verdict, originalOf(value));
      write(element, name, verdict);
      restoreHandler(element, name, verdict);
      sourcesOf(verdict, element);
    } else if (name === "href") hideAddress(element, false);
    else maskField(element, "repeat");
  };
  ask(
    [
      {
        name: isLabel ? "#label" : isMaskedLink ? "#masked-link" : name,
        value,
        at: element,
        change,
      },
    ],
    found,
  );
}

/** @type {(value: string, holder: Element, change: () => void) => void} */
function askIfRepeats(value, holder, change) {
  const found = sourcesOf(value, holder);
  if (found) ask([{ name: "#whole", value, at: null, change }], found);
}

/** @param {Element} element An element outside every region, or a region's own. */
export function maskRepeatsInAttributes(element) {
  const names = attributeNames(element);
  for (let index = 0; index < names.length; index++) maskRepeatIn(element, names[index]);
  const value = isField(element) ? valueOf(element) : "";
  if (value && value !== getAttribute(element, "value") && needsMask(value)) {
    askIfRepeats(value, element, () => maskField(element, "repeat"));
  }
  drawnTexts.get(element)?.forEach((text) => {
    askIfRepeats(text, element, () => {
      if (drawnTexts.delete(element)) setAttribute(element, "data-untrusted", "");
    });
  });
}
