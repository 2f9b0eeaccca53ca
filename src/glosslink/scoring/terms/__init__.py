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
from glosslink.data.candidates import SIDES, Candidates, Marks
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
        own = listed & ~of_senses(candidates)
        ends, place[own] = distinct(rows[:, own])
        by_headword = (~marks.nearest & ~marks.context).to_numpy()
        paired = np.isin(np.arange(ends.shape[1]), place[by_headword])
        found = terms.features(profiles, ends, paired, distinct(rows[:, listed & ~own])[0])
        return cls(profiles.parents, ends, place, found)

    def odds(self, forest: Forest) -> Array:
        """The log-odds of each pair, from its left end and from its right one."""

        def batch(start: int) -> Array:
            rows = slice(start, start + ROWS)
            turns = (terms.seen_from(self.features, forest.features, side, rows) for side in (0, 1))
            return np.vstack([*map(forest.log_odds, turns)])

        return np.hstack([*each(batch, range(0, self.ends.shape[1], ROWS))])

    def in_context(self, first: Forest) -> "Measured":
        """With the features that depend on the first forest."""
        exact = expit(self.odds(first).mean(axis=0)).round(DECIMALS)
        further = terms.in_context(self.parents, self.ends, exact)
        return replace(self, features=self.features | further)

    def probabilities(self, forests: Forests) -> Array:
        """Of each of the `RELATIONS`, in shape (pairs, 4)."""
        exact, related = (self.odds(forests[name]).mean(axis=0) for name in ("exact", "related"))
        # The other forests learned from the pairs that are not exact.
        narrower, broader = self.odds(forests["narrower"])
        others = np.exp([broader, narrower, related])
        return np.vstack([expit(exact), expit(-exact) * others / (1 + others.sum(axis=0))]).T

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
    """Scores the candidates that come with their `meanings`. A scorer of `senses` takes the pairs
    that are `of_senses`. A pair gives way to its exact links, and to those that an id gives."""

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
        pairs, theirs = candidates.pairs, of_senses(candidates)
        found, own_moves = _of_terms(candidates, explained is not None)
        moves = [own_moves.filter(~theirs)] if own_moves.width else []
        if self.senses:
            shared = replace(candidates, pairs=pairs.filter(theirs), meanings=None)
            wanted = None if explained is None else explained[theirs]
            measured = self.senses.measure(shared, distribute)
            usual, their_moves = self.senses.predict(measured, floor, wanted)
            shares = np.nan_to_num(usual.relations, nan=1)
            found[theirs] = shares * (usual.confidence / shares.sum(axis=1))[:, None]
            moves.append(
                their_moves if their_moves.width else pl.DataFrame({"by_ids": 0 * usual.confidence})
            )

        ends = cast(Profiles, candidates.meanings).ends(pairs) + 1  # a sense without a row is 0
        settled = theirs & (found[:, EXACT] >= SETTLED)
        found[~theirs] *= _room(ends, found[:, EXACT] * settled)[~theirs]
        before, identified = found.sum(axis=1), Marks(pairs).identified.to_numpy()
        found *= _room(ends, SAME_ID * identified)
        found[identified] = SAME_ID * np.eye(len(RELATIONS))[EXACT]

        confidence = found.sum(axis=1)
        relations = (found + 1e-12) / (confidence[:, None] + 4e-12)
        scores = Scores(confidence.round(DECIMALS), relations.round(DECIMALS))
        if explained is None:
            return scores, pl.DataFrame()
        table = pl.concat(moves, how="diagonal_relaxed")[theirs.argsort(stable=True).argsort()]
        by_ids = logit(confidence, CERTAIN) - logit(before, CERTAIN)
        return scores, table.with_columns(by_ids=by_ids)


def of_senses(candidates: Candidates) -> Array:
    """Which pairs are defined senses under one headword in two dictionaries. The model's own scorer
    is better at telling those apart."""
    vocabularies = candidates.left.is_vocabulary and candidates.right.is_vocabulary
    if vocabularies or cast(Profiles, candidates.meanings).one_file:
        return np.zeros(len(candidates.pairs), bool)
    defined = (candidates.pairs[f"{side}_definition"] != "" for side in SIDES)
    return np.all([~Marks(candidates.pairs).nearest, *defined], axis=0)


def _of_terms(candidates: Candidates, explained: bool) -> tuple[Array, pl.DataFrame]:
    """Each pair's probability of each relation, and perhaps its attributions. Those that are
    `of_senses` get zeros."""
    size = len(candidates.pairs)
    log.info("Comparing the meanings of %s pairs", f"{size:,}")
    found, moves = np.zeros((size, len(RELATIONS))), np.zeros((size, len(KINDS)))
    if not of_senses(candidates).all():
        measured = Measured.of(candidates)
        forests = shipped("best" if "meaning.names_encoder" in measured.features else "standard")
        measured, rows = measured.in_context(forests["first"]), measured.place >= 0
        own = measured.probabilities(forests)
        found[rows] = own[measured.place[rows]]
        if explained:
            moves[rows] = measured.attributions(forests, own.argmax(axis=1))[measured.place[rows]]
    names = [f"by_{kind}" for kind in KINDS]
    return found, pl.DataFrame(moves, names, orient="row") if explained else pl.DataFrame()


def _room(ends: Array, exact: Array) -> Array:
    """The share of each relation's probability that is left to a pair, if its meanings are in these
    `exact` links. A meaning that has an equal may still be wider than others."""
    taken = group_max(ends.ravel(), np.tile(exact, 2), ends.max(initial=0) + 1)
    left, right = 1 - taken[ends]
    room = np.tile(np.minimum(left, right), (len(RELATIONS), 1))
    room[NARROWER], room[BROADER] = left, right
    return room.T
