"""What two senses have in common, as the dictionaries wrote it. None of it comes from a model."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import polars as pl
from rapidfuzz.distance import Postfix, Prefix

from glosslink.data import headwords
from glosslink.data.lexicon import Lexicon
from glosslink.pipeline.explaining.words import Vocabulary, Word, spaceless

START = 5  # words that share so many first letters may be forms or compounds of one word
Span = tuple[int, int]  # of characters


class Match(NamedTuple):
    """A word or phrase that both definitions have, or two words with one stem."""

    left: Span
    right: Span
    same: bool
    weight: float  # greater for more words, and rarer ones


@dataclass(frozen=True)
class Sense:
    id: str
    headword: str
    definition: str
    labels: list[str]
    words: list[Word]
    synonyms: dict[str, list[str]]  # each listed synonym, and its words in lower case

    @cached_property
    def forms(self) -> list[str]:
        return [word.form for word in self.words]

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """For each stem, the indices of the words that have it."""
        found = defaultdict(list)
        for place, word in enumerate(self.words):
            found[word.stem].append(place)
        return dict(found)

    def span(self, first: int, after: int) -> Span:
        return self.words[first].start, self.words[after - 1].end

    def quote(self, span: Span) -> str:
        return self.definition[span[0] : span[1]]

    def find(self, forms: list[str]) -> Span | None:
        """Where the definition has these words, unless all are common."""
        for first in range(len(self.words)):
            after = first + len(forms)
            words = self.words[first:after]
            if self.forms[first:after] == forms and not all(word.common for word in words):
                return self.span(first, after)
        return None


class Dictionaries:
    """What is needed of whole dictionaries to compare any of their senses."""

    def __init__(self, left: Lexicon, right: Lexicon, **more: Lexicon) -> None:
        lexicons = {"left": left, "right": right, **more}
        self.vocabulary = Vocabulary.of(*lexicons.values())
        self._synonyms = {side: _synonyms(lexicon) for side, lexicon in lexicons.items()}

    def senses(self, side: str, rows: Collection[tuple[str, str, str, str]]) -> dict[str, Sense]:
        """One side's senses by id, from rows of their id, headword, definition and labels."""
        listed = self._synonyms[side].filter(pl.col("id").is_in([id for id, *_ in rows]))
        listed = listed.with_columns(headwords.as_written(listed["synonym"])).sort("synonym")
        synonyms: dict[str, dict[str, list[str]]] = defaultdict(dict)
        cut = self.vocabulary.words(listed["synonym"].to_list())
        for (id, synonym), words in zip(listed.rows(), cut, strict=True):
            if words:
                synonyms[id][synonym] = [word.form for word in words]
        cut = self.vocabulary.words([definition for _, _, definition, _ in rows])
        return {
            id: Sense(id, headword, definition, _labels(labels), words, synonyms[id])
            for (id, headword, definition, labels), words in zip(rows, cut, strict=True)
        }

    def matches(self, left: Sense, right: Sense) -> list[Match]:
        """What both definitions have, the greatest weight first. No word is in two matches."""
        found, taken = [], set[tuple[str, int]]()
        runs = sorted(_runs(left, right), key=lambda run: (-run[2], not run[3], run))
        for i, j, size, same in runs:
            places = {(side, n + k) for side, n in (("left", i), ("right", j)) for k in range(size)}
            if taken.isdisjoint(places):
                taken |= places
                words = [word for word in left.words[i : i + size] if not word.common]
                weight = len(words) + 1 / (2 + min(self.vocabulary.counts[w.form] for w in words))
                spans = left.span(i, i + size), right.span(j, j + size)
                found.append(Match(*spans, same, weight))
        # A lone Chinese character is mostly part of a longer word.
        longer = [match for match in found if not spaceless(left.quote(match.left))]
        return sorted(longer or found, key=lambda match: (-match.weight, match.left))


def _runs(left: Sense, right: Sense) -> Iterator[tuple[int, int, int, bool]]:
    """Where each match starts on either side, its number of words, and whether they are the same.

    A phrase starts and ends with a word that is not common, and stops at punctuation.
    """

    def joins(i: int, j: int) -> bool:
        """Whether a phrase goes on here: both sides have the same word, after the same word, with
        no punctuation between."""
        if not (0 < i < len(left.words) and 0 < j < len(right.words)):
            return False
        gaps = {
            sense.definition[sense.words[n - 1].end : sense.words[n].start].replace("’", "'")
            for sense, n in ((left, i), (right, j))
        }
        same = left.forms[i - 1 : i + 1] == right.forms[j - 1 : j + 1]
        return same and len(gaps) == 1 and gaps <= {"", " ", "-", "'"}

    shared, reached = left.places.keys() & right.places.keys(), dict[int, int]()
    for i in sorted(place for stem in shared for place in left.places[stem]):
        word = left.words[i]
        for j in right.places[word.stem]:
            if word.common or right.words[j].common or i < reached.get(i - j, 0):
                continue
            before, size = 0, 1
            while joins(i + size, j + size):
                size += 1
            reached[i - j] = i + size  # so that no later word of this phrase starts another
            if spaceless(word.form):  # a common character before it may be part of the word
                while joins(i - before, j - before):
                    before += 1
            else:
                while left.words[i + size - 1].common:
                    size -= 1
            yield i - before, j - before, before + size, word.form == right.forms[j]


def difference(left: Sense, right: Sense) -> tuple[range, range]:
    """The places of the words that are left over, after the start and end that both share."""
    start = Prefix.similarity(left.forms, right.forms)
    end = Postfix.similarity(left.forms[start:], right.forms[start:])
    return range(start, len(left.words) - end), range(start, len(right.words) - end)


def unlike(left: Sense, right: Sense) -> bool:
    """Whether no content word's first letters occur anywhere in the other definition."""
    texts = (left, " ".join(right.forms)), (right, " ".join(left.forms))
    return not any(w.form[:START] in text for own, text in texts for w in own.words if not w.common)


def _labels(labels: str) -> list[str]:
    return [label for part in re.split("[;,]", labels) if (label := part.strip())]


def _synonyms(lexicon: Lexicon) -> pl.DataFrame:
    """Each sense's `id` with each `synonym`: the other words of its synset, the other names of a
    terminology's concept, and the targets of its relation `synonym`."""
    senses = lexicon.senses.select("id", "concept", "headword", "variants")
    members = senses.filter(pl.col("concept") != "")
    named = pl.concat(
        [senses.select("headword", node="id"), members.select("headword", node="concept")]
    )
    stated = lexicon.relations.filter(relation="synonym")
    stated = stated.join(named, left_on="target", right_on="node", how="left").select(
        "source", synonym=pl.coalesce("headword", "target")
    )
    members = members.filter(pl.col("concept").is_duplicated())
    found = pl.concat(
        part.select("id", "headword", "synonym")
        for part in (
            members.join(members.select("concept", synonym="headword"), "concept"),
            senses.filter(id=pl.col("concept")).rename({"variants": "synonym"}).explode("synonym"),
            senses.join(stated, left_on="id", right_on="source"),
            senses.join(stated, left_on="concept", right_on="source"),
        )
    )
    return found.filter(pl.col("synonym") != pl.col("headword"))["id", "synonym"]
