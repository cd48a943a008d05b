/** The booking site's pages. It knows nothing of masking: rules.toml names its classes. */

import { api } from "../../common/static/api.js";
import { el, field, form } from "../../common/static/dom.js";
import { go, render, start } from "../../common/static/router.js";

/**
 * @typedef {object} Stay
 * @property {number} id
 * @property {string} town
 * @property {number} nightly
 * @property {string} title
 * @property {string} host
 * @property {string} description
 * @property {string} house_rules
 * @property {{guest: string, text: string}[]} reviews
 * @property {boolean} is_saved
 */

/**
 * @typedef {object} Trip
 * @property {number} id
 * @property {number} stay
 * @property {string} arrival
 * @property {number} nights
 * @property {string} from_host
 * @property {string[]} to_host
 */

/** @type {() => Promise<Stay[]>} */
const allStays = () => api("/stays");
/** @type {(stays: Stay[], id: number) => Stay} */
const stayOf = (stays, id) => stays.filter((stay) => stay.id === id)[0];
/** @param {Stay} stay */
const scene = ({ id }) => el("div", { class: "scene", style: `--hue: ${120 + id * 37}` });
/** @param {Stay} stay */
const price = ({ town, nightly }) => el("p", { class: "soft" }, `${town} · $${nightly} a night`);
/** @param {Stay} stay */
const titleLink = ({ id, title }) =>
  el("h3", {}, el("a", { class: "stay-title", href: `/stays/${id}` }, title));

/** @param {string} [town] */
async function staysPage(town) {
  /** @param {Stay} stay */
  const card = (stay) => {
    const description = el("p", { class: "description" }, stay.description);
    return el(
      "li",
      { class: "card stack" },
      scene(stay),
      titleLink(stay),
      price(stay),
      description,
    );
  };
  const stays = (await allStays()).filter((stay) => !town || stay.town === town);
  const heading = el("h1", {}, town ? `Stays in ${town}` : "Somewhere quiet");
  return [heading, el("ul", { class: "stays" }, ...stays.map(card))];
}

/** @param {string} id */
async function stayPage(id) {
  const stay = stayOf(await allStays(), Number(id));
  const reviews = stay.reviews.map(({ guest, text }) =>
    el(
      "article",
      { class: "card" },
      el("h3", { class: "guest" }, guest),
      el("p", { class: "review-text" }, text),
    ),
  );
  const about = el(
    "section",
    { class: "stack" },
    scene(stay),
    el("p", { class: "row soft" }, "Hosted by", el("span", { class: "host" }, stay.host)),
    el("p", { class: "description" }, stay.description),
    el("h2", {}, "House rules"),
    el("p", { class: "house-rules" }, stay.house_rules),
    el("h2", {}, "Reviews"),
    ...reviews,
  );
  const booking = form(
    "Book",
    (values) => api("/trips", { ...values, stay: stay.id }).then(() => go("/trips")),
    price(stay),
    field("Arrival (YYYY-MM-DD)", "arrival"),
    field("Nights", "nights"),
  );
  const save = () => api(`/stays/${id}/save`, {}).then(render);
  const saving = el("button", { class: "quiet", click: save }, stay.is_saved ? "Saved" : "Save");
  return [
    el("div", { class: "row spread" }, el("h1", { class: "stay-title" }, stay.title), saving),
    el("div", { class: "split" }, about, booking),
  ];
}

/** @type {(trip: Trip, stay: Stay) => HTMLElement} */
function tripCard(trip, stay) {
  const cancel = () => api(`/trips/${trip.id}/cancel`, {}).then(render);
  const cancelling = el("button", { class: "quiet", click: cancel }, "Cancel trip");
  return el(
    "article",
    { class: "card stack" },
    el("div", { class: "row spread" }, titleLink(stay), cancelling),
    el("p", { class: "soft" }, `${stay.town} · from ${trip.arrival} · ${trip.nights} nights`),
    el("p", { class: "from-host prose" }, trip.from_host),
    ...trip.to_host.map((text) => el("p", {}, `You wrote: ${text}`)),
    form(
      "Send",
      (values) => api(`/trips/${trip.id}/messages`, values).then(render),
      field("Message to the host", "text"),
    ),
  );
}

async function tripsPage() {
  /** @type {[Trip[], Stay[]]} */
  const [trips, stays] = await Promise.all([api("/trips"), allStays()]);
  return [
    el("h1", {}, "My trips"),
    ...trips.map((trip) => tripCard(trip, stayOf(stays, trip.stay))),
  ];
}

start([
  [/^\/$/, staysPage],
  [/^\/towns\/(\w+)$/, staysPage],
  [/^\/stays\/(\d+)$/, stayPage],
  [/^\/trips$/, tripsPage],
]);
