// Every command, with its keys. Buttons, the keyboard and the help all come from this table.

import * as deciding from "./deciding.js";
import { askBulk } from "./dialogs/bulk.js";
import { askComment } from "./dialogs/comment.js";
import { askExport } from "./dialogs/export.js";
import { showHelp } from "./dialogs/help.js";
import { askLink } from "./dialogs/link.js";
import { showQuality } from "./dialogs/quality.js";
import { askName, showReviewers } from "./dialogs/reviewers.js";
import { $, h } from "./dom.js";
import { browse, perform, settleRefusal } from "./session.js";
import { changed, hasSeveral, state } from "./state.js";
import { RELATIONS, capital } from "./words.js";

const entry = () => state.sheet;
const sense = () => state.sheet?.sense();
const pair = () => state.sheet?.pair();
const target = () => state.sheet?.chosen?.().target;
const sighted = () => !state.blind;
const cursor = ([label, inMeanings = label], keys, move) => ({
  get label() {
    return hasSeveral() ? inMeanings : label;
  },
  keys,
  repeats: true,
  reads: true,
  can: entry,
  run() {
    move(state.sheet);
    changed("cursor");
  },
});
const BROWSING = { travels: true, reads: true };
const LOOKING = { instant: true, reads: true };
const [TWO, SEVERAL] = [{ several: false }, { several: true }];

// `can` says when a command applies. An `instant` one does not wait for earlier ones, so that
// typing goes to its field; one that `travels` may follow another onto the next entry. Any
// but one that only `reads` needs the reviewer's name. `several` keeps it to one kind of project.
export const GROUPS = {
  "The selected sense": {
    regroup: {
      label: "Move to the target's meaning",
      keys: ["M"],
      ...SEVERAL,
      can: target,
      run: deciding.moveToMeaning,
    },
    split: {
      label: "Split off",
      keys: ["T"],
      ...SEVERAL,
      can: () => entry()?.chosen?.().own?.length > 1,
      run: deciding.split,
    },
    join: { label: "Join the two meanings", keys: ["U"], ...SEVERAL, can: target, run: deciding.join },
  },
  "The selected pair": {
    ...Object.fromEntries(
      Object.entries(RELATIONS).map(([relation, { name }], i) => [
        relation,
        {
          label: capital(name),
          keys: [`${i + 1}`],
          can: pair,
          run: () => deciding.relate(relation),
        },
      ]),
    ),
    none: {
      label: "No link",
      keys: ["X", "Delete"],
      can: pair,
      run: () => deciding.relate("none"),
    },
    confirm: { label: "Confirm as shown", keys: ["Y"], can: pair, run: deciding.confirm },
    move: {
      label: "Move link here",
      keys: ["M"],
      ...TWO,
      can: () => entry()?.movable(),
      run: deciding.move,
    },
    only: {
      label: "Keep only this link",
      keys: ["O"],
      ...TWO,
      can: () => entry()?.rivals().length,
      run: deciding.keepOnly,
    },
    clear: {
      label: "Clear your decision",
      keys: ["0"],
      can: () => pair()?.reviewer,
      run: deciding.clear,
    },
    close: {
      label: "Close the dispute as shown",
      keys: ["D"],
      can: () => entry()?.disputes.some((it) => it === pair()),
      run: deciding.closeDispute,
    },
    alone: {
      label: "No counterpart",
      keys: ["N"],
      can: () => sense() && !sense().guest,
      run: deciding.toggleCounterpart,
    },
    link: { label: "Other headword…", keys: ["L"], can: sense, instant: true, run: askLink },
  },
  "Moving about": {
    down: cursor(["Next sense or link", "Next meaning"], ["↓", "J"], (sheet) => sheet.step(1)),
    up: cursor(["Previous sense or link", "Previous meaning"], ["↑", "K"], (sheet) => sheet.step(-1)),
    onward: cursor(["Next linked sense", "Target the next meaning"], ["Shift+↓", "Shift+J"], (sheet) =>
      sheet.leap(1),
    ),
    back: cursor(["Previous linked sense", "Target the one above"], ["Shift+↑", "Shift+K"], (sheet) =>
      sheet.leap(-1),
    ),
    right: cursor(["Pick a target on the right", "Next sense"], ["→"], (sheet) => sheet.turn("right")),
    left: cursor(["Back to the left", "Previous sense"], ["←"], (sheet) => sheet.turn("left")),
    less: cursor(["Next likeliest partner"], ["]"], (sheet) => sheet.cycle(1)),
    more: cursor(["Previous partner"], ["["], (sheet) => sheet.cycle(-1)),
    next: { label: "Next entry", keys: ["."], ...BROWSING, run: () => browse(1) },
    previous: { label: "Previous entry", keys: [","], ...BROWSING, run: () => browse(-1) },
    find: {
      label: "Find a headword",
      keys: ["/"],
      ...LOOKING,
      run: () => $("filters").search.select(),
    },
  },
  "The entry and the project": {
    accept: { label: "Accept entry", keys: ["Enter", "A"], can: entry, run: deciding.accept },
    skip: { label: "Skip", keys: ["S"], can: entry, run: deciding.skip },
    comment: { label: "Comment", keys: ["C"], can: entry, instant: true, run: askComment },
    reapply: {
      label: "Decide a reworded sense as before",
      keys: ["P"],
      can: () => entry()?.change()?.again.length,
      run: deciding.reapply,
    },
    change: {
      label: "Next change",
      keys: ["G"],
      reads: true,
      can: () => entry()?.entry.changes.length > 1,
      run: deciding.nextChange,
    },
    undo: {
      label: "Undo",
      keys: ["Z", "Ctrl+Z"],
      travels: true,
      can: () => state.status.undo,
      run: () => deciding.reverse("undo"),
    },
    redo: {
      label: "Redo",
      keys: ["Shift+Z", "Ctrl+Y", "Ctrl+Shift+Z"],
      travels: true,
      can: () => state.status.redo,
      run: () => deciding.reverse("redo"),
    },
    bulk: { label: "Bulk accept", keys: ["B"], can: sighted, instant: true, run: askBulk },
    quality: { label: "Quality", keys: ["Q"], can: sighted, ...LOOKING, run: showQuality },
    reviewers: { label: "Reviewers", keys: ["V"], ...LOOKING, run: showReviewers },
    export: { label: "Export", keys: ["E"], can: sighted, ...LOOKING, run: askExport },
    help: { label: "Keys", keys: ["?"], ...LOOKING, run: () => showHelp(GROUPS, offered) },
  },
};
const COMMANDS = Object.assign({}, ...Object.values(GROUPS));
const ARROWS = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→" };
const SIGNS = { Comma: ",", Period: ".", Slash: "/", BracketLeft: "[", BracketRight: "]" };

