import { h } from "../dom.js";
import { show } from "./dialog.js";

const INTRO =
  "One sense is selected on each side, and the two make a pair. Put right the pairs that are " +
  "wrong, then accept the entry: its links are confirmed, and its other pairs are ruled out.";

export function showHelp(groups) {
  const line = ({ label, keys }) =>
    h(
      "li",
      h("span", label),
      keys.slice(0, 2).map((key) => h("kbd", key)),
    );
  const group = ([title, commands]) =>
    h("section", h("h3", title), h("ul", Object.values(commands).map(line)));
  show("Keys", [h("p", INTRO), h("div.keys", Object.entries(groups).map(group))]);
}
