// Accepting the confident proposals at once, after seeing what to expect.

import { acceptBulk, reverse } from "../deciding.js";
import { fill, h } from "../dom.js";
import { get, latest } from "../server.js";
import { perform } from "../session.js";
import { state } from "../state.js";
import { narrowed, setFilter } from "../views/sidebar.js";
import { count, figure, percent, when } from "../words.js";
import { close, figures, guarded, show } from "./dialog.js";

function past(action) {
  const onclick = () => {
    close();
    perform(() => reverse("undo", action));
  };
  return h(
    "p.row",
    action.text,
    h("span.soft", h("bdi", action.reviewer), `, ${when(action.time)}`),
    action.reviewer === state.reviewer &&
      h("button.push", { type: "button", onclick }, "Undo"),
  );
}

export function askBulk() {
  let seen;
  const [level, outlook, history] = [h("output"), h("div", { "aria-live": "polite" }), h("div")];
  const accept = h("button.primary", { disabled: true }, "Accept");
  const onclick = () => {
    close();
    setFilter("bulk");
  };
  const check = h("button", { type: "button", hidden: true, onclick }, "Spot-check them");
  const load = latest(
    (confidence) => get("bulk", { confidence }),
    ({ preview, earlier }) => {
      seen = preview;
      const share = (value) => (seen.links ? percent(value) : "–");
      fill(
        outlook,
        figures(
          [figure(seen.links), "proposed links"],
          [share(seen.precision), "expected precision"],
          [share(seen.relation_precision), "with the right relation"],
        ),
      );
      fill(accept, `Accept ${count(seen.links, "link")}`);
      accept.disabled = !seen.links;
      const standing = earlier.filter((action) => !action.undone);
      fill(history, standing.length > 0 && [h("h3", "Accepted so far"), standing.map(past)]);
      check.hidden = !standing.length;
    },
  );
  function preview() {
    accept.disabled = true;
    fill(level, `${slider.value}%`);
    guarded(() => load(slider.value / 100));
  }
  const slider = h("input", {
    type: "range",
    min: 50,
    max: 99,
    value: 90,
    autofocus: true,
    oninput: preview,
  });
  const note =
    "The figures are the model's own estimates. Skipped and changed entries are left out, " +
    "and the model never learns from links accepted here.";
  const content = [
    h("label.row", "Confidence of at least", slider, level),
    outlook,
    narrowed() && h("p.warning", "This covers the whole queue: the list's filters do not apply."),
    h("p.soft", note),
  ];
  show("Accept in bulk", [content, history, h("footer", check, accept)], () =>
    perform(() => acceptBulk(seen)),
  );
  preview();
}
