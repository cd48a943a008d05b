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

  /** @returns {ArrayIterator<T>} */
  [Symbol.iterator]() {
    let index = 0;
    const next = () => ({ done: index >= this.length, value: this[index++] });
    return /** @type {ArrayIterator<T>} */ (bare({ next }));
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
