// An entry of three or more dictionaries, as its meanings. The left cursor is on the selected
// sense, and the right one on its target: a sense to compare it with, whose meaning it can move to.

import { Sheet, outline } from "./sheet.js";
import { byDictionary } from "./state.js";

const endsOf = (pair) => [pair.left_id, pair.right_id];

export class Meanings extends Sheet {
  /** Proposals change with each decision here, since they follow from the meanings. */
  take(entry) {
    this.pairs = null;
    super.take(entry);
  }

  arrange({ left, right, meanings }) {
    const all = [...left, ...right].sort(byDictionary);
    const sides = [...new Set(all.map((sense) => sense.side))];
    const senses = sides.flatMap((side) => outline(all.filter((sense) => sense.side === side)));
    this.meanings = meanings.map((ids) => senses.filter(({ id }) => ids.includes(id)));
    return { left: this.meanings.flat(), right: this.meanings.flat() };
  }

  meaningOf(id) {
    return this.meanings.find((meaning) => meaning.some((sense) => sense.id === id));
  }

  /** The selected sense's meaning, and the target's if that is another. */
  chosen() {
    const [own, target] = [this.meaningOf(this.cursor.left), this.meaningOf(this.cursor.right)];
    return { own, target: own && target !== own ? target : undefined };
  }

  /** The earlier dictionary's sense is on the pair's left. */
  pair() {
    const senses = [this.sense("left"), this.sense("right")];
    if (senses.includes(undefined) || senses[0].side === senses[1].side) return null;
    const [left, right] = senses.sort(byDictionary);
    return this.between(left.id, right.id);
  }

  touches(pair, { id }) {
    return endsOf(pair).includes(id);
  }

  /** The senses of a meaning that a dictionary keeps apart from this one. */
  rivalsIn(meaning, sense) {
    return meaning.filter(({ side, key }) => side === sense.side && key === sense.key);
  }

  select(_, id) {
    if (id === undefined) return;
    const [best] = this.candidates(null, id);
    this.side = "left";
    this.place({ left: id, right: best && endsOf(best).find((end) => end !== id) }, false);
  }

  selectPair(pair) {
    const [left, right] = pair.right_id === this.cursor.left ? endsOf(pair).reverse() : endsOf(pair);
    this.place({ left, right }, true);
  }

  /** Aim at a meaning: at the likeliest partner in it. */
  aim(meaning) {
    const pairs = this.candidates(null, this.cursor.left).flatMap(endsOf);
    const ids = meaning.map(({ id }) => id).filter((id) => id !== this.cursor.left);
    this.place({ right: pairs.find((id) => ids.includes(id)) ?? meaning[0].id }, true);
  }

  /** Up or down to another meaning, and if possible to the same dictionary's sense in it. */
  step(by) {
    const next = this.meanings[this.meanings.indexOf(this.chosen().own) + by];
    const same = next?.find(({ side }) => side === this.sense()?.side);
    this.select("left", (same ?? next?.[0])?.id);
  }

  /** Move the target up or down a meaning. */
  leap(by) {
    const { own, target } = this.chosen();
    const next = this.meanings[this.meanings.indexOf(target ?? own) + by];
    if (next) this.aim(next);
  }

  /** To the sense before or after the selected one. */
  turn(side) {
    const senses = this.rows.left;
    this.select("left", senses[senses.indexOf(this.sense()) + (side === "left" ? -1 : 1)]?.id);
  }
}
