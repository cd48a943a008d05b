/** Converts the API's arguments as the browser's own bindings do, in the same order. */

import { ITERATOR, List, ShimTypeError, apply, domError, isAborted, test } from "../shared.js";
import { isObject, memberOf, toJson } from "./json.js";
import { secureOrigin } from "./origins.js";

const VALID_NAME = /^[A-Za-z0-9_.-]{1,128}$/;

/** @type {(name: string) => boolean} */
export const isToolName = (name) => test(VALID_NAME, name);

/** @type {(problem: string) => never} */
function mistyped(problem) {
  throw new ShimTypeError(`Failed to execute a method of 'ModelContext': ${problem}`);
}

/** @type {(value: any, type: string) => (key: string, isRequired?: boolean) => any} */
function dictionary(value, type) {
  if (!isObject(value ?? {})) mistyped(`The provided value is not of type '${type}'.`);
  return (key, isRequired = false) => {
    const member = value ? memberOf(value, key) : undefined;
    if (isRequired && member === undefined) mistyped(`'${type}' requires '${key}'.`);
    return member;
  };
}

/** @type {(value: any) => List<string>} */
function stringsOf(value = []) {
  if (!isObject(value) || typeof value[ITERATOR] !== "function") {
    mistyped("The provided value cannot be converted to a sequence.");
  }
  const strings = new List();
  const steps = apply(value[ITERATOR], value, []);
  for (let step = steps.next(); !step.done; step = steps.next()) strings.push(`${step.value}`);
  return strings;
}

/** @type {(value: any) => AbortSignal | null} */
function optionalSignal(value) {
  if (value === undefined) return null;
  isAborted(value);
  return value;
}

/** @type {(value: unknown) => ToolAnnotations | null} */
function annotationsOf(value) {
  if (value === undefined) return null;
  const read = dictionary(value, "ToolAnnotations");
  return {
    consequentialHint: !!read("consequentialHint"),
    debugging: !!read("debugging"),
    readOnlyHint: !!read("readOnlyHint"),
    untrustedContentHint: !!read("untrustedContentHint"),
  };
}

/** @type {(value: unknown, what: string) => string} */
export function serialised(value, what) {
  if (!isObject(value)) mistyped(`invalid ${what}: value is not an object`);
  return toJson(value) ?? mistyped(`invalid ${what}: toJSON() returns undefined`);
}

/** @type {(tool: unknown, options: unknown) => any} */
export function readRegistration(tool, options) {
  const read = dictionary(tool, "ModelContextTool");
  const annotations = annotationsOf(read("annotations"));
  const description = `${read("description", true)}`;
  const execute = read("execute", true);
  if (typeof execute !== "function") mistyped("'execute' is not a function.");
  const inputSchema = read("inputSchema");
  if (inputSchema !== undefined && !isObject(inputSchema)) mistyped("'inputSchema' is no object.");
  const name = `${read("name", true)}`;
  const title = read("title");
  const option = dictionary(options, "ModelContextRegisterToolOptions");
  const exposedTo = option("exposedTo");
  // Not in the standard. Browsers ignore it.
  const scope = option("scope") ?? read("scope");
  return {
    annotations,
    description,
    execute,
    inputSchema,
    name,
    title: title === undefined ? "" : `${title}`,
    exposedTo: exposedTo === undefined ? new List() : stringsOf(exposedTo),
    signal: optionalSignal(option("signal")),
    scope: scope === "navigation" || scope === "session" ? scope : null,
  };
}

/** @type {(options: unknown) => List<string>} */
export const readFromOrigins = (options) =>
  stringsOf(dictionary(options, "ModelContextGetToolOptions")("fromOrigins"));

/** @type {(tool: unknown, options: unknown) => any} */
export function readExecution(tool, options) {
  const read = dictionary(tool, "RegisteredTool");
  read("description", true);
  const name = `${read("name", true)}`;
  const origin = `${read("origin", true)}`;
  const realm = read("window", true);
  if (!isObject(realm) || realm.window !== realm) mistyped("'window' is not a Window.");
  const signal = optionalSignal(dictionary(options, "ModelContextExecuteToolOptions")("signal"));
  return { name, origin, realm, signal };
}

/** @type {(addresses: List<string>, option: string) => List<string>} */
export function secureOrigins(addresses, option) {
  const origins = new List();
  for (const address of addresses) origins.push(secureOrigin(address));
  if (!origins.includes("")) return origins;
  throw domError("SecurityError", `Only secure origins are allowed in the ${option} list.`);
}
