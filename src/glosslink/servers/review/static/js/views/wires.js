// The links, drawn between the columns.

import { $, fill, h } from "../dom.js";
import { isUnread } from "../sheet.js";
import { named, percent, stamped } from "../words.js";

const PILL = 26; // the height that a label needs

export function drawWires(sheet, cards, select) {
  const { top, width, height } = $("gutter").getBoundingClientRect();
  const selected = sheet.pair();

  /** Where a line meets a sense: the middle of its visible part, or beyond the edge. */
  function end(side, id) {
    const box = cards[side].get(id).getBoundingClientRect();
    const [from, to] = [Math.max(box.top - top, 0), Math.min(box.bottom - top, height)];
    if (to - from >= PILL) return { y: (from + to) / 2, visible: true };
    return { y: Math.max(-80, Math.min(box.top - top + box.height / 2, height + 80)) };
  }

  const rejected = [...sheet.pairs.values()].filter(
    (pair) => pair.relation === "none" && pair.status === "reviewed",
  );
  const doubted = sheet.doubts.filter(isUnread);
  const wires = [...new Set([...sheet.links, ...rejected, ...doubted, selected])]
    .filter(Boolean)
    .map((pair) => ({ pair, left: end("left", pair.left_id), right: end("right", pair.right_id) }))
    .filter(({ left, right }) => left.visible || right.visible)
    .map((wire) => ({ ...wire, y: (wire.left.y + wire.right.y) / 2 }));
  const labelled = wires.filter(({ left, right }) => left.visible && right.visible);
  spread(labelled, height);

  const classes = (pair) => [pair.relation, pair.status, pair === selected && "selected"];
  const path = (wire) => {
    const { pair, left, right, y } = wire;
    const [bend, middle] = [width / 9, width / 2];
    const d = labelled.includes(wire)
      ? `M0 ${left.y}C${bend * 1.5} ${left.y} ${bend / 2} ${y} ${bend * 2.5} ${y}H${width - bend * 2.5}` +
        `C${width - bend / 2} ${y} ${width - bend * 1.5} ${right.y} ${width} ${right.y}`
      : `M0 ${left.y}C${middle} ${left.y} ${middle} ${right.y} ${width} ${right.y}`;
    return h("path", { d, class: [classes(pair), !labelled.includes(wire) && "distant"] });
  };
  const pill = ({ pair, y }) => {
    const score =
      pair.confidence == null || pair.relation === "none" ? "" : ` ${percent(pair.confidence)}`;
    const name = rejected.includes(pair) ? "rejected" : named(pair.relation);
    const text = pair.status === "proposed" ? name + score : stamped(pair, name);
    const sign = doubted.includes(pair) && h("b.doubted", { title: "The judge differs" }, "≠ ");
    const onclick = () => select(pair);
    const element = h("span.pill", { class: classes(pair), onclick }, sign, text);
    element.style.top = `${y}px`;
    return element;
  };
  fill($("gutter"), h("svg", wires.map(path)), labelled.map(pill));
}

/** Move labels apart, and keep them in view. */
function spread(wires, height) {
  const gap = Math.min(PILL, height / wires.length);
  wires.sort((a, b) => a.y - b.y);
  wires.reduce((free, wire) => (wire.y = Math.max(wire.y, free)) + gap, gap / 2);
  wires.reduceRight((free, wire) => (wire.y = Math.min(wire.y, free)) - gap, height - gap / 2);
}
