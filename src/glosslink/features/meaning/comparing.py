"""Two senses compared by their words and by word vectors."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.base.parallel import together
from glosslink.features.block import Block
from glosslink.features.meaning import strangers, vectors
from glosslink.features.meaning.spaces import PARTS, Space
from glosslink.features.meaning.surroundings import traits
from glosslink.features.meaning.terms import Terms
from glosslink.features.meaning.vectors import WordVectors
from glosslink.features.rivals import quick_rivalry, shares, standing
from glosslink.features.table import Features
from glosslink.features.tokens import Tokens
from glosslink.features.wording import Text, similarity
from glosslink.features.wording.alignment import Alignment
from glosslink.features.wording.profiles import profiles
from glosslink.features.wording.vocabulary import Counts, Vocabulary, at_the_ends, throughout
from glosslink.features.wording.words import Words

NO_LINK = 0.2  # the blend at which a pair and "no counterpart" draw
NAME = r" \p{Lu}\p{Ll}| 1\d{3}"  # what the definition of a name has


def read(block: Block) -> Text:
    """A part that is empty throughout is left out."""
    stated = (name for name in PARTS if block.grid.glosses[name].str.len_bytes().sum())
    return Text.of(block, *stated, "key")


@dataclass(frozen=True)
class Sample:
    """A block's counts of words, and some of its definitions with the side and entry of each."""

    counts: Counts
    tokens: Tokens
    side: Array
    entry: Array

    @classmethod
    def of(cls, entries: Array, text: Text) -> "Sample":
        entry = text.grid.glosses["entry"].to_numpy()
        chosen = np.isin(entry, entries)
        return cls(
            text.counts(), text.definitions.only(chosen), text.grid.side[chosen], entry[chosen]
        )


@dataclass(frozen=True)
class Language:
    """All that is known of the words of two dictionaries. The `quick` way to compare matches words
    by their ends alone, and does not read the commonest."""

    quick: bool
    vocabulary: Vocabulary
    read: Array  # for each word, whether it is compared
    spaces: dict[str, Space]

    @classmethod
    def of(
        cls,
        samples: list[Sample],
        learned: WordVectors | None,
        choose: Callable[[Array, Array], Array],
        quick: bool = True,
    ) -> "Language":
        """From the sides and entries of the sampled definitions, `choose` gives those to use."""
        cuts = at_the_ends if quick else throughout
        vocabulary = Vocabulary.of([sample.counts for sample in samples], cuts)
        side = np.concatenate([sample.side for sample in samples])
        entry = np.concatenate([sample.entry for sample in samples])
        chosen = choose(side, entry)
        tokens = Tokens.joined([sample.tokens for sample in samples]).only(chosen)
        terms = Terms.among(vocabulary.adopted(tokens), vocabulary.words, vocabulary.word)
        side, entry = side[chosen], entry[chosen]
        english = vectors.english() if strangers.all_english(terms, side) else None
        read = vocabulary.telling | (not quick)
        terms = terms.only(read[terms.word])
        jobs = {
            name: partial(Space.of, one, terms, side, entry)
            for name, one in {"learned": learned, "english": english}.items()
            if one
        }
        spaces = together(*jobs.values(), rows=len(vocabulary.words))
        return cls(quick, vocabulary, read, dict(zip(jobs, spaces, strict=True)))

    @property
    def trust(self) -> float:
        """The sum of the weights in the blend: 1 for the wording, and that of each space."""
        return sum((space.trust for space in self.spaces.values()), 1.0)


@dataclass(frozen=True)
class Comparison:
    """A block's new features, and what they were measured on."""

    text: Text
    words: Words
    texts: dict[str, Terms]  # the compared words of each `definition`, `key` and other part
    siblings: sparse.csr_array
    glosses: Features
    pairs: Features

    def block(self) -> Block:
        old = self.text.block
        bare = Block(old.grid.without_context(), self.siblings, old.glosses, old.pairs)
        return bare.extended(self.pairs, self.glosses, halved=True)


def compare(text: Text, language: Language) -> Comparison:
    grid, vocabulary = text.grid, language.vocabulary
    definitions, *further = vocabulary.adopted(text.tokens).split(len(grid.side))
    words = Words.of(definitions, grid.glosses["key"], vocabulary)
    alignment = Alignment(grid, words.only(language.read[words.word]), vocabulary)
    siblings = alignment.siblings(similarity.importance(alignment, vocabulary))
    glosses, pairs = profiles(words, alignment, vocabulary, siblings)
    pairs |= (wording := similarity.quick(alignment, vocabulary)) | quick_rivalry(grid, wording)
    glosses["names"] = grid.cleaned["text"].str.count_matches(NAME).to_numpy()

    texts = _terms(alignment.words, dict(zip(text.further, further, strict=True)), language)
    pairs |= traits(grid)
    blend = pairs["similarity"].astype(float)
    for name, space in language.spaces.items():
        secondary = language.quick and name == "learned" and "english" in language.spaces
        found, own = space.measure(grid, texts, in_full=not secondary)
        pairs |= {f"{name}_{feature}": values for feature, values in found.items()}
        glosses |= {f"{name}_{feature}": values for feature, values in own.items()}
        blend += space.trust * np.where(np.isnan(found["whole"]), 0, found["whole"])
    blend = (blend / language.trust).astype(np.float32)
    pairs |= standing(grid, "likeness", blend) | {"likeness_excess": blend - grid.mean(blend)}
    odds = shares(grid, blend - NO_LINK, sharp=0.04, soft=0.12)
    pairs |= {f"likeness_{name}": values for name, values in odds.items()}
    return Comparison(text, words, texts, siblings, glosses, pairs)


def _terms(words: Words, further: dict[str, Tokens], language: Language) -> dict[str, Terms]:
    """The words that are read of each text. In `PARTS`, those of the headword tell nothing."""
    vocabulary = language.vocabulary
    texts = {n: Terms.among(one, vocabulary.words, vocabulary.word) for n, one in further.items()}
    key = texts["key"]
    named = np.append(np.sort(key.text * len(key.words) + key.word), -1)
    for name in texts.keys() & PARTS:
        uses = (part := texts[name]).text * len(key.words) + part.word
        other = named[np.searchsorted(named[:-1], uses)] != uses
        texts[name] = part.only(other & language.read[part.word])
    definition = Terms(key.texts, key.words, words.gloss, words.word, words.position)
    return texts | {"definition": definition}
