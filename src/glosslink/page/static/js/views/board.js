// The two columns of senses.

import { $, fill, h } from "../dom.js";
import { perform } from "../session.js";
import { changed, on, state } from "../state.js";
import { RELATIONS, capital, count, other, percent } from "../words.js";
import { marked } from "./marking.js";
import { drawWires } from "./wires.js";

const SIDES = ["left", "right"];
const WORTH_SHOWING = 0.1; // a candidate's confidence
const cards = { left: new Map(), right: new Map() };

function point(move) {
  const moved = () => {
    move(state.sheet);
    changed("cursor");
  };
  perform(moved, state.visit);
}

export function focusBoard() {
  if (state.sheet) $(state.sheet.side).focus({ preventScroll: true });
}

function chips(sheet, sense) {
  const { side } = sense;
  const links = sheet.linksOf(side, sense.id).map((link) => {
    const partner = sheet.sense(other(side), link[`${other(side)}_id`]);
    const proposed = link.status === "proposed";
    const onclick = (event) => {
      event.stopPropagation();
      point(() => {
        sheet.turn(side);
        sheet.selectPair(link);
      });
    };
    return h(
      "span.chip",
      { class: [link.relation, link.status], onclick },
      `${proposed ? "" : "✓ "}${RELATIONS[link.relation][side]} ${partner.number}`,
      proposed && h("span.unseen", ", proposed"),
    );
  });
  const disputed = sheet.disputes.some((pair) => pair[`${side}_id`] === sense.id);
  return [
    links,
    sense.no_counterpart && h("span.chip.none", "✓ no counterpart"),
    disputed && h("span.badge.disputed", "disputed"),
  ];
}

function card(sheet, sense, index) {
  const { side, id, guest, headword, pos, labels, example, language } = sense;
  const text = { dir: "auto", lang: language || null };
  const unlike = guest || headword !== sheet.entry.headword || (pos && pos !== sheet.entry.pos);
  const element = h(
    "li.sense",
    { id: `${side}-${index}`, role: "option", onclick: () => point(() => sheet.select(side, id)) },
    h("div.margin", sense.number, h("small")),
    h(
      "div",
      h(
        "p.definition",
        text,
        unlike && [h("b", headword), pos && h("i", { dir: "auto" }, pos)],
        labels && h("i", { dir: "auto" }, labels),
        h("span"),
      ),
      example && h("p.example", text, example),
      h("div.chips", chips(sheet, sense)),
    ),
  );
  element.style.setProperty("--depth", Math.min(sense.depth, 3));
  return element;
}

function showSenses() {
  const { sheet, status } = state;
  for (const side of sheet ? SIDES : []) {
    const rows = sheet.rows[side];
    const senses = count(rows.filter((row) => !row.guest).length, "sense");
    fill(
      $(`${side}-name`),
      h("b", capital(side)),
      " · ",
      h("bdi", status.names[side]),
      ` · ${senses}`,
    );
    cards[side] = new Map(rows.map((row, i) => [row.id, card(sheet, row, i)]));
    const vacant = h("li.vacant", { role: "option" }, "This dictionary has no such entry.");
    fill($(side), rows.length ? [...cards[side].values()] : vacant);
  }
}

function showCursor() {
  const { sheet } = state;
  if (!sheet) return;
  for (const side of SIDES) {
    $(side).classList.toggle("active", side === sheet.side);
    $(side).setAttribute("aria-activedescendant", cards[side].get(sheet.cursor[side])?.id ?? "");
    for (const { id, definition } of sheet.rows[side]) {
      const element = cards[side].get(id);
      const selected = id === sheet.cursor[side];
      if (selected || element.ariaSelected !== "false") {
        const shared = selected ? (sheet.pair()?.shared ?? "") : "";
        const words = definition ? marked(definition, shared, side) : h("i.soft", "no definition");
        fill(element.querySelector(".definition > span"), words);
      }
      element.ariaSelected = selected;
      const chance = side === "right" && !selected ? sheet.pair(side, id)?.confidence : 0;
      fill(element.querySelector(".margin small"), chance >= WORTH_SHOWING && percent(chance));
    }
  }
  if (document.activeElement.matches("body, .senses")) focusBoard();
  reveal(sheet);
  wires();
}

/** Scroll the active sense into view, and its partner to face it. */
function reveal(sheet) {
  const [own, partner] = [sheet.side, other(sheet.side)].map((s) => cards[s].get(sheet.cursor[s]));
  const show = (element, margin) => {
    const { offsetTop: top, offsetHeight: height, parentElement: column } = element;
    const room = Math.max(0, Math.min(margin, (column.clientHeight - height) / 2));
    const lowest = top + height + room - column.clientHeight;
    column.scrollTop = Math.min(Math.max(column.scrollTop, lowest), top - room);
  };
  if (own) show(own, 70);
  if (own && partner && sheet.align) {
    const middle = (element) => element.getBoundingClientRect().top + element.offsetHeight / 2;
    partner.parentElement.scrollTop += middle(partner) - middle(own);
    show(partner, 2);
  }
}

function wires() {
  if (state.sheet)
    drawWires(state.sheet, cards, (pair) => point((sheet) => sheet.selectPair(pair)));
}

on("visit", () => SIDES.forEach((side) => $(side).scrollTo(0, 0)));
on("entry", showSenses);
on("cursor", showCursor);
for (const side of SIDES) {
  $(side).onscroll = wires;
  // Tab moves the focus between the columns, and the cursor follows.
  $(side).onkeyup = ({ key }) =>
    key === "Tab" && state.sheet.sense(side) && point((sheet) => sheet.turn(side));
}
new ResizeObserver(wires).observe($("board"));
