// Who is reviewing, and how far the reviewers agree.

import { fill, h } from "../dom.js";
import { get } from "../server.js";
import { loadQueue, loadStatus } from "../session.js";
import { state } from "../state.js";
import { setFilter } from "../views/sidebar.js";
import { figure } from "../words.js";
import { close, figures, guarded, show, submitButton } from "./dialog.js";

const nameField = (value) =>
  h("input", {
    type: "text",
    value,
    required: true,
    maxlength: 60,
    dir: "auto",
    autofocus: !value,
  });

async function rename(name) {
  const before = state.reviewer;
  state.reviewer = name.trim();
  await loadStatus().catch((error) => {
    state.reviewer = before;
    throw error;
  });
  localStorage.setItem("reviewer", state.reviewer);
  await loadQueue();
}

export function askName() {
  const field = nameField("");
  const content = [
    h("label.stack", "Your name goes in the log with each decision.", field),
    submitButton("Start"),
  ];
  show("Who is reviewing?", content, () => rename(field.value));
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

function agreement({ entries, overall, pairwise }) {
  const list = (name, label) => {
    const onclick = () => {
      close();
      setFilter(name);
    };
    return h("button", { type: "button", onclick }, label);
  };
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
          [figure(overall.disputed), "disputed"],
        )
      : h("p.soft", "Agreement shows here once two reviewers have decided the same pairs."),
    reviewers.length > 0 && table(["Reviewer", "Entries"], reviewers),
    overlaps.length > 1 && table(["Between", "Pairs", "Disputed", "Alpha"], overlaps),
    h(
      "footer",
      list("by-others", "Give a second opinion"),
      overall.disputed > 0 && list("disputed", "See the disagreements"),
    ),
  ];
}

export function showReviewers() {
  const [field, body] = [nameField(state.status.reviewer), h("div.stack")];
  const naming = h(
    "div.row",
    h("label.row", "You are reviewing as", field),
    h("button", "Change name"),
  );
  show("Reviewers", [naming, body], () => rename(field.value));
  guarded(async () => fill(body, agreement(await get("agreement"))));
}
