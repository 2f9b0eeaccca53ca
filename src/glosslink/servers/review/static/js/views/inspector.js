// The selected pair: what is said of it, why, and the buttons that decide it.

import { button } from "../commands.js";
import { $, fill, h } from "../dom.js";
import { on, senseName, state } from "../state.js";
import { RELATIONS, capital, named, percent } from "../words.js";

const MEANINGS = {
  exact: (left, right) => `${left} is the same as ${right}`,
  broader: (left, right) => `${left} is wider than ${right}`,
  narrower: (left, right) => `${right} is wider than ${left}`,
  related: (left, right) => `${left} is related to ${right}`,
  none: (left, right) => `${left} is not linked to ${right}`,
};
// By the number of columns that have senses.
const HINTS = [
  "This entry has no senses any more. Accept it to take it off the queue.",
  "There is nothing to pair this sense with here. Look for it under another headword.",
  "Select a sense on each side.",
];
const NO_TARGET = "To compare this sense with one of another dictionary, Shift+click that.";

function source({ status, reviewer, confidence, relation_confidence: sure, proposed, follows }) {
  if (follows) return `Follows from other decisions by ${reviewer}`;
  const who = { proposed: "Proposed", bulk: `Accepted in bulk by ${reviewer}` }[status];
  if (confidence == null) return status === "proposed" ? "Not compared" : `Decided by ${reviewer}`;
  const relation = proposed === "none" ? "" : `; if so, ${percent(sure)} “${named(proposed)}”`;
  return `${who ?? `Decided by ${reviewer}`} · ${percent(confidence)} likely a link${relation}`;
}

let unfolded = false; // it stays so from pair to pair

/** A quotation keeps its own direction. */
const sentence = (text) =>
  h("li", text.split(/(?<=“)(.*?)(?=”)/).map((part, i) => (i % 2 ? h("bdi", part) : part)));

function evidence({ reasons, details = [] }) {
  const onclick = () => {
    unfolded = !unfolded;
    show();
  };
  return h(
    "div.reasons",
    h("ul", [...reasons, ...(unfolded ? details : [])].map(sentence)),
    details.length > 0 && h("button", { type: "button", "aria-expanded": unfolded, onclick }, "Details"),
  );
}

function verdict(sheet, pair) {
  const [left, right] = [sheet.sense("left", pair.left_id), sheet.sense("right", pair.right_id)];
  const claim = MEANINGS[pair.relation](...[left, right].map(senseName));
  const ids = `${left.id} · ${right.id}`;
  const said = Object.entries(pair.verdicts).map(([name, relation]) =>
    h("span.badge.disputed", h("bdi", name), `: ${named(relation)}`),
  );
  if (pair.conflict) said.push(h("span.badge.doubted", "link and meanings differ"));
  if (pair.judge) {
    const opinion = `: ${named(pair.opinion)}`;
    said.push(h("span.badge.opinion", "Judge ", h("bdi", pair.judge), opinion));
  }
  return [
    h(
      "div.verdict",
      { class: pair.relation },
      h("b", sheet.meanings ? claim : capital(claim)),
      h("span", source(pair)),
      said,
      !said.length && h("span.ids.push", { title: ids }, ids.replace(/\w+:\S+[/#]/g, "")),
    ),
    evidence(pair),
  ];
}

function show() {
  const { sheet } = state;
  if (!sheet) return;
  const pair = sheet.pair();
  const choice = (relation) => {
    const [current, proposed] = [pair?.relation === relation, pair?.status === "proposed"];
    const classes = [relation, current && proposed && "suggested"];
    return button(relation, { class: classes, "aria-pressed": current && !proposed });
  };
  fill(
    $("choices"),
    [...Object.keys(RELATIONS), "none"].map(choice),
    !sheet.meanings && [button("move", { label: "Move" }), button("only", { label: "Only this" })],
    button("clear", { label: "Clear" }),
    button("alone", { class: "push", "aria-pressed": Boolean(sheet.sense()?.no_counterpart) }),
    button("link"),
  );
  const hint = HINTS[Object.values(sheet.rows).filter((rows) => rows.length).length];
  fill($("verdict"), pair ? verdict(sheet, pair) : h("p.soft", sheet.meanings ? NO_TARGET : hint));
}

on("cursor", show);
on("reasons", () => fill($("verdict"), verdict(state.sheet, state.sheet.pair())));
