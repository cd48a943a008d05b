/** A tool's `AbortSignal` is its owner's handle, so no other script may get at the controller. */

import { bare, defineProperty, getOwnPropertyDescriptor } from "../builtins.js";

/**
 * Assigning to it does nothing, and doesn't throw, so a polyfill that tries carries on.
 * @type {(owner: any, key: string) => void}
 */
function pinProperty(owner, key) {
  const descriptor = getOwnPropertyDescriptor(owner, key);
  if (!descriptor?.configurable) return;
  const { value, get = () => value } = bare(descriptor);
  /** @type {(this: object, given: unknown) => void} */
  const set = function (given) {
    const own = { value: given, writable: true, enumerable: true, configurable: true };
    if (this !== owner) defineProperty(this, key, bare(own));
  };
  defineProperty(owner, key, bare({ get, set, configurable: false }));
}

/** @param {Realm} realm A wrapper on any of these would be handed each new controller. */
export function lockAbortControllers(realm) {
  const { AbortController: Controller, AbortSignal: Signal } = realm;
  pinProperty(Controller.prototype, "signal");
  pinProperty(Controller.prototype, "abort");
  pinProperty(Signal, "any");
  pinProperty(Signal, "timeout");
  pinProperty(realm, "AbortController");
  pinProperty(realm, "AbortSignal");
}
