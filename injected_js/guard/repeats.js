/** Remembers what has been masked, and finds what may repeat it, however a page has escaped it. */

import { fromCharCode, hasOwn, includes, replaceMatches, slice } from "../builtins.js";
import { stringify, test } from "../builtins.js";
import { send } from "../channel.js";
import { List, SafeMap, SafeSet } from "../collections.js";
import { documentElement, isConnected, later, listen, textContent } from "../dom.js";
import { trustedHtml } from "../trusted.js";
import { askNow, askProxy, isJudged } from "./asking.js";
import { keyedHash } from "./hash.js";
import { eachNote, fetchNotes } from "./notes.js";
import { isPlaceholder } from "./regions.js";
import { eachKey } from "./text_index.js";

/** @typedef {{text: string, sources: SafeSet<string> | null, holders: SafeSet<Element>}} Search */

const REMEMBERED_SEARCHES = 20000;
const REPORTED_CHARS = 12000;
const REPORT_MS = 200;
const SHORT_LINE = /^.{5,80}$/gm;
const ESCAPE = /\\+(?:u([0-9a-f]{4})|x([0-9a-f]{2})|[nrt])/gi;
const PERCENT_CODED = /(?:%[0-9a-f]{2})+/gi;
const PLACEHOLDER = /\[masked [\w-]+ \w{12}\]/g;

const decodeComponent = decodeURIComponent;
const parseDocument = DOMParser.prototype.parseFromString.bind(new DOMParser());

/** @type {SafeMap<number, string>} A masked text for each key. */
const maskedTexts = new SafeMap();
/** @type {SafeMap<string, Search>} */
const searches = new SafeMap();
/** @type {SafeMap<number, List<Search>>} A region may come after its copy. */
const searchesByKey = new SafeMap();
/** @type {SafeSet<Element>} */
const suspects = new SafeSet();
let unreported = "";
let searchesLeft = REMEMBERED_SEARCHES;

/** @param {string} text */
function index(text) {
  eachKey(text, true, (key) => {
    const known = maskedTexts.get(key);
    // A short text is a copy only as a whole, so a longer one that quotes it can't stand for it.
    if (known === text || (known && known.length < 80 && known.length < text.length)) return;
    maskedTexts.set(key, text);
    searchesByKey.get(key)?.forEach((search) => {
      search.holders.forEach((holder) => suspects.add(holder));
      searches.delete(search.text);
    });
    searchesByKey.delete(key);
  });
}

/** The site's next pages may show copies too, such as a draft that a script has stored. */
function report() {
  if (unreported) send("notes", `{"masked":${stringify(unreported)}}`);
  unreported = "";
}
listen(window, "beforeunload", report, true);

/** @param {string} text */
export function rememberMasked(text) {
  if (isPlaceholder(text)) return;
  if (!isJudged && unreported.length < REPORTED_CHARS) {
    if (!unreported) later(report, REPORT_MS);
    unreported += `${slice(text, 0, REPORTED_CHARS - unreported.length)}\0`;
  }
  index(text);
  if (includes(text, "\n")) replaceMatches(text, SHORT_LINE, (line) => (index(line[0]), ""));
}

/** What the proxy has served, and the masked texts that it searched all of that for. */
let served = { attributes: "", texts: /** @type {SafeSet<string>} */ (new SafeSet()) };

eachNote((note) => {
  // A later part of a streamed page has the whole page's, searched for more texts.
  const isWhole = hasOwn(note, "served");
  if (isWhole) served = { attributes: ` ${note.served} `, texts: new SafeSet() };
  for (const text of new List(note.texts)) {
    if (isWhole) served.texts.add(text);
    index(text);
  }
});

/**
 * Whether the proxy has let this attribute stand already, knowing all that it may repeat.
 * @type {(name: string, value: string, sources: SafeSet<string> | null) => boolean}
 */
export function wasServed(name, value, sources) {
  let isSearched = served.attributes !== "";
  sources?.forEach((source) => (isSearched &&= served.texts.has(source)));
  if (!isSearched) return false;
  const hash = slice(keyedHash(`text\0\0${name}=${value}`), 0, VOCABULARY.copies.servedChars);
  return includes(served.attributes, ` ${hash} `);
}

/** @param {string} code As a script, an address or markup would mean it. */
export function decoded(code) {
  code = replaceMatches(code, ESCAPE, (one) => fromCharCode(+`0x${one[1] ?? one[2] ?? 20}`));
  code = replaceMatches(code, PERCENT_CODED, (one) => {
    try {
      return decodeComponent(one[0]);
    } catch {
      return one[0];
    }
  });
  code = replaceMatches(code, /<\/?[a-z][^<>]*>/gi, () => " ");
  if (!test(/&#?\w+;/, code)) return code;
  const markup = `<textarea>${replaceMatches(code, /</g, () => " ")}`;
  return textContent(documentElement(parseDocument(trustedHtml(markup), "text/html"))) ?? "";
}

/** A page that runs for long makes texts without end. Those that it still shows are read again. */
function forgetSearches() {
  searches.forEach(({ holders }) =>
    holders.forEach((one) => isConnected(one) && suspects.add(one)),
  );
  searchesLeft = 2 * searches.size + REMEMBERED_SEARCHES;
  searches.clear();
  searchesByKey.clear();
}

/**
 * @param {string} text
 * @param {Element} [holder] It is looked at again if a later region may be in the text.
 * @returns {SafeSet<string> | null} The masked texts that it may repeat.
 */
export function sourcesOf(text, holder) {
  fetchNotes();
  let search = searches.get(text);
  if (!search) {
    if (!searchesLeft--) forgetSearches();
    /** @type {Search} */
    const made = (search = { text, sources: null, holders: new SafeSet() });
    searches.set(text, made);
    let plain = replaceMatches(text, PLACEHOLDER, (one) => (isPlaceholder(one[0]) ? " " : one[0]));
    // The text may itself look escaped, so it is looked for both ways.
    if (test(/[\\%<&]/, plain)) plain += ` ${decoded(plain)}`;
    eachKey(plain, false, (key) => {
      const source = maskedTexts.get(key);
      if (source) (made.sources ??= new SafeSet()).add(source);
      if (!searchesByKey.has(key)) searchesByKey.set(key, new List());
      searchesByKey.get(key)?.push(made);
    });
  }
  if (holder) search.holders.add(holder);
  return search.sources;
}

/** @param {string} text */
export function withoutRepeats(text) {
  const found = sourcesOf(text);
  return found ? askNow("#message", text, found) : text;
}

/**
 * Ends a pass: has the proxy decide on all that the pass has found.
 * @param {(element: Element) => void} action For each element that a new region may repeat.
 */
export function takeSuspects(action) {
  suspects.forEach((element) => {
    suspects.delete(element);
    action(element);
  });
  askProxy();
}
