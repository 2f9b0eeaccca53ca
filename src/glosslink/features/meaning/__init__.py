"""The main set of the shipped models: what two senses say, by their words and by word vectors.

`comparing` measures what two senses have in common, and `differences` what sets them apart.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.parallel import Blocks
from glosslink.data.candidates import Candidates
from glosslink.data.vectors import WordVectors
from glosslink.features.block import Block
from glosslink.features.constants import FEW_GLOSSES
from glosslink.features.meaning import comparing, context, differences, learning, null_sample
from glosslink.features.meaning.comparing import Sample, WordStatistics
from glosslink.features.meaning.differences import WordTraits
from glosslink.features.meaning.function_words import function_words
from glosslink.features.stage import FeatureSet
from glosslink.features.wording import Tokenised
from glosslink.features.wording.vocabulary import Vocabulary


class Meaning(FeatureSet):
    """Shared words, and how near two senses are by word vectors, against what chance gives. One set
    of vectors is learned from the two dictionaries, and one is shipped for English. A sense is read
    with its example, synonyms, labels and parent. It also has the part of speech, and what sets
    like wording apart: a negation, opposite words, numbers, symbols, the headwords' qualifiers, and
    a name against a common noun."""

    name: str = "meaning.v2"

    def context(self, candidates: Candidates) -> pl.DataFrame:
        further = context.qualifiers(candidates), context.stock_phrases(candidates)
        return context.of_senses(candidates).with_columns(further)

    def learn_vectors(self, corpora: Sequence[pl.DataFrame]) -> WordVectors | None:
        return learning.learn(corpora)

    def vectors(self, candidates: Candidates) -> WordVectors | None:
        """Those that come with the candidates, or else new ones."""
        if self.name in candidates.vectors:
            return candidates.vectors[self.name]
        return self.learn_vectors([candidates.left.corpus(), candidates.right.corpus()])

    def add_features(self, blocks: Blocks[Block], candidates: Candidates) -> Blocks[Block]:
        learned, tokenised = self.vectors(candidates), blocks.map(comparing.tokenise)

        def combine(samples: list[Sample]) -> tuple[WordStatistics, WordTraits]:
            statistics = WordStatistics.of(
                samples, learned, null_sample.few_of_each_entry, _telling
            )
            return statistics, WordTraits.of(statistics.vocabulary, "english" in statistics.spaces)

        sample = partial(Sample.of, null_sample.entries_by_digest(candidates.pairs))
        return tokenised.map(_compare, tokenised.reduce(sample, combine))


def _telling(vocabulary: Vocabulary) -> Array:
    """The words to compare: all but the common ones. A few glosses cannot show which those are.
    There a long word counts even if every sense has it, and a listed function word never does."""
    long = differences.weights_by_length(vocabulary) > 0.5
    listed, _ = function_words(vocabulary.words, vocabulary.frequency)
    few = vocabulary.frequency <= FEW_GLOSSES
    return np.where(few, (vocabulary.informative | long) & ~listed, vocabulary.informative)


def _compare(text: Tokenised, known: tuple[WordStatistics, WordTraits]) -> Block:
    statistics, traits = known
    found = comparing.compare(text, statistics)
    grid, pairs = text.grid, found.pairs
    pairs |= differences.features(found, statistics, traits)
    pairs |= context.compare_qualifiers(grid, english="english" in statistics.spaces)
    pairs["likeness_trust"] = np.full(grid.pairs, statistics.total_weight)
    pairs["stock"] = np.logical_and(*grid.glosses["stock"].to_numpy()[grid.ends])
    return found.block()
