// Above the senses: the headword, and the entry's changes and comments. Or the empty screens.

import { button } from "../commands.js";
import { $, fill, h } from "../dom.js";
import { on, state } from "../state.js";
import { STATES, count, named, when } from "../words.js";
import { contrasted } from "./marking.js";
import { setFilter } from "./sidebar.js";

function change({ kind, old, new: heirs, earlier, again }) {
  const now = heirs.map((sense) => sense.definition).join(" ");
  const text = (sense, another, tag) =>
    h(
      "p",
      h("bdi", sense.labels && `${sense.labels} · `, contrasted(sense.definition, another, tag)),
    );
  return h(
    "section.change",
    h("h2", `A ${old.side} sense of `, h("bdi", old.headword), ` was ${kind} in the new edition`),
    again.length > 0 && button("reapply", { label: "Decide as before" }),
    h("span", "Was"),
    text(old, now, "del"),
    heirs.map((sense) => [h("span", "Now"), text(sense, old.definition, "ins")]),
    earlier.map(([relation, partner]) => [
      h("span", "Decided"),
      h("p", partner ? [`${named(relation)}: `, h("bdi", partner.definition)] : "no counterpart"),
    ]),
  );
}

const comment = ({ reviewer, time, text }) =>
  h("p.comment", h("b", h("bdi", reviewer)), h("span.soft", ` · ${when(time)} · `), h("bdi", text));

function showEntry({ entry, rows }) {
  const last = entry.history.findLast(({ kind }) => kind === "accept" || kind === "decide");
  const lang = rows.left[0]?.language || null;
  fill(
    $("heading"),
    h("h1", h("bdi", { lang }, entry.headword), " ", h("i", entry.pos)),
    h("span.badge", { class: entry.state }, STATES[entry.state]),
    entry.disputed && h("span.badge.disputed", "disputed"),
    entry.errors >= 0.05 && h("small", `${count(entry.errors, "error")} expected`),
    last && h("small", h("bdi", last.reviewer), `, ${when(last.time)}`),
    h("div.row.push", button("comment"), button("skip"), button("accept", { class: "primary" })),
  );
  const comments = entry.history.filter(({ kind }) => kind === "comment");
  fill($("notes"), entry.changes.map(change), comments.map(comment));
}

function showBlank({ entries, disputed, errors }) {
  const list = (name, n) =>
    n > 0 && h("button", { onclick: () => setFilter(name) }, `See ${count(n, name, name)}`);
  if (entries.open + entries.changed) {
    return [
      h("div.seal", { "aria-hidden": true }, "∅"),
      h("h1", "Nothing left in this list"),
      h("p", `The queue still has ${count(entries.open + entries.changed, "entry", "entries")}.`),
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
      button("export", { label: "Export the links", class: "primary" }),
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
