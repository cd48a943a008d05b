/**
 * Masks one region in place. Every node stays, emptied, because frameworks hold on to their nodes
 * and crash when those are replaced.
 */

import { indexOf, slice, test, trim, wholly } from "../builtins.js";
import { List, SafeWeakMap, SafeWeakSet, remembered } from "../collections.js";
import {
  CDATA,
  COMMENT,
  ELEMENT,
  INSTRUCTION,
  TEXT,
  createText,
  dataOf,
  eachMatch,
  firstChild,
  getAttribute,
  innerHtml,
  textContent,
  setData,
  localName,
  nextSibling,
  nodeType,
  ownerDocument,
  removeChild,
} from "../dom.js";
import { trustedHtml } from "../trusted.js";
import {
  escapeHtml,
  linkLabel,
  restoreAttributes,
  stripInnerAttributes,
  stripOwnAttributes,
  takenAsMarkup,
  takenFrom,
} from "./attributes.js";
import { isPageCalling } from "./callers.js";
import { editorFramesIn, isEditor, maskEditor } from "./editors.js";
import { isField, maskField } from "./fields.js";
import { whileOut } from "./frames.js";
import { hideAddress, opaqueId } from "./links.js";
import { hide, inertCopy, takeOriginals } from "./originals.js";
import { PLAIN_TAG } from "./plain_text.js";
import { addRegion, idOf, isPlaceholder } from "./regions.js";
import { rememberMasked } from "./repeats.js";
import { followingLinks, keptPlaceholder, restoreServed } from "./served.js";
import { markups } from "./served_markup.js";
import { contentOf, shadowOf } from "./shadows.js";
import { isSkeleton } from "./skeletons.js";
import { signatureOf, stripParserCopies } from "./unclosed_tags.js";
import { style } from "./styles.js";
import { isMadeUp, standInFor } from "./tags.js";
import { unmaskText } from "./values.js";
import { eraseAttribute, writeAttribute, writeChild, writeData } from "./writes.js";

/**
 * @typedef {object} Region
 * @property {Element} element
 * @property {import("./rules.js").Mask} mask
 * @property {string} placeholder Empty while it has no content.
 * @property {string} text What the placeholder stands for, without markup.
 * @property {number} rounds How often it has been masked since the page last ran another task.
 * @property {boolean} mayEnd Its rule matched even after masking, so it ends when that stops.
 */

/**
 * @typedef {object} Reading What one pass over a region has found so far.
 * @property {Region} region
 * @property {string} tag That of the region's element.
 * @property {Node} home The node whose child shows the placeholder.
 * @property {Node | null} carrier That child.
 * @property {string} carried Its original text.
 * @property {string} text
 * @property {string} markup
 * @property {boolean} isRich It holds more than text.
 * @property {number} links
 * @property {List<string> | null} formatting
 * @property {import("../collections.js").SafeSet<Node> | null} frames What an editor of the site's is in.
 * @property {(root: Node) => void} watch
 */

