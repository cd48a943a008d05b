import { StrictMode, useState } from "react";
import { hydrateRoot } from "react-dom/client";
import { renderToString } from "react-dom/server.browser";

function Reviews({ first }) {
  const [rows, setRows] = useState(first);
  const [draft, setDraft] = useState("");
  const [opened, setOpened] = useState(null);
  const reload = async () => setRows(await (await fetch("/rows")).json());
  const open = (event, row) => {
    event.preventDefault();
    history.pushState(null, "", event.currentTarget.getAttribute("href"));
    setOpened(row);
  };
  if (opened)
    return (
      <p className="review" id="opened">
        {opened.text}
      </p>
    );
  return (
    <main>
      <button onClick={reload}>Reload</button>
      <input value={draft} onChange={(event) => setDraft(event.target.value)} />
      <output>{draft.length}</output>
      {rows.map((row) => (
        <a
          key={row.id}
          className="review"
          href={`/rows/${row.id}`}
          onClick={(event) => open(event, row)}
        >
          {row.isNew && <b>New: </b>}
          {row.text} <i>{row.text}</i>
        </a>
      ))}
    </main>
  );
}

const Page = ({ first }) => (
  <html>
    <head>
      <title>{first[0].text}</title>
    </head>
    <body>
      <Reviews first={first} />
    </body>
  </html>
);

window.render = (first, isWhole) =>
  renderToString(isWhole ? <Page first={first} /> : <Reviews first={first} />);
window.start = (first) => {
  const part = document.getElementById("app");
  const App = part ? Reviews : Page;
  hydrateRoot(
    part ?? document,
    <StrictMode>
      <App first={first} />
    </StrictMode>,
  );
};
