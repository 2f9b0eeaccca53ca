import { fill, h } from "../dom.js";
import { get, request } from "../server.js";
import { idle, loadStatus } from "../session.js";
import { state } from "../state.js";
import { setFilter } from "../views/sidebar.js";
import { count } from "../words.js";
import { checkbox, close, guarded, show, submitButton } from "./dialog.js";

const FORMATS = {
  ".csv": "CSV",
  ".tsv": "TSV",
  ".xlsx": "Excel",
  ".jsonl": "JSON Lines",
  ".parquet": "Parquet",
  ".sssom.tsv": "SSSOM",
  ".ttl": "SKOS in Turtle",
  ".nt": "SKOS in N-Triples",
  ".rdf": "Alignment format",
  ".naisc": "Naisc",
  ".dmlex.json": "DMLex in JSON",
  ".dmlex.xml": "DMLex in XML",
};

function disputes({ progress: { disputed } }) {
  const onclick = () => {
    close();
    setFilter("disputed");
  };
  const text =
    `${count(disputed, "entry has", "entries have")} an open dispute. The file has the latest ` +
    "decision on each pair, so it lacks any link that was rejected last.";
  return (
    disputed > 0 && [
      h("p.warning", text),
      h("div", h("button", { type: "button", onclick }, "See the disputes")),
    ]
  );
}

export function askExport() {
  const warning = h("div.stack");
  const options = Object.entries(FORMATS).map(([value, name]) =>
    h("option", { value }, `${name} (${value})`),
  );
  const limits = h("p.soft", { "aria-live": "polite" });
  const explain = () =>
    guarded(async () => {
      const lacks = (await get("formats"))[format.value];
      const text = lacks.length
        ? `It cannot hold ${lacks.join("; ")}.`
        : "It holds all of that, and each link says whether it was reviewed.";
      fill(limits, text);
    });
  const format = h("select", { autofocus: true, onchange: explain }, options);
  const [proposed, bulk, none] = [
    checkbox("Proposals that nobody has reviewed", true),
    checkbox("Links accepted in bulk", true),
    checkbox("Rejections, and senses with no counterpart", false),
  ];
  const content = [
    warning,
    h("p", "The file has the reviewed links, and also:"),
    [proposed, bulk, none].map(([, label]) => label),
    h("label.row", "Format", format),
    limits,
    submitButton("Download"),
  ];
  show("Export the links", content, async () => {
    const response = await request("export", {
      suffix: format.value,
      reviewed: !proposed[0].checked,
      with_bulk: bulk[0].checked,
      with_none: none[0].checked,
    });
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: `links${format.value}` }).click();
    URL.revokeObjectURL(href);
  });
  explain();
  guarded(async () => {
    await idle().then(loadStatus);
    fill(warning, disputes(state.status));
  });
}
