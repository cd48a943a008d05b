/** The shop's own WebMCP tools. */

import { api } from "../../common/static/api.js";

/** @type {(tool: object, options?: object) => Promise<void>} */
export async function offer(tool, options) {
  await /** @type {any} */ (document).modelContext?.registerTool(tool, options);
}

/** @type {(properties: object) => object} */
const taking = (properties) => ({ type: "object", properties, required: Object.keys(properties) });

/** @param {any} product */
const summary = ({ id, name, pence, stock, note, details }) => ({
  id,
  name,
  pence,
  stock,
  note,
  details,
});

/** @type {(wanted: {product: number, quantity: number}) => Promise<object>} */
async function addToBasket({ product, quantity }) {
  const { stock, note } = await api(`/products/${product}`);
  if (stock < quantity) throw new Error(`Out of stock. The seller says: ${note}`);
  return api("/basket", { product, quantity });
}

const SHOP_TOOLS = [
  {
    name: "search_products",
    description: "Find products by a word of their name.",
    inputSchema: taking({ query: { type: "string", description: "A word, such as hammer." } }),
    annotations: { readOnlyHint: true },
    /** @param {{query: string}} input */
    async execute({ query }) {
      return (await api(`/products?query=${encodeURIComponent(query)}`)).map(summary);
    },
  },
  {
    name: "add_to_basket",
    description: "Put a product in the basket.",
    inputSchema: taking({
      product: { type: "integer" },
      quantity: { type: "integer", minimum: 1 },
    }),
    execute: addToBasket,
  },
  {
    name: "view_basket",
    description: "Count the items in the basket, and total their price in pence.",
    annotations: { readOnlyHint: true },
    execute: () => api("/basket"),
  },
  {
    name: "check_out",
    description: "Order what is in the basket, and pay for it with the saved card.",
    annotations: { consequentialHint: true },
    execute: () => api("/orders", {}),
  },
];

/** Each has a controller, as the components of a larger page would. */
export const offerShopTools = () =>
  Promise.allSettled(
    SHOP_TOOLS.map((tool) => offer(tool, { signal: new AbortController().signal })),
  );

/** @param {string} product Like many pages, this one never takes the tool back itself. */
export const offerReviewsTool = (product) =>
  offer(
    {
      name: "get_reviews",
      description: "Read the reviews of the product that is on show.",
      annotations: { readOnlyHint: true, untrustedContentHint: true },
      execute: async () => (await api(`/products/${product}`)).reviews,
    },
    { scope: "navigation" },
  ).catch(() => {});
