/** `registerTool`, `getTools` and `executeTool`. */

import { List, NativePromise, abortReason, apply, bare, defineProperty } from "../shared.js";
import { domError, isAborted, parentWindow, parseJson, places, scanIfDue } from "../shared.js";
import { sourceOf, windowOf } from "../shared.js";
import { originIn } from "./origins.js";
import { askHub, placeNumbered, whenAllowed } from "./places.js";
import { offerTool, registrations } from "./registrations.js";
import { isAbortedByStranger, whenAborted } from "./signals.js";
import { inspectStack } from "./stack.js";
import { isToolName, readExecution, readFromOrigins, readRegistration } from "./webidl.js";
import { secureOrigins, serialised } from "./webidl.js";
import { windowAt, windowPath } from "./windows.js";

const NOT_ALLOWED = 'Access to the feature "tools" is disallowed by permissions policy.';
const NO_SUCH_TOOL = "The operation failed for an unknown transient reason (e.g. out of memory).";
// More than the proxy takes, and little enough to send.
const OFFER_CHARS = 256 * 1024;

/**
 * @template T
 * @param {Place} place
 * @param {() => T} read Converts the arguments, at once.
 * @param {(given: T, resolve: (value?: unknown) => void, reject: (error: unknown) => void) => void} act
 */
function operation(place, read, act) {
  return new NativePromise((resolve, reject) => {
    const given = read();
    if (place.isClosed || !windowOf(place.document)) {
      throw domError("InvalidStateError", "The document is not active.");
    }
    scanIfDue();
    whenAllowed(place, (isAllowed) => {
      try {
        if (!isAllowed) throw domError("NotAllowedError", NOT_ALLOWED);
        act(given, resolve, reject);
      } catch (error) {
        reject(error);
      }
    });
  });
}

/** @type {(place: Place, name: string) => boolean} */
function isNameHeld(place, name) {
  let isHeld = false;
  registrations.forEach((each) => (isHeld ||= each.place === place && each.offer.name === name));
  return isHeld;
}

/** @type {(place: Place, tool: unknown, options: unknown) => Promise<unknown>} */
export function registerIn(place, tool, options) {
  const read = () => ({ ...readRegistration(tool, options), frames: inspectStack().frames });
  return operation(place, read, (given, resolve, reject) => {
    const { name, title, description, annotations, execute, signal, scope, frames } = given;
    if (!isToolName(name)) throw domError("InvalidStateError", "Invalid tool name");
    if (!description) throw domError("InvalidStateError", "Description is required");
    const schema = given.inputSchema ? serialised(given.inputSchema, "input schema") : null;
    if (signal && isAborted(signal)) {
      if (isNameHeld(place, name)) throw domError("InvalidStateError", "Duplicate tool name");
      throw abortReason(signal);
    }
    const exposedTo = secureOrigins(given.exposedTo, "exposedTo");
    const code = sourceOf(execute);
    if (title.length + description.length + (schema ?? "").length > OFFER_CHARS) {
      throw domError("QuotaExceededError", "The tool is too large for maskproxy.");
    }
    /** @param {Invocation} invocation */
    const run = ({ input, signal }) => apply(execute, undefined, [input, { signal }]);
    const words = { name, title, description, schema, annotations };
    const offer = { ...words, exposedTo, scope, frames, code, action: "", run };
    const withdrawOwn = offerTool(place, offer, (refusal) =>
      refusal ? reject(refusal) : resolve(),
    );
    if (!signal) return;
    whenAborted(signal, () => {
      if (isAbortedByStranger(frames)) return;
      reject(abortReason(signal));
      withdrawOwn();
    });
  });
}

/** @type {(holder: number | string | Window) => Window | null} */
function holderWindow(holder) {
  if (typeof holder === "number") return placeNumbered(holder)?.realm ?? null;
  return typeof holder === "string" ? windowAt(holder) : holder;
}

/** @type {(tool: ShimMessage) => object} */
const registeredTool = ({ annotations, description, schema, name, origin, title, holder }) => ({
  ...(annotations && { annotations: { ...annotations } }),
  description,
  ...(schema !== null && { inputSchema: parseJson(schema) }),
  name,
  origin,
  title,
  window: holderWindow(holder),
});

/** @type {(place: Place, options: unknown) => Promise<unknown>} */
export function listIn(place, options) {
  const read = () => ({ from: readFromOrigins(options), caller: inspectStack().frames[0] ?? null });
  return operation(place, read, ({ from, caller }, resolve) => {
    const origins = secureOrigins(from, "fromOrigins");
    askHub({ type: "list", document: place.number, origins, caller }, (answer) => {
      const tools = /** @type {object[]} */ ([]);
      const sorted = new List(answer.tools).sort((a, b) => +(a.name > b.name) - +(a.name < b.name));
      for (const tool of sorted) {
        const item = {
          value: registeredTool(tool),
          writable: true,
          enumerable: true,
          configurable: true,
        };
        defineProperty(tools, tools.length, bare(item));
      }
      resolve(tools);
    });
  });
}

/** @type {(place: Place, tool: unknown, input: unknown, options: unknown) => Promise<unknown>} */
export function executeIn(place, tool, input, options) {
  const read = () => readExecution(tool, options);
  return operation(place, read, ({ name, origin: address, realm, signal }, resolve, reject) => {
    const origin = originIn(address);
    if (!origin) throw domError("NotSupportedError", "The provided origin is invalid.");
    const text = input === undefined ? "{}" : serialised(input, "input object");
    if (signal && isAborted(signal)) throw abortReason(signal);
    const holder = places.get(realm)?.number ?? (parentWindow(window) ? windowPath(realm) : realm);
    const request = { type: "execute", document: place.number, name, origin, holder, input: text };
    const callOff = askHub(request, (answer) => {
      stopWaiting?.();
      if (answer.outcome === "ok") resolve(answer.text);
      else reject(domError("UnknownError", answer.text || NO_SUCH_TOOL));
    });
    const onAbort = () => {
      reject(abortReason(signal));
      callOff();
    };
    const stopWaiting = signal && whenAborted(signal, onAbort);
  });
}
