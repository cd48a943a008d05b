/**
 * The console names a request that fails, and no script can stop it. So an author's words in the
 * address of a page's own request are scrambled, and masking/injection/addresses.py undoes that.
 * An alias would cost a question to the proxy, and stop a page that polls once it had expired.
 */

import { apply, asString, construct, replaceMatches, slice } from "../builtins.js";
import { byteLength, exec, includes, stringify, test } from "../builtins.js";
import { List, SafeMap } from "../collections.js";
import { patchConstructor, patchGetter, patchMethod } from "../patch.js";
import { PAGE, scramble } from "../settings.js";
import { resolve } from "./links.js";
import { aliases, fetchNotes } from "./notes.js";
import { sourcesOf } from "./repeats.js";

const PIECE = /[^/?&=#]{4,}/g;
const ID_OR_EXTENSION = /^\d+[-_.]|^[@~]|[-_.]\d+(?=(?:\.\w{1,5})?$)|\.\w{1,5}$/g;
// Fewer could be a route that an author has typed, and a cookie's path may need that as it is.
const THREE_WORDS = /(?:[a-z]+[-_+%][\d%+_-]*){2}[a-z]|(?:%[89a-f].){12}/i;
const SCRAMBLED = /scrambled-[0-9a-f]+(?:-[0-9a-f]+)?/g;
const ORIGIN = /^(?:http|ws)s?:\/\/[^/]+/;
const HEX = "0123456789abcdef";
const SENDER = inHex(new TextEncoder().encode(PAGE.origin));

/** @type {SafeMap<string, string>} By their scrambled forms. */
const pieces = new SafeMap();

/** @param {string} piece */
function isAnAuthors(piece) {
  if (includes(location.href, piece)) return false;
  const core = replaceMatches(piece, ID_OR_EXTENSION, () => "");
  return (
    aliases.has(piece) || aliases.has(core) || (test(THREE_WORDS, piece) && !!sourcesOf(piece))
  );
}

/** @param {Uint8Array} bytes */
function inHex(bytes) {
  let hex = "";
  for (let index = 0; index < byteLength(bytes); index++) {
    hex += HEX[bytes[index] >> 4] + HEX[bytes[index] & 15];
  }
  return hex;
}

/**
 * For another origin it names the page's, whose key undoes it, and the only one that may get it.
 * @type {(piece: string, origin: string) => string}
 */
function scrambled(piece, origin) {
  const shown =
    origin === PAGE.origin
      ? `scrambled-${inHex(scramble(`[${stringify(piece)}]`))}`
      : `scrambled-${inHex(scramble(`[${stringify(piece)},${stringify(origin)}]`))}-${SENDER}`;
  pieces.set(shown, piece);
  return shown;
}

/** @param {Realm} realm */
export function protectRequests(realm) {
  /** @type {(given: any[], index: number) => any[]} */
  function withoutWords(given, index) {
    if (given.length <= index) return given;
    const { address } = resolve(asString(given[index]), realm.document);
    const origin = exec(ORIGIN, address)?.[0];
    if (!origin) return given;
    fetchNotes();
    const path = slice(address, origin.length);
    const shown = replaceMatches(path, PIECE, (one) =>
      isAnAuthors(one[0]) ? scrambled(one[0], origin) : one[0],
    );
    if (shown !== path) given[index] = origin + shown;
    return given;
  }
  patchMethod(realm, "fetch", (original, self, given) =>
    apply(original, self, withoutWords(given, 0)),
  );
  patchMethod(realm.XMLHttpRequest.prototype, "open", (original, self, given) =>
    apply(original, self, withoutWords(given, 1)),
  );
  patchMethod(realm.Navigator.prototype, "sendBeacon", (original, self, given) =>
    apply(original, self, withoutWords(given, 0)),
  );

  /** @type {import("../patch.js").Replacement} */
  const unscrambling = (original, self, given) =>
    replaceMatches(apply(original, self, given), SCRAMBLED, (one) => pieces.get(one[0]) ?? one[0]);
  for (const name of new List(["Request", "WebSocket", "EventSource"])) {
    patchConstructor(realm, name, (original, given, subclass) =>
      construct(original, withoutWords(given, 0), subclass),
    );
    patchGetter(/** @type {any} */ (realm)[name].prototype, "url", unscrambling);
  }
  patchGetter(realm.Response.prototype, "url", unscrambling);
  patchGetter(realm.XMLHttpRequest.prototype, "responseURL", unscrambling);
}
