// The senses of three or more dictionaries, with a row for each meaning.

import { button, run } from "../commands.js";
import { $, fill, h } from "../dom.js";
import { get } from "../server.js";
import { reading } from "../session.js";
import { changed, nameOf, on, state } from "../state.js";
import { RELATIONS, percent, stamped } from "../words.js";
import { keepFocus, markShared, marks, point, text } from "./board.js";

let [cards, rows] = [new Map(), []];
let dragged = null; // the command that a drop gives

/** A label by which a sense is moved, or its meaning joined to another. */
function handle(sheet, { id }, command) {
  const ondragstart = (event) => {
    event.dataTransfer.setData("text/plain", id);
    dragged = command;
    point(() => sheet.select("left", id));
  };
  return { draggable: "true", ondragstart, ondragend: () => (dragged = null) };
}

const receiver = (drop) => ({
  ondragover: (event) => dragged && event.preventDefault(),
  ondrop(event) {
    event.preventDefault();
    if (dragged) drop(dragged);
  },
});

/** How sure it is that a sense belongs to its meaning. */
function standing(sheet, sense, meaning) {
  const inside = (pair) => [pair.left_id, pair.right_id].every((id) => sheet.meaningOf(id) === meaning);
  const pairs = sheet.linksOf(sense.side, sense.id).filter(inside);
  const decided = pairs.find(({ status }) => status !== "proposed");
  const best = Math.max(...pairs.map((pair) => pair.confidence));
  const chip = (status, words) => h("span.chip.exact", { class: status }, words);
  if (decided) return chip(decided.status, stamped(decided, "same"));
  return pairs.length > 0 && chip("proposed", `same ${percent(best)}`);
}

function card(sheet, sense, meaning) {
  const { id, side, number } = sense;
  const onclick = ({ shiftKey }) =>
    shiftKey
      ? point(() => sheet.place({ right: id }, true))
      : getSelection().isCollapsed && point(() => sheet.select("left", id));
  const onmousedown = (event) => event.shiftKey && event.preventDefault(); // it would select text
  const grip = { title: "Drag to another meaning", ...handle(sheet, sense, "regroup") };
  const element = h(
    "div.sense",
    { id: `sense-${cards.size}`, role: "option", onclick, onmousedown },
    h(
      "div.chips",
      h("b.grip", grip, h("bdi", nameOf(side)), ` ${number}`),
      standing(sheet, sense, meaning),
      marks(sheet, sense),
    ),
    text(sheet, sense),
  );
  cards.set(id, element);
  return element;
}

/** A chip for each other meaning that this one is linked to, by their most telling link. */
function relations(sheet, meaning) {
  const found = new Map();
  const weight = (link) => 2 * link.conflict + (link.status !== "proposed") + link.confidence / 2;
  for (const link of sheet.links.toSorted((a, b) => weight(a) - weight(b))) {
    const [left, right] = [sheet.meaningOf(link.left_id), sheet.meaningOf(link.right_id)];
    if (left !== right && left === meaning) found.set(right, [link, "left"]);
    if (left !== right && right === meaning) found.set(left, [link, "right"]);
  }
  return [...found].map(([other, [link, side]]) => {
    const words = `${RELATIONS[link.relation][side]} meaning ${sheet.meanings.indexOf(other) + 1}`;
    const onclick = (event) => {
      event.stopPropagation();
      point(() => sheet.place({ left: link[`${side}_id`] }, true) || sheet.selectPair(link));
    };
    return h(
      "span.chip",
      { class: [link.relation, link.status], onclick },
      link.conflict && h("b.conflict", { title: "A link says that they are the same" }, "! "),
      stamped(link, words),
    );
  });
}

function row(sheet, meaning, place) {
  const give = (command) => {
    if (command !== "split") point(() => sheet.aim(sheet.meaningOf(meaning[0].id)));
    run(command);
  };
  const action = (command, label) =>
    button(command, { label, class: command, disabled: false, onclick: () => give(command) });
  const grip = { title: "Drag onto another meaning", ...handle(sheet, meaning[0], "join") };
  const onclick = ({ target }) => target.closest("button") || point(() => sheet.aim(meaning));
  return h(
    "div.meaning",
    { role: "group", "aria-label": `Meaning ${place + 1}`, ...receiver(give) },
    h(
      "header.row",
      { onclick },
      h("b.grip", grip, `Meaning ${place + 1}`),
      relations(sheet, meaning),
      h(
        "span.actions.push",
        meaning.length > 1 && action("split", "Split off"),
        action("regroup", "Move here"),
        action("join", "Join"),
      ),
    ),
    h("div.members", meaning.map((sense) => card(sheet, sense, meaning))),
  );
}

function showMeanings() {
  const { sheet } = state;
  $("meanings").hidden = !sheet?.meanings;
  if (!sheet?.meanings) return;
  cards = new Map();
  rows = sheet.meanings.map((meaning, place) => row(sheet, meaning, place));
  const apart = receiver((command) => command === "regroup" && run("split"));
  fill($("meanings"), rows, h("p.vacant", apart, "Drop a sense here to split it off"));
}

function showShared() {
  const { sheet } = state;
  const pair = sheet.pair();
  for (const sense of sheet.rows.left) {
    const element = cards.get(sense.id);
    const side = ["left", "right"].find((it) => pair?.[`${it}_id`] === sense.id);
    if (side || element.dataset.marked !== "") markShared(element, sense, pair?.shared, side);
    element.dataset.marked = side ?? "";
  }
}

/** An entry of several dictionaries comes without its pairs' reasons. */
async function loadReasons(sheet, pair) {
  const query = { left: pair.left_id, right: pair.right_id };
  Object.assign(pair, await get(`entries/${sheet.entry.number}/reasons`, query));
  if (state.sheet === sheet && sheet.pair() === pair) changed("reasons");
}

function showCursor() {
  const { sheet } = state;
  if (!sheet?.meanings) return;
  const [{ left, right }, { own, target }, pair] = [sheet.cursor, sheet.chosen(), sheet.pair()];
  if (pair?.proposed && !pair.reasons.length) reading(() => loadReasons(sheet, pair));
  showShared();
  for (const [id, element] of cards) {
    element.ariaSelected = id === left;
    element.classList.toggle("target", id === right && right !== left);
  }
  sheet.meanings.forEach((meaning, place) => {
    rows[place].classList.toggle("own", meaning === own);
    rows[place].classList.toggle("target", meaning === target);
  });
  $("meanings").setAttribute("aria-activedescendant", cards.get(left)?.id ?? "");
  keepFocus();
  // The selected meaning sticks to the edge, so the target must scroll clear of it.
  const height = rows[sheet.meanings.indexOf(own)]?.offsetHeight ?? 0;
  $("meanings").style.scrollPaddingBlock = `${sheet.align && target ? height : 0}px`;
  const row = rows[sheet.meanings.indexOf((sheet.align && target) || own)];
  if (dragged || !row) return;
  row.style.position = "static";
  row.scrollIntoView({ block: "nearest" });
  row.style.position = "";
}

on("visit", () => $("meanings").scrollTo(0, 0));
on("entry", showMeanings);
on("cursor", showCursor);
on("reasons", showShared);
