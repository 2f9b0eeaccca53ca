"""The main set of the shipped models: what two senses say, by their words and by word vectors."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from glosslink.base import heap
from glosslink.base.arrays import Array
from glosslink.base.parallel import Blocks, together
from glosslink.data.candidates import Candidates
from glosslink.data.lexicon import Lexicon
from glosslink.features.block import Block
from glosslink.features.meaning import lessons, strangers, vectors
from glosslink.features.meaning.contrasts import Logic, contrasts, strange
from glosslink.features.meaning.spaces import PARTS, Space
from glosslink.features.meaning.surroundings import surroundings, traits
from glosslink.features.meaning.terms import Terms
from glosslink.features.meaning.vectors import WordVectors
from glosslink.features.rivals import quick_rivalry, shares, standing
from glosslink.features.stage import FeatureSet
from glosslink.features.tokens import Tokens
from glosslink.features.wording import Text, similarity
from glosslink.features.wording.alignment import Alignment
from glosslink.features.wording.profiles import profiles
from glosslink.features.wording.vocabulary import Counts, Vocabulary, at_the_ends, throughout
from glosslink.features.wording.words import Words

TRUSTED = 1.75  # with less trust in the vectors, a lone pair with no like word is unfounded
ALIKE = 0.3  # the cosine of spellings that is more than small words give
NO_LINK = 0.2  # the blend at which a pair and "no counterpart" draw
NAME = r" \p{Lu}\p{Ll}| 1\d{3}"  # what the definition of a name has


class Meaning(FeatureSet):
    """Shared words as in `wording.v1`, without its dearest measures; and how near two senses are by
    word vectors, against what chance gives. One set of vectors is learned from the two
    dictionaries, and one is shipped for English. A sense is read with its example, synonyms, labels
    and parent. It also has the part of speech, and what sets like wording apart: negation,
    opposites, numbers, and a name against a common noun."""

    name: str = "meaning.v1"

    def context(self, candidates: Candidates) -> pl.DataFrame:
        return surroundings(candidates)

    def anticipate(self, left: Lexicon, right: Lexicon) -> None:
        lessons.begin(left, right)

    def describe(self, blocks: Blocks[Block], candidates: Candidates) -> Blocks[Block]:
        lesson = lessons.begin(candidates.left, candidates.right)
        texts = blocks.map(_read)
        language = partial(Language.of, *lesson())
        heap.release(len(candidates.pairs))
        sample = partial(_sample, strangers.entries(candidates.pairs))
        return texts.map(_compare, texts.reduce(sample, language))


def _read(block: Block) -> Text:
    """A part that is empty throughout is left out."""
    stated = (name for name in PARTS if block.grid.glosses[name].str.len_bytes().sum())
    return Text.of(block, *stated, "key")


Sample = tuple[Counts, Tokens, Array, Array]  # some definitions, with their sides and entries


def _sample(entries: Array, text: Text) -> Sample:
    entry = text.grid.glosses["entry"].to_numpy()
    chosen = np.isin(entry, entries)
    tokens = text.definitions.only(chosen)
    return text.counts(), tokens, text.grid.side[chosen], entry[chosen]


@dataclass(frozen=True)
class Language:
    """All that is known of the words of two dictionaries. Two `whole` ones have so many pairs that
    their words are matched by their ends alone, and the commonest are not read."""

    whole: bool
    vocabulary: Vocabulary
    read: Array  # whether each word is
    logic: Logic
    spaces: dict[str, Space]

    @classmethod
    def of(cls, whole: bool, learned: WordVectors | None, samples: list[Sample]) -> "Language":
        counts, tokens, sides, entries = zip(*samples, strict=True)
        vocabulary = Vocabulary.of(counts, at_the_ends if whole else throughout)
        side, entry = np.concatenate(sides), np.concatenate(entries)
        chosen = np.zeros(len(side), bool)
        for own in (0, 1):
            chosen[strangers.spaced(np.flatnonzero(side == own))] = True
        sample = vocabulary.adopted(Tokens.joined(tokens).only(chosen))
        terms = Terms.among(sample, vocabulary.words, vocabulary.word)
        side, entry = side[chosen], entry[chosen]
        english = strangers.all_english(terms, side)
        read = vocabulary.telling | (not whole)
        terms = terms.only(read[terms.word])
        known = {"learned": learned, "english": vectors.english() if english else None}
        jobs = {
            name: partial(Space.of, one, terms, side, entry) for name, one in known.items() if one
        }
        logic, *spaces = together(
            partial(Logic.of, vocabulary, english), *jobs.values(), rows=len(vocabulary.words)
        )
        return cls(whole, vocabulary, read, logic, dict(zip(jobs, spaces, strict=True)))


def _compare(text: Text, language: Language) -> Block:
    grid, vocabulary = text.grid, language.vocabulary
    definitions, *further = vocabulary.adopted(text.tokens).split(len(grid.side))
    words = Words.of(definitions, grid.glosses["key"], vocabulary)
    alignment = Alignment(grid, words.only(language.read[words.word]), vocabulary)
    siblings = alignment.siblings(similarity.importance(alignment, vocabulary))
    glosses, pairs = profiles(words, alignment, vocabulary, siblings)
    pairs |= (wording := similarity.quick(alignment, vocabulary)) | quick_rivalry(grid, wording)
    glosses["names"] = grid.cleaned["text"].str.count_matches(NAME).to_numpy()

    texts = _terms(alignment.words, dict(zip(text.further, further, strict=True)), language)
    synonyms = texts.get("synonyms")
    pairs |= traits(grid) | contrasts(grid, words, synonyms, language.logic)
    blend, trust = pairs["similarity"].astype(float), 1.0
    for name, space in language.spaces.items():
        secondary = language.whole and name == "learned" and "english" in language.spaces
        found, own = space.measure(grid, texts, in_full=not secondary)
        pairs |= {f"{name}_{feature}": values for feature, values in found.items()}
        glosses |= {f"{name}_{feature}": values for feature, values in own.items()}
        blend += space.trust * np.where(np.isnan(found["whole"]), 0, found["whole"])
        trust += space.trust
    blend = (blend / trust).astype(np.float32)
    pairs |= standing(grid, "likeness", blend) | {"likeness_excess": blend - grid.mean(blend)}
    odds = shares(grid, blend - NO_LINK, sharp=0.04, soft=0.12)
    pairs |= {f"likeness_{name}": values for name, values in odds.items()}
    pairs["likeness_trust"] = np.full(len(blend), round(trust * 4) / 4)
    if trust < TRUSTED:
        surprise = pairs.get("learned_surprise", np.zeros(1))
        hinted = (pairs["core"] >= ALIKE) | pairs["synonyms_used"].any(axis=0) | (surprise > 3)
        pairs["lone_unfounded"] = grid.lone & ~hinted & strange(grid, words, language.logic)
    block = Block(grid.without_context(), siblings, text.block.glosses, text.block.pairs)
    return block.extended(pairs, glosses, halved=True)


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
