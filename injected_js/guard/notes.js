/** What the proxy knows of this page's masked texts and aliases: masking/copies/notes.py. */

import { includes, parseJson, replaceMatches, stringify } from "../builtins.js";
import { askAndWait } from "../channel.js";
import { List, SafeMap } from "../collections.js";
import { eachPart } from "../parts.js";
import { PAGE, unpack } from "../settings.js";

const ALIAS = /masked-[0-9a-f]{12}/g;

/** @type {SafeMap<string, string>} */
const pieces = new SafeMap();
/** @type {SafeMap<string, string>} By their pieces. */
export const aliases = new SafeMap();
/** @type {List<(note: Note) => void>} */
const readers = new List();
/** @type {List<string>} Each is JSON, or the id of notes too large to come with the page. */
const unread = new List();
eachPart((part) => new List(part.notes).forEach((note) => unread.push(note)));

/** @param {(note: Note) => void} read */
export const eachNote = (read) => void readers.push(read);

/** @param {Note} note */
function take(note) {
  for (const pair of new List(note.aliases)) {
    pieces.set(pair[0], pair[1]);
    aliases.set(pair[1], pair[0]);
  }
  for (const read of readers) read(note);
}

/**
 * @param {"copies" | "notes"} name
 * @param {object} question
 * @returns {{verdicts: Verdict[], values: string[], markups: any[], texts: any[], data: any[]} | null} Null after any failure.
 */
export function request(name, question) {
  const packed = askAndWait(name, stringify(question));
  const answer = packed && parseJson(unpack(packed));
  new List(answer?.notes).forEach(take);
  return answer;
}

export function fetchNotes() {
  while (unread.length) {
    const note = /** @type {string} */ (unread.shift());
    if (note[0] === "{") take(parseJson(note));
    else if (!request("notes", { notes: note, source: PAGE.source }))
      throw "maskproxy gave no answer";
  }
}

/** @type {<T>(value: T) => T | string} With its aliases undone, if it is text. */
export function real(value) {
  if (typeof value !== "string" || !includes(value, "masked-")) return value;
  fetchNotes();
  return replaceMatches(value, ALIAS, (alias) => {
    if (!pieces.has(alias[0])) {
      pieces.set(alias[0], alias[0]);
      request("notes", { aliases: value });
    }
    return pieces.get(alias[0]) ?? "";
  });
}
