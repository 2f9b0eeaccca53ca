"""OntoLex-Lemon, in the strict and the loose shapes that published dictionaries have."""

from collections.abc import Sequence

import polars as pl

from glosslink.data.lexicon import Problem
from glosslink.data.normalising import PARTS_OF_SPEECH, language_code
from glosslink.errors import GlosslinkError
from glosslink.formats.dictionaries.records import Records
from glosslink.formats.dictionaries.wikidata import CATEGORIES
from glosslink.formats.source import Source
from glosslink.formats.syntax.graph import Graph, either, ref, then
from glosslink.formats.syntax.rdf import iri, local_name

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
    *(
        "denotes",
        "isDenotedBy",
        "evokes",
        "isEvokedBy",
        "isReferenceOf",
        "lemma",
        "lexicalCategory",
    ),
    *("source", "category", "target", *LABELS, *RELATIONS),
}


def read(source: Source, format: str, keep: Sequence[str] = ()) -> Records:
    """`keep` names further properties of a sense, its concept or its entry."""
    if found := records(Graph(source, format, PREDICATES, keep)):
        return found
    raise GlosslinkError(f"{source.name}: this RDF has no OntoLex lexical entries")


def records(graph: Graph) -> Records | None:
    senses = graph.step("sense", inverse="isSenseOf").select(entry="node", node="value")
    referred = graph.step("reference", "isLexicalizedSenseOf", inverse="lexicalizedSense")
    concepts = pl.concat([referred, graph.step(inverse="isReferenceOf")])
    implied = _implied(graph, senses, concepts)
    senses, concepts = (
        pl.concat([senses, implied[senses.columns]]),
        pl.concat([concepts, implied[concepts.columns]]),
    )
    nodes = pl.concat([graph.typed(*ENTRY_TYPES), senses.select(node="entry")]).unique()
    if nodes.is_empty():
        return None
    senses = senses.join(_entries(graph, nodes).rename({"node": "entry"}), on="entry")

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
            senses = senses.join(
                _in_language(senses, texts, column), on=["entry", "node"], how="left"
            )
    if graph.has("isReferenceOf"):  # a definition that is only reached so is no part of an id
        direct = pl.concat([graph.step("definition"), referred, implied[referred.columns]])[
            "node"
        ].implode()
        filed = pl.when(~pl.col("node").is_in(direct)).then(pl.lit(""))
        senses = senses.with_columns(filed_definition=filed)
    # Elsewhere `reference` is only the address of something outside.
    described = concepts.join(graph.table, left_on="value", right_on="node", how="semi")
    for column, values in (("concept", described), ("parent", _parents(graph))):
        first = values.group_by("node").agg(ref(pl.col("value")).min().alias(column))
        senses = senses.join(first, on="node", how="left")

    orphans = graph.typed("LexicalSense").join(senses, on="node", how="anti")
    problems = [
        Problem(place, "sense without entry", "skipped")
        for place in orphans.select(iri(pl.col("node")).fill_null("a blank node").sort())["node"]
    ]
    node, entry = pl.col("node"), pl.col("entry")
    place = pl.coalesce(iri(node), iri(entry), "headword", pl.lit("a blank node"))
    senses = senses.with_columns(iri(entry), id=iri(node), ref=ref(node), place=place)
    return Records(senses.sort("place", "concept"), len(nodes), problems, _relations(graph))


def _implied(graph: Graph, senses: pl.DataFrame, concepts: pl.DataFrame) -> pl.DataFrame:
    """A sense `node` for each concept that an `entry` denotes or evokes, unless one of its own
    senses stands for that concept, or may."""
    meant = pl.concat(
        [graph.step("denotes", inverse="isDenotedBy"), graph.step("evokes", inverse="isEvokedBy")]
    ).rename({"node": "entry"})
    stated = senses.join(meant, on="entry", how="semi").join(concepts, on="node", how="left")
    return (
        meant.unique(["entry", "value"])
        .join(stated, on=["entry", "value"], how="anti")
        .join(stated.filter(pl.col("value").is_null()), on="entry", how="anti")
        .with_columns(node=pl.format("_:{}{}", "entry", "value"))
    )


