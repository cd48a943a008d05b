/** Keeps a tool registered for each `<form toolname tooldescription>`. */

import { SafeMap, SafeSet } from "../collections.js";
import { baseUri, eachMatch, getAttribute, isHtml, later, readyState } from "../dom.js";
import { isOwnSite } from "../guard/links.js";
import { toJson } from "./json.js";
import { urlHost } from "./natives.js";
import { parseUrl } from "./origins.js";
import { places, whenAllowed } from "./places.js";
import { offerTool } from "./registrations.js";
import { schemaOfForm } from "./schemas.js";
import { cancelSubmission, runForm } from "./submitting.js";
import { isToolName } from "./webidl.js";

/** @type {SafeMap<HTMLFormElement, {signature: string, withdrawOwn: () => void}>} */
const formTools = new SafeMap();
let isScanDue = false;

/** @type {(place: Place, form: HTMLFormElement) => ToolOffer} */
function offerOfForm(place, form) {
  const target = parseUrl(getAttribute(form, "action") ?? "", baseUri(form));
  const host = target ? urlHost(target) : "";
  return {
    name: getAttribute(form, "toolname") ?? "",
    title: getAttribute(form, "tooltitle") ?? "",
    description: getAttribute(form, "tooldescription") ?? "",
    schema: schemaOfForm(form),
    annotations: null,
    exposedTo: [],
    scope: null,
    frames: [],
    code: null,
    action: isOwnSite(host) ? "" : host,
    run: (invocation) => runForm(place, form, invocation),
  };
}

/** @type {(place: Place, form: HTMLFormElement) => void} */
function offerForm(place, form) {
  const offer = offerOfForm(place, form);
  const signature = `${getAttribute(form, "toolautosubmit") !== null}${toJson(offer)}`;
  const before = formTools.get(form);
  if (before?.signature === signature) return;
  before?.withdrawOwn();
  const tool = { signature, withdrawOwn: () => {} };
  formTools.set(form, tool);
  whenAllowed(place, (isAllowed) => {
    if (isAllowed && formTools.get(form) === tool)
      tool.withdrawOwn = offerTool(place, offer, () => {});
  });
}

export function scanForms() {
  if (!isScanDue) return;
  isScanDue = false;
  /** @type {SafeMap<HTMLFormElement, Place>} */
  const found = new SafeMap();
  places.forEach((place) => {
    // The parser may be in the middle of a form.
    if (readyState(place.document) === "loading") return;
    const names = new SafeSet();
    eachMatch(place.document, "form[toolname][tooldescription]", (form) => {
      const name = getAttribute(form, "toolname") ?? "";
      if (!isHtml(form, "form") || !isToolName(name) || names.has(name)) return;
      names.add(name);
      found.set(/** @type {HTMLFormElement} */ (form), place);
    });
  });
  formTools.forEach(({ withdrawOwn }, form) => {
    if (found.has(form)) return;
    formTools.delete(form);
    cancelSubmission(form, "since its form was removed");
    withdrawOwn();
  });
  found.forEach((place, form) => offerForm(place, form));
}

/** The guard calls it once it has masked a change, so a schema never holds unmasked text. */
export function scanFormsSoon() {
  if (isScanDue) return;
  isScanDue = true;
  later(scanForms, 0);
}
