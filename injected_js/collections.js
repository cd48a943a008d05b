/** Collections with their own copies of their methods, which the page can't reach. */

import {
  bare,
  defineProperty,
  getOwnPropertyDescriptor,
  getPrototypeOf,
  ownKeys,
  setPrototypeOf,
} from "./builtins.js";

/** @param {{prototype: object}} subclass */
function detach(subclass) {
  const own = subclass.prototype;
  const inherited = getPrototypeOf(own);
  for (const key of ownKeys(inherited)) {
    const method = getOwnPropertyDescriptor(inherited, key);
    if (method && !getOwnPropertyDescriptor(own, key)) defineProperty(own, key, method);
  }
  setPrototypeOf(own, null);
}

class ListIterator {
  #items;
  #index = 0;

  /** @param {ArrayLike<unknown>} items */
  constructor(items) {
    this.#items = items;
  }

  next() {
    const done = this.#index >= this.#items.length;
    return { done, value: done ? undefined : this.#items[this.#index++] };
  }
}
bare(ListIterator.prototype);

/**
 * The only collection that `for...of` may be used on. Use `forEach` on the others.
 * @template T
 * @extends {Array<T>}
 */
export class List extends Array {
  /** @param {ArrayLike<T>} [items] */
  constructor(items) {
    super();
    for (let index = 0; items && index < items.length; index++) this[index] = items[index];
  }

  /** @param {T} item V8's own is several times slower on anything but a plain array. */
  push(item) {
    this[this.length] = item;
    return this.length;
  }

  /** @returns {ArrayIterator<T>} */
  [Symbol.iterator]() {
    return /** @type {any} */ (new ListIterator(this));
  }
}

/**
 * @template K, V
 * @extends {Map<K, V>}
 */
export class SafeMap extends Map {
  constructor() {
    super();
  }
}

/**
 * @template T
 * @extends {Set<T>}
 */
export class SafeSet extends Set {
  constructor() {
    super();
  }
}

/**
 * @template {object} K, V
 * @extends {WeakMap<K, V>}
 */
export class SafeWeakMap extends WeakMap {
  constructor() {
    super();
  }
}

/**
 * @template {object} T
 * @extends {WeakSet<T>}
 */
export class SafeWeakSet extends WeakSet {
  constructor() {
    super();
  }
}

[List, SafeMap, SafeSet, SafeWeakMap, SafeWeakSet].forEach(detach);

/**
 * For a question about a name, such as an attribute's, of which a page has few.
 * @template V
 * @param {(name: string) => V} answer Never undefined.
 * @returns {(name: string) => V}
 */
export function remembered(answer) {
  /** @type {SafeMap<string, V>} */
  const known = new SafeMap();
  return (name) => {
    let found = known.get(name);
    if (found === undefined) known.set(name, (found = answer(name)));
    return found;
  };
}
