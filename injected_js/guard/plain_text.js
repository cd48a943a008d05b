/** Reduces a region that holds only text to that text, as masking/plain_text.py does. */

import { collapse, exec, replaceMatches, slice, test, trim, wholly } from "../builtins.js";
import { List } from "../collections.js";

// The guard's own markup has no comments, and only the attributes that are worth a question.
const PIECE = /<(\/?)([a-z][^ />]*)((?:"[^"]*"|[^">])*)>|[^<]+|</g;
const ATTRIBUTE = / ([^ =]+)="([^"]*)"/g;
const NOT_TEXT = wholly(
  "img|image|video|audio|canvas|object|embed|i?frame|input|textarea|select|meter|progress|meta" +
    "|script|style|template|del|s|description|content.*|summary",
);
// Common tags that add nothing to a text.
export const PLAIN_TAG = /^(?:p|div|span|a|b|li|td|h\d)$/;
const FORMATTING = wholly("b|strong|i|em|u|mark|span|wbr");

/** @param {string} text */
export function tidied(text) {
  if (!test(/^\s|\s\s|\s$|[^\S ]/, text)) return text;
  return test(/\n\S/, trim(text)) ? trim(text) : collapse(text) || text;
}

/** @type {(text: string) => string} */
const unescaped = (text) =>
  replaceMatches(text, /&(amp|lt|quot);/g, (one) =>
    one[1] === "amp" ? "&" : one[1] === "lt" ? "<" : '"',
  );

/** @type {(markup: string) => string} Nothing, if the markup says more than its text. */
export function textIn(markup) {
  if (test(/&(?!(?:amp|lt|quot);)/, markup)) return "";
  /** @type {List<string>} */
  const worded = new List();
  let text = "";
  let hasWords = false;
  let isBroken = false;
  let isPreformatted = false;
  PIECE.lastIndex = 0;
  for (let piece; (piece = exec(PIECE, markup));) {
    const { 0: whole, 1: slash, 2: tag, 3: attributes, index } = piece;
    if (tag) {
      if (test(NOT_TEXT, tag)) return "";
      isPreformatted ||= tag === "pre";
      const isJoined = !slash && markup[index - 1] === ">" && test(/\S/, slice(text, -1));
      isBroken ||= hasWords && (isJoined || !test(FORMATTING, tag));
      replaceMatches(attributes, ATTRIBUTE, ({ 1: name, 2: value }) => {
        if (name !== "href") worded.push(value);
        else if (index && test(/^\/\/|[:?]/, value)) worded.push("");
        return "";
      });
      continue;
    }
    if (trim(whole)) {
      if (isBroken || whole === "<") return "";
      hasWords = true;
    }
    text += whole;
  }
  text = unescaped(text);
  for (const value of worded) if (tidied(unescaped(value)) !== tidied(text)) return "";
  return isPreformatted || !hasWords ? trim(text) : tidied(text);
}
