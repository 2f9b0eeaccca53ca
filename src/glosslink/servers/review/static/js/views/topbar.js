// Progress, the project's tools, and alerts.

import { button } from "../commands.js";
import { $, fill, h } from "../dom.js";
import { unsent } from "../drafts.js";
import { perform, reopen, settleRefusal } from "../session.js";
import { on, sharedEntries, state } from "../state.js";
import { capital, deed, figure } from "../words.js";

const root = document.documentElement;
root.dataset.theme = localStorage.getItem("theme") ?? "";

function switchTheme() {
  const dark = matchMedia("(prefers-color-scheme: dark)").matches;
  const now = root.dataset.theme || (dark ? "dark" : "light");
  root.dataset.theme = now === "dark" ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.theme);
}

/** Draw only what has changed, so that a button is not replaced under the pointer. */
function whenChanged(read, show) {
  let shown;
  return () => shown !== (shown = JSON.stringify(read())) && show(read());
}

function showProgress() {
  const { file, progress, learning, learned } = state.status;
  const { done, bulk } = progress.entries;
  const total = sharedEntries();
  Object.assign($("progress").firstChild, { value: done + bulk, max: total });
  $("progress").title = learned
    ? `The proposals have learned from ${learned} reviewed entries`
    : "";
  fill($("file"), file);
  fill(
    $("counts"),
    h("b", figure(done + bulk)),
    ` of ${figure(total)} entries · `,
    h("b", figure(progress.errors)),
    " errors expected",
    { running: " · learning…", failed: " · learning failed" }[learning],
  );
}

function showTools({ reviewer, undo, redo, blind }) {
  const badge = blind && h("span.badge.changed", "blind");
  const tool = (name, more) => button(name, { class: "quiet", hint: false, ...more });
  const icon = (label, sign, onclick) =>
    h("button.quiet", { title: label, "aria-label": label, onclick }, sign);
  fill(
    $("tools"),
    tool("undo", undo && { title: `Undo ${deed(undo)} (Z)` }),
    tool("redo", redo && { title: `Redo ${deed(redo)} (Shift+Z)` }),
    tool("quality"),
    tool("bulk"),
    h("button.quiet", { disabled: blind, onclick: () => window.open("report") }, "Report"),
    tool("export"),
    tool("reviewers", { label: [h("bdi", reviewer ?? "No name"), badge], class: "" }),
    icon("Light or dark", "◐", switchTheme),
    tool("help"),
  );
}

const unsaved = ({ unsure }) => (unsure ? "Not confirmed" : "Not saved");

function alert() {
  const { refusal, offline, status, sheet } = state;
  const action = (label, key, onclick) => h("button", { onclick }, label, key && h("kbd", key));
  if (refusal) {
    const { what, message, retry, unsure } = refusal;
    return h(
      "div",
      h(
        "p",
        h("b", `${unsaved(refusal)}: ${what}. `),
        capital(message).replace(/[^?]$/, "$&."),
        unsure && " It may have been saved. Trying again will not save it twice.",
        !retry && " This is how it stands now.",
      ),
      action(retry ? "Try again" : "Carry on", retry ? "R" : "Esc", () => settleRefusal(true)),
      retry &&
        action(unsure ? "Show what is saved" : "Discard it", null, () => settleRefusal(false)),
    );
  }
  if (offline) return h("div", h("p", h("b", "Cannot read the project. "), capital(offline)));
  if (
    sheet &&
    status.entry === sheet.entry.number &&
    status.version > sheet.entry.version &&
    !state.saving
  ) {
    return h(
      "div.mild",
      h("p", h("b", "This entry has changed "), "in another tab, or by another reviewer."),
      action("Show the latest", null, () => perform(reopen)),
    );
  }
  return null;
}

const showAlert = whenChanged(
  () => alert()?.textContent,
  () => fill($("alert"), alert()),
);
const tools = ({ status: { reviewer, undo, redo }, blind }) => ({ reviewer, undo, redo, blind });
on("status", showProgress);
on(
  "status",
  whenChanged(() => tools(state), showTools),
);
on("alert entry", showAlert);
on("saving alert entry notes draft", () => {
  const { refusal, offline, saving } = state;
  const trouble = refusal
    ? unsaved(refusal)
    : (offline && "Offline") || (!saving && unsent() && "Draft not saved");
  $("saved").classList.toggle("trouble", Boolean(trouble));
  fill($("saved"), trouble || (saving ? "Saving…" : "✓ Saved"));
});
