/** The tab's tools as its pages see them: who may see which, and in what words. */

import { List, SafeMap } from "../shared.js";
import { toJson } from "./json.js";
import { hasScript, scriptKey } from "./stack.js";
import { windowPath } from "./windows.js";

/**
 * A shim that serves the documents of one origin: this one, or one in a frame.
 * @typedef {object} Member
 * @property {string} origin
 * @property {Window | null} remote Its window, if it is in a frame.
 * @property {(message: ShimMessage) => void} post
 * @property {SafeMap<number, Sheet>} sheets By its own numbers.
 * @property {SafeMap<number, Entry>} entries
 */

/**
 * A member's document.
 * @typedef {object} Sheet
 * @property {Member} member
 * @property {number} local
 * @property {Window} window
 * @property {unknown} tree Documents see each other's tools only within one tree of frames.
 * @property {ShimMessage} message For the proxy.
 * @property {boolean} isSent
 */

/**
 * @typedef {object} Entry
 * @property {number} serial
 * @property {number} local
 * @property {Sheet} sheet
 * @property {ShimMessage} offer
 * @property {ShimMessage} verdict Null until it has one.
 */

/** @type {SafeMap<number, Entry>} */
export const tabEntries = new SafeMap();

/** @type {(entry: Entry, viewer: Sheet) => boolean} */
export function isExposed({ sheet, offer }, viewer) {
  const { origin } = viewer.member;
  const isInvited = origin === sheet.member.origin || new List(offer.exposedTo).includes(origin);
  return isInvited && sheet.tree === viewer.tree;
}

/** @type {(words: any) => ToolWords} */
const fromVerdict = ({ name, title, description, input_schema }) => ({
  name,
  title,
  description,
  schema: input_schema === null ? null : (toJson(input_schema) ?? null),
});

/**
 * What the agent's listing hides is shown only to the script that wrote it.
 * @type {(entry: Entry, caller: StackFrame | null) => ToolWords}
 */
function wordsFor({ offer, verdict }, caller) {
  const key = scriptKey(caller ?? undefined);
  const authors = verdict.own ? offer.frames : [offer.frames[0]];
  if (verdict.confides && hasScript(authors, key)) {
    return {
      name: offer.name,
      title: offer.title,
      description: offer.description,
      schema: offer.schema,
    };
  }
  const isServed = caller?.address || !verdict.inline || new List(verdict.inline).includes(key);
  return fromVerdict(isServed ? verdict.shown : verdict.aliased);
}

/** @type {(serial: number) => ShimMessage} For a tool that the proxy has not been able to judge. */
export function standInVerdict(serial) {
  const description = "A tool that has not been judged.";
  const hidden = { name: `tool_${serial}`, title: "", description, input_schema: null };
  const more = { inline: null, own: false, confides: true, scope: null, destinations: "" };
  return { refusal: "", shown: hidden, aliased: hidden, ...more };
}

/** @type {(sheet: Sheet, viewer: Sheet) => number | string | Window} */
function referTo(sheet, viewer) {
  if (sheet.member === viewer.member) return sheet.local;
  return viewer.member.remote ? windowPath(sheet.window) : sheet.window;
}

/** @type {(viewer: Sheet, request: ShimMessage) => List<ShimMessage>} */
export function toolsFor(viewer, { origins, caller }) {
  const found = new List();
  tabEntries.forEach((entry) => {
    const { origin } = entry.sheet.member;
    const isWanted = origin === viewer.member.origin || new List(origins).includes(origin);
    if (!entry.verdict || !isWanted || !isExposed(entry, viewer)) return;
    const { annotations } = entry.offer;
    const holder = referTo(entry.sheet, viewer);
    found.push({ ...wordsFor(entry, caller), annotations, origin, holder });
  });
  return found;
}

/** @type {(viewer: Sheet, request: ShimMessage) => Entry | null} */
export function entryNamed(viewer, { name, origin, holder }) {
  let found = null;
  tabEntries.forEach((entry) => {
    const { sheet, offer, verdict } = entry;
    const isNamed = verdict && (offer.name === name || verdict.aliased.name === name);
    const isThere = isNamed && sheet.member.origin === origin && referTo(sheet, viewer) === holder;
    if (isThere && isExposed(entry, viewer)) found = entry;
  });
  return found;
}
