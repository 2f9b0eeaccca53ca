// An entry, laid out for reading, with a cursor in each column. The two cursors make a pair.

import { other } from "./words.js";

const isLink = (pair) => pair.relation !== "none";
export const isUnread = (pair) => ["proposed", "bulk"].includes(pair.status);
const key = (left, right) => `${left}\n${right}`;
const keyOf = (pair) => key(pair.left_id, pair.right_id);
export const ruling = (pair, relation = pair.relation) => [pair.left_id, pair.right_id, relation];

const byLikelihood = (a, b) => isLink(b) - isLink(a) || b.confidence - a.confidence;

const UNDECIDED = { reviewers: [], verdicts: {}, shared: "", reasons: [] };

export class Sheet {
  stops = []; // every pair that has been a link, in the order in which the cursor visits them
  read = new Set(); // the changes that have been on screen

  /** A sheet of the same entry that was open `before` hands its selection on. */
  constructor(entry, before = null) {
    this.take(entry);
    this.side = this.rows.left.length ? "left" : "right";
    this.cursor = { right: this.rows.right[0]?.id };
    this.select("left", this.rows.left[0]?.id);
    // Start where attention is needed.
    const [pair] = [...this.disputes, ...this.doubts.filter(isUnread)];
    if (pair) this.selectPair(pair);
    if (entry.changes.length) this.turnTo(entry.changes[0]);
    if (before) this.resume(before);
  }

  /** Select the same senses. A new edition may have moved their ids; if one is gone, none is. */
  resume(before) {
    const same = (side) => {
      const { id, definition } = before.sense(side) ?? {};
      const alike = this.rows[side].filter((row) => row.definition === definition);
      return (alike.find((row) => row.id === id) ?? alike[0])?.id;
    };
    this.side = before.side;
    this.place({ left: same("left"), right: same("right") }, true);
  }

  /** Show a later version. What is proposed, and where, stays as the reviewer has read it. */
  take(entry) {
    const seen = (pair) => {
      const earlier = this.pairs?.get(keyOf(pair));
      return pair.status === "proposed" && earlier?.status === "proposed" ? earlier : pair;
    };
    this.entry = entry;
    this.pairs = new Map(entry.pairs.map((pair) => [keyOf(pair), seen(pair)]));
    this.links = [...this.pairs.values()].filter(isLink);
    const stops = this.links.toSorted((a, b) => b.confidence - a.confidence).map(keyOf);
    this.stops.unshift(...stops.filter((stop) => !this.stops.includes(stop)));
    this.disputes = entry.pairs.filter((pair) => Object.keys(pair.verdicts).length);
    this.doubts = [...this.pairs.values()].filter((pair) => pair.differs);
    this.rows = this.arrange(entry);
    this.picked = false;
    // A guest that has left hands its cursor to nobody, so that the next key decides nothing new.
    for (const side of this.cursor ? ["left", "right"] : []) {
      if (!this.sense(side)) this.cursor[side] = undefined;
    }
    if (this.cursor && !this.sense()) this.side = other(this.side);
  }

  arrange(entry) {
    const left = outline(entry.left);
    this.places ??= facing(left, outline(entry.right), this.links);
    const place = (row) => this.places.get(row.root) ?? this.places.size;
    return { left, right: outline(entry.right).sort((a, b) => place(a) - place(b)) };
  }

  /** The change that is on screen. They show one at a time, so that none is settled unseen. */
  change() {
    const { changes } = this.entry;
    return changes.find(({ number }) => number === this.card) ?? changes[0];
  }

  unread() {
    return this.entry.changes.filter((it) => it !== this.change() && !this.read.has(it.number));
  }

  turnTo(change) {
    this.card = change.number;
    this.read.add(change.number);
    const [pair] = change.new.flatMap(({ side, id }) => this.candidates(side, id));
    if (pair) this.selectPair(pair);
  }

  sense(side = this.side, id = this.cursor[side]) {
    return this.rows[side].find((row) => row.id === id);
  }

  /** The pair of a sense with the other column's cursor. It may be neither scored nor decided. */
  pair(side = this.side, id = this.cursor[side]) {
    const { left, right } = { ...this.cursor, [side]: id };
    return left === undefined || right === undefined ? null : this.between(left, right);
  }

  between(left, right) {
    const blank = { left_id: left, right_id: right, relation: "none", status: "proposed" };
    return this.pairs.get(key(left, right)) ?? { ...blank, ...UNDECIDED };
  }

  comments() {
    return this.entry.history.filter(({ kind }) => kind === "comment");
  }

  /** Take the comments as the server has them now, and say whether they are any others. */
  takeComments(comments) {
    if (JSON.stringify(comments) === JSON.stringify(this.comments())) return false;
    const deeds = this.entry.history.filter(({ kind }) => kind !== "comment");
    this.entry.history = [...deeds, ...comments];
    return true;
  }

  has(pair) {
    return this.pairs.has(keyOf(pair));
  }

  touches(pair, { side, id }) {
    return pair[`${side}_id`] === id;
  }

