/** A worker has a console of its own. The proxy silences those that it serves; these are blobs. */

import { apply, asString, bare, construct, defineProperty } from "../builtins.js";
import { List, SafeMap } from "../collections.js";
import { patchMethod } from "../patch.js";
import { trustedScriptUrl, isTrustedScriptUrl } from "../trusted.js";

const NativeBlob = Blob;
const WorkerProxy = Proxy;
const createBlobUrl = URL.createObjectURL;
const revokeBlobUrl = URL.revokeObjectURL;

/** @type {SafeMap<string, Blob>} */
const blobsByUrl = new SafeMap();

/** @type {(Worker: Function, given: any[], subclass: Function) => object} */
function startSilenced(Worker, given, subclass) {
  const blob = blobsByUrl.get(asString(given[0]));
  if (!blob) return construct(Worker, given, subclass);
  const parts = new List([blob, VOCABULARY.workerEnding]);
  const url = createBlobUrl(new NativeBlob(parts, bare({ type: "text/javascript" })));
  given[0] = isTrustedScriptUrl(given[0]) ? trustedScriptUrl(url) : url;
  try {
    return construct(Worker, given, subclass);
  } finally {
    revokeBlobUrl(url);
  }
}

/** @param {Realm} realm */
export function protectWorkers(realm) {
  patchMethod(realm.URL, "createObjectURL", (original, self, given) => {
    const url = apply(original, self, given);
    blobsByUrl.set(url, given[0]);
    return url;
  });
  patchMethod(realm.URL, "revokeObjectURL", (original, self, given) => {
    blobsByUrl.delete(asString(given[0]));
    return apply(original, self, given);
  });
  const value = new WorkerProxy(realm.Worker, bare({ construct: startSilenced }));
  defineProperty(realm, "Worker", bare({ value }));
}
