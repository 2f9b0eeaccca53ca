"""Walking through RDF statements. Each step gives a table from `node` to `value`."""

import re
from collections.abc import Callable, Collection

import numpy as np
import polars as pl

from glosslink.data.lexicon import FIELDS
from glosslink.formats.source import Source
from glosslink.formats.syntax.rdf import iri, local_name, mapped, statements

_WRAPPERS = ("value", "literalForm")  # RDF's and SKOS-XL's


class Graph:
    def __init__(
        self, source: Source, format: str, predicates: Collection[str], keep: Collection[str] = ()
    ) -> None:
        """`keep` names `further` properties, which are read into columns of those names."""
        self.further = {name: re.split("[#/:]", name)[-1] for name in keep if name not in FIELDS}
        table = statements(source, format, {*predicates, *_WRAPPERS, *self.further.values()})
        self.table = table.rename({"subject": "node", "object": "value"})
        parts = self.table.partition_by("predicate", as_dict=True, include_key=False)
        self._parts = {name: merged(part, pl.DataFrame.unique) for (name,), part in parts.items()}
        self._nothing = self.table.clear().drop("predicate")
        self._no_text = _spelled(self._nothing)

    def has(self, predicate: str) -> bool:
        return predicate in self._parts

    def step(self, *predicates: str, inverse: str = "") -> pl.DataFrame:
        """Values are terms, as nodes are: categories, and not text."""
        found = [self._parts[name] for name in predicates if self.has(name)]
        if self.has(inverse):
            found.append(
                self._parts[inverse].select(node="value", value="node", language="language")
            )
        if found[1:]:
            return merged(pl.concat(found), pl.DataFrame.unique)
        return next(iter(found), self._nothing)

    def where(self, predicate: str, test: Callable[[pl.Expr], pl.Expr]) -> pl.DataFrame:
        """The `node`s with a value that passes the test."""
        stated = self.step(predicate)
        return stated["node"].filter(mapped(stated["value"], test, pl.Boolean)).unique().to_frame()

    def typed(self, *types: str) -> pl.DataFrame:
        """The `node`s whose type has one of these local names."""
        return self.where("type", lambda kind: local_name(kind).is_in(types))

    def texts(self, *predicates: str) -> pl.DataFrame:
        """Literals, given directly or through a node that only wraps them."""
        direct = self.step(*predicates)
        if direct.is_empty():
            return self._no_text
        wrapped = then(direct, self.step(*_WRAPPERS))
        return _spelled(pl.concat([direct, wrapped]).drop_nulls("language"))

    def names(self, *predicates: str) -> pl.DataFrame:
        """Texts, or else the local names of the nodes that stand for them."""
        direct = self.step(*predicates)
        if direct.is_empty():
            return self._no_text
        named = direct.filter(pl.col("value").cat.starts_with("<"))
        named = named.with_columns(mapped(named["value"], local_name), language=pl.lit(""))
        return either(self.texts(*predicates), named)


def _spelled(table: pl.DataFrame) -> pl.DataFrame:
    return table.cast({"value": pl.String, "language": pl.String})


def then(first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
    """One step after another."""
    if first.is_empty() or second.is_empty():
        return second.clear()
    return (
        first.select("node", via="value").join(second, left_on="via", right_on="node").drop("via")
    )


def either(first: pl.DataFrame, *others: pl.DataFrame) -> pl.DataFrame:
    """For each node, the values of the first table that has any."""
    for other in filter(len, others):
        first = pl.concat([first, other.join(first, "node", "anti")]) if len(first) else other
    return first


def merged(table: pl.DataFrame, merge: Callable[[pl.DataFrame], pl.DataFrame]) -> pl.DataFrame:
    """Most nodes have one row, which stays as it is. The rows of the others are merged."""
    nodes = table["node"].to_physical().to_numpy()
    several = np.bincount(nodes)[nodes] > 1
    if not several.any():
        return table
    return pl.concat([table.filter(~several), merge(table.filter(several))], how="diagonal")


def ref(node: pl.Expr) -> pl.Expr:
    """A node's IRI, or a blank node's label."""
    return iri(node).fill_null(node.cast(pl.String))


def placed(senses: pl.DataFrame) -> pl.DataFrame:
    """Senses in the order of their places, with ids for their `node`s and `entry`s."""
    node = pl.col("node")
    senses = senses.cast({"node": pl.String, "entry": pl.String})
    senses = senses.with_columns(iri(pl.col("entry")), id=iri(node))
    senses = senses.with_columns(
        ref=pl.when(pl.col("id").is_null()).then(node),
        place=pl.coalesce("id", "entry", "headword", pl.lit("a blank node")),
    )
    return senses.drop("node").sort("place", pl.col("^concept$"), "entry", "headword", "definition")
