/** Runs a tool, for the agent or for a script of the page, and reports what came of it. */

import { ARRAY_PROTOTYPE, Aborter, List, NativePromise, OBJECT_PROTOTYPE } from "../shared.js";
import { SafeMap, abortWith, asString, bare, defineProperty, deleteProperty } from "../shared.js";
import { parseJson, places, signalOf, slice } from "../shared.js";
import { isObject, memberOf, toJson } from "./json.js";
import { observeRealm } from "./outbound.js";
import { hubListeners, tellHub } from "./places.js";
import { registrations } from "./registrations.js";
import { beginWatch, endWatch, forgetChanges, within } from "./watches.js";

const FAILED =
  "Tool was executed but the invocation failed. For example, the script function threw an error";
// Just past the proxy's limit, which then names the cause.
const RESULT_CHARS = 1024 * 1024 + 1;

/** @type {SafeMap<string, () => void>} By call. */
const cancellers = new SafeMap();

/** @type {(value: unknown) => string} As the browser's own `executeTool` gives it. */
const forScript = (value) =>
  isObject(value) ? (toJson(value) ?? "undefined") : asString(value) || "Operation succeeded";

/** @type {(error: unknown) => string} */
function errorText(error) {
  try {
    const message = isObject(error) ? memberOf(error, "message") : undefined;
    return typeof message === "string" ? message : (toJson(error) ?? "");
  } catch {
    return "";
  }
}

/** A `then` here would be handed every object that a tool resolves with, and could swap it. */
function removePlantedThen() {
  deleteProperty(OBJECT_PROTOTYPE, "then");
  deleteProperty(ARRAY_PROTOTYPE, "then");
}

/**
 * Waits without `Promise.prototype.then`, which any script can replace. V8 shows the function's
 * name on the stack of whatever the tool goes on to do.
 * @type {(name: string, result: any, invocation: Invocation) => void}
 */
export function awaitResult(name, result, invocation) {
  if (!isObject(result) || typeof memberOf(result, "then") !== "function") {
    return invocation.done(result);
  }
  defineProperty(result, "constructor", bare({ value: NativePromise, configurable: true }));
  const named = {
    async [name]() {
      try {
        invocation.done(await result);
      } catch (error) {
        invocation.fail(error);
      }
    },
  };
  named[name]();
}

/** @param {ShimMessage} message */
function runTool({ call, serial, input, pasted, isAgents }) {
  const registration = registrations.get(serial);
  if (!registration) return tellHub({ type: "result", call, outcome: "gone", text: "" });
  const { place, offer } = registration;
  // The proxy has put a stranger's text into the input, and the tool may show it.
  for (const text of new List(pasted)) place.guarded.rememberMasked(`${text}`);
  const isWatched = isAgents && offer.annotations?.readOnlyHint;
  if (isWatched) places.forEach(({ realm }) => observeRealm(realm));
  const watch = isWatched ? beginWatch(call, registration) : null;
  const aborter = new Aborter();
  /** @type {(outcome: string, text: string | null) => void} */
  let finish = (outcome, text) => {
    if (!cancellers.delete(call)) return;
    if (watch) endWatch(watch);
    tellHub({
      type: "result",
      call,
      outcome,
      text: isAgents ? slice(text ?? "null", 0, RESULT_CHARS) : text,
    });
  };
  /** @type {Invocation} */
  const invocation = {
    input: parseJson(input),
    signal: signalOf(aborter),
    isAgents,
    done(value) {
      try {
        finish("ok", isAgents ? (toJson(value) ?? "null") : forScript(value));
      } catch (error) {
        invocation.fail(error);
      }
    },
    fail: (error, message = FAILED) => finish("failed", isAgents ? errorText(error) : message),
    leave: () => finish("ok", null),
  };
  cancellers.set(call, () => {
    if (watch) endWatch(watch);
    abortWith(aborter);
    place.announce("toolcancel", offer.name);
  });

  // A result is reported only after the event, whose listeners are not the tool.
  const deliver = finish;
  let early = /** @type {(() => void) | null} */ (null);
  finish = (outcome, text) => void (early ??= () => deliver(outcome, text));
  const start = () => {
    try {
      const result = offer.run(invocation);
      if (offer.code !== null) awaitResult(call, result, invocation);
    } catch (error) {
      invocation.fail(error);
    }
  };
  removePlantedThen();
  if (watch) within(watch, start);
  else start();
  place.announce("toolactivated", offer.name);
  if (watch) forgetChanges(watch);
  removePlantedThen();
  finish = deliver;
  early?.();
}

hubListeners.set("call", runTool);
hubListeners.set("cancel", ({ call }) => {
  const cancel = cancellers.get(call);
  cancellers.delete(call);
  cancel?.();
});
