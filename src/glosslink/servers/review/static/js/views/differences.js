// The pairs on which opinions differ: the reviewers', or the judge's and the scorer's.

import { button } from "../commands.js";
import { h } from "../dom.js";
import { senseName } from "../state.js";
import { named } from "../words.js";
import { point } from "./board.js";

function difference(sheet, pair, opinions) {
  const [left, right] = [sheet.sense("left", pair.left_id), sheet.sense("right", pair.right_id)];
  return h(
    "button",
    { title: "Select this pair", onclick: () => point(() => sheet.selectPair(pair)) },
    h("b", [left, right].map(sheet.meanings ? senseName : (it) => it.number).join(" – ")),
    opinions.map(([name, said]) => h("span", h("bdi.soft", name), h("span.soft", ": "), said)),
  );
}

export function disputes(sheet) {
  const said = (pair) => Object.entries(pair.verdicts).map(([name, it]) => [name, named(it)]);
  return (
    sheet.disputes.length > 0 &&
    h(
      "div.row.differences",
      h("span.badge.disputed", "Reviewers differ"),
      sheet.disputes.map((pair) => difference(sheet, pair, said(pair))),
      button("close", { class: "push" }),
    )
  );
}

export function doubts(sheet) {
  // A project of format 2 knows only that the two differ on there being a link.
  const opposite = ({ opinion }) => (opinion === "none" ? "a link" : "no link");
  const said = (pair) => [
    ["judge", named(pair.opinion)],
    ["scorer", pair.scorer ? named(pair.scorer) : opposite(pair)],
  ];
  return (
    sheet.doubts.length > 0 &&
    h(
      "div.row.differences",
      h("span.badge.doubted", "Judge and scorer differ"),
      sheet.doubts.map((pair) => difference(sheet, pair, said(pair))),
    )
  );
}
