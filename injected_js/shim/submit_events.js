/** What WebMCP adds to `SubmitEvent`. Until a page has tools, no agent can have invoked one. */

import { bare, defineProperty } from "../builtins.js";
import { afterwards, patchMethod } from "../patch.js";
import { loaded } from "./loading.js";
import { domError } from "./natives.js";

export const NOT_INVOKED = "The event's agentInvoked is false.";

/** @param {Realm} realm */
export function extendSubmitEvents(realm) {
  const members = {
    /** @this {Event} */
    get() {
      return loaded.tools?.isAgentInvoked(this) ?? false;
    },
    /** @type {(this: Event, response: unknown) => void} */
    respondWith(response) {
      const problem = loaded.tools?.respondWith(this, response) ?? NOT_INVOKED;
      const message = `Failed to execute 'respondWith' on 'SubmitEvent': ${problem}`;
      if (problem) throw domError("InvalidStateError", message);
    },
  };
  const submitted = afterwards((form) => loaded.tools?.onOwnSubmit(form));
  patchMethod(realm.HTMLFormElement.prototype, "submit", submitted);
  const { prototype } = realm.SubmitEvent;
  const flags = { enumerable: true, configurable: true };
  defineProperty(prototype, "agentInvoked", bare({ get: members.get, ...flags }));
  const method = { value: members.respondWith, writable: true, ...flags };
  defineProperty(prototype, "respondWith", bare(method));
}
