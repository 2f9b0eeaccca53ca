// The dictionaries' and reviewers' own words, each in its own direction.

import { h } from "../dom.js";
import { when } from "../words.js";

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff\u{1e800}-\u{1efff}]/u;

/** The direction of most words. A browser would go by the first, which may be a Latin name. */
export function direction(...texts) {
  const words = texts.join(" ").match(/[\p{L}\p{M}]+/gu) ?? [];
  const leftward = words.filter((word) => RIGHT_TO_LEFT.test(word)).length;
  return leftward && 2 * leftward >= words.length ? "rtl" : "ltr";
}

export const written = (sense, text) => ({
  dir: direction(sense.headword, text),
  lang: sense.language || null,
});

/** A sense's labels and definition; if `named`, after its headword and part of speech. */
export function definition(sense, named = true) {
  const { headword, pos, labels } = sense;
  const part = (tag, text) => text && [h(tag, { dir: "auto" }, text), " "];
  return h(
    "p.definition",
    written(sense, sense.definition),
    named && [part("b", headword), part("i", pos)],
    part("i", labels),
    h("span", sense.definition),
  );
}

export const remark = ({ reviewer, time, text }) =>
  h(
    "p.comment",
    h("b", h("bdi", reviewer)),
    h("span.soft", ` · ${when(time)} · `),
    h("bdi", { dir: direction(text) }, text),
  );
