// Running commands one after another, saving, and moving through the queue.

import { $, toast } from "./dom.js";
import { Meanings } from "./meanings.js";
import { Refusal, get, latest, posting } from "./server.js";
import { Sheet } from "./sheet.js";
import { changed, hasSeveral, placeOf, state } from "./state.js";

let last = Promise.resolve();

function enqueue(task) {
  const turn = (last = last.then(task).catch(reportError));
  document.body.ariaBusy = true;
  turn.then(() => (document.body.ariaBusy = turn !== last));
}

/** Commands wait their turn. One that was given for a `visit` never acts on a later entry, and
 * none runs until a change that was not saved has been dealt with. */
export function perform(command, visit = null) {
  enqueue(async () => {
    if (state.refusal) $("alert").animate({ opacity: [0.3, 1] }, 300);
    else if (visit === null || visit === state.visit) await reading(command);
  });
}

/** Resolves when the commands given so far are done. */
export const idle = () => last;

export async function reading(task) {
  try {
    await task();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    state.offline = error.message;
    changed("alert");
  }
}

/** Post a change, and only then go on. The page never shows as saved what the server lacks. */
export const save = (what, path, body, then) => attempt(what, posting(path, body), then);

async function attempt(what, send, then, before = null) {
  let answer;
  state.saving = true;
  changed("saving");
  try {
    answer = await send();
  } catch ({ message, status }) {
    const stale = status === 409;
    // Without the server's own refusal, the change may have been saved all the same.
    const unsure = before?.unsure || !(status < 500 || status === 507);
    const retry = stale ? null : () => attempt(what, send, then, { unsure });
    const refusal = (state.refusal = { what, message, retry, unsure });
    if (stale) {
      await reopen(); // it fails if the refusal was another project's
      refusal.unsure = false;
    }
    return;
  } finally {
    state.saving = false;
    changed("saving", "alert");
  }
  await then(answer);
  if (before) toast(`Saved ${what}`);
  await loadStatus();
}

export function settleRefusal(again) {
  const { refusal } = state;
  const { retry } = refusal;
  state.refusal = null;
  changed("alert");
  if (retry) perform(again ? retry : () => showSaved(refusal));
}

/** Until the server can say what it has, a change that it may have is still in doubt. */
async function showSaved(refusal) {
  try {
    await reopen();
    await loadStatus();
  } catch (error) {
    if (refusal.unsure) state.refusal = refusal;
    throw error;
  }
}

/** What tells that the list is out of date: anybody's action, an update, or learning. */
const revision = (status) => JSON.stringify([status.latest, status.progress]);

export const loadStatus = latest(
  () => get("status", { entry: state.sheet?.entry.number }),
  (status) => {
    const stale = state.queue && revision(status) !== revision(state.status);
    Object.assign(state, { status, offline: null });
    changed("status", "alert");
    const { sheet } = state;
    const current = sheet?.entry.number === status.entry && !state.saving;
    if (current && sheet.takeComments(status.comments)) changed("notes");
    if (stale) enqueue(() => reading(() => loadQueue(true)));
  },
);

/** With `steady`, the open entry keeps its place in the list until the reviewer leaves it. */
export const loadQueue = latest(
  async (steady = false) => {
    const { filter, limit } = state;
    return { ...(await get("queue", { ...filter, limit })), filter, steady };
  },
  (queue) => {
    const same = queue.steady && queue.filter === state.queue?.filter;
    const at = same ? place(state.sheet?.entry.number) : -1;
    if (at >= 0) {
      const item = state.queue.entries[at];
      queue.entries = queue.entries.filter(({ number }) => number !== item.number);
      queue.entries.splice(at, 0, item);
    }
    state.queue = queue;
    changed("queue");
  },
);

/** Show an entry, or with none, the screen for an empty queue. */
export function display(entry, before = null) {
  state.sheet = entry && new (entry.meanings.length ? Meanings : Sheet)(entry, before);
  state.visit++;
  history.replaceState(null, "", `./${location.search}${entry ? `#${entry.number}` : ""}`);
  changed("visit", "entry", "cursor");
}

async function read(number) {
  const entry = await get(`entries/${number}`);
  const known = ({ side }) => placeOf(side) >= 0 && hasSeveral() === entry.meanings.length > 0;
  if (![...entry.left, ...entry.right].every(known)) await loadStatus(); // a dictionary was added
  return entry;
}

export const open = async (number) => display(number ? await read(number) : null);

/** Open the first entry, from a place in the list on, that no other reviewer has open. */
export const openNext = async (start = 0) => open(await get("next", { ...state.filter, start }));

/** Show the open entry as it stands now, with the same pair selected. */
export function reopen() {
  const { sheet } = state;
  const again = async () => display(await read(sheet.entry.number), sheet);
  return Promise.all([sheet ? again() : openNext(), loadQueue(true)]);
}

const place = (number) => state.queue.entries.findIndex((item) => item.number === number);

/** After an entry is dealt with: on to the first that was not above it. The list may have lost
 * any of those, or changed its order. A sample ends at its first unread entry, so that is next. */
export async function advance() {
  if (state.filter.state === "audit") return loadQueue().then(() => openNext());
  const { number } = state.sheet.entry;
  const at = place(number);
  const passed = new Set([number, ...state.queue.entries.slice(0, at + 1).map((it) => it.number)]);
  await lengthen(at);
  const next = state.queue.entries.findIndex((item) => !passed.has(item.number));
  return next < 0 && place(number) >= 0 ? open(number) : openNext(Math.max(next, 0));
}

export async function browse(by) {
  const at = place(state.sheet?.entry.number);
  if (at + 1 >= state.limit) await lengthen(at);
  const next = state.queue.entries[at < 0 ? 0 : at + by];
  if (next) await open(next.number).then(loadStatus);
}

/** Load the queue, with room beyond a place in it. */
export function lengthen(at) {
  state.limit = Math.min(Math.max(state.limit, at + 25), 5000);
  return loadQueue();
}