const offered = (command) => (command.several ?? hasSeveral()) === hasSeveral();
const applies = (command) => Boolean(state.status && (!command.can || command.can()));

export function run(name) {
  const command = COMMANDS[name];
  const attempt = () => applies(command) && command.run();
  if (!command.reads && !state.reviewer) askName();
  else if (command.instant && !state.refusal) attempt();
  else perform(attempt, command.travels ? null : state.visit);
}

export function button(name, { label = COMMANDS[name].label, hint = true, ...attributes } = {}) {
  const [key] = COMMANDS[name].keys;
  return h(
    "button",
    {
      type: "button",
      title: `${COMMANDS[name].label} (${key})`,
      disabled: !applies(COMMANDS[name]),
      "data-repeats": COMMANDS[name].travels,
      onclick: () => run(name),
      ...attributes,
    },
    label,
    hint && h("kbd", { "aria-hidden": true }, key),
  );
}

/** A key's name in the table. Digits, and the keys of other than Latin layouts, go by position. */
function keyName({ key, code, shiftKey, ctrlKey, metaKey }) {
  // Those layouts have letters on the keys of most signs, and their full stop on that of the slash.
  const foreign = /^[^ -~]$/u.test(key) || (code === "Slash" && key === (shiftKey ? "," : "."));
  const sign = shiftKey ? code === "Slash" && "?" : SIGNS[code];
  const name =
    (!shiftKey && /^Digit(\d)$/.exec(code)?.[1]) ||
    (foreign && (/^Key(\w)$/.exec(code)?.[1] || sign)) ||
    (ARROWS[key] ?? key.replace(/^[a-z]$/, capital));
  const shifted = shiftKey && /^[A-Z↑↓]$/.test(name);
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${shifted ? "Shift+" : ""}${name}`;
}

export function onKey(event) {
  // A dialog that has just closed may still have the focus.
  const target = event.target.closest("dialog:not([open])") ? document.body : event.target;
  if (event.altKey || event.isComposing || target.closest("dialog, input, select, textarea"))
    return;
  const key = keyName(event);
  if (key === "Enter" && target.closest("button, a")) return;
  if (state.refusal && key === (state.refusal.retry ? "R" : "Escape")) return settleRefusal(true);
  const bound = ([, command]) => state.status && offered(command) && command.keys.includes(key);
  const [name] = Object.entries(COMMANDS).find(bound) ?? [];
  if (!name) return;
  event.preventDefault();
  if (!event.repeat || COMMANDS[name].repeats) run(name); // a held key decides nothing twice
}
