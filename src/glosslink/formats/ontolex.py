"""OntoLex-Lemon, in the strict and the loose shapes that published dictionaries have."""

import polars as pl

from glosslink.errors import GlosslinkError
from glosslink.formats.rdf import iri, local_name, statements
from glosslink.lexicon import Lexicon, Problem
from glosslink.normalising import PARTS_OF_SPEECH, language_code

ENTRY_TYPES = ["LexicalEntry", "Word", "MultiwordExpression", "MultiWordExpression", "Affix"]
PREDICATES = {
    *("type", "canonicalForm", "lexicalForm", "writtenRep", "label", "partOfSpeech", "language"),
    *("entry", "sense", "isSenseOf", "reference", "isLexicalizedSenseOf", "lexicalizedSense"),
    *("definition", "example", "usageExample", "value"),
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


def read(text: str, name: str, format: str) -> Lexicon:
    graph = _Graph(statements(text, name, format, PREDICATES))
    senses = graph.step("sense", inverse="isSenseOf").select(entry="node", node="value")
    types = graph.step("type").with_columns(local_name(pl.col("value")))
    typed = types.filter(pl.col("value").is_in(ENTRY_TYPES))["node"]
    nodes = pl.concat([typed, senses["entry"].alias("node")]).unique().to_frame()
    if nodes.is_empty():
        raise GlosslinkError(f"{name}: this RDF has no OntoLex lexical entries")
    senses = senses.join(_entries(graph, nodes).rename({"node": "entry"}), on="entry")

    concepts = graph.step("reference", "isLexicalizedSenseOf", inverse="lexicalizedSense")
    for column, predicates in (
        ("definition", ["definition"]),
        ("example", ["example", "usageExample"]),
    ):
        own = graph.texts(*predicates)
        texts = _either(own, _then(concepts, own))
        senses = senses.join(_in_language(senses, texts, column), on=["entry", "node"], how="left")

    orphans = types.filter(value="LexicalSense").join(senses, on="node", how="anti")
    problems = [
        Problem(place, "sense without entry", "skipped")
        for place in orphans.select(iri(pl.col("node")).fill_null("a blank node").sort())["node"]
    ]
    place = pl.coalesce(
        iri(pl.col("node")), iri(pl.col("entry")), "headword", pl.lit("a blank node")
    )
    records = senses.with_columns(iri(pl.col("entry")), id=iri(pl.col("node")), place=place).sort(
        "place"
    )
    return Lexicon.of(name, format, records, len(nodes), problems)


def _entries(graph: _Graph, nodes: pl.DataFrame) -> pl.DataFrame:
    """Each entry's `headword`, `pos` and `language`."""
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
    return (
        nodes.join(
            headwords.sort("value", "language").unique("node", keep="first"), on="node", how="left"
        )
        .join(tags, on="node", how="left")
        .join(stated, on="node", how="left")
        .select(
            "node",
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
