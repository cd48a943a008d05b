/**
 * The top document's shim stands between the proxy and every document of the tab. The proxy decides
 * who holds a name: addon/maskproxy/page_tools/messages.py is the other end.
 */

import { List, SafeMap, SafeSet, cancelTimer, later } from "../shared.js";
import { entryNamed, isExposed, standInVerdict, tabEntries, toolsFor } from "./table.js";
import { openUplink, tellProxy, uplink } from "./uplink.js";

/** @typedef {import("./table.js").Member} Member */
/** @typedef {import("./table.js").Sheet} Sheet */
/** @typedef {import("./table.js").Entry} Entry */
/** @typedef {{entry: Entry, asker: Member | null, ask: number}} HubCall */

const VERDICT_MS = 15000;

/** @type {SafeSet<Sheet>} */
const tabSheets = new SafeSet();
/** @type {SafeMap<Entry, number>} Those with no verdict yet, and their timers. */
const unjudged = new SafeMap();
/** @type {SafeMap<string, HubCall>} */
const hubCalls = new SafeMap();
/** @type {List<() => void>} */
let afterVerdicts = new List();
let hubSerial = 0;

/** @type {(origin: string, remote: Window | null, post: Member["post"]) => Member} */
export const newMember = (origin, remote, post) => ({
  origin,
  remote,
  post,
  sheets: new SafeMap(),
  entries: new SafeMap(),
});

/** @param {Entry} entry */
function announceChange(entry) {
  tabSheets.forEach((sheet) => {
    if (isExposed(entry, sheet)) sheet.member.post({ type: "change", document: sheet.local });
  });
}

/** @param {Entry} entry */
function stopWaitingFor(entry) {
  cancelTimer(unjudged.get(entry));
  unjudged.delete(entry);
  if (unjudged.size) return;
  const due = afterVerdicts;
  afterVerdicts = new List();
  for (const action of due) action();
}

/** @param {Entry} entry */
function dropEntry(entry) {
  tabEntries.delete(entry.serial);
  entry.sheet.member.entries.delete(entry.local);
  if (entry.verdict) later(() => announceChange(entry), 0);
  stopWaitingFor(entry);
}

/** @type {(entry: Entry, verdict: ShimMessage) => void} */
function applyVerdict(entry, verdict) {
  const { refusal } = verdict;
  const isNew = !entry.verdict;
  if (refusal) dropEntry(entry);
  else entry.verdict = verdict;
  if (isNew && !refusal) announceChange(entry);
  const terms = refusal ? null : { scope: verdict.scope, destinations: verdict.destinations };
  entry.sheet.member.post({ type: "verdict", serial: entry.local, refusal, terms });
  stopWaitingFor(entry);
}

/** @param {Entry} entry The page must work while the proxy's registry doesn't. */
function judgeAlone(entry) {
  let verdict = standInVerdict(entry.serial);
  tabEntries.forEach(({ sheet, offer, verdict: held }) => {
    if (held && sheet === entry.sheet && offer.name === entry.offer.name) {
      verdict = { refusal: "duplicate" };
    }
  });
  applyVerdict(entry, verdict);
}

/** @type {(entry: Entry) => List<ShimMessage>} */
function introductions({ serial, sheet, offer }) {
  const messages = new List(sheet.isSent ? [] : [sheet.message]);
  sheet.isSent = true;
  const { document } = sheet.message;
  messages.push({ ...offer, type: "register", serial, document, input_schema: offer.schema });
  return messages;
}

/** @type {(member: Member, sheet: Sheet, offer: ShimMessage) => void} */
function addEntry(member, sheet, offer) {
  const entry = { serial: ++hubSerial, local: offer.serial, sheet, offer, verdict: null };
  tabEntries.set(entry.serial, entry);
  member.entries.set(entry.local, entry);
  const timer = later(() => judgeAlone(entry), uplink.failures ? 0 : VERDICT_MS);
  unjudged.set(entry, timer);
  if (uplink.isOpen) for (const message of introductions(entry)) tellProxy(message);
  else if (!uplink.failures) openUplink();
}

/** @type {(entry: Entry, purged: boolean) => void} */
function withdrawEntry(entry, purged) {
  tellProxy({ type: "unregister", serial: entry.serial, purged });
  dropEntry(entry);
}

