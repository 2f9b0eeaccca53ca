import { h } from "../dom.js";
import { hasSeveral } from "../state.js";
import { show } from "./dialog.js";

const INTRO =
  "One sense is selected on each side, and the two make a pair. Put right the pairs that are " +
  "wrong, then accept the entry: its links are confirmed, and its other pairs are ruled out.";
const MEANINGS =
  "Each row is a meaning. Click a sense to select it, and Shift+click another as its target, or " +
  "drag a sense or a meaning by its label. Put the meanings right, then accept the entry.";

export function showHelp(groups, offered) {
  const line = ({ label, keys }) =>
    h(
      "li",
      h("span", label),
      keys.slice(0, 2).map((key) => h("kbd", key)),
    );
  const group = ([title, commands]) => {
    const lines = Object.values(commands).filter(offered).map(line);
    return lines.length > 0 && h("section", h("h3", title), h("ul", lines));
  };
  const intro = h("p", hasSeveral() ? MEANINGS : INTRO);
  show("Keys", [intro, h("div.keys", Object.entries(groups).map(group))]);
}
