// The reviewer's changes.

import { toast } from "./dom.js";
import { keepDraft } from "./drafts.js";
import { get } from "./server.js";
import { advance, browse, display, loadQueue, open, openNext, reopen, save } from "./session.js";
import { ruling } from "./sheet.js";
import { changed, nameOf, senseName, state } from "./state.js";
import { STATES, deed, named } from "./words.js";

/** Save a change to the open entry, and show the result, with the pair to `select`. */
function amend(how, body, select = null) {
  const { sheet } = state;
  const { number, version, headword } = sheet.entry;
  const path = `entries/${number}/${how}`;
  return save(`a decision on ${headword}`, path, { version, ...body }, (entry) => {
    if (entry.number === number) sheet.take(entry);
    else display(entry); // both senses are another entry's
    if (select && state.sheet.has(select)) state.sheet.selectPair(select);
    else state.sheet.place({}, false);
    changed("entry", "cursor");
  });
}

export const decide = (rulings, select) => amend("decide", { rulings }, select);
export const reapply = () => amend(`changes/${state.sheet.change().number}/reapply`, {});

export const closeDispute = () => amend("close", { rulings: [ruling(state.sheet.pair())] });

export function relate(relation) {
  const { sheet } = state;
  const guests = sheet.sense("left").guest && sheet.sense("right").guest;
  return decide([ruling(sheet.pair(), relation)], guests && sheet.pair());
}

export function clear() {
  const { reviewer, reviewers, follows } = state.sheet.pair();
  if (follows) return toast("This follows from other decisions. Change those, or decide the pair.");
  if (reviewers.includes(state.reviewer)) return relate(null);
  return toast(`Only ${reviewer} can clear this. To overrule it, decide the pair.`);
}

export const confirm = () => relate(state.sheet.pair().relation);

export function move() {
  const link = state.sheet.movable();
  return decide([ruling(link, "none"), ruling(state.sheet.pair(), link.relation)]);
}

export function keepOnly() {
  const { sheet } = state;
  return decide([ruling(sheet.pair()), ...sheet.rivals().map((link) => ruling(link, "none"))]);
}

const group = (senses) => amend("group", { senses: senses.map(({ id }) => id) });

export const split = () => group([state.sheet.sense()]);

/** A sense takes the place of its own dictionary's in the meaning that it moves to. */
export function moveToMeaning() {
  const { sheet } = state;
  const [sense, { target }] = [sheet.sense(), sheet.chosen()];
  const rivals = sheet.rivalsIn(target, sense);
  const others = target.filter((other) => !rivals.includes(other));
  if (!others.length) return toast(`${nameOf(sense.side)} keeps those two senses apart.`);
  if (rivals.length) toast(`${senseName(sense)} takes the place of ${senseName(rivals[0])}`);
  return group([sense, ...others]);
}

export function join() {
  const { sheet } = state;
  const { own, target } = sheet.chosen();
  const sense = own.find((it) => sheet.rivalsIn(target, it).length);
  if (!sense) return group([...own, ...target]);
  const [rival] = sheet.rivalsIn(target, sense);
  return toast(`${senseName(sense)} and ${senseName(rival)} cannot share a meaning. Move one sense.`);
}

export function toggleCounterpart() {
  const { side } = state.sheet;
  const { id, no_counterpart: marked, marked_by: names } = state.sheet.sense();
  if (marked && !names.includes(state.reviewer))
    return toast(`Only ${names.join(" and ")} can lift this mark. To overrule it, link the sense.`);
  return decide([
    ruling({ left_id: null, right_id: null, [`${side}_id`]: id }, marked ? null : "none"),
  ]);
}

export function nextChange() {
  const { sheet } = state;
  const { changes } = sheet.entry;
  sheet.turnTo(sheet.unread()[0] ?? changes[changes.indexOf(sheet.change()) + 1] ?? changes[0]);
  changed("entry", "cursor");
}

export function accept() {
  const { sheet } = state;
  if (sheet.unread().length) return nextChange();
  const { number, headword, version, history } = sheet.entry;
  const last = history.findLast((action) => action.kind !== "comment");
  const mine = last?.kind === "accept" && last.reviewer === state.reviewer;
  if (mine && last.number === version) return browse(1);
  const body = { version, rulings: sheet.links.map((link) => ruling(link)) };
  return save(`accepting ${headword}`, `entries/${number}/accept`, body, (entry) => {
    toast(`Accepted ${headword}`);
    sheet.take(entry); // it stays open if the next one cannot be read
    changed("entry", "cursor");
    return advance();
  });
}

export function skip() {
  const { number, headword, state: now } = state.sheet.entry;
  const sampled = now === "bulk" && state.filter.state === "audit";
  if (!["open", "changed"].includes(now) && !sampled) {
    toast(`${headword} stays as it is: ${STATES[now]}`);
    return advance();
  }
  return save(`skipping ${headword}`, `entries/${number}/skip`, {}, () => {
    toast(`Skipped ${headword}`);
    return advance();
  });
}

export function comment(sheet, text) {
  const { number } = sheet.entry;
  return save(`the comment “${text}”`, `entries/${number}/comment`, { text }, ({ history }) => {
    sheet.takeComments(history.filter(({ kind }) => kind === "comment"));
    keepDraft(number, "");
  });
}

export function acceptBulk(preview) {
  return save("accepting in bulk", "bulk", preview, async () => {
    toast("Accepted in bulk. Z undoes it.");
    await loadQueue();
    const { number } = state.sheet?.entry ?? {};
    const listed = state.queue.entries.some((item) => item.number === number);
    await (listed ? open(number) : openNext());
  });
}

function said([left, right, relation]) {
  if (!relation) return left && right ? "clearing a decision" : "lifting “no counterpart”";
  return `“${left && right ? named(relation) : "no counterpart"}”`;
}

/** Undo or redo an action, and show the entry and the pair that it was about. */
export function reverse(how, action = state.status[how]) {
  return save(`the ${how}`, `actions/${action.number}/${how}`, {}, async ([first]) => {
    const what = first && action.kind === "decide" && `${said(first)} on ${action.headword}`;
    toast(`${how === "undo" ? "Undid" : "Redid"} ${what || deed(action)}`);
    await loadQueue();
    if (!action.entry) return reopen();
    if (action.entry !== state.sheet?.entry.number) await open(action.entry);
    else state.sheet.take(await get(`entries/${action.entry}`));
    if (first) state.sheet.selectRuling(first);
    return changed("entry", "cursor");
  });
}