  /** The pairs of a sense: its links first, then by confidence. */
  candidates(side, id) {
    const pairs = [...this.pairs.values()];
    return pairs.filter((pair) => this.touches(pair, { side, id })).sort(byLikelihood);
  }

  linksOf(side, id) {
    return this.links.filter((link) => this.touches(link, { side, id }));
  }

  /** A left sense brings its best partner along. A right one is a target for the left cursor. */
  select(side, id) {
    if (id === undefined) return;
    this.side = side;
    const best = side === "left" && this.candidates(side, id)[0];
    this.place(best ? { left: id, right: best.right_id } : { [side]: id }, Boolean(best));
  }

  /** A click. A right sense that was clicked stays selected, until the pair is decided. */
  pick(side, id) {
    if (side === "left" && this.picked) {
      this.side = side;
      return this.place({ left: id }, false);
    }
    this.select(side, id);
    this.picked = side === "right";
  }

  selectPair(pair) {
    this.place({ left: pair.left_id, right: pair.right_id }, true);
  }

  /** Select what a ruling is about: a pair, or the sense of a mark. */
  selectRuling([left, right]) {
    if (this.sense("left", left) && this.sense("right", right)) this.place({ left, right }, true);
    else if (this.sense("left", left)) this.select("left", left);
    else if (this.sense("right", right)) this.select("right", right);
  }

  place(cursor, align) {
    Object.assign(this.cursor, cursor);
    this.align = align;
    this.picked &&= !align;
    const selected = key(this.cursor.left, this.cursor.right);
    if (this.stops.includes(selected)) this.held = selected;
  }

  /** Up or down a column. The left one stops at each link of a sense, also at one just rejected. */
  step(by) {
    const { side } = this;
    const stopsOf = (id) =>
      this.stops
        .map((stop) => this.pairs.get(stop))
        .filter((pair) => side === "left" && pair && pair.left_id === id);
    const own = stopsOf(this.cursor.left);
    const at = own.findIndex((pair) => keyOf(pair) === this.held);
    if ((at >= 0 || by > 0) && own[at + by]) return this.selectPair(own[at + by]);
    const rows = this.rows[side];
    const next = rows[rows.indexOf(this.sense()) + by]?.id;
    const stop = stopsOf(next).at(by > 0 ? 0 : -1);
    return stop ? this.selectPair(stop) : this.select(side, next);
  }

  /** Up or down to a sense that has a link, with its partner. */
  leap(by) {
    const { side } = this;
    const rows = by > 0 ? this.rows[side] : this.rows[side].toReversed();
    const next = rows
      .slice(rows.indexOf(this.sense()) + 1)
      .find((row) => this.linksOf(side, row.id).length);
    if (next) this.selectPair(this.candidates(side, next.id)[0]);
  }

  /** To the active sense's next or previous candidate. */
  cycle(by) {
    const pairs = this.candidates(this.side, this.cursor[this.side]);
    if (pairs.length) this.selectPair(pairs.at((pairs.indexOf(this.pair()) + by) % pairs.length));
  }

  turn(side) {
    this.cursor[side] ??= this.rows[side][0]?.id;
    if (this.sense(side)) this.side = side;
  }

  /** The other links of the selected link's two senses. */
  rivals() {
    const pair = this.pair();
    if (!pair || !isLink(pair)) return [];
    return this.links.filter(
      (link) => (link.left_id === pair.left_id) !== (link.right_id === pair.right_id),
    );
  }

  /** The link that could move to the selected pair: the last one selected, or a sense's only. */
  movable() {
    const pair = this.pair();
    if (!pair || isLink(pair)) return null;
    for (const side of [other(this.side), this.side]) {
      const links = this.linksOf(side, this.cursor[side]);
      const held = links.find((link) => keyOf(link) === this.held);
      if (held || links.length === 1) return held ?? links[0];
    }
    return null;
  }
}

/** Senses in the dictionary's order, numbered, with each sub-sense under its parent. */
export function outline(senses) {
  const rows = new Map();
  const add = (sense, number, depth, root) => {
    rows.set(sense.id, { ...sense, number, depth, root });
    const below = senses.filter((child) => child.parent === sense.id && !rows.has(child.id));
    below.forEach((child, i) => add(child, `${number}.${i + 1}`, depth + 1, root));
  };
  const ids = new Set(senses.map((sense) => sense.id));
  let number = 0;
  // The second round takes senses whose parents run in a circle.
  for (const sense of [...senses.filter((sense) => !ids.has(sense.parent)), ...senses]) {
    if (!rows.has(sense.id)) add(sense, `${++number}`, 0, sense.id);
  }
  return [...rows.values()];
}

/** A place for each main right sense, which puts it opposite its link, so that few lines cross. */
function facing(left, right, links) {
  const height = new Map(left.map((row, i) => [row.id, i]));
  const root = new Map(right.map((row) => [row.id, row.root]));
  const wish = new Map(right.map((row) => [row.root, left.length]));
  for (const link of links.toSorted((a, b) => a.confidence - b.confidence)) {
    wish.set(root.get(link.right_id), height.get(link.left_id));
  }
  return new Map([...wish].sort((a, b) => a[1] - b[1]).map(([id], i) => [id, i]));
}
