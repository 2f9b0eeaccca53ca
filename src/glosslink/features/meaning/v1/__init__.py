"""`meaning.v1`. This package exists only for stored models, whose links must not change."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.parallel import Blocks
from glosslink.data.candidates import Candidates
from glosslink.data.vectors import WordVectors
from glosslink.features.block import Block
from glosslink.features.meaning import Meaning, comparing, context, null_sample
from glosslink.features.meaning.comparing import Sample, WordStatistics
from glosslink.features.meaning.v1 import learning
from glosslink.features.meaning.v1.contrasts import WordRoles, contrasts, share_no_stem
from glosslink.features.wording import Tokenised

# If the weights in `likeness` add up to less, the vectors are too weak to link a pair that has no
# rivals. It is then `lone_unfounded`, unless its words give some support.
RELIABLE_WEIGHT = 1.75
ALIKE = 0.3  # shared function words alone keep the feature `core` below this


class MeaningV1(Meaning):
    """Only for stored models. As `meaning.v2`, but it measures in another way where both
    dictionaries have over 50,000 senses, and finds negations and opposites by lists for all
    languages. Trees that take it apply three fixed rules."""

    name: str = "meaning.v1"

    def context(self, candidates: Candidates) -> pl.DataFrame:
        return context.of_senses(candidates)

    def learn_vectors(self, corpora: Sequence[pl.DataFrame]) -> WordVectors | None:
        return learning.learn(corpora)

    def add_features(self, blocks: Blocks[Block], candidates: Candidates) -> Blocks[Block]:
        learned, tokenised = self.vectors(candidates), blocks.map(comparing.tokenise)
        thorough = not learning.both_huge([candidates.left.corpus(), candidates.right.corpus()])

        def combine(samples: list[Sample]) -> tuple[WordStatistics, WordRoles]:
            statistics = WordStatistics.of(
                samples, learned, _spaced, lambda v: v.informative, thorough
            )
            return statistics, WordRoles.of(statistics.vocabulary, "english" in statistics.spaces)

        sample = partial(Sample.of, null_sample.spaced_entries(candidates.pairs))
        return tokenised.map(_compare, tokenised.reduce(sample, combine))


def _spaced(side: Array, _entry: Array) -> Array:
    chosen = np.zeros(len(side), bool)
    for own in (0, 1):
        chosen[null_sample.evenly_spaced(np.flatnonzero(side == own))] = True
    return chosen


def _compare(text: Tokenised, known: tuple[WordStatistics, WordRoles]) -> Block:
    statistics, roles = known
    found = comparing.compare(text, statistics)
    grid, pairs = text.grid, found.pairs
    pairs |= contrasts(found, roles)
    pairs["likeness_trust"] = np.full(grid.pairs, round(statistics.total_weight * 4) / 4)
    if statistics.total_weight < RELIABLE_WEIGHT:
        surprise = pairs.get("learned_surprise", np.zeros(1))
        hinted = (pairs["core"] >= ALIKE) | pairs["synonyms_used"].any(axis=0) | (surprise > 3)
        pairs["lone_unfounded"] = grid.lone & ~hinted & share_no_stem(grid, found.words, roles)
    return found.block()
