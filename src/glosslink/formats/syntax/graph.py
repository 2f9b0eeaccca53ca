"""Walking through RDF statements. Each step gives a table from `node` to `value`."""

import re
from collections.abc import Collection

import polars as pl

from glosslink.data.lexicon import FIELDS
from glosslink.formats.source import Source
from glosslink.formats.syntax.rdf import iri, local_name, statements

_WRAPPERS = ("value", "literalForm")  # RDF's and SKOS-XL's


class Graph:
    def __init__(
        self, source: Source, format: str, predicates: Collection[str], keep: Collection[str] = ()
    ) -> None:
        """`keep` names `further` properties, which are read into columns of those names."""
        self.further = {name: re.split("[#/:]", name)[-1] for name in keep if name not in FIELDS}
        table = statements(source, format, {*predicates, *_WRAPPERS, *self.further.values()})
        self.table = table.rename({"subject": "node", "object": "value"})

    def has(self, *predicates: str) -> bool:
        return self.table["predicate"].is_in(predicates).any()

    def step(self, *predicates: str, inverse: str = "") -> pl.DataFrame:
        forward = self.table.filter(pl.col("predicate").is_in(predicates)).drop("predicate")
        backward = self.table.filter(predicate=inverse).select(
            "language", node="value", value="node"
        )
        return pl.concat([forward, backward], how="diagonal").unique()

    def typed(self, *types: str) -> pl.DataFrame:
        """The `node`s whose type has one of these local names."""
        stated = self.table.filter(predicate="type")
        kinds = stated.select(pl.col("value").unique())
        wanted = kinds.filter(local_name(pl.col("value")).is_in(types))
        return stated.join(wanted, on="value", how="semi").select("node").unique()

    def texts(self, *predicates: str) -> pl.DataFrame:
        """Literals, given directly or through a node that only wraps them."""
        direct = self.step(*predicates)
        return pl.concat([direct, then(direct, self.step(*_WRAPPERS))]).drop_nulls("language")

    def names(self, *predicates: str) -> pl.DataFrame:
        """Texts, or else the local names of the nodes that stand for them."""
        named = self.step(*predicates).filter(pl.col("value").str.starts_with("<"))
        return either(
            self.texts(*predicates),
            named.with_columns(local_name(pl.col("value")), language=pl.lit("")),
        )


def then(first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
    """One step after another."""
    return (
        first.select("node", via="value").join(second, left_on="via", right_on="node").drop("via")
    )


def either(first: pl.DataFrame, *others: pl.DataFrame) -> pl.DataFrame:
    """For each node, the values of the first table that has any."""
    for other in others:
        first = pl.concat([first, other.join(first, on="node", how="anti")])
    return first


def ref(node: pl.Expr) -> pl.Expr:
    """A node's IRI, or a blank node's label."""
    return iri(node).fill_null(node)
