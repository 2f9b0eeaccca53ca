"""`meaning.v1`. This package exists only for stored models, whose links must not change."""

from functools import partial

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.parallel import Blocks
from glosslink.data.candidates import Candidates
from glosslink.data.lexicon import Lexicon
from glosslink.features.block import Block
from glosslink.features.meaning import comparing, lessons, strangers
from glosslink.features.meaning.comparing import Language, Sample
from glosslink.features.meaning.surroundings import surroundings
from glosslink.features.meaning.v1 import learning
from glosslink.features.meaning.v1.contrasts import Logic, contrasts, strange
from glosslink.features.stage import FeatureSet
from glosslink.features.wording import Text

TRUSTED = 1.75  # with less trust in the vectors, a lone pair with no like word is unfounded
ALIKE = 0.3  # the cosine of spellings that is more than small words give


class MeaningV1(FeatureSet):
    """For stored models. As `meaning.v2`, but it measures in another way where both dictionaries
    have over 50,000 senses, and finds negations and opposites by lists for all languages. Trees
    that take it apply three fixed rules."""

    name: str = "meaning.v1"

    def context(self, candidates: Candidates) -> pl.DataFrame:
        return surroundings(candidates)

    def anticipate(self, left: Lexicon, right: Lexicon) -> None:
        lessons.begin(left, right, learning.learn)

    def describe(self, blocks: Blocks[Block], candidates: Candidates) -> Blocks[Block]:
        lesson = lessons.begin(candidates.left, candidates.right, learning.learn)
        texts = blocks.map(comparing.read)
        whole = learning.whole([candidates.left.corpus(), candidates.right.corpus()])

        def combine(samples: list[Sample]) -> tuple[Language, Logic]:
            language = Language.of(samples, lesson(), _spaced, quick=whole)
            return language, Logic.of(language.vocabulary, "english" in language.spaces)

        sample = partial(Sample.of, strangers.entries(candidates.pairs))
        return texts.map(_compare, texts.reduce(sample, combine))


def _spaced(side: Array, _entry: Array) -> Array:
    chosen = np.zeros(len(side), bool)
    for own in (0, 1):
        chosen[strangers.spaced(np.flatnonzero(side == own))] = True
    return chosen


def _compare(text: Text, known: tuple[Language, Logic]) -> Block:
    language, logic = known
    found = comparing.compare(text, language)
    grid, words, pairs = text.grid, found.words, found.pairs
    pairs |= contrasts(grid, words, found.texts.get("synonyms"), logic)
    pairs["likeness_trust"] = np.full(len(grid.lone), round(language.trust * 4) / 4)
    if language.trust < TRUSTED:
        surprise = pairs.get("learned_surprise", np.zeros(1))
        hinted = (pairs["core"] >= ALIKE) | pairs["synonyms_used"].any(axis=0) | (surprise > 3)
        pairs["lone_unfounded"] = grid.lone & ~hinted & strange(grid, words, logic)
    return found.block()
