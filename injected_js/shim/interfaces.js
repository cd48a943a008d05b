/** `ModelContext` and its events, made so that no script can come between a page and them. */

import { NativePromise, apply, bare, construct, defineProperty } from "../builtins.js";
import { getOwnPropertyDescriptor } from "../builtins.js";
import { List, SafeWeakMap } from "../collections.js";
import { listen } from "../dom.js";
import { loadTools } from "./loading.js";
import { ShimTypeError, TO_STRING_TAG, domError, fireEvent, freeze } from "./natives.js";
import { preventExtensions } from "./natives.js";

const CONTEXT_EVENTS = new List(["toolchange", "toolactivated", "toolcancel"]);

/** @type {SafeWeakMap<object, {place: Place, handlers: Record<string, unknown>}>} */
const contextStates = new SafeWeakMap();
/** @type {SafeWeakMap<object, string>} */
const eventToolNames = new SafeWeakMap();

/** @param {object} context */
function stateOfContext(context) {
  const state = contextStates.get(context);
  if (!state) throw new ShimTypeError("Illegal invocation");
  return state;
}

const unavailable = () =>
  new NativePromise((_, reject) =>
    reject(domError("NotAllowedError", "maskproxy could not load its support for tools.")),
  );

/** @type {(realm: Realm, name: string, made: Function, members: string[]) => void} */
function expose(realm, name, made, members) {
  const { prototype } = made;
  for (const member of new List(members))
    defineProperty(prototype, member, bare({ enumerable: true }));
  defineProperty(prototype, TO_STRING_TAG, bare({ value: name, configurable: true }));
  defineProperty(made, "name", bare({ value: name }));
  defineProperty(realm, name, bare({ value: made, writable: true, configurable: true }));
}

/** @type {(realm: Realm, name: string) => new (type: string, init: object) => Event} */
function toolEventClass(realm, name) {
  class ToolEvent extends realm.Event {
    /**
     * @param {string} type
     * @param {any} init
     */
    constructor(type, init = undefined) {
      super(type, init);
      eventToolNames.set(this, `${init?.toolName ?? ""}`);
    }

    get toolName() {
      return eventToolNames.get(this);
    }
  }
  expose(realm, name, ToolEvent, ["toolName"]);
  return ToolEvent;
}

/** @type {(prototype: object, type: string) => void} */
function defineHandler(prototype, type) {
  const accessors = {
    get() {
      return stateOfContext(this).handlers[type] ?? null;
    },
    /** @type {(this: EventTarget, handler: unknown) => void} */
    set(handler) {
      const { handlers } = stateOfContext(this);
      /** @param {Event} event */
      const call = (event) =>
        handlers[type] && apply(/** @type {Function} */ (handlers[type]), this, [event]);
      if (handlers[type] === undefined) listen(this, type, call, false);
      handlers[type] = typeof handler === "function" ? handler : null;
    },
  };
  defineProperty(prototype, `on${type}`, bare({ ...accessors, enumerable: true }));
}

/** @param {Realm} realm */
function contextClass(realm) {
  class ModelContext extends realm.EventTarget {
    constructor() {
      super();
      throw new ShimTypeError("Failed to construct 'ModelContext': Illegal constructor");
    }

    /** @type {(tool: unknown, input?: unknown, options?: unknown) => Promise<unknown>} */
    executeTool(tool, input = undefined, options = undefined) {
      const { place } = stateOfContext(this);
      return loadTools()?.executeIn(place, tool, input, options) ?? unavailable();
    }

    /** @param {unknown} options */
    getTools(options = undefined) {
      const { place } = stateOfContext(this);
      return loadTools()?.listIn(place, options) ?? unavailable();
    }

    /** @type {(tool: unknown, options?: unknown) => Promise<unknown>} */
    registerTool(tool, options = undefined) {
      const { place } = stateOfContext(this);
      return loadTools()?.registerIn(place, tool, options) ?? unavailable();
    }
  }
  for (const type of CONTEXT_EVENTS) defineHandler(ModelContext.prototype, type);
  expose(realm, "ModelContext", ModelContext, ["executeTool", "getTools", "registerTool"]);
  freeze(ModelContext.prototype);
  return ModelContext;
}

/** @param {Place} place Gives it its `context` and `announce`. */
export function provideContext(place) {
  const { realm } = place;
  const { Event: PlainEvent } = realm;
  const Activated = toolEventClass(realm, "ToolActivatedEvent");
  const Cancelled = toolEventClass(realm, "ToolCancelEvent");
  const context = preventExtensions(construct(realm.EventTarget, [], contextClass(realm)));
  contextStates.set(context, { place, handlers: bare({}) });
  place.context = context;
  place.announce = (type, toolName) => {
    const Kind = type === "toolchange" ? PlainEvent : type === "toolcancel" ? Cancelled : Activated;
    fireEvent(context, new Kind(type, bare({ toolName })));
  };

  const get = () => {
    if (!place.isJoined) loadTools()?.join(place);
    return context;
  };
  const ignore = () => {};
  defineProperty(place.document, "modelContext", bare({ get, set: ignore }));
  // Older pages look here, and polyfills that find the one above add nothing.
  const alias = { get: () => /** @type {any} */ (realm.document).modelContext, set: ignore };
  if (!getOwnPropertyDescriptor(realm.navigator, "modelContext")) {
    defineProperty(realm.navigator, "modelContext", bare(alias));
  }
  // This hides the browser's own, and answers pages that look for the feature there.
  const inherited = {
    /** @this {Document} */
    get() {
      return this === place.document ? get() : undefined;
    },
    enumerable: true,
    configurable: true,
  };
  defineProperty(realm.Document.prototype, "modelContext", bare(inherited));
}
