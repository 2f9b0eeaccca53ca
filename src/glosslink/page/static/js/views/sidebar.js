// The queue, and its search and filters.

import { $, fill, h } from "../dom.js";
import { get } from "../server.js";
import { first, lengthen, loadQueue, loadStatus, open, perform, reading } from "../session.js";
import { on, state } from "../state.js";
import { RELATIONS, STATES, capital, count, figure } from "../words.js";
import { focusBoard } from "./board.js";

const form = $("filters");
let widened = false; // a search looks beyond the queue, until it is cleared

const visit = (number) => open(number).then(loadStatus);

function readFilter() {
  const [low, high] = form.confidence.value.split(" ");
  const pos = form.pos.value === "*" ? null : form.pos.value;
  const relation = form.relation.value || null;
  state.filter = { search: form.search.value, state: form.state.value, pos, relation, low, high };
  state.limit = 50;
  for (const menu of form.querySelectorAll("select"))
    menu.classList.toggle("set", menu.selectedIndex);
}

function openFirst() {
  readFilter();
  document.activeElement.blur();
  perform(() => loadQueue().then(() => visit(first(state.queue.entries))));
}

/** Drop every filter but the state. */
export function setFilter(name) {
  form.reset();
  form.state.value = name;
  widened = false;
  openFirst();
}

function onSearch() {
  const searching = Boolean(form.search.value.trim());
  if (searching ? form.state.value === "to-review" : widened) {
    form.state.value = searching ? "all" : "to-review";
    widened = searching;
  }
  readFilter();
  reading(loadQueue);
}

function row(listed) {
  const current = listed.number === state.sheet?.entry.number;
  const item = current ? { ...listed, ...state.sheet.entry } : listed;
  const [visitor] = Object.entries(state.status.others).find(([, n]) => n === item.number) ?? [];
  const kind = item.disputed ? "disputed" : item.state;
  const title = `${count(item.senses, "sense")}, ${count(item.errors, "error")} expected`;
  return h(
    "li",
    h(
      "button.quiet",
      {
        "aria-current": current,
        tabindex: current || (!state.sheet && listed === state.queue.entries[0]) ? 0 : -1,
        title,
        onclick: () => perform(() => visit(item.number)),
      },
      h("bdi.word", item.headword),
      h("small", item.pos),
      visitor || !["open", "unshared"].includes(kind)
        ? h("span.badge.push", { class: !visitor && kind }, visitor ?? STATES[kind] ?? kind)
        : h("small.push", kind === "open" ? count(item.senses, "sense") : "1 side"),
    ),
  );
}

function showQueue() {
  if (!state.queue) return;
  const { total, entries } = state.queue;
  const filtered = form.search.value || form.querySelector(".set");
  const clear = h("button.quiet", { onclick: () => setFilter("to-review") }, "Clear filters");
  fill(
    $("total"),
    count(total, "entry", "entries"),
    filtered ? clear : total > 1 && h("span", "most rewarding first"),
  );
  const onclick = () => reading(() => lengthen(entries.length + 100));
  const more = h(
    "li",
    h("button.quiet.soft", { onclick }, `${figure(total - entries.length)} more…`),
  );
  const nothing = h("li.vacant", filtered ? "No entry matches." : "Nothing is waiting.");
  fill($("queue"), total ? entries.map(row) : nothing, total > entries.length && more);
}

export async function prepareFilters() {
  const option = (value, label) => h("option", { value }, label);
  form.relation.append(
    ...Object.entries(RELATIONS).map(([id, { name }]) => option(id, capital(name))),
  );
  form.pos.append(...(await get("parts-of-speech")).map((pos) => option(pos, pos || "not stated")));
}

form.search.oninput = onSearch;
form.onchange = ({ target }) => {
  if (target === form.search) return;
  widened &&= target !== form.state;
  readFilter();
  perform(() => loadQueue().then(() => visit(first(state.queue.entries))));
};
form.onsubmit = (event) => event.preventDefault();
form.onkeydown = (event) => {
  if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.target !== form.search) return focusBoard();
  if (event.key === "Enter") return openFirst();
  form.search.value = "";
  onSearch();
  return focusBoard();
};

let visitors = "";
on("queue entry", showQueue);
on("visit", () =>
  queueMicrotask(() => {
    $("queue").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }),
);
on("status", () => {
  if (visitors !== (visitors = JSON.stringify(state.status.others))) showQueue();
});
