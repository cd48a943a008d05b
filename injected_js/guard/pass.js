/** One pass over what has changed: first it finds every region, then it masks them. */

import { replaceMatches, test, wholly } from "../builtins.js";
import { List, SafeSet, SafeWeakMap, SafeWeakSet, remembered } from "../collections.js";
import {
  DOCUMENT,
  ELEMENT,
  TEXT,
  dataOf,
  documentElement,
  eachMatch,
  firstChild,
  firstElement,
  getAttribute,
  isConnected,
  localName,
  matches,
  nextElement,
  nextSibling,
  nodeType,
  ownerDocument,
  outerHtml,
  parentNode,
  windowOf,
} from "../dom.js";
import { trustedHtml } from "../trusted.js";
import { maskNamedAttributes } from "./attributes.js";
import { blank, release } from "./blanking.js";
import { takeOutOfPage, isContested } from "./contests.js";
import { frameOf, guardSrcdoc, isOutOfReach, windowIn } from "./frames.js";
import { infers, isJudgedAttribute, judgeNewText } from "./judging.js";
import { hideAddress } from "./links.js";
import { wordsIn } from "./marks.js";
import { isInParsedNotice, isNotice } from "./notices.js";
import { addRegion } from "./regions.js";
import { maskRepeatIn, maskRepeatsInAttributes } from "./repeated_attributes.js";
import { maskRepeatsInText } from "./repeated_text.js";
import { takeSuspects } from "./repeats.js";
import { affectsMatching, enforceMetadata, maskFor, plainMask, selectors } from "./rules.js";
import { hideScript } from "./scripts.js";
import { above, contentOf, shadowOf, withOpenRoots } from "./shadows.js";
import { isUnfilled } from "./skeletons.js";
import { style } from "./styles.js";
import { holdsAValue } from "./values.js";
import { writeData } from "./writes.js";

/** @typedef {import("./blanking.js").Region} Region */

const parseDocument = DOMParser.prototype.parseFromString.bind(new DOMParser());
const FRAMES = wholly("iframe|frame|object|embed");
const isFrame = remembered((tag) => test(FRAMES, tag));
const NOT_TEXT = /<style[^]*?<\/style>|<[^>]*>/gi;
const FRAME_MASK = plainMask("frame");

/** @type {SafeWeakMap<Node, Region>} */
const regionOf = new SafeWeakMap();
/** @type {SafeWeakSet<Node>} Links with a region inside. */
const linksAround = new SafeWeakSet();
/** @type {SafeWeakMap<Node, Node | null>} The first child of each region that no rule names. */
const bodyChildren = new SafeWeakMap();

/** @type {(node: Node | null) => Region | undefined} The outermost region at or around a node. */
function enclosingRegion(node) {
  let found;
  for (; node; node = above(node)) found = regionOf.get(node) ?? found;
  return found;
}

/** @param {Document} shown */
function isInARegion(shown) {
  const realm = windowOf(shown);
  return realm !== null && shown !== document && !!enclosingRegion(frameOf(realm));
}

/** @type {(element: Element, mask: import("./rules.js").Mask) => Region} */
const newRegion = (element, mask) => ({
  element,
  mask,
  placeholder: "",
  text: "",
  rounds: 0,
  mayEnd: false,
});

/**
 * Whether the page has reused a body's element for other content, as a router does. The guess that
 * it is a body must not outlast what it was made from.
 * @param {Element} element
 */
function isReused(element) {
  const child = bodyChildren.get(element);
  return !!child && parentNode(child) !== element && !!firstElement(element);
}

export class Pass {
  /** @type {SafeSet<Region>} */
  #changed = new SafeSet();
  /** @type {SafeSet<Node>} */
  #visited = new SafeSet();
  /** @type {List<Element>} Elements outside regions that need a look once the regions are known. */
  #outside = new List();
  /** @type {SafeSet<Node>} */
  #retold = new SafeSet();
  /** @type {SafeSet<Node>} Known to be outside every region, and ready to hold one. */
  #prepared = new SafeSet();
  #hasBodies = false;
  // The selector of the revisit that is under way.
  #revisited = "";
  #watch;
  #protect;
  #arrive;

  /**
   * @param {(root: Node) => boolean} watch Says whether the root is new to it.
   * @param {(child: Window | null) => void} protect
   * @param {(node: Node) => void} [arrive] Told of each tree that is visited.
   */
  constructor(watch, protect, arrive) {
    this.#arrive = arrive;
    this.#watch = watch;
    this.#protect = protect;
  }

  /**
   * Notes a change at a node.
   * @param {Node} node
   * @returns {boolean} Whether it is outside every region.
   */
  touch(node) {
    const region = enclosingRegion(node);
    if (region) this.#changed.add(region);
    return !region && !isInParsedNotice(node);
  }

