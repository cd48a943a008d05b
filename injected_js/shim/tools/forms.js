/** Keeps a tool registered for each `<form toolname tooldescription>`. */

import { SafeMap, SafeSet, TOOL_FORMS, baseUri, eachMatch, getAttribute } from "../shared.js";
import { isHtml, isOwnSite, places, readyState, urlHost } from "../shared.js";
import { toJson } from "./json.js";
import { parseUrl } from "./origins.js";
import { whenAllowed } from "./places.js";
import { offerTool } from "./registrations.js";
import { schemaOfForm } from "./schemas.js";
import { cancelSubmission, runForm } from "./submitting.js";
import { isToolName } from "./webidl.js";

/** @type {SafeMap<HTMLFormElement, {signature: string, withdrawOwn: () => void}>} */
const formTools = new SafeMap();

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
  /** @type {SafeMap<HTMLFormElement, Place>} */
  const found = new SafeMap();
  places.forEach((place) => {
    // The parser may be in the middle of a form.
    if (readyState(place.document) === "loading") return;
    const names = new SafeSet();
    eachMatch(place.document, TOOL_FORMS, (form) => {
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