def _parents(graph: Graph) -> pl.DataFrame:
    """Sub-senses are stated directly, or through the components that describe them."""
    describes = graph.step("describes")
    senses = describes.select(node="value", value="node")
    above = then(then(senses, graph.step(inverse="subComponent")), describes)
    above = above.join(graph.step(inverse="sense"), left_on="value", right_on="node", how="semi")
    return pl.concat([graph.step(inverse="subsense"), above], how="diagonal")


def _relations(graph: Graph) -> pl.DataFrame:
    direct = graph.table.filter(pl.col("predicate").is_in(RELATIONS))
    source, category, target = (
        graph.step(predicate).select("node", pl.col("value").alias(predicate))
        for predicate in ("source", "category", "target")
    )
    reified = source.join(category, on="node").join(target, on="node")
    both = pl.concat(
        [
            direct.select(source="node", relation="predicate", target="value"),
            reified.select("source", relation=local_name(pl.col("category")), target="target"),
        ]
    )
    return both.with_columns(ref(pl.col("source")), ref(pl.col("target"))).sort(pl.all())


def _entries(graph: Graph, nodes: pl.DataFrame) -> pl.DataFrame:
    """Each entry's `headword`, `variants`, `pos`, `language` and `lexicon`."""
    written = graph.texts("writtenRep")
    headwords = either(
        then(graph.step("canonicalForm"), written),
        graph.texts("label"),
        graph.texts("lemma"),
        then(graph.step("lexicalForm"), written),
    )
    stated = graph.step("language")
    stated = either(stated, then(graph.step(inverse="entry"), stated))  # else its lexicon's
    stated = stated.group_by("node").agg(stated=local_name(pl.col("value")).min())
    tags = either(graph.step("partOfSpeech"), graph.step("lexicalCategory"))  # as Wikidata has it
    tags = tags.group_by("node").agg(pos=local_name(pl.col("value")).min())
    suffix = pl.col("node").str.extract(rf"_({'|'.join(PARTS_OF_SPEECH)})>$")  # as MWSA has it
    lexicons = (
        graph.step(inverse="entry").group_by("node").agg(lexicon=local_name(pl.col("value")).min())
    )
    # Of several spellings, one in a phonetic alphabet or without a language comes last.
    aside = pl.col("language").str.contains("^$|fonipa")
    spellings = (
        headwords.sort(aside, "value", "language")
        .group_by("node")
        .agg(pl.col("value", "language").first(), variants=pl.col("value").slice(1))
    )
    return (
        nodes.join(spellings, on="node", how="left")
        .join(lexicons, on="node", how="left")
        .join(tags, on="node", how="left")
        .join(stated, on="node", how="left")
        .select(
            "node",
            "variants",
            "lexicon",
            headword="value",
            pos=pl.coalesce(pl.col("pos").replace(CATEGORIES), suffix),
            language=pl.coalesce(pl.col("language").replace("", None), "stated", pl.lit("")),
        )
    )


def _in_language(senses: pl.DataFrame, texts: pl.DataFrame, column: str) -> pl.DataFrame:
    """Each sense's texts as one: those in its entry's language, or else in one other."""
    table = senses.select("entry", "node", wanted="language").join(texts, on="node")
    codes = {
        tag: language_code(tag) for tag in {*table["wanted"].unique(), *table["language"].unique()}
    }
    language, wanted = pl.col("language").replace(codes), pl.col("wanted").replace(codes)
    order = pl.when(language == wanted).then(pl.lit("")).otherwise("~" + language)
    return (
        table.filter(order == order.min().over("entry", "node"))
        .sort("value")
        .group_by("entry", "node")
        .agg(pl.col("value").unique(maintain_order=True).str.join("; ").alias(column))
    )