  /** @param {Node} node Whether all that is in it now has been seen. */
  hasVisited(node) {
    return this.#visited.has(node);
  }

  /**
   * Looks through a document whose every node has been reported, for what no report tells of: the
   * matches of a new rule, and the shadow roots that a parser has attached.
   * @param {Document} shown Call it after all else, or what is new in it would pass for old.
   * @param {string} selector What to consider again.
   */
  revisit(shown, selector) {
    this.#revisited = selector;
    this.visit(shown);
    this.#revisited = "";
  }

  /** @param {Node} node A new node outside every region, or a root. */
  visit(node) {
    if (this.#visited.has(node)) return;
    this.#arrive?.(node);
    // One search is far quicker than testing each element.
    /** @type {SafeSet<Element>} */
    const matching = new SafeSet();
    if (firstChild(node))
      eachMatch(node, this.#revisited || selectors.any, (each) => matching.add(each));
    if (nodeType(node) === ELEMENT) {
      const element = /** @type {Element} */ (node);
      if (matches(element, selectors.any)) matching.add(element);
      return this.#descend(element, matching);
    }
    this.#visited.add(node);
    for (let child = firstChild(node); child; child = nextSibling(child)) {
      if (nodeType(child) === ELEMENT) this.#descend(/** @type {Element} */ (child), matching);
    }
  }

  /** @type {(element: Element, matching: SafeSet<Element>) => void} */
  #descend(element, matching) {
    if (this.#visited.has(element)) return;
    this.#visited.add(element);
    const tag = localName(element);
    const isMatch = matching.has(element);
    const isOld = !!this.#revisited && !isMatch;
    if (
      isNotice(element) ||
      (isOld ? regionOf.has(element) : this.#consider(element, isMatch, tag))
    )
      return;
    const inner = tag === "template" ? contentOf(element) : shadowOf(element);
    const isNew = !!inner && this.#watch(inner);
    // A browser fills fields in again after Back, and tells no observer.
    if (!this.#revisited || isNew || tag === "input" || tag === "textarea") {
      this.#outside.push(element);
    }
    if (inner) this.#visitAs(inner, isNew);
    for (let child = firstElement(element); child; child = nextElement(child)) {
      this.#descend(child, matching);
    }
  }

  /** @param {Node | null} parent A node outside every region, whose own text has changed. */
  textChanged(parent) {
    const holder = parent && nodeType(parent) !== ELEMENT ? above(parent) : parent;
    if (!holder || this.#visited.has(holder) || this.#retold.has(holder)) return;
    this.#retold.add(holder);
    this.#outside.push(/** @type {Element} */ (holder));
  }

  /** @type {(element: Element, name: string) => void} */
  attributeChanged(element, name) {
    // It has been seen as it is now, with all that is in it.
    if (this.#visited.has(element) && name !== "href") return;
    const mayMatchAnew = affectsMatching(name);
    const outside = regionOf.has(element) ? above(element) : element;
    if (outside && !this.touch(outside)) return;
    if (this.#consider(element)) return;
    if (name === "href" && linksAround.has(element)) hideAddress(element, true);
    if (name === "srcdoc" || name === "sandbox") this.#outside.push(element);
    else if (infers && isJudgedAttribute(name)) this.textChanged(element);
    else maskRepeatIn(element, name);
    if (mayMatchAnew) this.search(element, selectors.any);
  }

  /** @type {(root: Node, selector: string) => void} Looks for elements that have begun to match. */
  search(root, selector) {
    eachMatch(root, selector, (element) => {
      const region = regionOf.get(element);
      if (region && (!region.mayEnd || maskFor(element))) return;
      if (!enclosingRegion(above(element))) this.#consider(element);
    });
  }

  finish() {
    if (infers) this.#judge();
    this.#changed.forEach((region) => {
      const { element } = region;
      if (!this.#prepareSurroundings(element)) return;
      if (isContested(region)) return takeOutOfPage(region);
      maskNamedAttributes(element);
      blank(region, this.#watch);
      maskRepeatsInAttributes(element);
      region.mayEnd = maskFor(element) !== null;
      if (region.placeholder) enforceMetadata();
    });
    for (const element of this.#outside) {
      if (!this.#hasBodies || !enclosingRegion(element)) this.#finishOutside(element);
    }
    takeSuspects((element) => {
      if (regionOf.has(element)) maskRepeatsInAttributes(element);
      else if (!enclosingRegion(element)) maskRepeats(element);
    });
  }

  #judge() {
    this.#changed.forEach((region) => isReused(region.element) && this.#release(region));
    judgeNewText(this.#outside, {
      isRegion: (element) => regionOf.has(element),
      add: (element, label) => {
        const region = newRegion(element, plainMask(label));
        regionOf.set(element, region);
        bodyChildren.set(element, firstChild(element));
        this.#changed.add(region);
        this.#hasBodies = true;
      },
    });
  }

  /** @param {Region} region */
  #release(region) {
    const { element } = region;
    regionOf.delete(element);
    bodyChildren.delete(element);
    this.#changed.delete(region);
    release(region);
    this.#visited.delete(element);
    this.#visitAs(element, true);
  }

  /** @type {(node: Node, isNew: boolean) => void} */
  #visitAs(node, isNew) {
    const revisited = this.#revisited;
    if (isNew) this.#revisited = "";
    this.visit(node);
    this.#revisited = revisited;
  }

  /**
   * @param {Element} element One that is not inside a region.
   * @param {boolean} isMatch Of `selectors.any`.
   * @returns {boolean} Whether it is a region.
   */
  #consider(element, isMatch = matches(element, selectors.any), tag = localName(element)) {
    const known = regionOf.get(element);
    let mask = null;
    if (known || isMatch) {
      mask = tag === "script" ? null : maskFor(element);
      if (!mask && known?.mayEnd) {
        this.#release(known);
        return false;
      }
      const isServed = getAttribute(element, "data-masked") && !(infers && holdsAValue(element));
      if (!mask && !known && isServed && infers) bodyChildren.set(element, firstChild(element));
      mask ??= known?.mask ?? (isServed ? plainMask("content") : null);
      if (!mask && maskNamedAttributes(element)) enforceMetadata();
    }
    if (!mask && isFrame(tag) && isOutOfReach(element)) mask = FRAME_MASK;
    const parent = tag === "html" ? parentNode(element) : null;
    if (parent && nodeType(parent) === DOCUMENT && isInARegion(ownerDocument(element)))
      mask = FRAME_MASK;
    if (!mask || isUnfilled(element)) return false;
    const region = known ?? newRegion(element, mask);
    regionOf.set(element, region);
    this.#changed.add(region);
    return true;
  }

  /** @type {(element: Element) => boolean} False if it is in another region. */
  #prepareSurroundings(element) {
    const parent = above(element);
    let outer;
    // Regions mostly share all but their nearest ancestors.
    let node = parent;
    for (; node && !this.#prepared.has(node); node = above(node))
      outer = regionOf.get(node) ?? outer;
    if (outer) {
      this.#changed.add(outer);
      return false;
    }
    for (let at = parent; at && at !== node; at = above(at)) {
      this.#prepared.add(at);
      if (nodeType(at) !== ELEMENT) {
        if (isConnected(at)) style(at, false);
      } else if (localName(/** @type {Element} */ (at)) === "a") {
        linksAround.add(at);
        hideAddress(/** @type {Element} */ (at), true);
      }
    }
    return true;
  }

  /** @param {Element} element */
  #finishOutside(element) {
    const tag = localName(element);
    if (tag === "script") hideScript(element);
    else if (tag === "iframe") {
      guardSrcdoc(element, maskedMarkup);
      this.#protect(windowIn(element));
    } else if (tag === "noscript") {
      // With scripts on, its markup is one text.
      const text = firstChild(element);
      const markup = text && nodeType(text) === TEXT ? dataOf(text) : "";
      // Nobody will see its words, so they are not worth a question to the judge.
      const isHidden = infers && wordsIn(replaceMatches(markup, NOT_TEXT, () => " "));
      const masked = isHidden
        ? addRegion("markup", "content", markup)
        : markup && maskedMarkup(markup);
      if (text && masked !== markup) writeData(text, masked);
    }
    maskRepeats(element);
  }
}

/** @param {Element} element One outside every region. */
function maskRepeats(element) {
  const tag = localName(element);
  maskRepeatsInAttributes(element);
  maskRepeatsInText(element, element);
  const inner = tag === "template" ? contentOf(element) : shadowOf(element);
  if (inner) maskRepeatsInText(inner, element);
}

/** @param {string} markup Markup that is held as text, and that will run no scripts. */
function maskedMarkup(markup) {
  const inert = parseDocument(trustedHtml(withOpenRoots(markup)), "text/html");
  const before = outerHtml(documentElement(inert));
  // A second pass applies the masks that the first brought into force.
  for (let searched = ""; searched !== selectors.any;) {
    searched = selectors.any;
    const pass = new Pass(
      () => true,
      () => {},
    );
    pass.visit(inert);
    pass.finish();
  }
  const after = outerHtml(documentElement(inert));
  return after === before ? markup : after;
}
