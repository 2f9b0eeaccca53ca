// The two columns of senses.

import { $, fill, h, listen } from "../dom.js";
import { perform } from "../session.js";
import { isUnread } from "../sheet.js";
import { changed, on, state } from "../state.js";
import { RELATIONS, capital, count, other, percent, stamped } from "../words.js";
import { marked } from "./marking.js";
import { definition, written } from "./texts.js";
import { drawWires } from "./wires.js";

const SIDES = ["left", "right"];
const WORTH_SHOWING = 0.1; // a candidate's confidence
const cards = { left: new Map(), right: new Map() };

/** Move the cursor, in its turn among the commands. */
export function point(move) {
  const moved = () => {
    move(state.sheet);
    changed("cursor");
  };
  perform(moved, state.visit);
}

export function focusBoard() {
  if (state.sheet) $(state.sheet.meanings ? "meanings" : state.sheet.side).focus({ preventScroll: true });
}

export const keepFocus = () =>
  document.activeElement.matches("body, .senses, dialog:not([open]) *") && focusBoard();

/** The sheet, if it is one of two columns. */
const columns = () => !state.sheet?.meanings && state.sheet;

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
      stamped(link, `${RELATIONS[link.relation][side]} ${partner.number}`),
      proposed && h("span.unseen", ", proposed"),
    );
  });
  return [links, marks(sheet, sense)];
}

/** What is said of a sense, apart from its links. */
export function marks(sheet, sense) {
  const disputed = sheet.disputes.some((pair) => sheet.touches(pair, sense));
  const doubted = sheet.doubts.some((pair) => isUnread(pair) && sheet.touches(pair, sense));
  const markers = { title: `Marked by ${sense.marked_by.join(" and ")}` };
  const decided = sheet.linksOf(sense.side, sense.id).some((link) => link.status !== "proposed");
  const outdated = sense.marked_by.length > 0 && !sense.no_counterpart && !decided;
  return [
    sense.no_counterpart && h("span.chip.none", markers, "✓ no counterpart"),
    outdated && h("span.chip.none.proposed", markers, "had no counterpart"),
    disputed && h("span.badge.disputed", "disputed"),
    doubted && h("span.badge.doubted", "judge differs"),
  ];
}

/** A sense's text. It has its headword, if that is not the entry's. */
export function text({ entry }, sense) {
  const { guest, headword, pos, example } = sense;
  const unlike = guest || headword !== entry.headword || (pos && pos !== entry.pos);
  return [definition(sense, unlike), example && h("p.example", written(sense, example), example)];
}

/** Mark in a sense's card the words that it shares, as one side of a pair. */
export function markShared(element, { definition: words }, shared, side) {
  const shown = words ? marked(words, shared ?? "", side) : h("i.soft", "no definition");
  fill(element.querySelector(".definition > span"), shown);
}

function card(sheet, sense, index) {
  const { side, id } = sense;
  // A drag over the text ends in a click too, and redrawing would drop what it has selected.
  const onclick = () => getSelection().isCollapsed && point(() => sheet.pick(side, id));
  const element = h(
    "li.sense",
    { id: `${side}-${index}`, role: "option", onclick },
    h("div.margin", sense.number, h("small")),
    h("div", text(sheet, sense), h("div.chips", chips(sheet, sense))),
  );
  element.style.setProperty("--depth", Math.min(sense.depth, 3));
  return element;
}

function showSenses() {
  const [sheet, { status }] = [columns(), state];
  $("board").hidden = !sheet;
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
  const sheet = columns();
  if (!sheet) return;
  for (const side of SIDES) {
    $(side).classList.toggle("active", side === sheet.side);
    $(side).setAttribute("aria-activedescendant", cards[side].get(sheet.cursor[side])?.id ?? "");
    for (const sense of sheet.rows[side]) {
      const { id } = sense;
      const element = cards[side].get(id);
      const selected = id === sheet.cursor[side];
      if (selected || element.ariaSelected !== "false")
        markShared(element, sense, selected ? sheet.pair()?.shared : null, side);
      element.ariaSelected = selected;
      const chance = side === "right" && !selected ? sheet.pair(side, id)?.confidence : 0;
      fill(element.querySelector(".margin small"), chance >= WORTH_SHOWING && percent(chance));
    }
  }
  keepFocus();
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
  if (columns())
    drawWires(state.sheet, cards, (pair) => point((sheet) => sheet.selectPair(pair)));
}

on("visit", () => SIDES.forEach((side) => $(side).scrollTo(0, 0)));
on("entry", showSenses);
on("cursor", showCursor);
for (const side of SIDES) {
  listen($(side), {
    onscroll: wires,
    // Tab moves the focus between the columns, and the cursor follows.
    onkeyup: ({ key }) =>
      key === "Tab" && state.sheet.sense(side) && point((sheet) => sheet.turn(side)),
  });
}
new ResizeObserver(wires).observe($("board"));