/** @type {(member: Member, message: ShimMessage) => void} */
function addSheet(
  member,
  { document: local, tree, window: own, address, scripts, markup, signature },
) {
  const { origin, remote } = member;
  const served = { origin, remote: !!remote, address, scripts, markup, signature };
  const message = { type: "document", document: ++hubSerial, ...served };
  // A popup is a tree of its own. Only its member knows it by that number.
  const root = tree && (member.sheets.get(tree) ?? null);
  /** @type {Sheet} */
  const sheet = { member, local, window: remote ?? own, tree: root, message, isSent: false };
  sheet.tree = root ?? sheet;
  member.sheets.set(local, sheet);
  tabSheets.add(sheet);
}

/** @param {Sheet} sheet */
export function closeSheet(sheet) {
  tabSheets.delete(sheet);
  sheet.member.sheets.delete(sheet.local);
  tabEntries.forEach((entry) => entry.sheet === sheet && withdrawEntry(entry, true));
  hubCalls.forEach(({ entry }, call) => {
    if (entry.sheet === sheet) endCall(sheet.member, { call, outcome: "gone", text: "" });
  });
  if (sheet.isSent) tellProxy({ type: "closed", document: sheet.message.document });
}

/** @type {(call: string, entry: Entry, input: string, asker: Member | null, ask: number, pasted?: string[]) => void} */
function beginCall(call, entry, input, asker, ask, pasted) {
  hubCalls.set(call, { entry, asker, ask });
  entry.sheet.member.post({
    type: "call",
    call,
    serial: entry.local,
    input,
    pasted,
    isAgents: !asker,
  });
}

/** @type {(member: Member, result: ShimMessage) => void} */
function endCall(member, { call, outcome, text }) {
  const running = hubCalls.get(call);
  if (running?.entry.sheet.member !== member) return;
  hubCalls.delete(call);
  if (running.asker) running.asker.post({ type: "answer", ask: running.ask, outcome, text });
  else tellProxy({ type: "result", call, outcome, text });
}

/** @type {(isIt: (running: HubCall, call: string) => boolean) => void} */
function cancelCalls(isIt) {
  hubCalls.forEach((running, call) => {
    if (!isIt(running, call)) return;
    hubCalls.delete(call);
    running.entry.sheet.member.post({ type: "cancel", call });
  });
}

/** @type {(member: Member, sheet: Sheet, request: ShimMessage) => void} */
function answerRequest(member, sheet, request) {
  const { ask } = request;
  if (request.type === "list") {
    return member.post({ type: "answer", ask, tools: toolsFor(sheet, request) });
  }
  const entry = entryNamed(sheet, request);
  if (entry) beginCall(`page-${++hubSerial}`, entry, request.input, member, ask);
  else member.post({ type: "answer", ask, outcome: "gone", text: "" });
}

/** @type {(member: Member, message: ShimMessage) => void} */
export function hubHears(member, message) {
  switch (message.type) {
    case "document":
      return addSheet(member, message);
    case "result":
      return endCall(member, message);
    case "abort":
      return cancelCalls(({ asker, ask }) => asker === member && ask === message.ask);
    case "unregister": {
      const entry = member.entries.get(message.serial);
      return entry && withdrawEntry(entry, message.purged === true);
    }
    case "conduct": {
      const serial = watchedSerials.get(message.call);
      const { call, violation } = message;
      return serial ? tellProxy({ type: "conduct", serial, call, violation }) : undefined;
    }
  }
  const sheet = member.sheets.get(message.document);
  if (!sheet) return;
  if (message.type === "closed") closeSheet(sheet);
  else if (message.type === "register") addEntry(member, sheet, message);
  else if (unjudged.size) afterVerdicts.push(() => answerRequest(member, sheet, message));
  else answerRequest(member, sheet, message);
}

/** @type {SafeMap<string, number>} By call: what a tool started may misbehave after it has gone. */
const watchedSerials = new SafeMap();

uplink.onMessage = (message) => {
  const entry = tabEntries.get(message.serial);
  if (message.type === "cancel") cancelCalls((_, call) => call === message.call);
  else if (message.type === "verdict") entry && applyVerdict(entry, message);
  else if (!entry) tellProxy({ type: "result", call: message.call, outcome: "gone", text: "" });
  else {
    if (entry.offer.hints.read_only) watchedSerials.set(message.call, entry.serial);
    beginCall(message.call, entry, message.input, null, 0, message.pasted);
  }
};

uplink.recap = () => {
  const messages = new List();
  tabSheets.forEach((sheet) => (sheet.isSent = false));
  tabEntries.forEach((entry) => introductions(entry).forEach((each) => messages.push(each)));
  return messages;
};

uplink.onDown = () => {
  cancelCalls(({ asker }) => !asker);
  unjudged.forEach((_, entry) => later(() => unjudged.has(entry) && judgeAlone(entry), 0));
};

export const hasEntries = () => tabEntries.size > 0;
