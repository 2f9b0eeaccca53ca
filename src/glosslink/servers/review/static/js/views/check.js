// Why the reviewer is checking a random sample, and how far they are.

import { button } from "../commands.js";
import { FIRST_CHECK, showQuality } from "../dialogs/quality.js";
import { $, fill, h } from "../dom.js";
import { on, sharedEntries, state } from "../state.js";
import { figure } from "../words.js";
import { sampling, setFilter } from "./sidebar.js";

const WHY =
  "Put these random entries right, and accept each. They tell how good all the other links are, " +
  "and correct them. Skipping one makes that less certain.";

const checking = () => sampling() && !state.blind;

function showCheck() {
  const { checked } = state.status;
  const goal = Math.min(FIRST_CHECK, sharedEntries());
  const enough = checked >= FIRST_CHECK;
  const queue = { class: enough ? "primary" : "quiet", onclick: () => setFilter("to-review") };
  fill(
    $("check"),
    h(
      "p",
      h("b", `Check a sample: ${figure(checked)} ${enough ? "done" : `of ${goal}`}. `),
      enough ? "More entries narrow the estimate. The queue mends errors faster." : WHY,
    ),
    enough && button("quality", { label: "See the estimate" }),
    h("button", queue, enough ? "Go on to the queue" : "Later"),
  );
}

let [checked, action] = [null, null];
on("status queue", () => {
  $("check").hidden = !checking();
  const [before, earlier] = [checked, action];
  [checked, action] = [state.status.checked, state.status.undo?.number];
  if (checked === before) return;
  showCheck();
  // Only the reviewer's own step opens the estimate. A colleague's would interrupt them.
  const reached = before !== null && before < FIRST_CHECK && checked >= FIRST_CHECK;
  if (reached && checking() && action !== earlier && !document.querySelector("dialog[open]"))
    showQuality();
});
