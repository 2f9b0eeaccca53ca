// Comments that were typed, and are not known to be saved. The browser keeps them until they are.

import { changed, state } from "./state.js";

const key = (number) => `draft on ${number} in ${state.status.project} by ${state.reviewer}`;

export function keepDraft(number, text) {
  if (text.trim()) localStorage.setItem(key(number), text);
  else localStorage.removeItem(key(number));
  changed("draft");
}

/** The open entry's draft. One that the server turns out to have is a draft no longer. */
export function unsent() {
  const { sheet, reviewer } = state;
  if (!sheet) return "";
  const text = localStorage.getItem(key(sheet.entry.number)) ?? "";
  const last = sheet.comments().findLast((comment) => comment.reviewer === reviewer);
  return last?.text === text.trim() ? "" : text;
}
