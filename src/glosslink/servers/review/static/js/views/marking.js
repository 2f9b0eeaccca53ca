// Picking out words in a definition.

import { h } from "../dom.js";

// Words as the model cuts them: a run of letters, or one character of a script without spaces.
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

function wrap(text, tag, chosen) {
  return text.split(WORD).map((part, i) => (i % 2 && chosen(fold(part)) ? h(tag, part) : part));
}

/** One side's definition, with a pair's `shared` words marked. */
export function marked(text, shared, side) {
  const words = new Set(
    shared.split(" ").map((match) => match.split("~").at(side === "left" ? 0 : -1)),
  );
  return wrap(text, "mark", (word) => words.has(word));
}

/** A text, with the words that another one lacks wrapped in `tag`. */
export function contrasted(text, another, tag) {
  const words = new Set(another.split(WORD).map(fold));
  return another ? wrap(text, tag, (word) => !words.has(word)) : text;
}
