/** A call of a form's tool: fills it in, has it submitted, and takes the page's response. */

import { NOT_INVOKED, SafeWeakMap, focusOn, getAttribute, later, listen } from "../shared.js";
import { matches, submitForm, targetOfEvent, wasPrevented } from "../shared.js";
import { controlsOf } from "./controls.js";
import { fillForm } from "./filling.js";
import { awaitResult } from "./running.js";
import { whenAborted } from "./signals.js";

/** @typedef {{invocation: Invocation, isAnswered: boolean, isSent: boolean, isOver: boolean}} Submission */

const SUBMIT_BUTTON =
  ":is(button:not([type=button i], [type=reset i]), input[type=submit i]):enabled";
const NO_BUTTON =
  "No submit button was found, but for a form without `toolautosubmit`, there must be a submit button";
const NO_RESPONSE =
  "The site has a programming error: it called preventDefault() on the 'submit' event, " +
  "without also calling respondWith() with the tool result";
// An agent can't press the button while it waits for its call.
const PRESS_MS = 5000;
// How long a page that has stopped a submission may take to send the form itself.
const OWN_SUBMIT_MS = 2000;

/** @type {SafeWeakMap<object, Invocation>} By form: the call that waits for it to be submitted. */
const filledForms = new SafeWeakMap();
/** @type {SafeWeakMap<Event, Submission>} */
const submissions = new SafeWeakMap();
/** @type {SafeWeakMap<object, Submission>} By form: its latest. */
const handledForms = new SafeWeakMap();
/** @type {Event | null} */
let lastSubmit = null;

/** @type {(invocation: Invocation, message: string) => void} */
const failWith = (invocation, message) => invocation.fail({ message }, message);

/** @type {(form: object, why: string) => void} */
export function cancelSubmission(form, why) {
  const invocation = filledForms.get(form);
  filledForms.delete(form);
  if (invocation) failWith(invocation, `Tool execution cancelled ${why}`);
}

/** @param {Event} event It has been dispatched. */
function concludeSubmission(event) {
  const submission = submissions.get(event);
  if (!submission || submission.isOver) return;
  submission.isOver = true;
  const { invocation } = submission;
  if (submission.isAnswered) return;
  if (!wasPrevented(event) || submission.isSent) invocation.leave();
  else if (!invocation.isAgents) failWith(invocation, NO_RESPONSE);
  // The page may have sent it by other means. Told of a failure, an agent would send it again.
  else later(() => invocation.done({ filled: true, submitted: null }), OWN_SUBMIT_MS);
}

/** @param {object} form The page has sent it with `submit()`, which fires no event. */
export function onOwnSubmit(form) {
  const submission = handledForms.get(form);
  if (!submission || submission.isAnswered) return;
  submission.isSent = true;
  if (submission.isOver) submission.invocation.leave();
}

/** @type {(event: Event) => Submission | undefined} */
function submissionOf(event) {
  const form = /** @type {object} */ (targetOfEvent(event));
  const invocation = event.isTrusted && filledForms.get(form);
  if (invocation && !submissions.has(event)) {
    filledForms.delete(form);
    submissions.set(event, { invocation, isAnswered: false, isSent: false, isOver: false });
    handledForms.set(form, /** @type {Submission} */ (submissions.get(event)));
    lastSubmit = event;
    later(() => concludeSubmission(event), 0);
  }
  return submissions.get(event);
}

/** @param {Event} event */
function onFormReset(event) {
  const form = /** @type {object} */ (targetOfEvent(event));
  if (event.isTrusted) cancelSubmission(form, "by a form reset");
}

/** @type {(controls: import("../../collections.js").List<any>) => string} */
function validationFaults(controls) {
  let faults = "";
  for (const control of controls) {
    const message = control.willValidate ? control.validationMessage : "";
    if (message) faults += `${getAttribute(control, "name")}: ${message}. `;
  }
  return faults;
}

/** @type {(place: Place, form: HTMLFormElement, invocation: Invocation) => void} */
export function runForm(place, form, invocation) {
  const isAutomatic = getAttribute(form, "toolautosubmit") !== null;
  const button = controlsOf(form).find((control) => matches(control, SUBMIT_BUTTON));
  if (!isAutomatic && !button) return failWith(invocation, NO_BUTTON);
  const fault = fillForm(form, invocation.input);
  if (fault) return failWith(invocation, fault);
  cancelSubmission(form, "by a later call");
  filledForms.set(form, invocation);
  listen(place.realm, "submit", submissionOf, true);
  listen(place.realm, "reset", onFormReset, true);
  whenAborted(
    invocation.signal,
    () => filledForms.get(form) === invocation && filledForms.delete(form),
  );
  if (!isAutomatic) {
    focusOn(button);
    const isWaiting = () => filledForms.get(form) === invocation;
    const stopWaiting = () => isWaiting() && invocation.done({ filled: true, submitted: false });
    return void (invocation.isAgents && later(stopWaiting, PRESS_MS));
  }
  submitForm(form, button);
  if (filledForms.delete(form)) {
    failWith(invocation, `Form validation failed: ${validationFaults(controlsOf(form))}`);
  } else if (lastSubmit) concludeSubmission(lastSubmit);
}

/** @type {(event: Event) => boolean} */
export const isAgentInvoked = (event) => submissionOf(event) !== undefined;

/** @type {(event: Event, response: unknown) => string} What is wrong with the call, if anything. */
export function respondWith(event, response) {
  const submission = submissionOf(event);
  if (!submission) return NOT_INVOKED;
  if (!wasPrevented(event)) return "To call respondWith, you must first call preventDefault.";
  if (submission.isOver) return "The event has already been dispatched.";
  submission.isAnswered = true;
  const { invocation } = submission;
  /** @param {unknown} error */
  const fail = (error) => invocation.fail(error, "respondWith promise was rejected");
  awaitResult("respondWith", response, { ...invocation, fail });
  return "";
}
