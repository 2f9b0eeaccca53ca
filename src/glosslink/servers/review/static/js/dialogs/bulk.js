// Accepting the confident proposals at once, after seeing what to expect.

import { acceptBulk, reverse } from "../deciding.js";
import { fill, h } from "../dom.js";
import { get, latest } from "../server.js";
import { perform } from "../session.js";
import { state } from "../state.js";
import { narrowed, sampling, setFilter } from "../views/sidebar.js";
import { count, figure, percent, when } from "../words.js";
import { close, figures, guarded, show } from "./dialog.js";
import { FIRST_CHECK } from "./quality.js";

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

const BY_CONFIDENCE = "The figures are the model's own estimates. ";
const BY_PRECISION = "The promise comes from the random check, and goes into the export. ";
const LEFT_OUT =
  "Skipped and changed entries are left out, and the model never learns from links accepted here.";

const entries = (n) => count(n, "entry", "entries");

function expected({ links, precision, relation_precision: named }) {
  const share = (value) => (links ? percent(value) : "–");
  return figures(
    [figure(links), "proposed links"],
    [share(precision), "expected precision"],
    [share(named), "with the right relation"],
  );
}

function promised({ links, at_least: wanted, entries: checked, more }) {
  if (links)
    return figures(
      [figure(links), "proposed links"],
      [percent(wanted), "or more are right"],
      [figure(checked), "random entries show it"],
    );
  const advice = more
    ? `Check at least ${figure(more)} more, or ask for less.`
    : "More are unlikely to show it, so ask for less.";
  return h("p", `A sample of ${entries(checked)} does not show that of any links. ${advice}`);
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
  const note = h("p.soft");
  const load = latest(
    (wanted) => get("bulk", wanted),
    ({ preview, earlier }) => {
      seen = preview;
      fill(outlook, seen.at_least ? promised(seen) : expected(seen));
      fill(note, seen.at_least ? BY_PRECISION : BY_CONFIDENCE, LEFT_OUT);
      fill(accept, `Accept ${count(seen.links, "link")}`);
      accept.disabled = !seen.links;
      const standing = earlier.filter((action) => !action.undone);
      fill(history, standing.length > 0 && [h("h3", "Accepted so far"), standing.map(past)]);
      check.hidden = !standing.length;
    },
  );
  function preview() {
    accept.disabled = true;
    guarded(() => load({ [measure.value]: slider.value / 100 }));
  }
  function slide() {
    accept.disabled = true;
    fill(level, `${slider.value}%`, measure.value === "precision" && " right");
    if (measure.value === "confidence") preview(); // a promise is dear, and waits for the release
  }
  function choose() {
    slide();
    if (measure.value === "precision") preview();
  }
  const sampled = state.status.checked >= FIRST_CHECK;
  const measure = h(
    "select",
    { "aria-label": "What to accept by", onchange: choose },
    h("option", { value: "confidence" }, "Confidence of at least"),
    h("option", { value: "precision", selected: sampled }, "All that is at least"),
  );
  const slider = h("input", {
    type: "range",
    min: 50,
    max: 99,
    value: sampled ? 95 : 90,
    autofocus: true,
    "aria-label": "Percent",
    oninput: slide,
    onchange: () => measure.value === "precision" && preview(),
    onpointerup: () => accept.disabled && preview(), // it may be back where it was
  });
  const content = [
    h("div.row", measure, slider, level),
    outlook,
    narrowed() &&
      !sampling() &&
      h("p.warning", "This covers the whole queue: the list's filters do not apply."),
    note,
  ];
  show("Accept in bulk", [content, history, h("footer", check, accept)], () =>
    perform(() => acceptBulk(seen)),
  );
  choose();
}
