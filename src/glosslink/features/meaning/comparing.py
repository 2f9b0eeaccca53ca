"""What two senses have in common, by their words and by word vectors.

Each block is tokenised and gives a `Sample`. All samples together give the `WordStatistics`, by
which each block's pairs are then compared. The main result is the feature `likeness`: a weighted
mean of the wording's `similarity` and of the cosine by each set of vectors.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.data.vectors import WordVectors
from glosslink.features.block import Block, Features
from glosslink.features.constants import CONTEXT_WEIGHTS, NO_LINK_BLEND
from glosslink.features.meaning import english_vectors, null_sample
from glosslink.features.meaning.context import headword_features
from glosslink.features.meaning.spaces import VectorSpace
from glosslink.features.rivals import softmax_shares, with_margins
from glosslink.features.tokens import Tokens, Words
from glosslink.features.wording import Tokenised, similarity
from glosslink.features.wording.alignment import Alignment
from glosslink.features.wording.structure import DefinitionWords
from glosslink.features.wording.vocabulary import Counts, Vocabulary, all_grams, end_grams

NAME_OR_YEAR = r" \p{Lu}\p{Ll}| 1\d{3}"  # typical of the definition of a proper name


def tokenise(block: Block) -> Tokenised:
    """Tokenise the definitions, the headwords, and each kind of context that some gloss has."""
    stated = (name for name in CONTEXT_WEIGHTS if (block.grid.glosses[name] != "").any())
    return Tokenised.of(block, *stated, "key")


@dataclass(frozen=True)
class Sample:
    """A block's counts of words, and its definitions that belong to the null sample."""

    counts: Counts
    definitions: pl.Series
    side: Array  # of each of those definitions
    entry: Array

    @classmethod
    def of(cls, sampled_entries: Array, text: Tokenised) -> "Sample":
        entry = text.grid.glosses["entry"].to_numpy()
        chosen = np.isin(entry, sampled_entries)
        definitions = text.grid.cleaned["text"].filter(chosen)
        return cls(text.counts(), definitions, text.grid.side[chosen], entry[chosen])


@dataclass(frozen=True)
class WordStatistics:
    """The vocabulary of both dictionaries' definitions, and its word vectors."""

    vocabulary: Vocabulary
    compared: Array  # for each word, whether it takes part in comparisons
    spaces: dict[str, VectorSpace]  # `learned` and `english`, as far as they apply
    thorough: bool

    @classmethod
    def of(
        cls,
        samples: list[Sample],
        learned: WordVectors | None,
        choose: Callable[[Array, Array], Array],
        telling: Callable[[Vocabulary], Array],
        thorough: bool = False,
    ) -> "WordStatistics":
        """`choose(side, entry)` is a mask of the sampled definitions to use, and `telling` one of
        the words to compare. Only `meaning.v1` is ever `thorough`: it then matches words by all
        their n-grams, and compares every word."""
        grams = all_grams if thorough else end_grams
        vocabulary = Vocabulary.of([sample.counts for sample in samples], grams)
        side = np.concatenate([sample.side for sample in samples])
        entry = np.concatenate([sample.entry for sample in samples])
        chosen = choose(side, entry)
        tokens = Tokens.of(pl.concat(sample.definitions for sample in samples).filter(chosen))
        words = _words(vocabulary.indexed(tokens), vocabulary)
        side, entry = side[chosen], entry[chosen]
        english = english_vectors.load() if null_sample.words_are_english(words, side) else None
        compared = telling(vocabulary) | thorough
        words = words.only(compared[words.word])
        spaces = {
            name: VectorSpace.of(vectors, words, side, entry)
            for name, vectors in {"learned": learned, "english": english}.items()
            if vectors
        }
        return cls(vocabulary, compared, spaces, thorough)

    @property
    def total_weight(self) -> float:
        """The sum of the weights in `likeness`: 1 for the wording, and that of each space."""
        return sum((space.blend_weight for space in self.spaces.values()), 1.0)


@dataclass(frozen=True)
class Comparison:
    """A block's new features, and what they were measured on."""

    text: Tokenised
    words: DefinitionWords  # all of them
    texts: dict[str, Words]  # the compared words of each `definition`, `key` and kind of context
    siblings: sparse.csr_array
    glosses: Features
    pairs: Features

    def block(self) -> Block:
        old = self.text.block
        new = Block(old.grid.without_context(), self.siblings, old.glosses, old.pairs)
        return new.extended(self.pairs, self.glosses, bfloat16=True)


def compare(text: Tokenised, statistics: WordStatistics) -> Comparison:
    grid, vocabulary, spaces = text.grid, statistics.vocabulary, statistics.spaces
    definitions, *others = vocabulary.indexed(text.tokens).split(len(grid.side))
    words = DefinitionWords.parse(definitions, grid.glosses["key"], vocabulary)
    alignment = Alignment(grid, words.only(statistics.compared[words.word]), vocabulary)
    glosses, pairs, siblings = similarity.profiles(words, alignment, vocabulary)
    pairs |= similarity.features(alignment, vocabulary) | headword_features(grid)
    glosses["names"] = grid.cleaned["text"].str.count_matches(NAME_OR_YEAR).to_numpy()

    texts = _context_words(dict(zip(text.context, others, strict=True)), statistics)
    texts["definition"] = alignment.words
    blend = pairs["similarity"].astype(float)
    for name, space in spaces.items():
        # Beside the English vectors, the details by the learned ones are not worth their time.
        in_full = statistics.thorough or name == "english" or "english" not in spaces
        of_pairs, of_glosses = space.measure(grid, texts, in_full)
        pairs |= {f"{name}_{feature}": values for feature, values in of_pairs.items()}
        glosses |= {f"{name}_{feature}": values for feature, values in of_glosses.items()}
        blend += space.blend_weight * np.nan_to_num(of_pairs["whole"])
    blend = (blend / statistics.total_weight).astype(np.float32)
    pairs |= with_margins(grid, "likeness", blend) | {"likeness_excess": blend - grid.mean(blend)}
    shares = softmax_shares(grid, blend - NO_LINK_BLEND, sharp=0.04, soft=0.12)
    pairs |= {f"likeness_{name}": values for name, values in shares.items()}
    return Comparison(text, words, texts, siblings, glosses, pairs)


def _words(tokens: Tokens, vocabulary: Vocabulary) -> Words:
    return Words.in_tokens(tokens, vocabulary.words, vocabulary.word_of_type)


def _context_words(tokens: dict[str, Tokens], statistics: WordStatistics) -> dict[str, Words]:
    """Examples and synonyms lose the words of their own headword: every sense has those."""
    texts = {name: _words(one, statistics.vocabulary) for name, one in tokens.items()}
    key, size = texts["key"], len(statistics.compared)
    in_headword = np.append(np.sort(key.text * size + key.word), -1)
    for name in texts.keys() & CONTEXT_WEIGHTS:
        words = texts[name]
        uses = words.text * size + words.word
        other = in_headword[np.searchsorted(in_headword[:-1], uses)] != uses
        texts[name] = words.only(other & statistics.compared[words.word])
    return texts
