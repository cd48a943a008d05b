/**
 * Editable content. An editor takes its DOM for its document, so blanking would delete the text.
 * Each run of a stranger's text becomes a placeholder where it stands, and the page's getters give
 * the original: see lending.js and carets.js.
 */

import { apply, bare, getter, slice, test, trim, wholly } from "../builtins.js";
import { List, SafeSet, SafeWeakSet } from "../collections.js";
import { ELEMENT, TEXT, attributeNames, dataOf, eachMatch, firstChild } from "../dom.js";
import { getAttribute, isHtml, localName, nextSibling, nodeType } from "../dom.js";
import { ownerDocument, parentNode, replaceChildren, replaceWith, textContent } from "../dom.js";
import { contains, matches } from "../dom.js";
import { afterwards, patchMethod, patchSetter } from "../patch.js";
import { staysOnRegion } from "./attributes.js";
import { FRAMEWORK_MARK, unblank } from "./blanking.js";
import { hideText, revealText, selectionIn } from "./carets.js";
import { conceal } from "./concealing.js";
import { WORDLESS, isField, maskField, needsMask } from "./fields.js";
import { silenceInternals } from "./internals.js";
import { contentIn } from "./served.js";
import { infers } from "./judging.js";
import { real } from "./notes.js";
import { OUT_OF_EDITOR, expand, hide, holderFor, holders } from "./originals.js";
import { idOf } from "./regions.js";
import { enforce } from "./rules.js";
import { markupOf } from "./served_markup.js";
import { above, contentOf, shadowOf } from "./shadows.js";
import { style } from "./styles.js";
import { isMadeUp, standInFor } from "./tags.js";
import { pendingKeys } from "./typing.js";
import { eraseAttribute, writeAttribute, writeData } from "./writes.js";

/** @typedef {import("./originals.js").Holder} Holder */

export const EDITOR_MARK = "data-maskproxy-editor";
// Before a placeholder in `src`, or the browser would ask the site for it.
export const NOT_FETCHED = "data:,";

