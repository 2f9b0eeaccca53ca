import { h } from "../dom.js";
import { request } from "../server.js";
import { show, submitButton } from "./dialog.js";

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
  const format = h("select", { autofocus: true }, options);
  const reviewed = h("input", { type: "checkbox" });
  const content = [
    h(
      "p.soft",
      "The file has the decisions and the proposals that still stand, each marked as such.",
    ),
    h("label.row", "Format", format),
    h("label.row", reviewed, "Only what was reviewed"),
    submitButton("Download"),
  ];
  show("Export the links", content, async () => {
    const response = await request("export", { suffix: format.value, reviewed: reviewed.checked });
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: `links${format.value}` }).click();
    URL.revokeObjectURL(href);
  });
}
