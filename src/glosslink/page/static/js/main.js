// Starting up.

import "./views/heading.js";
import "./views/inspector.js";
import "./views/topbar.js";
import { onKey } from "./commands.js";
import { askName } from "./dialogs/reviewers.js";
import { $, fill, h } from "./dom.js";
import { first, loadQueue, loadStatus, open, perform, reading } from "./session.js";
import { state } from "./state.js";
import { focusBoard } from "./views/board.js";
import { prepareFilters } from "./views/sidebar.js";
import { capital } from "./words.js";

const POLL = 4000; // milliseconds

const asked = () => Number(location.hash.slice(1)); // the entry in the address

async function start() {
  await loadStatus();
  await Promise.all([loadQueue(), prepareFilters()]);
  const top = () => open(first(state.queue.entries));
  await (asked() ? open(asked()).catch(top) : top());
  if (state.status.shared && !state.reviewer) askName();
  await loadStatus();
  setInterval(() => reading(loadStatus), POLL);
}

addEventListener("keydown", onKey);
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
