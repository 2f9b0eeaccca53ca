"""One judgement of a pair of meanings, from all its evidence. `recipes/terms.py` trains it.

A first forest says how likely each pair is to be exact. Three more also see how those probabilities
fit together, and say whether it is exact, narrower or related. Every forest reads a pair from both
ends, so it does not matter which dictionary is on the left, and `narrower` also gives `broader`.
"""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import cast

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array, group_max
from glosslink.base.odds import expit, logit
from glosslink.base.parallel import Distribute, each
from glosslink.data.candidates import Candidates, Marks
from glosslink.data.labels import BROADER, EXACT, NARROWER, RELATIONS
from glosslink.data.meanings import distinct
from glosslink.data.scores import Scores
from glosslink.features import terms
from glosslink.features.terms.profiles import Profiles
from glosslink.scoring import StepwiseScorer
from glosslink.scoring.constants import CERTAIN, DECIMALS, SAME_ID, SETTLED
from glosslink.scoring.trees.forest import Forest

log = logging.getLogger(__name__)

FOLDER = Path(__file__).parent
FORESTS = ("first", "exact", "narrower", "related")
KINDS = ("headwords", "wording", "meaning", "contrast", "hierarchy", "nearest")
ROWS = 30_000  # at a time
Forests = Mapping[str, Forest]


@cache
def shipped(model: str) -> Forests:
    return {name: Forest.of((FOLDER / model / f"{name}.txt").read_text()) for name in FORESTS}


@dataclass(frozen=True)
class Measured:
    """The features of the distinct pairs of meanings among some candidates."""

    parents: sparse.csr_array
    ends: Array
    place: Array  # for each candidate, the index of its pair of meanings, or -1
    features: terms.Features

    @classmethod
    def of(cls, candidates: Candidates) -> "Measured":
        profiles, marks = cast(Profiles, candidates.meanings), Marks(candidates.pairs)
        rows = profiles.ends(candidates.pairs)
        listed, place = (rows >= 0).all(axis=0), np.full(rows.shape[1], -1)
        ends, place[listed] = distinct(rows[:, listed])
        by_headword = (~marks.nearest & ~marks.context).to_numpy()
        paired = np.isin(np.arange(ends.shape[1]), place[by_headword])
        return cls(profiles.parents, ends, place, terms.features(profiles, ends, paired))

    def odds(self, forest: Forest) -> Array:
        """The log-odds of each pair, from its left end and from its right one."""

        def batch(start: int) -> Array:
            rows = slice(start, start + ROWS)
            turns = (terms.seen_from(self.features, forest.features, side, rows) for side in (0, 1))
            return np.vstack([*map(forest.log_odds, turns)])

        return np.hstack([*each(batch, range(0, self.ends.shape[1], ROWS))])

    def in_context(self, first: Forest, settled: Array | float = np.nan) -> "Measured":
        """With the features that depend on the first forest, or on what is `settled` if not NaN."""
        exact = np.where(np.isnan(settled), expit(self.odds(first).mean(axis=0)), settled)
        further = terms.in_context(self.parents, self.ends, exact.round(DECIMALS))
        return replace(self, features=self.features | further)

    def probabilities(self, forests: Forests) -> Array:
        """Of each of the `RELATIONS`, in shape (pairs, 4)."""
        exact, related = (expit(self.odds(forests[n]).mean(axis=0)) for n in ("exact", "related"))
        # The other forests learned from the pairs that are not exact.
        narrower, broader = expit(self.odds(forests["narrower"]))
        others = np.stack([broader, narrower, related])
        return np.vstack([exact, (1 - exact) * others / others.sum(axis=0).clip(1)]).T

    def attributions(self, forests: Forests, relation: Array) -> Array:
        """What each of the `KINDS` added to the odds of each pair's likeliest `relation`."""
        found = np.zeros((len(relation), len(KINDS)))
        readings = ("exact", [0, 1]), ("narrower", [1]), ("narrower", [0]), ("related", [0, 1])
        for code, (name, sides) in enumerate(readings):
            forest, rows = forests[name], np.flatnonzero(relation == code)
            kinds = np.array([feature.partition(".")[0] for feature in forest.features])
            by_leaf = forest.leaf_attributions((kinds[:, None] == KINDS).astype(float))
            for side in sides if len(rows) else ():
                columns = terms.seen_from(self.features, forest.features, side, rows)
                found[rows] += forest.attributions(columns, by_leaf).T / len(sides)
        return found


