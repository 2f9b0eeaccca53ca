"""The main set of the shipped models: what two senses say, by their words and by word vectors."""

from functools import partial

import numpy as np
import polars as pl

from glosslink.base import heap
from glosslink.base.parallel import Blocks
from glosslink.data.candidates import Candidates
from glosslink.data.lexicon import Lexicon
from glosslink.features.block import Block
from glosslink.features.meaning import comparing, learning, lessons, strangers
from glosslink.features.meaning.comparing import Language, Sample
from glosslink.features.meaning.differences import WordTraits, differences
from glosslink.features.meaning.qualifiers import compare_qualifiers, qualifiers
from glosslink.features.meaning.surroundings import stock, surroundings
from glosslink.features.stage import FeatureSet
from glosslink.features.wording import Text


class Meaning(FeatureSet):
    """Shared words, and how near two senses are by word vectors, against what chance gives. One set
    of vectors is learned from the two dictionaries, and one is shipped for English. A sense is read
    with its example, synonyms, labels and parent. It also has the part of speech, and what sets
    like wording apart: a negation, opposite words, numbers, symbols, the headwords' qualifiers, and
    a name against a common noun."""

    name: str = "meaning.v2"

    def context(self, candidates: Candidates) -> pl.DataFrame:
        return surroundings(candidates).with_columns(qualifiers(candidates), stock(candidates))

    def anticipate(self, left: Lexicon, right: Lexicon) -> None:
        lessons.begin(left, right, learning.learn)

    def describe(self, blocks: Blocks[Block], candidates: Candidates) -> Blocks[Block]:
        lesson = lessons.begin(candidates.left, candidates.right, learning.learn)
        texts = blocks.map(comparing.read)
        sample = partial(Sample.of, strangers.drawn(candidates.pairs))
        learned = lesson()
        heap.release(len(candidates.pairs))

        def combine(samples: list[Sample]) -> tuple[Language, WordTraits]:
            language = Language.of(samples, learned, strangers.few_of_each)
            return language, WordTraits.of(language.vocabulary)

        return texts.map(_compare, texts.reduce(sample, combine))


def _compare(text: Text, known: tuple[Language, WordTraits]) -> Block:
    language, traits = known
    found = comparing.compare(text, language)
    grid, pairs = text.grid, found.pairs
    pairs |= differences(found, language, traits) | compare_qualifiers(grid, language)
    pairs["likeness_trust"] = np.full(len(grid.lone), language.trust)
    pairs["stock"] = np.logical_and(*grid.glosses["stock"].to_numpy()[grid.ends])
    return found.block()
