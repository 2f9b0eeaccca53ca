// Linking the active sense to one under any headword of another dictionary.

import { decide } from "../deciding.js";
import { fill, h } from "../dom.js";
import { get, latest } from "../server.js";
import { idle, perform } from "../session.js";
import { ruling } from "../sheet.js";
import { byDictionary, hasSeveral, nameOf, state } from "../state.js";
import { definition } from "../views/texts.js";
import { RELATIONS, capital, figure } from "../words.js";
import { guarded, show } from "./dialog.js";

const PAGE = 50; // senses
const MOVED = "the page has moved on; close this and try again";

export function askLink() {
  const { sheet, visit, status } = state;
  let [found, chosen, searching] = [[], 0, null];
  // It opens at once, to take the typing. Keys from before it may still be choosing the sense.
  const [title, subject] = [h("span", "Link to another headword"), h("div")];
  const active = idle().then(() => {
    const sense = sheet.sense();
    if (!sense || visit !== state.visit) throw new Error(MOVED);
    fill(title, `Link ${nameOf(sense.side)} ${sense.number} to another headword`);
    fill(subject, definition(sense));
    const others = status.dictionaries.filter(([side]) => side !== sense.side);
    fill(dictionary, others.map(([value, name]) => h("option", { value }, name)));
    field.placeholder = hasSeveral() ? "Headword" : `Headword in ${status.names[dictionary.value]}`;
    return sense;
  });

  const results = h("ul.results", { id: "results", role: "listbox", "aria-label": "Senses" });
  const result = (sense, i) =>
    h("li", { id: `result-${i}`, role: "option", onclick: () => choose(i) }, definition(sense));
  const longer = () => (searching = guarded(() => search(found.length + PAGE, chosen)));
  const more = h("button.quiet.soft", { type: "button", onclick: longer });

  function choose(i) {
    if (i === found.length && !more.hidden) longer();
    if (!found[i]) return;
    chosen = i;
    [...results.children].forEach((item, place) => (item.ariaSelected = place === i));
    results.children[i].scrollIntoView({ block: "nearest" });
    field.setAttribute("aria-activedescendant", `result-${i}`);
  }

  function list([senses, limit, at]) {
    found = senses.slice(0, limit);
    more.hidden = senses.length <= limit;
    fill(more, `These are the first ${figure(limit)} senses. Show more…`);
    const hint = field.value.trim()
      ? "No other headword starts like that."
      : "Type the start of a headword.";
    fill(results, found.length ? found.map(result) : h("li.vacant", { role: "option" }, hint));
    choose(at);
  }

  const search = latest(async (limit, at) => {
    const sense = await active;
    const side = dictionary.value;
    const shown = [...sheet.entry.left, ...sheet.entry.right];
    const own = shown.filter((row) => row.side === side && !row.guest).map((row) => row.id);
    const query = { side, search: field.value.trim(), limit: limit + own.length + 1 };
    const senses = await get("senses", { ...query, near: sense.id });
    return [senses.filter(({ id }) => !own.includes(id)), limit, at];
  }, list);
  const field = h("input", {
    type: "text",
    role: "combobox",
    dir: "auto",
    autofocus: true,
    "aria-label": "Headword",
    "aria-controls": "results",
    "aria-expanded": true,
    oninput: () => (searching = guarded(() => search(PAGE, 0))),
    onkeydown(event) {
      const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!by) return;
      event.preventDefault();
      choose(chosen + by);
    },
  });
  const dictionary = h("select", {
    "aria-label": "Dictionary",
    onchange: () => (searching = guarded(() => search(PAGE, 0))),
  });
  const options = Object.entries(RELATIONS).map(([value, { name }]) =>
    h("option", { value }, capital(name)),
  );
  const relation = h("select", { "aria-label": "Relation" }, options);

  const content = [
    subject,
    field,
    hasSeveral() && dictionary,
    results,
    more,
    h("footer", relation, h("button.primary", "Link", h("kbd", { "aria-hidden": true }, "Enter"))),
  ];
  show(title, content, async () => {
    if ((await searching) === false || !found[chosen]) return false;
    if (visit !== state.visit) throw new Error(MOVED);
    const [left, right] = [await active, found[chosen]].sort(byDictionary);
    const pair = { left_id: left.id, right_id: right.id };
    return perform(() => decide([ruling(pair, relation.value)], pair), visit);
  });
  list([[], PAGE, 0]);
  searching = guarded(() => search(PAGE, 0)); // a project that was linked by meaning offers some
}
