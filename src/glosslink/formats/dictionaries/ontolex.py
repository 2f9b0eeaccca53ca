"""OntoLex-Lemon, in the strict and the loose shapes that published dictionaries have."""

import re
from collections.abc import Sequence

import polars as pl

from glosslink.data.lexicon import FIELDS, Problem
from glosslink.data.normalising import PARTS_OF_SPEECH, language_code
from glosslink.errors import GlosslinkError
from glosslink.formats.dictionaries.records import Records
from glosslink.formats.source import Source
from glosslink.formats.syntax.rdf import iri, local_name, statements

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
    *("definition", "example", "usageExample", "value", "subsense", "subComponent", "describes"),
    *("source", "category", "target", *LABELS, *RELATIONS),
}


class _Graph:
    """Steps through the statements. Each gives a table from `node` to `value`."""

    def __init__(self, table: pl.DataFrame) -> None:
        self.table = table.rename({"subject": "node", "object": "value"})

    def step(self, *predicates: str, inverse: str = "") -> pl.DataFrame:
        forward = self.table.filter(pl.col("predicate").is_in(predicates)).drop("predicate")
        backward = self.table.filter(predicate=inverse).select(
            "language", node="value", value="node"
        )
        return pl.concat([forward, backward], how="diagonal").unique()

    def texts(self, *predicates: str) -> pl.DataFrame:
        """Literals, given directly or as the `rdf:value` of a node."""
        direct = self.step(*predicates)
        return pl.concat([direct, _then(direct, self.step("value"))]).drop_nulls("language")

    def names(self, *predicates: str) -> pl.DataFrame:
        """Texts, or else the local names of the nodes that stand for them."""
        named = self.step(*predicates).filter(pl.col("value").str.starts_with("<"))
        return _either(
            self.texts(*predicates),
            named.with_columns(local_name(pl.col("value")), language=pl.lit("")),
        )


def read(source: Source, format: str, keep: Sequence[str] = ()) -> Records:
    """`keep` names further properties of a sense, its concept or its entry."""
    further = {name: re.split("[#/:]", name)[-1] for name in keep if name not in FIELDS}
    graph = _Graph(statements(source, format, {*PREDICATES, *further.values()}))
    senses = graph.step("sense", inverse="isSenseOf").select(entry="node", node="value")
    types = graph.step("type").with_columns(local_name(pl.col("value")))
    typed = types.filter(pl.col("value").is_in(ENTRY_TYPES))["node"]
    nodes = pl.concat([typed, senses["entry"].alias("node")]).unique().to_frame()
    if nodes.is_empty():
        raise GlosslinkError(f"{source.name}: this RDF has no OntoLex lexical entries")
    senses = senses.join(_entries(graph, nodes).rename({"node": "entry"}), on="entry")

    concepts = graph.step("reference", "isLexicalizedSenseOf", inverse="lexicalizedSense")
    entries = senses.select("node", value="entry")
    columns = {
        "definition": (graph.texts("definition"), [concepts]),
        "example": (graph.texts("example", "usageExample"), [concepts]),
        "labels": (graph.names(*LABELS), [entries]),
        **{name: (graph.names(local), [concepts, entries]) for name, local in further.items()},
    }
    for column, (own, holders) in columns.items():
        if len(own) or column == "definition":
            texts = _either(own, *(_then(holder, own) for holder in holders))
            senses = senses.join(
                _in_language(senses, texts, column), on=["entry", "node"], how="left"
            )
    # Elsewhere `reference` is only the address of something outside.
    described = concepts.join(graph.table, left_on="value", right_on="node", how="semi")
    for column, values in (("concept", described), ("parent", _parents(graph))):
        first = values.group_by("node").agg(_name(pl.col("value")).min().alias(column))
        senses = senses.join(first, on="node", how="left")

    orphans = types.filter(value="LexicalSense").join(senses, on="node", how="anti")
    problems = [
        Problem(place, "sense without entry", "skipped")
        for place in orphans.select(iri(pl.col("node")).fill_null("a blank node").sort())["node"]
    ]
    node, entry = pl.col("node"), pl.col("entry")
    place = pl.coalesce(iri(node), iri(entry), "headword", pl.lit("a blank node"))
    records = senses.with_columns(iri(entry), id=iri(node), ref=_name(node), place=place)
    return Records(records.sort("place"), len(nodes), problems, _relations(graph))


def _parents(graph: _Graph) -> pl.DataFrame:
    """Sub-senses are stated directly, or through the components that describe them."""
    describes = graph.step("describes")
    senses = describes.select(node="value", value="node")
    above = _then(_then(senses, graph.step(inverse="subComponent")), describes)
    above = above.join(graph.step(inverse="sense"), left_on="value", right_on="node", how="semi")
    return pl.concat([graph.step(inverse="subsense"), above], how="diagonal")


def _relations(graph: _Graph) -> pl.DataFrame:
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
    return both.with_columns(_name(pl.col("source")), _name(pl.col("target"))).sort(pl.all())


def _name(node: pl.Expr) -> pl.Expr:
    return iri(node).fill_null(node)


def _entries(graph: _Graph, nodes: pl.DataFrame) -> pl.DataFrame:
    """Each entry's `headword`, `variants`, `pos`, `language` and `lexicon`."""
    written = graph.texts("writtenRep")
    headwords = _either(
        _then(graph.step("canonicalForm"), written),
        graph.texts("label"),
        _then(graph.step("lexicalForm"), written),
    )
    stated = graph.step("language")
    stated = _either(stated, _then(graph.step(inverse="entry"), stated))  # else its lexicon's
    stated = stated.group_by("node").agg(stated=local_name(pl.col("value")).min())
    tags = graph.step("partOfSpeech").group_by("node").agg(pos=local_name(pl.col("value")).min())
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
            pos=pl.coalesce("pos", suffix),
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


def _then(first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
    """One step after another."""
    return (
        first.select("node", via="value").join(second, left_on="via", right_on="node").drop("via")
    )


def _either(first: pl.DataFrame, *others: pl.DataFrame) -> pl.DataFrame:
    """For each node, the values of the first table that has any."""
    for other in others:
        first = pl.concat([first, other.join(first, on="node", how="anti")])
    return first
