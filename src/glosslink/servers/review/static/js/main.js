// Starting up.

import "./views/check.js";
import "./views/heading.js";
import "./views/inspector.js";
import "./views/meanings.js";
import "./views/notes.js";
import "./views/topbar.js";
import { onKey } from "./commands.js";
import { introduce } from "./dialogs/reviewers.js";
import { $, fill, h } from "./dom.js";
import { loadStatus, open, openNext, perform, reading } from "./session.js";
import { state } from "./state.js";
import { focusBoard } from "./views/board.js";
import { prepareFilters } from "./views/sidebar.js";
import { capital } from "./words.js";

const POLL = 4000; // milliseconds

const asked = () => Number(location.hash.slice(1)); // the entry in the address

const poll = () => state.visit && reading(loadStatus);

async function start() {
  await loadStatus();
  await introduce();
  await prepareFilters();
  await (asked() ? open(asked()).catch(() => openNext()) : openNext());
  await loadStatus();
  setInterval(poll, POLL);
}

addEventListener("focus", poll);
addEventListener("keydown", onKey, { capture: true }); // before a key can close its dialog
// The second click of a double one would act on whatever the first has brought under the pointer.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || event.target.closest("[data-repeats], label, input, select")) return;
    event.preventDefault();
    event.stopPropagation();
    if (!document.querySelector("dialog[open]")) focusBoard();
  },
  { capture: true },
);
// After a click, Enter accepts the entry again, and does not repeat the button.
addEventListener("click", (event) => {
  const typing = document.activeElement.closest("dialog, input, select");
  if (event.detail && !typing) focusBoard();
});
addEventListener("hashchange", () => asked() && perform(() => open(asked())));
addEventListener("beforeunload", (event) => {
  if (state.saving || state.refusal?.retry) event.preventDefault();
});

start().catch((error) => {
  fill(
    $("blank"),
    h("div.seal", { "aria-hidden": true }, "!"),
    h("h1", "The project did not open"),
    h("p", capital(error.message)),
    h("button.primary", { onclick: () => location.reload() }, "Try again"),
  );
});
