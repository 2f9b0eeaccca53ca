"""DMLex's own RDF, which shares some local names with OntoLex but not its shape."""

import polars as pl

from glosslink.formats.dictionaries.dmlex import SUB, SUPER, TRANSLATIONS
from glosslink.formats.dictionaries.records import Records
from glosslink.formats.syntax.graph import Graph, either, merged, placed, ref, skipped, then

PREDICATES = {
    *("entry", "langCode", "headword", "partOfSpeech", "sense", "definition", "example", "label"),
    *("indicator", "text", "tag", "listingOrder", "type", "member", "ref", "role", *TRANSLATIONS),
}


def records(graph: Graph) -> Records:
    order = graph.step("listingOrder").select(
        "node", order=pl.col("value").cast(pl.String).str.to_integer(strict=False)
    )
    inner = graph.step("text", "tag").select(value="node", text=pl.col("value").cast(pl.String))
    inner = inner.join(order, left_on="value", right_on="node", how="left")

    def texts(*predicates: str) -> pl.DataFrame:
        """Literals, or those of nodes such as a definition or a label, in their listing order."""
        held = graph.step(*predicates).join(inner, on="value").select("node", "order", value="text")
        found = pl.concat([held, graph.literals(*predicates).drop("language")], how="diagonal")
        return merged(found, _listed).drop("order")

    languages = then(graph.step(inverse="entry"), texts("langCode")).unique("node")
    entries = texts("headword").select(entry="node", headword="value")
    senses = graph.step("sense").select(entry="node", node="value").join(entries, on="entry")
    members = _members(graph, order)
    roles = members.filter(pl.col("role").is_in(SUB)).join(
        members.filter(pl.col("role").is_in(SUPER)), on="node"
    )
    parents = roles.group_by(node="member").agg(value=ref(pl.col("member_right")).min())
    translated = (
        pl.concat([texts("indicator"), texts(*TRANSLATIONS)])
        .join(graph.step(*TRANSLATIONS), on="node", how="semi", maintain_order="left")
        .group_by("node")
        .agg(pl.col("value").str.join("; "))
    )
    for column, holder, values in (
        ("pos", "entry", texts("partOfSpeech")),
        ("language", "entry", either(texts("langCode"), languages)),
        ("definition", "node", either(texts("definition"), translated)),
        ("indicator", "node", texts("indicator")),
        ("example", "node", texts("example")),
        ("labels", "node", texts("label")),
        ("parent", "node", parents),
    ):
        if len(values) or column == "definition":
            senses = senses.join(values.rename({"node": holder, "value": column}), holder, "left")
    problems = [
        *skipped(graph.step("sense").select(node="value"), senses["node"], "sense without entry"),
        *skipped(entries.select(node="entry"), senses["entry"], "entry without sense"),
    ]
    return Records(placed(senses), len(entries), problems, _relations(graph, members))


def _listed(texts: pl.DataFrame) -> pl.DataFrame:
    joined = pl.col("value").unique(maintain_order=True).str.join("; ")
    return texts.sort("order", "value").group_by("node").agg(joined)


def _members(graph: Graph, order: pl.DataFrame) -> pl.DataFrame:
    """Each relation `node`'s `member`s with their `role`s, in their listing order."""
    members = graph.step("member").select("node", holder="value")
    for name in ("ref", "role"):
        values = graph.step(name).select(pl.col("value").alias(name), holder="node")
        members = members.join(values, on="holder", how="left")
    members = members.join(order, left_on="holder", right_on="node", how="left")
    return members.sort("order", "ref").select("node", "role", member=pl.coalesce("ref", "holder"))


def _relations(graph: Graph, members: pl.DataFrame) -> pl.DataFrame:
    """The first member is related to each of the others."""
    role, member = pl.col("role").cast(pl.String), pl.col("member")
    kinds = graph.texts("type").select("node", kind="value")
    return (
        members.join(kinds, on="node", how="left", maintain_order="left")
        .select(
            source=ref(member.first().over("node")),
            relation=pl.when(role != role.first().over("node")).then(role).otherwise("kind"),
            target=ref(member),
        )
        .filter(pl.col("source") != pl.col("target"))
        .sort(pl.all())
    )
