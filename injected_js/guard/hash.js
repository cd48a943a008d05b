/** BLAKE2s (RFC 7693), cut to 6 bytes. Web Crypto is asynchronous, and an id is needed at once. */

import { charCodeAt } from "../builtins.js";
import { KEY } from "../settings.js";

const IV = Int32Array.of(
  0x6a09e667,
  0xbb67ae85,
  0x3c6ef372,
  0xa54ff53a,
  0x510e527f,
  0x9b05688c,
  0x1f83d9ab,
  0x5be0cd19,
);
const SIGMA = Uint8Array.from(
  "0123456789abcdefea489fd61c02b753b8c052fdae3671947931dcbe265a40f8905724afe1bc683d" +
    "2c6a0b834d75fe19c51fed4a0763928bdb7ec13950f4862a6fe9b308c2d714a5a2847615fb9e3cd0",
  (digit) => parseInt(digit, 16),
);
// The half of the key that all of the site's origins share.
const KEY_WORDS = new Int32Array(KEY.buffer, 0, 4);
const HEX = Array.from({ length: 256 }, (_, byte) => (256 + byte).toString(16).slice(1));
const DIGEST_BYTES = 6;

const hashState = new Int32Array(8);
const block = new Int32Array(16);
const scratch = new Int32Array(16);

/** @type {(count: number, isLast: boolean) => void} */
function compress(count, isLast) {
  // The bundle's top level has only `var`, which V8 would load and check at each use.
  const work = scratch;
  const message = block;
  const order = SIGMA;
  for (let i = 0; i < 8; i++) {
    work[i] = hashState[i];
    work[i + 8] = IV[i];
  }
  work[12] ^= count;
  if (isLast) work[14] = ~work[14];
  for (let step = 0; step < 80; step++) {
    // Four columns, then four diagonals.
    const column = step & 3;
    const shift = (step >> 2) & 1;
    const j = 4 + ((column + shift) & 3);
    const k = 8 + ((column + 2 * shift) & 3);
    const l = 12 + ((column + 3 * shift) & 3);
    let b = work[j];
    let a = (work[column] + b + message[order[2 * step]]) | 0;
    let d = work[l] ^ a;
    d = (d >>> 16) | (d << 16);
    let c = (work[k] + d) | 0;
    b ^= c;
    b = (b >>> 12) | (b << 20);
    a = (a + b + message[order[2 * step + 1]]) | 0;
    d ^= a;
    d = (d >>> 8) | (d << 24);
    c = (c + d) | 0;
    b ^= c;
    work[column] = a;
    work[j] = (b >>> 7) | (b << 25);
    work[k] = c;
    work[l] = d;
  }
  for (let i = 0; i < 8; i++) hashState[i] ^= work[i] ^ work[i + 8];
}

/**
 * The hash of the key followed by the text in UTF-16, as masking/region.py computes it.
 * @param {string} text
 */
export function keyedHash(text) {
  for (let i = 0; i < 8; i++) hashState[i] = IV[i];
  for (let i = 0; i < 4; i++) block[i] = KEY_WORDS[i];
  hashState[0] ^= 0x01010000 | DIGEST_BYTES;
  const length = text.length;
  let filled = 4;
  for (let i = 0; i < length; i += 2) {
    if (filled === 16) {
      compress(16 + 2 * i, false);
      filled = 0;
    }
    block[filled++] = charCodeAt(text, i) | (i + 1 < length ? charCodeAt(text, i + 1) << 16 : 0);
  }
  while (filled < 16) block[filled++] = 0;
  compress(16 + 2 * length, true);
  let hex = "";
  for (let i = 0; i < DIGEST_BYTES; i++) hex += HEX[(hashState[i >> 2] >>> (8 * (i & 3))) & 255];
  return hex;
}
