// Picking out words in a definition.

import { h } from "../dom.js";

// A run of letters, or one character of a script without spaces.
const SPACELESS = String.raw`\p{sc=Han}\p{sc=Hiragana}`;
const WORD = new RegExp(
  String.raw`([${SPACELESS}]|[[\p{L}\p{M}\p{N}_\u200c]--[${SPACELESS}]]+)`,
  "v",
);

const fold = (word) =>
  word
    .toLowerCase()
    .normalize("NFKD")
    .replace(/\p{Mn}/gu, "");

/** One side's definition, with a pair's `shared` spans marked. The server counts code points. */
export function marked(text, shared, side) {
  const letters = [...text];
  const part = (start, end) => letters.slice(start, end).join("");
  const parts = [];
  let done = 0;
  for (const [start, end] of shared[side] ?? []) {
    if (end <= done) continue; // a synonym may overlap a shared word
    parts.push(part(done, start), h("mark", part(Math.max(start, done), end)));
    done = end;
  }
  return [parts, part(done)];
}

/** A text, with the words that another one lacks wrapped in `tag`. */
export function contrasted(text, another, tag) {
  const words = new Set(another.split(WORD).map(fold));
  const shown = (part, i) => (i % 2 && !words.has(fold(part)) ? h(tag, part) : part);
  return another ? text.split(WORD).map(shown) : text;
}