const EDITABLE = wholly("|true|plaintext-only");
const FETCHED = wholly("src|srcset|poster|background");
const COMMON_ATTRIBUTES = wholly("href|src|alt|title|class|id|style|lang|dir|target|rel");
// Editors find their own nodes by these, with selectors.
const EDITOR_MARKS = wholly(
  "aria-autocomplete|data-(?:list|type|language|(?:mce|trix|lexical|slate|cke|node-view)-.*)",
);
const KEYWORD = /^[a-z-]{0,16}$/;
const PLAIN_STYLE = /^[^"'\\(]*$/;
const designMode = getter(Document.prototype, "designMode");
const bodyOf = getter(Document.prototype, "body");

/** @type {SafeWeakSet<Node>} An author may be able to write the attribute, but not to set it. */
const madeEditable = new SafeWeakSet();
let hasSitesEditors = false;
let masksEveryEditor = false;
/** @type {List<() => void>} Changes that the page's observers must see. */
export const editsForThePage = new List();

/** @param {Element} element It stays one while it is read-only, since it keeps its document. */
export function isEditor(element) {
  const editable = getAttribute(element, "contenteditable");
  if (holders.get(element)?.isEditor) return true;
  if (editable !== null) return test(EDITABLE, editable) || madeEditable.has(element);
  return isHtml(element, "body") && designMode(ownerDocument(element)) === "on";
}

/** @param {Element} region Gives the elements round an editor that the site has put in it. */
export function editorFramesIn(region) {
  if (!hasSitesEditors) return null;
  /** @type {SafeSet<Node>} */
  const frames = new SafeSet();
  /** @param {Element} editor */
  const addAncestors = (editor) => {
    for (let at = above(editor); madeEditable.has(editor) && at && at !== region; at = above(at)) {
      frames.add(at);
    }
  };
  eachMatch(region, "[contenteditable]", addAncestors);
  return frames;
}

/** A rule for a field holds for the editor that a page makes of it. A judge does this elsewhere. */
export function maskEveryEditor() {
  if (infers) return;
  maskAsEditors('[contenteditable]:not([contenteditable="false" i])');
}

/** @param {string} selector */
function maskAsEditors(selector) {
  masksEveryEditor = true;
  enforce(/** @type {any} */ (bare({ selector, label: "editor", attributes: [] })));
}

/** @type {(label: string, text: string, holder: Holder) => string} */
function hideInEditor(label, text, holder) {
  const placeholder = hide(label, text, holder);
  OUT_OF_EDITOR.own.add(placeholder);
  return placeholder;
}

/** @type {(element: Element, holder: Holder, isTheSites: boolean, isHost: boolean) => void} */
function maskAttributes(element, holder, isTheSites, isHost) {
  for (const name of new List(attributeNames(element))) {
    const value = getAttribute(element, name) ?? "";
    if (isHost && (name === EDITOR_MARK || name === "data-masked") && test(/^[\da-f]*$/, value))
      continue;
    if (name === "contenteditable" && (test(EDITABLE, value) || test(WORDLESS, value))) continue;
    const isNamedByUs = isTheSites || test(COMMON_ATTRIBUTES, name);
    if (!isNamedByUs || test(/^data-mask/, name)) eraseAttribute(element, name);
    else if (isTheSites && staysOnRegion(name, value)) continue;
    else if (isTheSites && test(EDITOR_MARKS, name) && test(KEYWORD, value)) continue;
    else if (isTheSites && isHost && name === "style" && test(PLAIN_STYLE, value)) continue;
    else if (test(/^on|^srcdoc$/, name) || matches(element, "script,embed,object")) {
      // The browser would take a placeholder here for code.
      eraseAttribute(element, name);
    } else {
      const prefix = test(FETCHED, name) ? NOT_FETCHED : "";
      if (!needsMask(prefix && value[5] === "," ? slice(value, prefix.length) : value)) continue;
      // An address may have got an alias before its element was known to be in an editor.
      const original = real(expand(value, holder));
      writeAttribute(element, name, prefix + hideInEditor(holder.label, original, holder));
    }
  }
}

/**
 * The page has copied a placeholder into its editor, whose model now holds those words. An edit
 * that the editor sees puts the original in their place, with its markup if there is room.
 * @type {(node: Node, editor: Element, placeholder: string) => void}
 */
function swapForOriginal(node, editor, placeholder) {
  const parent = /** @type {Element | null} */ (parentNode(node));
  const content = contentIn(markupOf(placeholder) ?? "");
  /** @param {string} selector */
  const holds = (selector) => {
    let isThere = false;
    eachMatch(content, selector, () => (isThere = true));
    return isThere;
  };
  if (!parent || !holds("*") || trim(textContent(parent) ?? "") !== placeholder) revealText(node);
  else if (parent !== editor && holds("p,div,ul,ol,pre,blockquote")) replaceWith(parent, content);
  else replaceChildren(parent, content);
}

/**
 * It may be called again after any change.
 * @param {Element} editor
 * @param {string} label
 * @param {boolean} isRegion A region's own element is the site's, whoever made it editable.
 * @param {(root: Node) => void} watch
 * @returns {string} Its first placeholder, if it has one.
 */
export function maskEditor(editor, label, isRegion, watch) {
  const holder = holderFor(editor);
  holder.label ||= label;
  holder.isEditor = true;
  const isTheSites = isRegion || madeEditable.has(editor) || isHtml(editor, "body");
  /** @type {List<Node>} */
  const nodes = new List();
  /** @param {Node} parent */
  const readChildren = (parent) => {
    for (let node = firstChild(parent), next; node; node = next) {
      next = nextSibling(node);
      if (nodeType(node) === ELEMENT) readElement(/** @type {Element} */ (node));
      else if (nodeType(node) === TEXT) nodes.push(node);
      else if (!test(FRAMEWORK_MARK, dataOf(node)) && needsMask(dataOf(node))) {
        writeData(node, hideInEditor(label, dataOf(node), holder));
      }
    }
  };
  /** @param {Element} element */
  const readElement = (element) => {
    if (!isTheSites && element !== editor && isMadeUp(element, localName(element))) {
      element = standInFor(element);
    }
    silenceInternals(element);
    if (isField(element)) maskField(element, label);
    maskAttributes(element, holder, isTheSites, element === editor);
    if (isField(element)) return;
    const shadow = shadowOf(element);
    if (shadow) style(shadow, true);
    for (const root of new List([shadow, contentOf(element)])) {
      if (!root) continue;
      watch(root);
      readChildren(root);
    }
    readChildren(element);
  };
  unblank(editor);
  readElement(editor);
  writeAttribute(editor, EDITOR_MARK, "");

  /** @type {List<string>} */
  const texts = new List();
  let first = "";
  for (const node of nodes) {
    texts.push(dataOf(node));
    expand(dataOf(node), holder, (_, __, ___, placeholder) => {
      if (OUT_OF_EDITOR.own.has(placeholder) && holder.own.has(placeholder)) return;
      OUT_OF_EDITOR.own.add(placeholder);
      editsForThePage.push(() => swapForOriginal(node, editor, placeholder));
    });
  }
  const isTypedIn = pendingKeys.target !== null && contains(pendingKeys.target, editor);
  for (const hiding of conceal(holder, texts, selectionIn(nodes), isTypedIn)) {
    OUT_OF_EDITOR.own.add(hiding.placeholder);
    hideText(nodes[hiding.index], hiding.start, hiding.end, hiding.placeholder);
  }
  for (const node of nodes) {
    if (!first) expand(dataOf(node), holder, (_, __, ___, placeholder) => (first ||= placeholder));
  }
  // With this, it is a region of its own if the page moves it.
  if (first) writeAttribute(editor, "data-masked", idOf(first));
  else eraseAttribute(editor, "data-masked");
  return first;
}

/**
 * @param {Realm} realm
 * @param {(element: Element) => void} made Told of each element that the page makes editable.
 */
export function noticeEditors(realm, made) {
  /** @param {Element} element */
  const notice = (element) => {
    hasSitesEditors = true;
    madeEditable.add(element);
    made(element);
  };
  patchSetter(realm.HTMLElement.prototype, "contentEditable", afterwards(notice));
  /** @type {import("../patch.js").Replacement} */
  const noticing = (original, element, given) => {
    const result = apply(original, element, given);
    if (given[0] === "contenteditable" || given[0] === "contentEditable") notice(element);
    return result;
  };
  patchMethod(realm.Element.prototype, "setAttribute", noticing);
  patchMethod(realm.Element.prototype, "toggleAttribute", noticing);
  const designed = afterwards((shown) => {
    const body = bodyOf(shown);
    if (!body || !isEditor(body)) return;
    // No selector tells such a body from another.
    if (infers || masksEveryEditor) {
      writeAttribute(body, EDITOR_MARK, "");
      maskAsEditors(`[${EDITOR_MARK}]`);
    }
    notice(body);
  });
  patchSetter(realm.Document.prototype, "designMode", designed);
}