@dataclass(frozen=True)
class TermScorer:
    """Scores the candidates that come with their `meanings`.

    Between dictionaries, a scorer of `senses` is better at telling apart the definitions under one
    headword. Its scores of those pairs stand, and the other pairs have them as rivals.
    """

    senses: StepwiseScorer | None = None

    def measure(
        self, candidates: Candidates, distribute: Distribute
    ) -> tuple[Candidates, Distribute]:
        """The two scorers measure in turn, in `predict`, so that memory never holds both."""
        return candidates, distribute

    def predict(
        self, features: tuple[Candidates, Distribute], floor: float, explained: Array | None
    ) -> tuple[Scores, pl.DataFrame]:
        candidates, distribute = features
        pairs, marks = candidates.pairs, Marks(candidates.pairs)
        found = np.zeros((len(pairs), len(RELATIONS)))
        by_senses, theirs = np.zeros(len(pairs), bool), pl.DataFrame()
        if self.senses and not marks.nearest.all():
            by_senses = ~marks.nearest.to_numpy()
            shared = replace(candidates, pairs=pairs.filter(by_senses), meanings=None)
            wanted = None if explained is None else explained[by_senses]
            usual, theirs = self.senses.predict(
                self.senses.measure(shared, distribute), floor, wanted
            )
            found[by_senses] = usual.confidence[:, None] * np.nan_to_num(usual.relations, nan=0.25)

        log.info("Comparing the meanings of %s pairs", f"{len(pairs):,}")
        measured, identified = Measured.of(candidates), marks.identified.to_numpy()
        place, ends = measured.place, measured.ends
        forests = shipped("best" if "meaning.names_encoder" in measured.features else "standard")
        given = (by_senses | identified) & (place >= 0)
        exact = np.where(identified, SAME_ID, found[:, EXACT])
        settled = np.full(ends.shape[1], np.nan)
        np.fmax.at(settled, place[given], exact[given])
        measured = measured.in_context(forests["first"], settled)
        own = measured.probabilities(forests)
        ours = ~by_senses & (place >= 0)
        found[ours] = (own * _room(ends, np.where(settled >= SETTLED, settled, 0)))[place[ours]]
        before = found.sum(axis=1)
        by_id = group_max(place[identified], exact[identified], len(settled))
        found[by_senses] *= _room(ends, by_id)[place[by_senses]]
        found[identified] = SAME_ID * np.eye(len(RELATIONS))[EXACT]

        confidence = found.sum(axis=1)
        relations = (found + 1e-12) / (confidence[:, None] + 4e-12)
        scores = Scores(confidence.round(DECIMALS), relations.round(DECIMALS))
        if explained is None:
            return scores, pl.DataFrame()
        moves = measured.attributions(forests, own.argmax(axis=1))[place] * ours[:, None]
        table = pl.DataFrame(moves, [f"by_{kind}" for kind in KINDS], orient="row")
        table = table.with_columns(by_ids=logit(confidence, CERTAIN) - logit(before, CERTAIN))
        rows = theirs.with_columns(row=np.flatnonzero(by_senses)) if theirs.width else None
        if rows is not None:
            table = table.with_columns(row=np.arange(len(table)))
            table = table.update(rows.select(pl.col(n) for n in rows.columns if n in table), "row")
            rest = rows.select("row", pl.exclude(table.columns))
            table = table.join(rest, "row", "left", maintain_order="left").drop("row")
        return scores, table


def _room(ends: Array, exact: Array) -> Array:
    """The share of each relation's probability that is left to a pair, beside rivals that are
    `exact`. A meaning that has an equal may still be wider than others."""
    left, right = 1 - terms.rivals(ends, exact)
    room = np.tile(np.minimum(left, right), (len(RELATIONS), 1))
    room[NARROWER], room[BROADER] = left, right
    return room.T
