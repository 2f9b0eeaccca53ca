"""Walking through RDF statements. Each step gives a table from `node` to `value`."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping

import numpy as np
import polars as pl

from glosslink.data.lexicon import ANONYMOUS, FIELDS, Problem
from glosslink.formats.source import Source
from glosslink.formats.syntax.columns import optional
from glosslink.formats.syntax.rdf import iri, local_name, mapped, statements

_WRAPPERS = ("value", "literalForm")  # RDF's and SKOS-XL's


class Graph:
    """The statements of an RDF file whose predicates have the given local names."""

    def __init__(
        self, source: Source, format: str, predicates: Collection[str], keep: Collection[str] = ()
    ) -> None:
        """`keep` names `further` properties, which are read into columns of those names."""
        self.further = {name: re.split("[#/:]", name)[-1] for name in keep if name not in FIELDS}
        found = statements(source, format, {*predicates, *_WRAPPERS, *self.further.values()})
        self._links, self._literals = map(_by_predicate, found)
        self._term = found.links["subject"].dtype
        self._nothing = pl.DataFrame(schema={"node": self._term, "value": self._term})
        self._no_text = pl.DataFrame(schema={"node": self._term, "value": str, "language": str})

    def has(self, predicate: str) -> bool:
        return predicate in self._links or predicate in self._literals

    def subjects(self) -> pl.Series:
        parts = [self._nothing, *self._links.values(), *self._literals.values()]
        return pl.concat(part["node"] for part in parts)

    def step(self, *predicates: str, inverse: str = "") -> pl.DataFrame:
        """The `node` and `value` of each statement with one of these predicates, and of each with
        the `inverse` one turned round. Literal values have the type of nodes too, so that they can
        be joined."""
        found = _among(self._links, predicates)
        for part in _among(self._literals, predicates):
            found.append(part.select("node", pl.col("value").cast(self._term)))
        if self.has(inverse):
            found.append(self.step(inverse).select(node="value", value="node"))
        return _union(found) if found else self._nothing

    def where(self, predicate: str, test: Callable[[pl.Expr], pl.Expr]) -> pl.DataFrame:
        """The `node`s with a value that passes the test."""
        stated = self.step(predicate)
        return stated["node"].filter(mapped(stated["value"], test, pl.Boolean)).unique().to_frame()

    def typed(self, *types: str) -> pl.DataFrame:
        """The `node`s whose type has one of these local names."""
        return self.where("type", lambda kind: local_name(kind).is_in(types))

    def literals(self, *predicates: str) -> pl.DataFrame:
        """The statements whose `value` is text, each with its `language`."""
        found = _among(self._literals, predicates)
        return _union(found).cast({"language": pl.String}) if found else self._no_text

    def texts(self, *predicates: str) -> pl.DataFrame:
        """Literals, given directly or through a node that only wraps them."""
        direct = self.literals(*predicates)
        if links := _among(self._links, predicates):
            return pl.concat([direct, then(_union(links), self.literals(*_WRAPPERS))])
        return direct

    def names(self, *predicates: str) -> pl.DataFrame:
        """As `texts`, but a value that is only an IRI gives its local name."""
        if not (links := _among(self._links, predicates)):
            return self.literals(*predicates)
        named = _union(links).filter(pl.col("value").cat.starts_with("<"))
        named = named.with_columns(mapped(named["value"], local_name), language=pl.lit(""))
        return either(self.texts(*predicates), named)


def _by_predicate(table: pl.DataFrame) -> dict[str, pl.DataFrame]:
    table = table.rename({"subject": "node", "object": "value"})
    parts = table.partition_by("predicate", as_dict=True, include_key=False)
    return {name: part for (name,), part in parts.items()}


def _among(parts: Mapping[str, pl.DataFrame], predicates: Iterable[str]) -> list[pl.DataFrame]:
    return [parts[name] for name in predicates if name in parts]


def _union(parts: list[pl.DataFrame]) -> pl.DataFrame:
    return merged(pl.concat(parts), pl.DataFrame.unique)


def then(first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
    """Follow the `first` step, and from its values the `second`."""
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
    """Reduce a table to a row for each node, by applying `merge` to the nodes that have several."""
    nodes = table["node"].to_physical().to_numpy()
    several = np.bincount(nodes)[nodes] > 1
    if not several.any():
        return table
    return pl.concat([table.filter(~several), merge(table.filter(several))], how="diagonal")


def ref(node: pl.Expr) -> pl.Expr:
    """A node's IRI, or a blank node's label."""
    return iri(node).fill_null(node.cast(pl.String))


def skipped(nodes: pl.DataFrame, read: pl.Series, kind: str) -> list[Problem]:
    """Report each of the `nodes` that is not among those `read`."""
    rest = nodes.select("node").join(read.to_frame("node"), "node", "anti").unique()
    places = rest.select(iri(pl.col("node")).fill_null("a blank node").sort())["node"]
    return [Problem(place, kind, "skipped") for place in places]


def placed(senses: pl.DataFrame) -> pl.DataFrame:
    """Give each sense its `id`, `entry` and `place` from its IRIs, and sort the senses. RDF has no
    order of its own."""
    node = pl.col("node")
    senses = senses.cast({"node": pl.String, "entry": pl.String})
    senses = senses.with_columns(iri(pl.col("entry")), id=iri(node))
    senses = senses.with_columns(
        ref=pl.when(pl.col("id").is_null()).then(node),
        place=pl.coalesce("id", "entry", "headword", pl.lit("a blank node")),
    )
    # Blank nodes get new labels in each run, so the order must not depend on those.
    concept, ref = (c.str.replace(ANONYMOUS, "_:") for c in (optional("concept"), pl.col("ref")))
    texts = "entry", "headword", "definition"
    return senses.drop("node").sort("place", concept, *texts, ref, optional("example", "labels"))
