// The entry's headword and state, or else the empty screens.

import { button } from "../commands.js";
import { $, fill, h } from "../dom.js";
import { on, state } from "../state.js";
import { STATES, count, when } from "../words.js";
import { setFilter } from "./sidebar.js";

function showEntry(sheet) {
  const { entry, rows } = sheet;
  const label = sheet.unread().length ? "Read the next change" : undefined;
  const last = entry.history.findLast(({ kind }) => kind === "accept" || kind === "decide");
  const lang = rows.left[0]?.language || null;
  fill(
    $("heading"),
    h("h1", h("bdi", { lang }, entry.headword), " ", h("i", entry.pos)),
    h("span.badge", { class: entry.state }, STATES[entry.state]),
    entry.disputed && h("span.badge.disputed", "disputed"),
    entry.errors >= 0.05 && h("small", `${count(entry.errors, "error")} expected`),
    last && h("small", h("bdi", last.reviewer), `, ${when(last.time)}`),
    h(
      "div.row.push",
      button("comment"),
      button("skip"),
      button("accept", { label, class: "primary" }),
    ),
  );
}

function showBlank({ entries, disputed, errors }) {
  const list = (name, n) =>
    n > 0 && h("button", { onclick: () => setFilter(name) }, `See ${count(n, name, name)}`);
  if (entries.open + entries.changed) {
    const left = count(entries.open + entries.changed, "entry", "entries");
    return [
      h("div.seal", { "aria-hidden": true }, "∅"),
      h("h1", "Nothing left in this list"),
      h("p", state.blind ? `You have not reviewed ${left}.` : `The queue still has ${left}.`),
      h("button.primary", { onclick: () => setFilter("to-review") }, "Back to the queue"),
    ];
  }
  const bulk = entries.bulk ? `, and ${count(entries.bulk, "was", "were")} accepted in bulk` : "";
  return [
    h("div.seal.done", { "aria-hidden": true }, "✓"),
    h("h1", entries.skipped ? "The queue is empty" : "The review is finished"),
    h(
      "p",
      `${count(entries.done, "entry is", "entries are")} reviewed${bulk}. `,
      errors >= 0.05 && `About ${count(errors, "error")} may remain where nobody has read.`,
    ),
    h(
      "div.row",
      list("skipped", entries.skipped),
      list("disputed", disputed),
      !state.blind && button("export", { label: "Export the links", class: "primary" }),
    ),
  ];
}

on("entry", () => {
  const { sheet } = state;
  [$("entry").hidden, $("blank").hidden] = [!sheet, Boolean(sheet)];
  document.title = sheet ? `${sheet.entry.headword} · glosslink` : "glosslink";
  if (sheet) showEntry(sheet);
});
on("entry status", () => {
  if (state.visit && !state.sheet) fill($("blank"), showBlank(state.status.progress));
});
