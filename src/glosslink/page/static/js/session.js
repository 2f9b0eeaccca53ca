// Running commands one after another, saving, and moving through the queue.

import { $ } from "./dom.js";
import { Refusal, get, latest, post } from "./server.js";
import { Sheet } from "./sheet.js";
import { changed, state } from "./state.js";

let last = Promise.resolve();

/** Commands wait their turn. One that was given for a `visit` never acts on a later entry, and
 * none runs until a change that was not saved has been dealt with. */
export function perform(command, visit = null) {
  last = last
    .then(async () => {
      if (state.refusal) $("alert").animate({ opacity: [0.3, 1] }, 300);
      else if (visit === null || visit === state.visit) await reading(command);
    })
    .catch(reportError);
}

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
export async function save(what, path, body, then) {
  let answer;
  state.saving = true;
  changed("saving");
  try {
    answer = await post(path, body);
  } catch (error) {
    const stale = error.status === 409;
    const retry = stale ? null : () => save(what, path, body, then);
    state.refusal = { what, message: error.message, retry };
    if (stale) await Promise.all([reopen(), loadQueue()]);
    return;
  } finally {
    state.saving = false;
    changed("saving", "alert");
  }
  await then(answer);
  await loadStatus();
}

export function settleRefusal(again) {
  const { retry } = state.refusal;
  state.refusal = null;
  changed("alert");
  if (retry) perform(again ? retry : reopen);
}

export const loadStatus = latest(
  () => get("status", { entry: state.sheet?.entry.number }),
  (status) => {
    Object.assign(state, { status, offline: null });
    changed("status", "alert");
  },
);

export const loadQueue = latest(
  () => get("queue", { ...state.filter, limit: state.limit }),
  (queue) => {
    state.queue = queue;
    changed("queue");
  },
);

/** Show an entry, or with no number, the screen for an empty queue. */
export async function open(number) {
  state.sheet = number ? new Sheet(await get(`entries/${number}`)) : null;
  state.visit++;
  history.replaceState(null, "", number ? `#${number}` : ".");
  changed("visit", "entry", "cursor");
}

export const reopen = () => open(state.sheet?.entry.number ?? first(state.queue.entries));

/** The first entry that no other reviewer has open, or else the first. */
export function first(entries) {
  const taken = Object.values(state.status.others);
  return (entries.find((item) => !taken.includes(item.number)) ?? entries[0])?.number;
}

const place = (number) => state.queue.entries.findIndex((item) => item.number === number);

/** After an entry is dealt with: on to the one that follows it, or that has taken its place. */
export async function advance() {
  const { number } = state.sheet.entry;
  const before = place(number);
  await lengthen(before);
  const { entries } = state.queue;
  const now = place(number);
  if (now >= 0) return open(entries[now + 1]?.number ?? number);
  return open(first(entries.slice(Math.max(before, 0))) ?? first(entries));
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
