/** This page's settings, and the scrambling that keeps words out of a network log. */

import { Bytes, byteLength, charCodeAt, fromCharCode, parseJson } from "./builtins.js";

const KEY_BYTES = 32;
const decodeBase64 = atob.bind(window);
const encodeBase64 = btoa.bind(window);
const toUtf8 = TextEncoder.prototype.encode.bind(new TextEncoder());
const fromUtf8 = TextDecoder.prototype.decode.bind(new TextDecoder());

/** @type {(text: string, from: number, to?: number) => Uint8Array<ArrayBuffer>} */
function bytesOf(text, from, to = text.length) {
  const bytes = new Bytes(to - from);
  for (let index = from; index < to; index++) bytes[index - from] = charCodeAt(text, index);
  return bytes;
}

const packed = decodeBase64(PACKED);
export const KEY = bytesOf(packed, 0, KEY_BYTES);

const PAD = KEY.map((byte) => byte | 0x80);

/** @param {Uint8Array<ArrayBuffer>} bytes */
function flip(bytes) {
  const length = byteLength(bytes);
  for (let index = 0; index < length; index++) bytes[index] ^= PAD[index & (KEY_BYTES - 1)];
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
export const unpack = (text) => fromUtf8(flip(bytesOf(decodeBase64(text), 0)));

/** @type {PageSettings} */
export const PAGE = parseJson(fromUtf8(flip(bytesOf(packed, KEY_BYTES))));
