/** Building pages from script. Strings always become text, never markup. */

/**
 * @param {string} tag
 * @param {Record<string, string | EventListener>} attributes A function listens for that event.
 * @param {(Node | string)[]} children
 */
export function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {string} name
 * @param {{value?: string, rows?: number}} [options] With `rows`, the field is a text area.
 */
export function field(label, name, { value = "", rows } = {}) {
  const control = rows
    ? el("textarea", { name, required: "", rows: String(rows) }, value)
    : el("input", { name, required: "", value });
  return el("label", {}, label, control);
}

/**
 * @param {string} action The text of the submit button.
 * @param {(values: Record<string, FormDataEntryValue>) => Promise<void>} submit
 * @param {Node[]} fields
 */
export function form(action, submit, ...fields) {
  const failure = el("p", { role: "alert" });
  /** @param {Event} event */
  const send = (event) => {
    event.preventDefault();
    const values = new FormData(/** @type {HTMLFormElement} */ (event.target));
    submit(Object.fromEntries(values)).catch(() => failure.replaceChildren("That didn't work."));
  };
  const button = el("button", {}, action);
  return el("form", { class: "card stack", submit: send }, ...fields, button, failure);
}
