/** Trusted Types for the guard's own writes. The policy never leaves this module. */

import { bare, uncurry } from "./builtins.js";
import { PAGE } from "./settings.js";

/** @type {(text: string) => string} */
const unchanged = (text) => text;
const { trustedTypes, TrustedTypePolicy } = /** @type {any} */ (window);
const policy = trustedTypes.createPolicy(
  PAGE.policyName,
  bare({ createHTML: unchanged, createScript: unchanged, createScriptURL: unchanged }),
);
const createHtml = uncurry(TrustedTypePolicy.prototype.createHTML);
const createScriptUrl = uncurry(TrustedTypePolicy.prototype.createScriptURL);
const createScript = uncurry(TrustedTypePolicy.prototype.createScript);

/** @type {(text: string) => string} */
export const trustedHtml = (text) => /** @type {string} */ (createHtml(policy, text));
/** @type {(text: string) => string} */
export const trustedScript = (text) => /** @type {string} */ (createScript(policy, text));
/** @type {(text: string) => string} */
export const trustedScriptUrl = (text) => /** @type {string} */ (createScriptUrl(policy, text));
/** @type {(value: unknown) => boolean} */
export const isTrustedScriptUrl = trustedTypes.isScriptURL.bind(trustedTypes);
/** @type {(value: unknown) => boolean} */
export const isTrustedHtml = trustedTypes.isHTML.bind(trustedTypes);
