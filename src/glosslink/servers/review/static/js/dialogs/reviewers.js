// Who is reviewing, and how far the reviewers agree.

import { fill, h } from "../dom.js";
import { get } from "../server.js";
import { loadQueue, loadStatus, perform, reopen } from "../session.js";
import { state } from "../state.js";
import { home, setFilter } from "../views/sidebar.js";
import { count, figure } from "../words.js";
import { checkbox, close, figures, guarded, show, submitButton } from "./dialog.js";

const BLIND = "Review blind: hide the others' decisions and comments";

// A browser keeps its name for as long as the server is started under the same one.
const nameKey = () => `reviewer with ${state.status.owner}`;
const blindKey = () => `blind in ${state.status.project}`;

/** Fields for the name and for working blind, and the function that applies them. */
function identity(name, autofocus) {
  const attributes = { type: "text", required: true, maxlength: 60, dir: "auto" };
  const field = h("input", { ...attributes, value: name, autofocus });
  const [box, blindness] = checkbox(BLIND, state.blind);
  return [field, blindness, (blind = box.checked) => become(field.value.trim(), blind)];
}

async function become(reviewer, blind) {
  const before = { reviewer: state.reviewer, blind: state.blind };
  Object.assign(state, { reviewer, blind });
  await loadStatus().catch((error) => {
    Object.assign(state, before);
    throw error;
  });
  state.reviewer = state.status.reviewer; // as the log spells it
  localStorage.setItem(nameKey(), reviewer);
  localStorage.setItem(blindKey(), blind || "");
  if (!state.visit) return;
  if (blind !== before.blind) setFilter(home());
  else perform(blind ? reopen : () => loadQueue(true));
}

/** The server's own name is offered only until one browser has taken it. */
export function askName() {
  const { owner, owner_came: taken } = state.status;
  const [field, blindness, apply] = identity(taken ? "" : owner, true);
  const label = "Your name goes in the log with each decision. Without one, you can only read.";
  const content = [h("label.stack", label, field), blindness, submitButton("Start")];
  const closed = show("Who is reviewing?", content, apply);
  field.select();
  return closed;
}

export function introduce() {
  const name = localStorage.getItem(nameKey());
  state.blind = Boolean(localStorage.getItem(blindKey()));
  return name ? become(name, state.blind) : askName();
}

const alpha = (overlap) => overlap.alpha?.toFixed(2) ?? "–";
const table = (head, rows) =>
  h(
    "table",
    h(
      "tr",
      head.map((name) => h("th", name)),
    ),
    rows.map((row) =>
      h(
        "tr",
        row.map((cell) => h("td", cell)),
      ),
    ),
  );

function action(label, task) {
  const onclick = async () => (await guarded(task)) !== false && close();
  return h("button", { type: "button", onclick }, label);
}

function agreement({ entries, overall, pairwise, blind }) {
  const reviewers = Object.entries(entries).map(([name, n]) => [h("bdi", name), figure(n)]);
  const overlaps = pairwise.map((two) => [
    two.reviewers.join(" and "),
    figure(two.pairs),
    figure(two.disputed),
    alpha(two),
  ]);
  return [
    overall.pairs
      ? figures(
          [alpha(overall), "Krippendorff's alpha"],
          [figure(overall.pairs), "pairs decided twice"],
          [figure(overall.disputed), "decided differently"],
          [alpha(blind), `alpha on ${count(blind.pairs, "pair")} decided blind`],
        )
      : h("p.soft", "Agreement shows here once two reviewers have decided the same pairs."),
    reviewers.length > 0 && table(["Reviewer", "Entries"], reviewers),
    overlaps.length > 1 && table(["Between", "Pairs", "Differing", "Alpha"], overlaps),
  ];
}

export function showReviewers() {
  const [field, blindness, apply] = identity(state.reviewer, !state.reviewer);
  const body = h("div.stack");
  const naming = h("div.row", h("label.row", "You are reviewing as", field), h("button", "Apply"));
  const second = async () => {
    if (!field.reportValidity()) return false;
    const was = state.blind;
    await apply(true);
    if (was) setFilter(home());
  };
  const footer = h(
    "footer",
    action("Give a second opinion, blind", second),
    state.status.progress.disputed > 0 && action("See the disputes", () => setFilter("disputed")),
  );
  show("Reviewers", [naming, blindness, body, footer], apply);
  if (state.blind) fill(body, h("p.soft", "The agreement is hidden while you review blind."));
  else guarded(async () => fill(body, agreement(await get("agreement"))));
}
