import { fill, h } from "../dom.js";
import { get, request } from "../server.js";
import { checkbox, guarded, show, submitButton } from "./dialog.js";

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

export function askExport() {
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
}
