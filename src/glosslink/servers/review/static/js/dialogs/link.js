// Linking the active sense to one under any headword of the other dictionary.

import { decide } from "../deciding.js";
import { fill, h } from "../dom.js";
import { get, latest } from "../server.js";
import { perform } from "../session.js";
import { ruling } from "../sheet.js";
import { state } from "../state.js";
import { definition } from "../views/texts.js";
import { RELATIONS, capital, figure, other } from "../words.js";
import { guarded, show } from "./dialog.js";

const PAGE = 50; // senses

export function askLink() {
  const { sheet, visit, status } = state;
  const sense = sheet.sense();
  const side = other(sense.side);
  let [found, chosen, searching] = [[], 0, null];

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
      ? "No headword starts like that."
      : "Type the start of a headword.";
    fill(results, found.length ? found.map(result) : h("li.vacant", { role: "option" }, hint));
    choose(at);
  }

  const search = latest(async (limit, at) => {
    const query = { side, search: field.value.trim(), limit: limit + 1, near: sense.id };
    return [await get("senses", query), limit, at];
  }, list);
  const field = h("input", {
    type: "text",
    role: "combobox",
    dir: "auto",
    autofocus: true,
    placeholder: `Headword in ${status.names[side]}`,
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
  const options = Object.entries(RELATIONS).map(([value, { name }]) =>
    h("option", { value }, capital(name)),
  );
  const relation = h("select", { "aria-label": "Relation" }, options);

  const content = [
    definition(sense),
    field,
    results,
    more,
    h("footer", relation, h("button.primary", "Link", h("kbd", { "aria-hidden": true }, "Enter"))),
  ];
  show(`Link ${sense.side} ${sense.number} to another headword`, content, async () => {
    if ((await searching) === false || !found[chosen]) return false;
    if (visit !== state.visit) throw new Error("the page has moved on; close this and try again");
    const pair = { [`${sense.side}_id`]: sense.id, [`${side}_id`]: found[chosen].id };
    return perform(() => decide([ruling(pair, relation.value)], pair), visit);
  });
  list([[], PAGE, 0]);
  searching = guarded(() => search(PAGE, 0)); // a project that was linked by meaning offers some
}
