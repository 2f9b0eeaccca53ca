"""OntoLex-Lemon, in the strict and the loose shapes that published dictionaries have."""

from collections.abc import Callable, Sequence
from functools import partial

import polars as pl

from glosslink.data.lexicon import RELATION_FIELDS
from glosslink.data.normalising import PARTS_OF_SPEECH, language_code, variety_distance
from glosslink.errors import GlosslinkError
from glosslink.formats.dictionaries.records import Records
from glosslink.formats.dictionaries.wikidata import CATEGORIES
from glosslink.formats.source import Source
from glosslink.formats.syntax.columns import optional
from glosslink.formats.syntax.graph import Graph, either, merged, placed, ref, skipped, then
from glosslink.formats.syntax.rdf import local_name, mapped

ENTRY_TYPES = ["LexicalEntry", "Word", "MultiwordExpression", "MultiWordExpression", "Affix"]
LABELS = ("usage", "register", "domain", "dating", "temporalQualifier")
RELATIONS = (
    *("synonym", "antonym", "hypernym", "hyponym", "instance_hypernym", "instance_hyponym"),
    *("holonym", "meronym", "holo_part", "mero_part", "holo_member", "mero_member", "similar"),
    *("derivation", "pertainym", "domain_topic", "entails", "causes", "broader", "narrower"),
)
PREDICATES = {
    *("type", "canonicalForm", "lexicalForm", "writtenRep", "label", "partOfSpeech", "language"),
    *("entry", "sense", "isSenseOf", "reference", "isLexicalizedSenseOf", "lexicalizedSense"),
    *("definition", "example", "usageExample", "subsense", "subComponent", "describes"),
    *("denotes", "isDenotedBy", "evokes", "isEvokedBy", "isReferenceOf"),
    *("lemma", "lexicalCategory"),
    *("source", "category", "target", *LABELS, *RELATIONS),
}


def read(source: Source, format: str, keep: Sequence[str] = ()) -> Records:
    """Read RDF as OntoLex. `keep` names further properties of a sense, concept or entry."""
    if found := records(Graph(source, format, PREDICATES, keep)):
        return found
    raise GlosslinkError(f"{source.name}: this RDF has no OntoLex lexical entries")


def records(graph: Graph, variety: str = "") -> Records | None:
    """The senses of the graph's lexical entries, or None if it has no such entries."""
    senses = graph.step("sense", inverse="isSenseOf").select(entry="node", node="value")
    referred = graph.step("reference", "isLexicalizedSenseOf", inverse="lexicalizedSense")
    concepts = pl.concat([referred, graph.step(inverse="isReferenceOf")])
    meant = pl.concat(
        [graph.step("denotes", inverse="isDenotedBy"), graph.step("evokes", inverse="isEvokedBy")]
    )
    if len(meant):
        implied = _implied(meant, senses, concepts)
        senses, referred, concepts = (
            pl.concat([table, implied[table.columns]]) for table in (senses, referred, concepts)
        )
    nodes = pl.concat([graph.typed(*ENTRY_TYPES)["node"], senses["entry"]]).unique().to_frame()
    if nodes.is_empty():
        return None
    senses = senses.join(_entries(graph, nodes, variety), left_on="entry", right_on="node")

    entries = senses.select("node", value="entry")
    columns = {
        "definition": (graph.texts("definition"), [concepts]),
        "example": (graph.texts("example", "usageExample"), [concepts]),
        "labels": (graph.names(*LABELS), [entries]),
        **{
            name: (graph.names(local), [concepts, entries]) for name, local in graph.further.items()
        },
    }
    for column, (own, holders) in columns.items():
        if len(own) or column == "definition":
            texts = either(own, *(then(holder, own) for holder in holders))
            senses = senses.with_columns(_in_language(senses, texts).alias(column))
    if graph.has("isReferenceOf"):  # a definition that is only reached so is no part of an id
        direct = pl.concat([graph.step("definition"), referred])["node"].implode()
        filed = pl.when(~pl.col("node").is_in(direct)).then(pl.lit(""))
        senses = senses.with_columns(filed_definition=filed)
    if len(concepts):  # elsewhere `reference` is only the address of something outside
        concepts = concepts.filter(pl.col("value").is_in(graph.subjects().implode()))
    senses = _with_least(senses, ref, concept=concepts, parent=_parents(graph))

    problems = [
        *skipped(graph.typed("LexicalSense"), senses["node"], "sense without entry"),
        *skipped(nodes, senses["entry"], "entry without sense"),
    ]
    return Records(placed(senses), len(nodes), problems, _relations(graph))


def _implied(meant: pl.DataFrame, senses: pl.DataFrame, concepts: pl.DataFrame) -> pl.DataFrame:
    """Make a sense `node` for each concept that an `entry` denotes or evokes. None is made if the
    entry has a sense of that concept already, or a sense with no concept, which may be the same."""
    meant = meant.rename({"node": "entry"})
    stated = senses.join(meant, on="entry", how="semi").join(concepts, on="node", how="left")
    return (
        meant.unique(["entry", "value"])
        .join(stated, on=["entry", "value"], how="anti")
        .join(stated.filter(pl.col("value").is_null()), on="entry", how="anti")
        .with_columns(node=pl.format("_:{}{}", "entry", "value").cast(senses["node"].dtype))
    )


