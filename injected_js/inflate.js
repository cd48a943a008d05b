/**
 * Undoes DEFLATE (RFC 1951), for what the proxy has compressed. The browser's own decoder is
 * asynchronous, and the page's first script must not run before the guard has its settings.
 */

import { Bytes } from "./builtins.js";

const Table = Uint16Array;
// The order in which a block gives the lengths of the code for its codes' lengths.
const ORDER = Bytes.of(16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15);
const END_OF_BLOCK = 256;

/** @typedef {{entries: Uint16Array, mask: number}} Code */

/**
 * For each value of the next bits, a symbol times 16 plus the length of its code.
 * @type {(lengths: Uint8Array, from: number, count: number) => Code}
 */
function codeOf(lengths, from, count) {
  const next = new Table(17);
  let longest = 0;
  for (let symbol = 0; symbol < count; symbol++) {
    const length = lengths[from + symbol];
    if (length) next[length + 1]++;
    if (length > longest) longest = length;
  }
  for (let length = 2; length <= longest; length++) {
    next[length] = (next[length - 1] + next[length]) << 1;
  }
  const size = 1 << longest;
  const entries = new Table(size);
  for (let symbol = 0; symbol < count; symbol++) {
    const length = lengths[from + symbol];
    if (!length) continue;
    let reversed = 0;
    for (let code = next[length]++, left = length; left; left--, code >>= 1) {
      reversed = (reversed << 1) | (code & 1);
    }
    for (; reversed < size; reversed += 1 << length) entries[reversed] = (symbol << 4) | length;
  }
  return { entries, mask: size - 1 };
}

/**
 * @param {Uint8Array} data
 * @param {number} size Of the result.
 */
export function inflate(data, size) {
  const result = new Bytes(size);
  let done = 0;
  let position = 0;
  // At least 17 bits. Past the end they are zeros, since `undefined << 8` is.
  const peek = () => {
    const at = position >> 3;
    return (data[at] | (data[at + 1] << 8) | (data[at + 2] << 16)) >> (position & 7);
  };
  /** @param {number} count */
  const take = (count) => {
    const bits = peek() & ((1 << count) - 1);
    position += count;
    return bits;
  };
  /** @param {Code} code */
  const decode = (code) => {
    const entry = code.entries[peek() & code.mask];
    if (!entry || done > size) throw "maskproxy's data is damaged";
    position += entry & 15;
    return entry >> 4;
  };

  function codesOfBlock(isFixed = false) {
    const literals = isFixed ? 288 : take(5) + 257;
    const distances = isFixed ? 32 : take(5) + 1;
    const lengths = new Bytes(literals + distances);
    if (isFixed) {
      for (let i = 0; i < 320; i++)
        lengths[i] = i < 144 ? 8 : i < 256 ? 9 : i < 280 ? 7 : i < 288 ? 8 : 5;
    } else {
      const first = new Bytes(19);
      for (let i = 0, count = take(4) + 4; i < count; i++) first[ORDER[i]] = take(3);
      const code = codeOf(first, 0, 19);
      for (let i = 0; i < literals + distances;) {
        const symbol = decode(code);
        const length = symbol < 16 ? symbol : symbol === 16 ? lengths[i - 1] : 0;
        let times = symbol < 16 ? 1 : symbol < 18 ? 3 + take(symbol - 14) : 11 + take(7);
        while (times--) lengths[i++] = length;
      }
    }
    return {
      literal: codeOf(lengths, 0, literals),
      distance: codeOf(lengths, literals, distances),
    };
  }

  /** @param {{literal: Code, distance: Code}} codes */
  function readBlock({ literal, distance }) {
    for (let symbol; (symbol = decode(literal)) !== END_OF_BLOCK;) {
      if (symbol < END_OF_BLOCK) {
        result[done++] = symbol;
        continue;
      }
      // A copy's length and distance each have a range, and then bits for the place in that range.
      let length = symbol === 285 ? 255 : symbol - 257;
      if (length >= 8 && symbol !== 285) {
        const bits = (length >> 2) - 1;
        length = ((4 + (length & 3)) << bits) + take(bits);
      }
      let back = decode(distance);
      if (back >= 4) {
        const bits = (back >> 1) - 1;
        back = ((2 + (back & 1)) << bits) + take(bits);
      }
      let to = done;
      done += length + 3;
      for (let from = to - back - 1, end = done; to < end;) result[to++] = result[from++];
    }
  }

  while (done < size) {
    const kind = take(3) >> 1;
    if (kind) {
      readBlock(codesOfBlock(kind === 1));
      continue;
    }
    position = (position + 7) & ~7;
    const length = take(16);
    if ((take(16) ^ length) !== 0xffff) throw "maskproxy's data is damaged";
    for (let left = length; left; left--) result[done++] = take(8);
  }
  return result;
}
