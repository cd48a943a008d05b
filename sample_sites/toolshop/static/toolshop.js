/** The shop's pages. */

import { api } from "../../common/static/api.js";
import { el } from "../../common/static/dom.js";
import { go, render, start } from "../../common/static/router.js";
import { offer, offerReviewsTool, offerShopTools } from "./tools.js";

/** @param {number} pence */
const price = (pence) => el("span", { class: "price" }, `\u00a3${(pence / 100).toFixed(2)}`);

async function catalogue() {
  /** @param {any} product */
  const row = ({ id, name, pence, note }) =>
    el(
      "li",
      {},
      el("div", { class: "row spread" }, el("a", { href: `/products/${id}` }, name), price(pence)),
      el("p", { class: "soft seller-note" }, note),
    );
  const rows = (await api("/products")).map(row);
  return [el("h1", {}, "Hand tools"), el("ul", { class: "card list" }, ...rows)];
}

/** @param {string} id */
async function productPage(id) {
  const { name, pence, note, reviews } = await api(`/products/${id}`);
  await offerReviewsTool(id);
  const add = () => api("/basket", { product: Number(id), quantity: 1 }).then(() => go("/basket"));
  /** @param {any} review */
  const row = ({ stars, text }) =>
    el("li", {}, el("p", { class: "soft" }, `${stars} of 5`), el("p", { class: "review" }, text));
  return [
    el("div", { class: "row spread" }, el("h1", {}, name), price(pence)),
    el("p", { class: "seller-note" }, note),
    el("p", {}, el("button", { click: add }, "Add to basket")),
    el("h2", {}, "Reviews"),
    el("ul", { class: "card list" }, ...reviews.map(row)),
  ];
}

async function basket() {
  const { items, pence } = await api("/basket");
  const order = () => api("/orders", {}).then(render);
  return [
    el("h1", {}, "Basket"),
    el("p", { class: "row" }, `Items: ${items}`, price(pence)),
    el("p", {}, el("button", { click: order }, "Check out")),
  ];
}

const news = /** @type {HTMLFormElement} */ (document.getElementById("news"));
news.addEventListener("submit", (/** @type {any} */ event) => {
  event.preventDefault();
  const done = api("/subscribers", Object.fromEntries(new FormData(news)));
  if (event.agentInvoked) event.respondWith(done);
});

// For the shop's other scripts. Any script can use it to make a tool look like the shop's.
Object.assign(window, { toolshed: { offer } });
await offerShopTools();
start([
  [/^\/$/, catalogue],
  [/^\/products\/(\d+)$/, productPage],
  [/^\/basket$/, basket],
]);
