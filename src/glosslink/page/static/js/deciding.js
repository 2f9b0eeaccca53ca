// The reviewer's changes.

import { toast } from "./dom.js";
import { get } from "./server.js";
import { advance, browse, loadQueue, open, reopen, save } from "./session.js";
import { ruling } from "./sheet.js";
import { changed, state } from "./state.js";
import { deed } from "./words.js";

export function decide(rulings, select = null) {
  const { sheet } = state;
  const { number, version, headword } = sheet.entry;
  const path = `entries/${number}/decide`;
  return save(`a decision on ${headword}`, path, { version, rulings }, (entry) => {
    sheet.take(entry);
    if (select) sheet.selectPair(select);
    else sheet.place({}, false);
    changed("entry", "cursor");
  });
}

export const relate = (relation) => decide([ruling(state.sheet.pair(), relation)]);
export const confirm = () => decide([ruling(state.sheet.pair())]);

export function move() {
  const link = state.sheet.movable();
  return decide([ruling(link, "none"), ruling(state.sheet.pair(), link.relation)]);
}

export function keepOnly() {
  const { sheet } = state;
  return decide([ruling(sheet.pair()), ...sheet.rivals().map((link) => ruling(link, "none"))]);
}

export function toggleCounterpart() {
  const { side, id, no_counterpart: marked } = state.sheet.sense();
  return decide([
    ruling({ left_id: null, right_id: null, [`${side}_id`]: id }, marked ? null : "none"),
  ]);
}

/** Give each reworded sense its old text's decisions, in place of what is proposed for it. */
export function reapply() {
  const { sheet } = state;
  const changes = sheet.entry.changes.filter((change) => change.again.length);
  const links = changes.flatMap(({ new: [heir] }) => sheet.linksOf(heir.side, heir.id));
  const dropped = links
    .filter((link) => link.status === "proposed")
    .map((link) => ruling(link, "none"));
  return decide([...dropped, ...changes.flatMap((change) => change.again)]);
}

export function accept() {
  const { entry, links } = state.sheet;
  const last = entry.history.findLast((action) => action.kind !== "comment");
  const mine = last?.kind === "accept" && last.reviewer === state.status.reviewer;
  if (mine && last.number === entry.version) return browse(1);
  const body = { version: entry.version, rulings: links.map((link) => ruling(link)) };
  return save(`accepting ${entry.headword}`, `entries/${entry.number}/accept`, body, () => {
    toast(`Accepted ${entry.headword}`);
    return advance();
  });
}

export function skip() {
  const { number, headword } = state.sheet.entry;
  return save(`skipping ${headword}`, `entries/${number}/skip`, {}, () => {
    toast(`Skipped ${headword}`);
    return advance();
  });
}

export function comment(sheet, text) {
  return save(
    `the comment “${text}”`,
    `entries/${sheet.entry.number}/comment`,
    { text },
    (history) => {
      sheet.entry.history = history;
      changed("entry", "cursor");
    },
  );
}

export function acceptBulk(preview) {
  return save("accepting in bulk", "bulk", preview, async () => {
    toast("Accepted in bulk. Z undoes it.");
    await loadQueue();
    const { number } = state.sheet?.entry ?? {};
    const listed = state.queue.entries.some((item) => item.number === number);
    await open(listed ? number : state.queue.entries[0]?.number);
  });
}

/** Undo or redo an action, and show the entry that it was about. */
export function reverse(how, action = state.status[how]) {
  return save(`the ${how}`, `actions/${action.number}/${how}`, {}, async () => {
    toast(`${how === "undo" ? "Undid" : "Redid"} ${deed(action)}`);
    const { sheet } = state;
    await loadQueue();
    if (!action.entry) return reopen();
    if (action.entry !== sheet?.entry.number) return open(action.entry);
    sheet.take(await get(`entries/${action.entry}`));
    return changed("entry", "cursor");
  });
}
