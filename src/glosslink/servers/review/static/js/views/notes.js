// Between the headword and the senses: what a new edition changed, where opinions differ, and
// the newest comment.

import { button } from "../commands.js";
import { $, fill, h } from "../dom.js";
import { unsent } from "../drafts.js";
import { nameOf, on, state } from "../state.js";
import { figure, named } from "../words.js";
import { disputes, doubts } from "./differences.js";
import { contrasted } from "./marking.js";
import { remark, written } from "./texts.js";

const PARTS = { headword: "b", pos: "i", labels: "i" };

/** A sense, with what sets it apart from some `others` in `tag`. */
function version(sense, others, tag) {
  const parts = Object.entries(PARTS).map(([name, element]) => {
    const differs = others.some((other) => other[name] !== sense[name]);
    const shown = sense[name] && (differs || name === "labels");
    return shown && [h(element, h("bdi", differs ? h(tag, sense[name]) : sense[name])), " "];
  });
  const another = others.map((other) => other.definition).join(" ");
  const words = contrasted(sense.definition, another, tag);
  return h("p", h("bdi", written(sense, sense.definition), parts, words));
}

function decided({ relation, other, reworded }, old) {
  if (!other) return h("p", "no counterpart");
  const text = (sense) => [
    sense.headword !== old.headword && [h("b", h("bdi", sense.headword)), " "],
    h("bdi", written(sense, sense.definition), sense.definition),
  ];
  const now = reworded && [h("span.soft", " · which is now: "), text(reworded)];
  return h("p", `${named(relation)}: `, text(other), now);
}

function card({ kind, old, new: heirs, earlier, again }, place, total) {
  const moved = kind === "reworded" && heirs[0]?.definition === old.definition;
  const what = moved ? "has another headword, part of speech, label or parent" : `was ${kind}`;
  return h(
    "section.change",
    h(
      "header.row",
      total > 1 && h("span.badge.changed", `Change ${figure(place + 1)} of ${figure(total)}`),
      h("h2", `A ${nameOf(old.side)} sense of `, h("bdi", old.headword), ` ${what} in the new edition`),
      again.length > 0 && button("reapply", { label: "Decide as before" }),
      total > 1 && button("change"),
    ),
    h("span", "Was"),
    version(old, heirs, "del"),
    heirs.map((sense) => [h("span", "Now"), version(sense, [old], "ins")]),
    earlier.map((decision) => [h("span", "Decided"), decided(decision, old)]),
  );
}

on("cursor notes draft", () => {
  const { sheet } = state;
  if (!sheet) return;
  const [change, { changes }, comments] = [sheet.change(), sheet.entry, sheet.comments()];
  const draft = unsent();
  const label = comments.length > 1 ? `All ${figure(comments.length)} comments` : "Read or reply";
  fill(
    $("notes"),
    change && card(change, changes.indexOf(change), changes.length),
    disputes(sheet),
    doubts(sheet),
    comments.length > 0 &&
      h("div.newest", remark(comments.at(-1)), button("comment", { label, hint: false })),
    draft &&
      h(
        "div.newest.draft",
        h("p.comment", h("b", "Your draft, not saved"), h("span.soft", " · "), h("bdi", draft)),
        button("comment", { label: "Finish it", hint: false }),
      ),
  );
});
