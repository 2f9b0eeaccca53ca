// The queue, and its search and filters.

import { FIRST_CHECK } from "../dialogs/quality.js";
import { $, fill, h, listen } from "../dom.js";
import { get } from "../server.js";
import { lengthen, loadQueue, loadStatus, open, openNext, perform, reading } from "../session.js";
import { hasSeveral, on, sharedEntries, state } from "../state.js";
import { RELATIONS, STATES, capital, count, figure } from "../words.js";
import { focusBoard } from "./board.js";

const form = $("filters");
const LARGE = 500; // entries; a larger project is too much to read, and starts with a sample
let widened = null; // the list that a search looks beyond, until it is cleared

const visit = (number) => open(number).then(loadStatus);

const fields = () => [...form.elements];

/** The list that shows without any filter. */
export const home = () => (state.blind ? "by-others" : "to-review");

function isSet(field) {
  if (field === form.state) return field.value !== home();
  return field.matches("input") ? field.value.trim() : field.selectedIndex > 0;
}

export const narrowed = () => fields().some(isSet);

/** Whether the list is the random sample, with no filter that would make it a choice. */
export const sampling = () =>
  form.state.value === "audit" && fields().filter(isSet).length === 1;

/** Take the filter from the form, and keep it in the address for a reload. */
function readFilter() {
  form.state.querySelector("[value=disputed]").disabled = state.blind;
  if (state.blind && form.state.value === "disputed") form.state.value = home();
  const [low, high] = form.confidence.value.split(" ");
  const pos = form.pos.value === "*" ? null : form.pos.value;
  const relation = form.relation.value || null;
  state.filter = { search: form.search.value, state: form.state.value, pos, relation, low, high };
  for (const name of ["first", "last", "gaps"]) state.filter[name] = form[name].value || null;
  state.limit = 50;
  const address = new URL(location.pathname + location.hash, location);
  for (const field of fields()) {
    field.classList.toggle("set", Boolean(isSet(field)));
    if (isSet(field)) address.searchParams.set(field.name, field.value);
  }
  history.replaceState(null, "", address);
}

/** A search opens the word that was asked for, whoever else has it open. */
function openFirst() {
  readFilter();
  perform(async () => {
    await loadQueue();
    await (form.search.value.trim() ? open(state.queue.entries[0]?.number) : openNext());
    await loadStatus();
  });
}

function leave() {
  document.activeElement.blur();
  focusBoard();
}

/** Drop every filter but the state. */
export function setFilter(name) {
  form.reset();
  form.state.value = name;
  widened = null;
  leave();
  openFirst();
}

function onSearch() {
  const searching = Boolean(form.search.value.trim());
  if (searching ? [home(), "audit"].includes(form.state.value) : widened)
    [form.state.value, widened] = searching ? ["all", form.state.value] : [widened, null];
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
      h("span.name", h("bdi.word", item.headword), " ", h("small", item.pos)),
      visitor || !["open", "unshared"].includes(kind)
        ? h("span.badge.push", { class: !visitor && kind }, visitor ?? STATES[kind] ?? kind)
        : h("small.push", kind === "open" ? count(item.senses, "sense") : "1 side"),
    ),
  );
}

// These stay in the page while a search refreshes the list, or a click under way would be lost.
const tally = new Text();
const clear = h("button.quiet", { onclick: () => setFilter(home()) }, "Clear filters");

function showQueue() {
  if (!state.queue) return;
  const { total, entries } = state.queue;
  const filtered = narrowed();
  tally.data = count(total, "entry", "entries");
  const order = total > 1 && !state.blind && h("span", "most rewarding first");
  if (!(filtered && clear.isConnected)) fill($("total"), tally, filtered ? clear : order);
  const onclick = () => reading(() => lengthen(entries.length + 100));
  const more = h(
    "li",
    h("button.quiet.soft", { onclick }, `${figure(total - entries.length)} more…`),
  );
  const nothing = h("li.vacant", filtered ? "No entry matches." : "Nothing is waiting.");
  fill($("queue"), total ? entries.map(row) : nothing, total > entries.length && more);
}

const option = (value, label) => h("option", { value }, label);

async function loadPartsOfSpeech() {
  const known = [...form.pos.options].map(({ value }) => value);
  const added = (await get("parts-of-speech")).filter((pos) => !known.includes(pos));
  form.pos.append(...added.map((pos) => option(pos, pos || "not stated")));
}

function offerDictionaries() {
  form.gaps.hidden = form.state.querySelector("[value=conflict]").hidden = !hasSeveral();
  const added = state.status.dictionaries.slice(form.gaps.length - 1);
  form.gaps.append(...added.map(([, name]) => option(name, `Gaps in ${name}`)));
}

function startsWithSample() {
  const { done } = state.status.progress.entries;
  return !state.blind && !location.hash && sharedEntries() > LARGE && done < FIRST_CHECK;
}

export async function prepareFilters() {
  form.relation.append(
    ...Object.entries(RELATIONS).map(([id, { name }]) => option(id, capital(name))),
  );
  offerDictionaries();
  await loadPartsOfSpeech();
  form.state.value = startsWithSample() ? "audit" : home();
  const kept = new URLSearchParams(location.search);
  for (const field of fields().filter(({ name }) => kept.has(name))) {
    field.value = kept.get(field.name);
    if (field.selectedIndex < 0) field.selectedIndex = 0;
  }
  widened = kept.has("search") && form.state.value === "all" ? home() : null;
  readFilter();
  await loadQueue();
}

// A choice from an opened menu hands the keyboard back. Keys that step through a closed one do not,
// since the next of them would be taken for a command.
let stepping = false;
listen(form.search, { oninput: onSearch });
listen(form, {
  onpointerdown: () => (stepping = false),
  onfocusout: () => (stepping = false),
  onsubmit: (event) => event.preventDefault(),
  onchange({ target }) {
    if (target === form.search) return;
    if (target === form.state) widened = null;
    if (!stepping && target.matches("select")) leave();
    openFirst();
  },
  onkeydown(event) {
    stepping = event.target !== form.search && event.key !== " " && !event.altKey;
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    leave();
    if (event.target !== form.search) return;
    if (event.key === "Enter") return openFirst();
    form.search.value = "";
    onSearch();
  },
});

let [visitors, edition] = ["", null];
on("queue entry", showQueue);
on("visit", () =>
  queueMicrotask(() => {
    $("queue").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }),
);
on("status", () => {
  if (visitors !== (visitors = JSON.stringify(state.status.others))) showQueue();
  if (edition === (edition = state.status.edition) || !state.queue) return;
  offerDictionaries();
  reading(loadPartsOfSpeech);
});
