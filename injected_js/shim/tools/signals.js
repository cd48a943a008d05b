/** A tool's `AbortSignal`, by which only its owner can take it back. */

import { OWN_ORIGIN, isAborted, listen, stopListening } from "../shared.js";
import { originIn } from "./origins.js";
import { hasScript, inspectStack, scriptKey } from "./stack.js";

/** @type {(signal: AbortSignal, action: () => void) => () => void} Gives a function to stop. */
export function whenAborted(signal, action) {
  /** @param {Event} event */
  const onAbort = (event) => event.isTrusted && isAborted(signal) && action();
  listen(signal, "abort", onAbort, false);
  return () => stopListening(signal, "abort", onAbort);
}

/**
 * A controller can still be taken from a collection that the owner put it in.
 * @param {StackFrame[]} owners The stack that registered the tool.
 */
export function isAbortedByStranger(owners) {
  const { frames } = inspectStack();
  /** @param {StackFrame} frame */
  const isStranger = (frame) => {
    const origin = originIn(frame.address);
    return origin !== "" && origin !== OWN_ORIGIN && !hasScript(owners, scriptKey(frame));
  };
  return frames.length > 0 && frames.every(isStranger);
}
