/**
 * The bulk of the shim, which ../loading.js runs for a page that uses tools. The page's scripts
 * have run by then, so all that it needs of the browser comes from ../shared.js.
 */

import { loaded } from "../shared.js";
import { scanForms } from "./forms.js";
import { hasEntries } from "./hub.js";
import { executeIn, listIn, registerIn } from "./methods.js";
import { watchingFetch } from "./outbound.js";
import { whenAllowed } from "./places.js";
import { answerFrame } from "./ports.js";
import { dropToolsOf, purgeAfterNavigation } from "./registrations.js";
import { isAgentInvoked, onOwnSubmit, respondWith } from "./submitting.js";
import { openUplink, pauseUplink } from "./uplink.js";

const tools = {
  executeIn,
  listIn,
  registerIn,
  scanForms,
  watchingFetch,
  dropToolsOf,
  purgeAfterNavigation,
  isAgentInvoked,
  onOwnSubmit,
  respondWith,
  /** @type {(place: Place) => void} From now on it hears of other documents' tools. */
  join: (place) => whenAllowed(place, () => {}),
  /** @type {(event: MessageEvent) => void} */
  answerFrame: (event) => answerFrame(event, whenAllowed),
  pause: () => pauseUplink(true),
  resume() {
    pauseUplink(false);
    if (hasEntries()) openUplink();
  },
};

/** @typedef {typeof tools} Tools */

loaded.tools = tools;
