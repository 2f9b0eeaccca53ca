// What the random check says of the proposals that nobody has read.

import { fill, h } from "../dom.js";
import { get, latest } from "../server.js";
import { on, state } from "../state.js";
import { sampling, setFilter } from "../views/sidebar.js";
import { close, guarded, show } from "./dialog.js";

export const FIRST_CHECK = 30; // entries, after which the check leads on to the queue

let refresh = null; // while the dialog is open

export async function showQuality() {
  const findings = h("div.stack", { "aria-live": "polite" }, h("p.soft", "Estimating…"));
  const load = latest(
    () => get("audit"),
    ({ sentences: [first, ...rest] }) =>
      fill(findings, h("p", h("b", first)), rest.map((sentence) => h("p", sentence))),
  );
  const enough = state.status.checked >= FIRST_CHECK;
  const check = () => sampling() || setFilter("audit");
  const onclick = () => {
    close();
    check();
  };
  const footer = h(
    "footer",
    enough && h("button", { type: "button", onclick }, "Check more"),
    h("button.primary", { autofocus: true }, enough ? "Go on to the queue" : "Check a sample"),
  );
  const closed = show("How good are the links?", [findings, footer], () => {
    close();
    if (enough) setFilter("to-review");
    else check();
  });
  const own = (refresh = () => guarded(load));
  own();
  await closed;
  if (refresh === own) refresh = null;
}

// Learning changes the proposals, and so the estimate.
let learned;
on("status", () => learned !== (learned = state.status.learned) && refresh?.());
