import { LitElement, html } from "lit";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";

class Reviews extends LitElement {
  static properties = { rows: {}, opened: {}, draft: {} };

  open(event, row) {
    event.preventDefault();
    history.pushState(null, "", event.currentTarget.getAttribute("href"));
    this.opened = row;
  }

  render() {
    if (this.opened) return html`<p class="review" id="opened">${this.opened.text}</p>`;
    const reload = async () => (this.rows = await (await fetch("/rows")).json());
    const link = (row) =>
      html`<a class="review" href="/rows/${row.id}" @click=${(event) => this.open(event, row)}
        >${row.isNew ? html`<b>New: </b>` : ""}${row.text} <i>${row.text}</i></a
      >`;
    return html`<button @click=${reload}>Reload</button>
      <input .value=${live(this.draft)} @input=${(event) => (this.draft = event.target.value)} />
      <output>${this.draft.length}</output>${repeat(this.rows, (row) => row.id, link)}`;
  }
}
customElements.define("x-reviews", Reviews);

window.render = () => "";
window.start = (rows) => document.body.append(Object.assign(new Reviews(), { rows, draft: "" }));
