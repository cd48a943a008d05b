/** This page's settings, and the scrambling that keeps words out of a network log. */

import { Bytes, byteLength, charCodeAt, fromCharCode, getPrototypeOf } from "./builtins.js";
import { getter, indexOf, parseJson, slice } from "./builtins.js";
import { inflate } from "./inflate.js";

const KEY_BYTES = 32;
const decodeBase64 = atob.bind(window);
const encodeBase64 = btoa.bind(window);
const toUtf8 = TextEncoder.prototype.encode.bind(new TextEncoder());
const fromUtf8 = TextDecoder.prototype.decode.bind(new TextDecoder());
const bufferOf = getter(getPrototypeOf(Bytes.prototype), "buffer");
// Wider numbers would each be an object, until V8 had optimised the loop.
const Words = Uint16Array;

/** @param {string} text */
function fromBase64(text) {
  const binary = decodeBase64(text);
  const bytes = new Bytes(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = charCodeAt(binary, index);
  return bytes;
}

// As masking/injection/guard.py writes it: the key, and then the settings.
const KEY_CHARS = 44;
export const KEY = fromBase64(slice(PACKED, 0, KEY_CHARS));

const PAD = KEY.map((byte) => byte | 0x80);
const PAD_WORDS = new Words(PAD.buffer);

/** @param {Uint8Array<ArrayBuffer>} bytes They start where their buffer does. */
function flip(bytes) {
  const length = byteLength(bytes);
  const count = length >> 1;
  const words = new Words(bufferOf(bytes), 0, count);
  const pad = PAD_WORDS;
  for (let index = 0; index < count; index++) words[index] ^= pad[index & (KEY_BYTES / 2 - 1)];
  if (length & 1) bytes[length - 1] ^= PAD[(length - 1) % KEY_BYTES];
  return bytes;
}

/** @type {(text: string) => Uint8Array<ArrayBuffer>} */
export const scramble = (text) => flip(toUtf8(text));

/** @param {string} text */
export function pack(text) {
  const bytes = scramble(text);
  let binary = "";
  for (let index = 0; index < byteLength(bytes); index++) binary += fromCharCode(bytes[index]);
  return encodeBase64(binary);
}

/** @type {(text: string) => string} */
export const unpack = (text) => fromUtf8(flip(fromBase64(text)));

/** @type {(text: string) => PageSettings} A page's, or those of a later part of one. */
export function unpackSettings(text) {
  const gap = indexOf(text, ":");
  const bytes = flip(fromBase64(slice(text, gap + 1)));
  return parseJson(fromUtf8(gap ? inflate(bytes, +slice(text, 0, gap)) : bytes));
}

export const PAGE = unpackSettings(slice(PACKED, KEY_CHARS));
