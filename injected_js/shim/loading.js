/** Loads the bulk of the shim, tools/main.js, at once, when a page first has a use for it. */

import { bare, defineProperty, setter } from "../builtins.js";
import { fetchAndWait } from "../channel.js";
import { appendChild, createBeside, documentElement, localName, removeChild } from "../dom.js";
import { hush, quietly } from "../guard/observers.js";
import { trustedScript } from "../trusted.js";
import * as shared from "./shared.js";

const setScriptText = setter(HTMLScriptElement.prototype, "text");

export const loaded = { tools: /** @type {import("./tools/main.js").Tools | null} */ (null) };
// True only while no script but ours can run. At any other time the caller is the page.
let isExpected = false;

/** @param {(require: () => object) => void} start */
function startTools(start) {
  if (!isExpected) return;
  isExpected = false;
  start(() => shared);
}
defineProperty(window, "__maskproxyTools", bare({ value: startTools }));

/** Null if it can't be had. The page then has no tools, and the next use tries again. */
export function loadTools() {
  const root = loaded.tools ? null : documentElement(document);
  // A script of the page's that gained a child could run, and pass for ours.
  const code = root && localName(root) !== "script" && fetchAndWait(VOCABULARY.toolsFile);
  if (!code) return loaded.tools;
  // The proxy has added its hash to the page's policy.
  const script = /** @type {HTMLScriptElement} */ (createBeside(root, "script"));
  setScriptText(script, trustedScript(code));
  quietly(() => {
    hush();
    isExpected = true;
    try {
      appendChild(root, script);
    } finally {
      isExpected = false;
    }
    removeChild(root, script);
  });
  return loaded.tools;
}
