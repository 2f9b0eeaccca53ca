"""Which new senses have taken the place of those that are gone. It is a guess, for a reviewer."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import NamedTuple

import polars as pl

from glosslink.formats.projects.editions import plain, unlike_parents

# Words are weighted by rarity. A new sense may succeed an old one from this Dice overlap.
ALIKE = 0.4
WITHIN = 0.6  # In a split or a merge, the larger sense must contain this share of a part's words.
# A part that adds few words of its own must be this close, relative to the best match.
AS_CLOSE = 0.9
SAMPLE = 20_000  # definitions, from which the words are weighed
REACH = 12  # rounds of looking for competing senses, after which `rivals` takes them all
# A word counts by its first four letters. In a script without spaces, each character is a word.
_STEM = re.compile(r"([\u0e00-\u0eff\u3040-\u9fff]|[^\W_]{1,4})(?:(?![\u0e00-\u9fff])[^\W_])*")


class Fate(NamedTuple):
    """What became of a dropped sense. Its `heirs` are the numbers of the senses in its place."""

    kind: str  # reworded, split, merged or deleted
    heirs: frozenset[int]

    @classmethod
    def of(cls, heirs: Iterable[int], merged: bool) -> "Fate":
        heirs = frozenset(heirs)
        if len(heirs) != 1:
            return cls("split" if heirs else "deleted", heirs)
        return cls("merged" if merged else "reworded", heirs)


@dataclass(frozen=True, eq=False)
class _Text:
    n: int
    id: str
    key: str
    pos: str
    definition: str
    context: str
    words: frozenset[str]


class Successors:
    """Matches dropped senses with added ones by their definitions. Headwords and ids only choose
    which to compare, and break ties."""

    def __init__(self, dictionary: pl.DataFrame) -> None:
        sample = dictionary.gather_every(len(dictionary) // SAMPLE + 1)
        texts = sample.select(plain(pl.col("definition"))).to_series().to_list()
        counts = Counter(chain.from_iterable(map(set, map(_STEM.findall, texts))))
        self._rarity = cache(lambda word: math.log(1 + len(texts) / (counts[word] + 1)))

    def find(self, gone: pl.DataFrame, added: pl.DataFrame) -> dict[int, Fate]:
        """The fate of each sense that is gone, by its `n`."""
        near: dict[tuple[str, str], list[_Text]] = defaultdict(list)
        for new in _texts(added):
            for place in _places(new):
                near[place].append(new)
        olds = _texts(gone)
        likeness = {
            (old, new): self._likeness(old, new)
            for old in olds
            for place in _places(old)
            for new in near[place]
            if not unlike_parents(old.context, new.context)
        }

        def rank(pair: tuple[_Text, _Text]) -> tuple[object, ...]:
            old, new = pair
            return old.key != new.key, -likeness[pair], old.pos != new.pos, old.id != new.id

        ranked = sorted(likeness, key=rank)
        match: dict[_Text, _Text] = {}  # one to one, and both ways
        for old, new in ranked:
            alike = likeness[old, new] >= ALIKE or (old.key == new.key and self._part(old, new))
            if alike and old not in match and new not in match:
                match |= {old: new, new: old}

        # An unmatched sense may be part of a split or a merge. If not, it is just deleted or new.
        heirs = {old: {match[old].n} if old in match else set() for old in olds}
        placed = set(match)
        for old, new in ranked:
            part, container = (new, old) if old in match else (old, new)
            if old.key == new.key and container in match and part not in placed:
                first = match[container]
                adds = self._share(part.words - first.words, container.words) >= ALIKE
                close = likeness[old, new] >= AS_CLOSE * self._likeness(first, container)
                if self._share(part.words, container.words) >= WITHIN and (adds or close):
                    heirs[old].add(new.n)
                    placed.add(part)
        claims = Counter(heir for own in heirs.values() for heir in own)
        return {old.n: Fate.of(own, any(claims[n] > 1 for n in own)) for old, own in heirs.items()}

    def _weight(self, words: frozenset[str]) -> float:
        return math.fsum(map(self._rarity, words))

    def _share(self, words: frozenset[str], within: frozenset[str]) -> float:
        """The share of the weight of `words` that is also `within` the other set."""
        return self._weight(words & within) / self._weight(words) if words else 0

    def _part(self, a: _Text, b: _Text) -> bool:
        """Whether one only lengthens or shortens the other."""
        return bool(a.words and b.words) and (a.words <= b.words or b.words <= a.words)

    def _likeness(self, a: _Text, b: _Text) -> float:
        both = self._weight(a.words) + self._weight(b.words)
        return 2 * self._weight(a.words & b.words) / both if both else float(a.key == b.key)


def rivals(
    gone: pl.DataFrame, added: pl.DataFrame, wanted: Collection[int]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Narrow the dropped and the added senses to those that can affect the fates of the `wanted`
    ones: those that share a headword, an id or a text with them, directly or through others."""
    gone, added = (it.with_columns(text=plain(pl.col("definition"))) for it in (gone, added))

    def beside(some: pl.DataFrame) -> pl.Expr:
        return pl.any_horizontal(
            pl.col(it).is_in(some[it].implode()) for it in ("key", "id", "text")
        )

    olds = gone.filter(asked := pl.col("n").is_in([*wanted]))
    for _ in range(REACH):
        news, before = added.filter(beside(olds)), len(olds)
        if len(olds := gone.filter(asked | beside(news))) == before:
            return olds, news
    return gone, added


def _texts(senses: pl.DataFrame) -> list[_Text]:
    texts = (plain(pl.col(name)) for name in ("definition", "context"))
    rows = senses.sort("n").select("n", "id", "key", "pos", *texts).rows()
    return [_Text(*row, words=frozenset(_STEM.findall(row[-2]))) for row in rows]  # type: ignore[misc]


def _places(text: _Text) -> list[tuple[str, str]]:
    """The keys under which to look for a sense's successor."""
    places = [("key", text.key), ("id", text.id)]
    return [*places, ("text", text.definition)] if text.words else places
