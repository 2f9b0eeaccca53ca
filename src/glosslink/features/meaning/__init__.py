"""The main set of the shipped models: what two senses say, by their words and by word vectors."""

import os
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.parallel import Blocks
from glosslink.data.candidates import Candidates
from glosslink.features.block import Block
from glosslink.features.meaning import learning, strangers, vectors
from glosslink.features.meaning.bags import Bags
from glosslink.features.meaning.contrasts import Logic, contrasts, strange
from glosslink.features.meaning.spaces import PARTS, Space, standing
from glosslink.features.meaning.surroundings import surroundings, traits
from glosslink.features.meaning.terms import Terms
from glosslink.features.meaning.vectors import WordVectors
from glosslink.features.rivals import shares
from glosslink.features.stage import FeatureSet
from glosslink.features.table import compact
from glosslink.features.tokens import Tokens
from glosslink.features.wording import Text, similarity, worded
from glosslink.features.wording.alignment import Alignment
from glosslink.features.wording.vocabulary import Counts, Vocabulary, at_the_ends, throughout
from glosslink.features.wording.words import Words

LARGE = int(os.environ.get("LARGE", 60_000))  # senses in both dictionaries
COMMON = float(os.environ.get("COMMON", 2))  # the idf up to which a word is not worth aligning
TRUSTED = 1.75  # with less trust in the vectors, a lone pair with no like word is unfounded
ALIKE = 0.3  # the cosine of spellings that is more than small words give
NO_LINK = 0.2  # the blend at which a pair and "no counterpart" draw
TEXTS = (*PARTS, "key")


class Meaning(FeatureSet):
    """Shared words as in `wording.v1`, without its dearest measures; and how near two senses are by
    word vectors, against what chance gives. One set of vectors is learned from the two
    dictionaries, and one is shipped for English. A sense is read with its example, synonyms, labels
    and parent. It also has the part of speech, and what sets like wording apart: negation,
    opposites, numbers, and a name against a common noun."""

    name: str = "meaning.v1"

    def context(self, candidates: Candidates) -> dict[str, pl.Series]:
        return surroundings(candidates)

    def learn(self, candidates: Candidates) -> "Lesson":
        sides = candidates.left, candidates.right
        senses = sum(len(side.senses) + len(side.passed) for side in sides)
        large, learned = senses > LARGE, None
        if senses >= learning.FEWEST:
            learned = learning.learn(candidates.corpora())
        return Lesson(large, learned, strangers.entries(candidates.pairs))

    def describe(self, blocks: Blocks[Block], learned: "Lesson") -> Blocks[Block]:
        texts = blocks.map(Text.of, *TEXTS)
        sample = partial(_sample, learned.entries)
        return texts.map(_compare, texts.reduce(sample, partial(Language.of, learned)))


@dataclass(frozen=True)
class Lesson:
    large: bool
    learned: WordVectors | None
    entries: Array  # whose definitions are a sample


Sample = tuple[Counts, Tokens, Array, Array]  # some definitions, with their sides and entries


def _sample(entries: Array, text: Text) -> Sample:
    entry = text.grid.glosses["entry"].to_numpy()
    chosen = np.isin(entry, entries)
    tokens = text.tokens.part(0, len(entry)).only(chosen)
    return text.counts(), tokens, text.grid.side[chosen], entry[chosen]


@dataclass(frozen=True)
class Language:
    """All that is known of the words of two dictionaries."""

    vocabulary: Vocabulary
    logic: Logic
    spaces: dict[str, Space]

    @classmethod
    def of(cls, lesson: Lesson, samples: list[Sample]) -> "Language":
        counts, tokens, sides, entries = zip(*samples, strict=True)
        vocabulary = Vocabulary.of(counts, at_the_ends if lesson.large else throughout)
        side, entry = np.concatenate(sides), np.concatenate(entries)
        chosen = np.zeros(len(side), bool)
        for own in (0, 1):
            chosen[strangers.spaced(np.flatnonzero(side == own))] = True
        sample = vocabulary.adopted(Tokens.joined(tokens).only(chosen))
        terms = Terms.among(sample, vocabulary.words, vocabulary.word)
        side, entry = side[chosen], entry[chosen]
        spaces = {}
        english = strangers.all_english(terms, side)
        if learned := lesson.learned:
            spaces["learned"] = Space.of(learned, learned.trust, terms, side, entry)
        if english:
            trust = vectors.english().trust
            spaces["english"] = Space.of(vectors.english(), trust, terms, side, entry)
        return cls(vocabulary, Logic.of(vocabulary, english), spaces)


def _compare(text: Text, language: Language) -> Block:
    grid, vocabulary, size = text.grid, language.vocabulary, len(text.grid.side)
    tokens = vocabulary.adopted(text.tokens)
    words = Words.of(tokens.part(0, size), grid.glosses["key"], vocabulary)
    alignment = Alignment(grid, words.only((vocabulary.idf > COMMON)[words.word]), vocabulary)
    block = worded(text.block, words, alignment, vocabulary, similarity.quick(alignment, vocabulary))

    texts = {
        name: Terms.among(tokens.part(n * size, (n + 1) * size), vocabulary.words, vocabulary.word)
        for n, name in enumerate(TEXTS, 1)
    }
    named = texts["key"].word * size + texts["key"].text
    for name in PARTS:
        if len((own := texts[name]).word):
            texts[name] = own.only(~np.isin(own.word * size + own.text, named, kind="sort"))
    texts["definition"] = Terms(size, vocabulary.words, words.gloss, words.word, words.position)
    texts["opening"] = texts["definition"].only(words.opening)
    synonyms = Bags.of(grid, texts["synonyms"].text, texts["synonyms"].word)
    pairs, glosses = traits(grid)
    pairs |= contrasts(grid, words, synonyms, language.logic)

    blend, trust = block.pairs["similarity"].astype(float), 1.0
    for name, space in language.spaces.items():
        found, own = space.measure(grid, texts)
        pairs |= {f"{name}_{feature}": values for feature, values in found.items()}
        glosses |= {f"{name}_{feature}": values for feature, values in own.items()}
        blend += space.trust * np.nan_to_num(found["whole"])
        trust += space.trust
    blend = (blend / trust).astype(np.float32)
    pairs |= standing(grid, "likeness", blend) | {"likeness_excess": blend - grid.mean(blend)}
    odds = shares(grid, blend - NO_LINK, sharp=0.04, soft=0.12)
    pairs |= {f"likeness_{name}": values for name, values in odds.items()}
    pairs["likeness_trust"] = np.full(len(blend), round(trust * 4) / 4)
    if trust < TRUSTED:
        surprise = pairs.get("learned_surprise", np.zeros(1))
        hinted = (
            (block.pairs["core"] >= ALIKE) | pairs["synonyms_used"].any(axis=0) | (surprise > 3)
        )
        pairs["lone_unfounded"] = grid.lone & ~hinted & strange(grid, words, language.logic)
    return block.extended(compact(pairs), glosses)