const SPACE = /^[ \t\n\r\f]*$/;
// React, Vue, Svelte and Trix find their place by these comments.
export const FRAMEWORK_MARK = /^(?:[\d$/!?[\]&~# ]{0,8}|v-if|block)$/;
const PIXELS = wholly("img|image|svg|video|audio|canvas|object|embed|iframe|frame");
const ROWS = wholly("table|thead|tbody|tfoot|tr");
const SHOWN_AS_LABEL = wholly("svg|g|image|video|audio|canvas|object|embed|frame|style|link|br|hr");

const traitsOf = remembered((tag) => ({
  hasPixels: test(PIXELS, tag),
  isUnread: test(/^(?:script|style)$/i, tag),
  isList: test(/^(?:select|optgroup|datalist)$/i, tag),
  isPlain: test(PLAIN_TAG, tag),
  // Which of the elements inside it can hold the placeholder, if it can't itself.
  holders: tag === "html" ? "body" : test(ROWS, tag) ? "td,th" : "",
  attribute: shownIn(tag),
}));

/** @type {SafeWeakMap<Node, {original: string, shown: string}>} */
const texts = new SafeWeakMap();
/** @type {SafeWeakSet<Node>} */
const innerElements = new SafeWeakSet();

/** @type {(node: Node, original: string, shown: string) => void} */
function show(node, original, shown) {
  texts.set(node, { original, shown });
  if (dataOf(node) !== shown) writeData(node, shown);
}

/** @type {(node: Node, parent: Node, reading: Reading) => void} */
function readText(node, parent, reading) {
  let text = dataOf(node);
  const known = texts.get(node);
  if (known?.shown === text) {
    text = known.original;
  } else if (test(SPACE, text)) {
    reading.text += text;
    reading.markup += text;
    return;
  } else {
    // `element.textContent += more` read the placeholder, and wrote it back.
    const { placeholder, text: previous } = reading.region;
    const at = placeholder ? indexOf(text, placeholder) : -1;
    if (at >= 0) text = slice(text, 0, at) + previous + slice(text, at + placeholder.length);
    // A title is masked only in case it repeats a region, and it holds the site's own name.
    if (reading.tag !== "title") rememberMasked(text);
  }
  reading.text += text;
  reading.markup += escapeHtml(text);
  if (reading.carrier || parent !== reading.home) return show(node, text, "");
  // It gets the placeholder once all has been read.
  reading.carrier = node;
  reading.carried = text;
}

/** @type {(parent: Node, reading: Reading) => void} */
function readChildren(parent, reading) {
  for (let node = firstChild(parent), next; node; node = next) {
    const type = nodeType(node);
    next = nextSibling(node);
    if (type === TEXT || type === CDATA) readText(node, parent, reading);
    else if (type === ELEMENT) readElement(/** @type {Element} */ (node), reading);
    else if (type === INSTRUCTION) removeChild(parent, node);
    else if (!test(FRAMEWORK_MARK, dataOf(node))) writeData(node, "");
  }
}

/** @type {(element: Element, tag: string, reading: Reading) => void} */
function readInside(element, tag, reading) {
  const shadow = shadowOf(element);
  if (shadow) {
    reading.watch(shadow);
    style(shadow, true);
    readChildren(shadow, reading);
  }
  const content = tag === "template" ? contentOf(element) : null;
  if (content) {
    reading.watch(content);
    readChildren(content, reading);
  }
  if (!traitsOf(tag).isUnread) return readChildren(element, reading);
  const { text, markup } = reading;
  const home = reading.home;
  reading.home = ownerDocument(element);
  readChildren(element, reading);
  reading.text = text;
  reading.markup = markup;
  reading.home = home;
}

/** @type {(element: Element, reading: Reading) => void} */
function readElement(element, reading) {
  if (isMadeUp(element, localName(element))) element = standInFor(element);
  const tag = localName(element);
  const { mask } = reading.region;
  if (isEditor(element) && !isField(element)) {
    return void maskEditor(element, mask.label, false, reading.watch);
  }
  if (reading.frames?.has(element)) {
    stripOwnAttributes(element);
    return readInside(element, tag, reading);
  }
  if (!isField(element)) innerElements.add(element);
  const isLink = tag === "a" && getAttribute(element, "href") !== null;
  const keepsLink = isLink && reading.links++ < VOCABULARY.linksPerRegion;
  if (isField(element) || tag === "button") maskField(element, mask.label);
  const signature = signatureOf(element);
  if (signature) (reading.formatting ??= new List()).push(signature);
  stripInnerAttributes(element, keepsLink);
  if (tag === "option" || tag === "textarea") {
    return stripInsideField(element);
  }
  const attributes = takenAsMarkup(element);
  reading.isRich ||= attributes !== "" || traitsOf(tag).hasPixels;
  reading.markup += `<${tag}${attributes}>`;
  const textBefore = reading.text.length;
  readInside(element, tag, reading);
  reading.markup += tag === "br" ? "" : `</${tag}>`;
  if (keepsLink) {
    const isFollowed = mask.follow_links || followingLinks.has(reading.region.element);
    hideAddress(element, isFollowed, slice(reading.text, textBefore));
    if (opaqueId(getAttribute(element, "href") ?? "")) {
      writeAttribute(element, "aria-label", linkLabel(element));
    }
  }
}

/** @param {Node} parent A field's text is a placeholder of its own. This clears what else it holds. */
function stripInsideField(parent) {
  for (let node = firstChild(parent); node; node = nextSibling(node)) {
    if (nodeType(node) === COMMENT && !test(FRAMEWORK_MARK, dataOf(node))) writeData(node, "");
    if (nodeType(node) !== ELEMENT) continue;
    const element = /** @type {Element} */ (node);
    stripInnerAttributes(element, false);
    eraseAttribute(element, "value");
    stripInsideField(element);
  }
}

/** @type {(element: Element, tag: string) => Node} */
function homeOf(element, tag) {
  /** @type {Element | null} */
  let cell = null;
  const { holders } = traitsOf(tag);
  // An editor would take the placeholder for a part of its document.
  if (holders) eachMatch(element, holders, (each) => isEditor(each) || (cell ??= each));
  return cell ?? shadowOf(element) ?? element;
}

/** @type {(tag: string) => string} The attribute that shows the placeholder, if text can't. */
function shownIn(tag) {
  if (tag === "img" || tag === "area") return "alt";
  if (tag === "iframe") return "srcdoc";
  return tag === "meta" ? "content" : test(SHOWN_AS_LABEL, tag) ? "aria-label" : "";
}

/** @type {(element: Element, attribute: string, placeholder: string) => void} */
function showIn(element, attribute, placeholder) {
  if (attribute !== "srcdoc") writeAttribute(element, attribute, placeholder);
  else whileOut(element, () => writeAttribute(element, attribute, trustedHtml(placeholder)));
}

/** @type {(reading: Reading, tag: string, attribute: string) => string} */
function placeholderFor(reading, tag, attribute) {
  const { element, mask } = reading.region;
  const own = takenAsMarkup(element);
  const plain = trim(reading.text) || (attribute && (getAttribute(element, attribute) ?? ""));
  if (isPlaceholder(plain) && !own && !reading.isRich) return plain;
  if (!plain && !own && !reading.isRich && !traitsOf(tag).hasPixels) return "";
  if (mask.restore) return addRegion("value", mask.label, reading.text);
  if (reading.markup !== reading.text) rememberMasked(reading.text);
  // Its markup would only be reduced to its text again.
  else if (!own && traitsOf(tag).isPlain) return addRegion("text", mask.label, reading.text);
  const markup = takenFrom(element)?.srcdoc ?? `<${tag}${own}>${reading.markup}</${tag}>`;
  return addRegion("markup", mask.label, markup);
}

/**
 * It may be called again after any change: it reads what is new, and remembers the rest.
 * @param {Region} region
 * @param {(root: Node) => void} watch Told of each shadow root inside.
 */
export function blank(region, watch) {
  const { element, mask } = region;
  const tag = localName(element);
  const isOwnField = isField(element);
  takeOriginals(element);
  if (!isOwnField && isEditor(element)) {
    region.placeholder = maskEditor(element, mask.label, true, watch);
    return;
  }
  let placeholder = isOwnField || tag === "button" ? maskField(element, mask.label) : "";
  stripOwnAttributes(element);
  if (isOwnField) stripInsideField(element);
  else if (!region.placeholder && isSkeleton(element)) return;
  else {
    const { attribute, isList } = traitsOf(tag);
    const home = attribute ? ownerDocument(element) : homeOf(element, tag);
    /** @type {Reading} */
    const reading = {
      region,
      tag,
      home,
      carrier: null,
      carried: "",
      text: "",
      markup: "",
      isRich: false,
      links: 0,
      formatting: null,
      frames: editorFramesIn(element),
      watch,
    };
    readInside(element, tag, reading);
    placeholder = isList ? "" : placeholderFor(reading, tag, attribute);
    const isServed = placeholder === trim(reading.text);
    if (placeholder && !attribute && !isServed && !markups.has(placeholder)) {
      markups.set(placeholder, `<div>${reading.markup}</div>`);
    }
    placeholder = keptPlaceholder(element, placeholder);
    region.text = reading.text;
    if (reading.formatting) stripParserCopies(element, reading.formatting);
    if (attribute) {
      if (getAttribute(element, attribute) !== placeholder) showIn(element, attribute, placeholder);
    } else if (reading.carrier) {
      show(reading.carrier, reading.carried, placeholder);
    } else if (placeholder) {
      const carrier = createText(ownerDocument(element), placeholder);
      show(carrier, "", placeholder);
      writeChild(home, carrier);
    }
  }
  if (placeholder) writeAttribute(element, "data-masked", idOf(placeholder));
  else eraseAttribute(element, "data-masked");
  if (placeholder || isOwnField) eraseAttribute(element, "data-maskproxy-empty");
  else writeAttribute(element, "data-maskproxy-empty", "");
  region.placeholder = placeholder;
}

/**
 * The page has reused the element for something else. What was masked stays blank.
 * @param {Region} region
 */
export function release({ element }) {
  if (isEditor(element)) return;
  eraseAttribute(element, "data-masked");
  eraseAttribute(element, "data-maskproxy-empty");
  for (let node = firstChild(homeOf(element, localName(element))); node; node = nextSibling(node)) {
    const known = texts.get(node);
    if (known && !known.original && known.shown === dataOf(node)) show(node, "", "");
  }
}

/**
 * Puts back what blanking took from a node and from all below it.
 * @param {Node} node It has become editable, and is about to be masked as an editor.
 * @param {Node} [copy] It gets the originals instead.
 */
export function unblank(node, copy = node) {
  const known = texts.get(node);
  if (known && known.shown === dataOf(node))
    (copy === node ? writeData : setData)(copy, known.original);
  if (copy === node) texts.delete(node);
  if (copy === node && nodeType(node) === TEXT) unmaskText(node);
  for (let child = firstChild(node), twin = firstChild(copy); child && twin;) {
    unblank(child, twin);
    child = nextSibling(child);
    twin = nextSibling(twin);
  }
  if (nodeType(node) !== ELEMENT) return;
  const element = /** @type {Element} */ (node);
  restoreAttributes(element, /** @type {Element} */ (copy));
  if (copy !== node) return;
  innerElements.delete(node);
  restoreServed(element, true);
}

/**
 * A script that reads an emptied element would save nothing. It gets a placeholder for what the
 * element held, which the proxy restores, and which a field or an editor turns into the original.
 * @type {(node: Node, isMarkup?: boolean) => string | undefined}
 */
export function placeholderInside(node, isMarkup) {
  if (!innerElements.has(node) || !isPageCalling()) return undefined;
  const copy = /** @type {Element} */ (inertCopy(node, true));
  unblank(node, copy);
  const original = isMarkup ? innerHtml(copy) : (textContent(copy) ?? "");
  if (
    !trim(original) ||
    original === (isMarkup ? innerHtml : textContent)(/** @type {any} */ (node))
  ) {
    return undefined;
  }
  const placeholder = hide(isMarkup ? "markup" : "text", original);
  if (isMarkup) markups.set(placeholder, `<div>${original}</div>`);
  return placeholder;
}
