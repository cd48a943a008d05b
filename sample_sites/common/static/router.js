/** Routing in the page, through the History API. */

import { el } from "./dom.js";

/** @typedef {(...captures: string[]) => Promise<Node[]>} View */

/** @type {[RegExp, View][]} */
let routes = [];
let latest = 0;

/** @param {[RegExp, View][]} table */
export function start(table) {
  routes = table;
  addEventListener("popstate", render);
  addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    if (link?.origin === location.origin && routes.some(([path]) => path.test(link.pathname))) {
      event.preventDefault();
      go(link.href);
    }
  });
  render();
}

/** @param {string} address */
export function go(address) {
  history.pushState(null, "", address);
  return render();
}

export async function render() {
  const turn = ++latest;
  const nodes = await view().catch(() => [el("h1", {}, "This page could not be loaded")]);
  // A slow answer must not paint over a later page.
  if (turn === latest) document.querySelector("main")?.replaceChildren(...nodes);
}

async function view() {
  for (const [path, show] of routes) {
    const match = path.exec(location.pathname);
    if (match) return show(...match.slice(1));
  }
  throw new Error("No route");
}
