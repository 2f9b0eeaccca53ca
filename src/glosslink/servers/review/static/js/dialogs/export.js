import { fill, h } from "../dom.js";
import { get, request } from "../server.js";
import { idle, loadStatus } from "../session.js";
import { hasSeveral, state } from "../state.js";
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

const INVENTORIES = [".xlsx", ".csv", ".tsv", ".jsonl", ".parquet", ".ttl", ".dmlex.json", ".dmlex.xml"];

const CC_BY = "https://creativecommons.org/licenses/by/4.0/";

const address = (example) =>
  h("input.address", { type: "text", placeholder: `Such as ${example}` });
const typed = (field) => field.value.trim() || null;

/** The inventory, or the links of any two dictionaries. */
function subjects({ dictionaries }) {
  const links = dictionaries.flatMap(([, left], place) =>
    dictionaries
      .slice(place + 1)
      .map(([, right]) => [JSON.stringify([left, right]), `Links of ${left} and ${right}`]),
  );
  const inventory = ["", "The inventory of meanings"];
  const all = hasSeveral() ? [inventory, ...links] : [...links, inventory];
  return all.map(([value, name]) => h("option", { value }, name));
}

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
  const limits = h("p.soft", { "aria-live": "polite" });
  const explain = () =>
    guarded(async () => {
      mappingSet.hidden = format.value !== ".sssom.tsv";
      if (!subject.value) return fill(limits, "The project keeps the ids that its meanings get.");
      const lacks = (await get("formats"))[format.value];
      const text = lacks.length
        ? `It cannot hold ${lacks.join("; ")}.`
        : "It holds all of that, and each link says whether it was reviewed.";
      return fill(limits, text);
    });
  const format = h("select", { autofocus: true, onchange: explain });
  const subject = h("select", { onchange: offer }, subjects(state.status));
  const [proposed, bulk, none] = [
    checkbox("Proposals that nobody has reviewed", true),
    checkbox("Links accepted in bulk", true),
    checkbox("Rejections, and senses with no counterpart", false),
  ];
  const choices = h(
    "div.stack",
    h("p", "The file has the reviewed links, and also:"),
    [proposed, bulk, none].map(([, label]) => label),
  );
  const [setId, license] = [address("https://example.org/links.sssom.tsv"), address(CC_BY)];
  const mappingSet = h(
    "div.stack",
    h("label.row", "The set's id", setId),
    h("label.row", "Licence", license),
  );
  function offer() {
    const names = subject.value ? FORMATS : { ...FORMATS, ".ttl": "OntoLex in Turtle" };
    const endings = subject.value ? Object.keys(FORMATS) : INVENTORIES;
    fill(format, endings.map((value) => h("option", { value }, `${names[value]} (${value})`)));
    choices.hidden = !subject.value;
    explain();
  }
  const content = [
    warning,
    h("label.row", "Contents", subject),
    choices,
    h("label.row", "Format", format),
    mappingSet,
    limits,
    submitButton("Download"),
  ];
  show(hasSeveral() ? "Export" : "Export the links", content, async () => {
    const [left, right] = JSON.parse(subject.value || "[]");
    const suffix = format.value;
    const wanted = {
      reviewed: !proposed[0].checked,
      with_bulk: bulk[0].checked,
      with_none: none[0].checked,
      ...(!mappingSet.hidden && { set_id: typed(setId), license: typed(license) }),
    };
    const response = await (left
      ? request("export", { suffix, left, right, ...wanted })
      : request("inventory", { suffix }, {}));
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: `${left ? "links" : "inventory"}${suffix}` }).click();
    URL.revokeObjectURL(href);
  });
  offer();
  guarded(async () => {
    await idle().then(loadStatus);
    fill(warning, disputes(state.status));
  });
}
