/**
 * Gives a page's own code the real address. `location` can't be patched, so an alias is undone at
 * the next step: where the address is parsed, decoded, cut or matched, or an element is looked up.
 */

import { apply, bare, construct, defineProperty, includes, replaceMatches } from "../builtins.js";
import { List, SafeWeakMap, SafeWeakSet } from "../collections.js";
import { eachMatch, getAttribute, isConnected, later, listen, setAttribute } from "../dom.js";
import { patchGetter, patchMethod } from "../patch.js";
import { asking, knownVerdicts } from "./asking.js";
import { aliases, eachNote, real } from "./notes.js";

/** @typedef {import("../patch.js").Replacement} Replacement */

const NativeProxy = Proxy;
const NAME = /[^\s"'#./?&=[\]>,:()]+/g;

export const lending = { link: /** @type {Element | null} */ (null) };
/** @type {SafeWeakSet<object>} */
const patchedStrings = new SafeWeakSet();
/** @type {List<string>} Class names and ids that have an alias. */
const names = new List();
let address = "";

/** @param {any[]} given */
function realArguments(given) {
  for (let index = 0; index < given.length; index++) {
    given[index] = real(given[index] === location ? location.href : given[index]);
  }
  return given;
}

/** @type {(text: any) => any} */
const realIfAddress = (text) =>
  typeof text === "string" && text.length > 18 && includes(address, text) ? real(text) : text;

/** @param {Realm} realm Patched strings are slower, so only a page that needs it has them. */
export function followLocation(realm) {
  if (!includes(realm.location.href, "masked-")) return;
  address = realm.location.href;
  if (patchedStrings.has(realm.String)) return;
  patchedStrings.add(realm.String);
  /** @type {Replacement} */
  const onReal = (original, text, given) => {
    const whole = realIfAddress(text);
    // `length` can't be patched, so an end that was counted back from it must move with it.
    if (whole !== text && (given[1] === text.length || given[1] === text.length - 1))
      given[1] += whole.length - text.length;
    return apply(original, whole, given);
  };
  const reading = "split slice substr substring match replace startsWith endsWith includes indexOf";
  for (const name of new List(`${reading} lastIndexOf`.split(" "))) {
    patchMethod(realm.String.prototype, name, onReal);
  }
  patchMethod(realm.RegExp.prototype, "exec", (original, pattern, given) =>
    apply(original, pattern, [realIfAddress(given[0])]),
  );
}

/** @type {SafeWeakMap<CSSStyleSheet, {count: number, css: string}>} */
const sheetTexts = new SafeWeakMap();

/** @type {(rules: CSSRuleList) => string} Without their declarations, which are slow to write out. */
function selectorsIn(rules) {
  let found = "";
  for (let index = 0, count = rules.length; index < count; index++) {
    // `start` and `end` are those of a `@scope`.
    const { selectorText, cssRules, start, end } = /** @type {any} */ (rules[index]);
    found += ` ${selectorText ?? `${start} ${end}`}`;
    if (cssRules?.length) found += selectorsIn(cssRules);
  }
  return found;
}

/** @param {CSSStyleSheet} sheet */
function textOf(sheet) {
  const rules = sheet.cssRules;
  let known = sheetTexts.get(sheet);
  if (known?.count !== rules.length) {
    sheetTexts.set(sheet, (known = { count: rules.length, css: selectorsIn(rules) }));
  }
  return known.css;
}

/** A name that a style sheet uses is the site's own, which an author has typed too. */
function restoreStyledNames() {
  let css = "";
  for (const sheet of new List(names.length ? document.styleSheets : [])) {
    try {
      css += textOf(sheet);
    } catch {
      // Another origin's sheet can't be read.
    }
  }
  for (const name of names) {
    if (!includes(css, `.${name}`) && !includes(css, `#${name}`)) continue;
    const alias = `${aliases.get(name)}`;
    asking.styledNames += ` ${name}`;
    knownVerdicts.clear();
    for (const key of new List(["class", "id"])) {
      eachMatch(document, `[${key}~=${alias}]`, (element) => {
        const own = (/** @type {string[]} */ one) => (one[0] === alias ? name : one[0]);
        setAttribute(element, key, replaceMatches(`${getAttribute(element, key)}`, /\S+/g, own));
      });
    }
  }
}

eachNote((note) => {
  const before = names.length;
  for (const each of new List(note.aliases))
    if (each[2] && !names.includes(each[1])) names.push(each[1]);
  if (names.length > before) later(restoreStyledNames);
});
listen(window, "load", restoreStyledNames, false);

/** @type {Replacement} A script may have the real name of what has an alias, or the other way round. */
function lookUpBothWays(original, self, given) {
  const found = apply(original, self, given);
  const asked = given[0];
  if ((found && found.length !== 0) || typeof asked !== "string") return found;
  let other = real(asked);
  if (other === asked && aliases.size) {
    other = replaceMatches(asked, NAME, (name) => aliases.get(name[0]) ?? name[0]);
  }
  try {
    return other === asked ? found : apply(original, self, [other]);
  } catch {
    return found;
  }
}

/** @param {Realm} realm */
export function protectRouters(realm) {
  // masking/addresses/inline_routers.py has inline scripts read `location` through this.
  defineProperty(
    realm.String.prototype,
    "__unaliased",
    bare({
      get() {
        return real(`${this}`);
      },
    }),
  );
  for (const name of new List(["decodeURI", "decodeURIComponent", "encodeURIComponent"])) {
    patchMethod(realm, name, (original, self, given) =>
      apply(original, self, realArguments(given)),
    );
  }
  /** @type {ProxyHandler<any>} */
  const parsing = bare({
    construct: (kind, given, heir) => construct(kind, realArguments(given), heir),
  });
  for (const name of new List(["URL", "URLSearchParams"])) {
    const value = new NativeProxy(/** @type {any} */ (realm)[name], parsing);
    defineProperty(realm, name, bare({ value }));
    defineProperty(value.prototype, "constructor", bare({ value }));
  }

  /** @type {Replacement} At other times a link's address must equal `location`'s. */
  const lendDuringClick = (original, link, given) => {
    const value = apply(original, link, given);
    return link === lending.link ? real(value) : value;
  };
  patchMethod(realm.Element.prototype, "getAttribute", lendDuringClick);
  for (const name of new List(["href", "pathname", "search", "hash"])) {
    patchGetter(realm.HTMLAnchorElement.prototype, name, (original, link, given) =>
      // A link that is not in the page is how older code parses an address.
      isConnected(link)
        ? lendDuringClick(original, link, given)
        : real(apply(original, link, given)),
    );
  }
  for (const { prototype } of new List([realm.Document, realm.Element])) {
    const lookUps = "querySelector querySelectorAll getElementById getElementsByClassName";
    for (const name of new List(lookUps.split(" "))) patchMethod(prototype, name, lookUpBothWays);
  }
}