def _parents(graph: Graph) -> pl.DataFrame:
    """Each sub-sense's parent, stated directly or through the components that describe the two."""
    above = then(graph.step(inverse="describes"), graph.step(inverse="subComponent"))
    if len(above := then(above, graph.step("describes"))):
        above = above.join(graph.step("sense"), on="value", how="semi")
    return pl.concat([graph.step(inverse="subsense"), above])


def _relations(graph: Graph) -> pl.DataFrame:
    found = [
        graph.step(name).select(source="node", relation=pl.lit(name), target="value")
        for name in filter(graph.has, RELATIONS)
    ]
    if graph.has("category"):
        source, category, target = (
            graph.step(predicate).select("node", pl.col("value").alias(predicate))
            for predicate in ("source", "category", "target")
        )
        reified = source.join(category, on="node").join(target, on="node")
        kinds = mapped(reified["category"], local_name)
        found.append(reified.select("source", relation=kinds, target="target"))
    if not found:
        return pl.DataFrame(schema=RELATION_FIELDS)
    return (
        pl.concat(found).with_columns(ref(pl.col("source")), ref(pl.col("target"))).sort(pl.all())
    )


def _entries(graph: Graph, nodes: pl.DataFrame, variety: str) -> pl.DataFrame:
    """Each entry's `headword` and `language`, and any `variants`, `pos` and `lexicon`."""
    written = graph.texts("writtenRep")
    headwords = either(
        then(graph.step("canonicalForm"), written),
        graph.texts("label"),
        graph.texts("lemma"),
        then(graph.step("lexicalForm"), written),
    )
    stated, lexicons = graph.step("language"), graph.step(inverse="entry")
    entries = _with_least(
        nodes.join(
            merged(headwords, partial(_best_spelling, variety=variety)), on="node", how="left"
        ),
        local_name,
        lexicon=lexicons,
        pos=either(graph.step("partOfSpeech"), graph.step("lexicalCategory")),  # as Wikidata has it
        stated=either(stated, then(lexicons, stated)),
    )
    tag = optional("pos").replace(CATEGORIES)
    untagged = pl.when(pl.coalesce(optional("pos"), None).is_null()).then("node").cast(pl.String)
    suffix = untagged.str.extract(rf"_({'|'.join(PARTS_OF_SPEECH)})>$")  # as MWSA has it
    return entries.rename({"value": "headword"}).with_columns(
        pos=pl.coalesce(tag, suffix),
        language=pl.coalesce(pl.col("language").replace("", None), optional("stated"), pl.lit("")),
    )


def _best_spelling(headwords: pl.DataFrame, variety: str) -> pl.DataFrame:
    """Choose each entry's headword among its spellings, and make the rest its variants. That of the
    wanted `variety` is best, and one in a phonetic alphabet or without a language is worst."""
    distances = {tag: variety_distance(variety, tag) for tag in headwords["language"].unique()}
    distance = pl.col("language").replace_strict(distances, return_dtype=pl.UInt8)
    aside = pl.col("language").str.contains("^$|fonipa")
    return (
        headwords.sort(aside, distance, "value", "language")
        .group_by("node")
        .agg(pl.col("value", "language").first(), variants=pl.col("value").slice(1))
    )


def _with_least(
    table: pl.DataFrame, change: Callable[[pl.Expr], pl.Expr], **columns: pl.DataFrame
) -> pl.DataFrame:
    """Add a column for each of the named steps that is not empty. It has each node's value after
    `change`, or the least if there are several, so that the choice is the same in every run."""
    for name, step in columns.items():
        if len(step):
            values = pl.DataFrame({"node": step["node"], name: mapped(step["value"], change)})
            least = merged(values, lambda rows: rows.group_by("node").min())
            table = table.join(least, on="node", how="left")
    return table


def _in_language(senses: pl.DataFrame, texts: pl.DataFrame) -> pl.Series:
    """Join each sense's texts: those in its entry's language, or else in one other."""

    def choose(table: pl.DataFrame) -> pl.DataFrame:
        tags = {*table["wanted"].unique(), *table["language"].unique()}
        codes = {tag: language_code(tag) for tag in tags}
        language, wanted = pl.col("language").replace(codes), pl.col("wanted").replace(codes)
        order = pl.when(language == wanted).then(pl.lit("")).otherwise("~" + language)
        return (
            table.filter(order == order.min().over("node"))
            .sort("value")
            .group_by("node")
            .agg(pl.col("value").unique(maintain_order=True).str.join("; "))
        )

    # A sense may have several entries, so each row stands as a node of its own.
    rows = senses.select(sense="node", wanted="language").with_row_index("node")
    found = merged(rows.join(texts, left_on="sense", right_on="node"), choose)
    return rows.select("node").join(found, "node", "left", maintain_order="left")["value"]
