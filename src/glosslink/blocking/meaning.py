"""Pairing senses by meaning, whatever their headwords."""

import logging
from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

import numpy as np
import polars as pl
from pydantic import Field

from glosslink.base.arrays import Array, group_max
from glosslink.blocking import identifiers, neighbours
from glosslink.blocking.exact import Exact
from glosslink.blocking.forms import Forms, sense_pairs
from glosslink.data.candidates import IDS, Candidates
from glosslink.data.lexicon import Lexicon, are_terms
from glosslink.data.meanings import Meanings, distinct
from glosslink.errors import NothingShared

log = logging.getLogger(__name__)

# A neighbour is kept if its product is this share of that of the nearest: for one of two terms, or
# for both of two senses of dictionaries, where few of the added pairs are links.
NEAR_TERM, NEAR_SENSE = 0.75, 0.9
CROWD = 20  # a name that more meanings of one side have suggests no pairs


class Meaning(Exact):
    """As `exact`, and each sense's nearest senses by names, definition, hierarchy and ids. A model
    for terms scores them, with the scorer's sentence encoder if it has one."""

    sifts: ClassVar = False

    name: str = "meaning"
    neighbours: int = Field(
        default=5, ge=1, le=50, description="The nearest senses that each sense is compared with"
    )

    def pairs(self, left: Lexicon, right: Lexicon) -> pl.DataFrame:
        sides = Forms.both(left, right, self.undefined or are_terms(left, right))
        return sense_pairs(self.matches(*sides), *sides)

    def completed(self, found: Candidates, describe: Callable[[], Meanings]) -> Candidates:
        """With the further pairs, each in an entry for its left headword."""
        log.info("Finding the nearest senses")
        both = found.left, found.right
        nothing = NothingShared(
            f"{found.left.name} and {found.right.name} have no senses with the same part of speech"
        )
        if any(side.senses.filter(pl.col("key") != "", see="").is_empty() for side in both):
            raise nothing
        meanings = describe()
        given = meanings.ends(found.pairs)
        identified = meanings.ends(self.identified(*both), by="node")
        identified = identified[:, (identified >= 0).all(axis=0)]
        near = self._near(meanings, are_terms(*both), identified)
        ends, place = distinct(np.hstack([given, identified, near]))
        if not len(place):
            raise nothing
        turn, count = np.arange(ends.shape[1]), given.shape[1]
        same = np.isin(turn, place[count : count + identified.shape[1]])
        new, ids = ~np.isin(turn, place[:count]), meanings.table["ids"]
        added = pl.DataFrame({name: ids[end[new]] for name, end in zip(IDS, ends, strict=True)})
        pairs = [
            found.pairs.with_columns(identified=same[place[:count]]),
            _entries(added.with_columns(identified=same[new], nearest=True), found),
        ]
        return replace(found, pairs=pl.concat(pairs, how="diagonal"), meanings=meanings)

    def identified(self, left: Lexicon, right: Lexicon) -> pl.DataFrame:
        return identifiers.shared(left, right)

    def _near(self, meanings: Meanings, terms: bool, identified: Array) -> Array:
        """A meaning that has found its equal by an id needs no search."""
        side, pos = (meanings.table[name].to_numpy().copy() for name in ("side", "pos"))
        side[identified] = -1
        ends, products = self.searched(meanings.vectors, side, pos, terms)
        best = group_max(ends.ravel(), np.tile(products.clip(0), 2), len(side))[ends]
        close = (products >= (NEAR_TERM if terms else NEAR_SENSE) * best) | (best == 0)
        if not terms:
            return ends[:, close.all(axis=0)]
        favourites = ends[:, (products == best).all(axis=0)]
        ends = np.hstack(
            [ends[:, close.any(axis=0)], _named(meanings), _below(meanings, favourites)]
        )
        own, other = pos[ends]
        return ends[:, (own == other) | (own == "") | (other == "")]

    def searched(self, vectors: Array, side: Array, pos: Array, terms: bool) -> tuple[Array, Array]:
        """A term's equal is worth a wider search than a sense's synonym."""
        return neighbours.nearest(vectors, side, pos, self.neighbours, 12 if terms else 4)


class Duplicates(Meaning):
    """For a dictionary against itself: the pairs of two different meanings."""

    neighbours: int = 6  # the nearest is the meaning itself

    def identified(self, left: Lexicon, right: Lexicon) -> pl.DataFrame:
        return identifiers.stated(left, right)

    def searched(self, vectors: Array, side: Array, pos: Array, terms: bool) -> tuple[Array, Array]:
        ends, products = super().searched(vectors, side, pos, terms)
        others = ends[1] - ends[0] != len(side) // 2
        return ends[:, others], products[others]

    def completed(self, found: Candidates, describe: Callable[[], Meanings]) -> Candidates:
        found = super().completed(found, describe)
        return replace(found, pairs=found.pairs.filter(pl.col(IDS[0]) != pl.col(IDS[1])))


def _named(meanings: Meanings) -> Array:
    """The pairs of which one has a name of the other's, perhaps with one word more."""
    keys = meanings.keys.with_columns(meanings.table["side"].gather(meanings.keys["meaning"]))
    whole = keys.filter("whole").filter(pl.len().over("side", "key") <= CROWD)
    found = keys.join(whole, "key").filter(pl.col("side") != pl.col("side_right"))
    return np.sort(found["meaning", "meaning_right"].to_numpy().T, axis=0)


def _below(meanings: Meanings, ends: Array) -> Array:
    """The children of either end of these pairs, each with the other end."""
    own, other = ends.ravel(), ends[::-1].ravel()
    pair, child = meanings.parents.T.tocsr()[own].nonzero()
    return np.sort([child, other[pair]], axis=0)


def _entries(pairs: pl.DataFrame, found: Candidates) -> pl.DataFrame:
    """Pairs of meanings as pairs of their senses, with the columns of the other candidates."""
    pairs = pairs.explode("left_id", empty_as_null=False).explode("right_id", empty_as_null=False)
    ends = Candidates(pairs, found.left, found.right)
    pos, other = ends.column("pos")
    pairs = pairs.with_columns(
        *(ends.column(name)[0] for name in ("key", "headword")),
        *ends.definitions(),
        pos=pos.zip_with(pos != "", other),
    )
    last = found.pairs.select(pl.col("entry").max().fill_null(0)).item()
    return pairs.with_columns(entry=pl.struct("key", "pos").rank("dense") + last)
