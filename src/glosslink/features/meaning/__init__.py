"""Evidence from word vectors, which see a paraphrase that shares no word."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.parallel import Blocks
from glosslink.data.candidates import SIDES, Candidates
from glosslink.features.block import Block
from glosslink.features.cleaning import clean
from glosslink.features.grid import Grid
from glosslink.features.meaning import vectors
from glosslink.features.meaning.contrasts import contrasts, copied, strange, traits
from glosslink.features.meaning.surroundings import surroundings
from glosslink.features.meaning.terms import Terms
from glosslink.features.meaning.vectors import WordVectors
from glosslink.features.rivals import shares
from glosslink.features.stage import FeatureSet
from glosslink.features.table import Features, compact

STRANGERS = 200  # definitions of each side, whose pairs show what chance gives
IMAGINED = 20  # more of them, with no common direction and a spread of cosines of:
USUAL_SPREAD = 0.09
# What each text of a sense adds to its definition's vector.
PARTS = {"example": 0.35, "synonyms": 0.5, "heading": 0.4}
TRUSTED = 1.75  # with less trust in the vectors, a lone pair with no like word is unfounded
ALIKE = 0.3  # the cosine of spellings that is more than small words give
NO_LINK = 0.2  # the blend at which a pair and "no counterpart" draw


class Meaning(FeatureSet):
    """How near two senses are by word vectors, against what chance gives. One set of vectors is
    learned from the two dictionaries, and one is shipped for English. A sense is read with its
    example, synonyms, labels and parent. It also has the part of speech, and what sets like wording
    apart: negation, opposites, numbers, and a name against a common noun."""

    builds_on: ClassVar = ("wording.v2",)

    name: str = "meaning.v1"

    def context(self, candidates: Candidates) -> dict[str, pl.Series]:
        return surroundings(candidates)

    def describe(self, blocks: Blocks[Block], learned: "dict[str, Space]") -> Blocks[Block]:
        return blocks.map(_compare, learned)

    def learn(self, candidates: Candidates) -> "dict[str, Space]":
        sample = strangers(candidates.pairs)
        spaces = {}
        if learned := vectors.learn(candidates.corpus()):
            trust = min(np.log(learned.senses / vectors.FEWEST) / 6, 1)
            spaces["learned"] = Space.of(learned, sample, trust)
        if in_english(sample):
            spaces["english"] = Space.of(vectors.english(), sample, 1.5)
        return spaces


@dataclass(frozen=True)
class Space:
    """Word vectors, and the cosines that they give senses of different headwords."""

    words: WordVectors
    trust: float  # its weight in the blend, where the wording has 1
    centre: Array
    chance: float = 0
    spread: float = USUAL_SPREAD

    @classmethod
    def of(cls, words: WordVectors, sample: list[pl.DataFrame], trust: float) -> "Space":
        sides = []
        for side in sample:
            terms = Terms.of(side["text"])
            sides.append(
                _unit(terms.bags(_prominence(terms)) @ words.of(terms.words)).astype(float)
            )
        centre = (sides[0].sum(axis=0) + sides[1].sum(axis=0)) / (sum(map(len, sides)) + IMAGINED)
        left, right = (_centred(side, centre) for side in sides)
        keys = [side["key"].to_numpy() for side in sample]
        cosines = np.einsum("lw,rw->lr", left, right)[keys[0][:, None] != keys[1]]
        count = len(cosines) + IMAGINED**2
        chance = cosines.sum() / count
        spread = np.sqrt((((cosines - chance) ** 2).sum() + (IMAGINED * USUAL_SPREAD) ** 2) / count)
        return cls(words, trust, centre.astype(np.float32), round(chance, 6), round(spread, 6))


def strangers(pairs: pl.DataFrame) -> list[pl.DataFrame]:
    """Some `text`s of each side, with their `key`s. They are chosen by content."""
    entries = pairs["entry"].unique().sort()
    some = pairs.filter(pl.col("entry").is_in(_spaced(entries.to_frame()).to_series().implode()))
    sides = [some.select("key", text=f"{side}_definition").unique() for side in SIDES]
    sides = [_spaced(side.sort("key", "text")) for side in sides]
    return [side.with_columns(clean(side["text"])["text"]) for side in sides]


def in_english(sample: list[pl.DataFrame]) -> bool:
    """Whether English has most of each side's words. A stated language is the headwords' only."""
    return all(_is_english(side["text"]) for side in sample)


def _is_english(texts: pl.Series) -> bool:
    terms = Terms.of(texts)
    telling = (terms.words.str.contains(r"^(?:\D{3,}|[^ -~]+)$")).to_numpy()[terms.word]
    known = vectors.english_words()["word"]
    found = known.gather(known.search_sorted(terms.words).clip(upper_bound=len(known) - 1))
    return bool((found == terms.words).to_numpy()[terms.word][telling].sum() > 0.7 * telling.sum())


def _spaced(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.gather_every(-(-len(rows) // STRANGERS))


def _compare(block: Block, spaces: dict[str, Space]) -> Block:
    grid, size = block.grid, len(block.grid.glosses)
    texts = [grid.cleaned["text"], *grid.glosses[*PARTS, "key"]]
    terms = Terms.of(pl.concat(texts), marks=",;.")
    bags = terms.bags(_prominence(terms))
    definition, *parts, headword = (bags[n * size : (n + 1) * size] for n in range(len(texts)))
    parts = [part - part.multiply(headword.sign()) for part in parts]

    defining = terms.first(size)
    pairs, glosses = contrasts(grid, defining, parts[1].sign(), "english" in spaces), traits(grid)
    blend, trust = block.pairs["similarity"].astype(float), 1.0
    for name, space in spaces.items():
        table = space.words.of(terms.words)
        own = _centred(_unit(definition @ table), space.centre)
        stated = ((name, part) for name, part in zip(PARTS, parts, strict=True) if part.nnz)
        around = {name: _unit(part @ table) for name, part in stated}
        found = _measure(grid, space, own, around)
        pairs |= {f"{name}_{feature}": values for feature, values in found.items()}
        glosses[f"{name}_typical"] = _products(own, _unit(headword @ table))
        blend += space.trust * np.nan_to_num(found["whole"])
        trust += space.trust
    blend = (blend / trust).astype(np.float32)
    pairs |= _standing(grid, "likeness", blend) | {"likeness_excess": blend - grid.mean(blend)}
    odds = shares(grid, blend - NO_LINK, sharp=0.04, soft=0.12)
    pairs |= {f"likeness_{name}": values for name, values in odds.items()}
    pairs["likeness_trust"] = np.full(len(blend), round(trust * 4) / 4)
    pairs["lone_copy"] = copied(grid, grid.lone)
    if trust < TRUSTED:
        surprise = pairs.get("learned_surprise", np.zeros(1))
        hinted = (
            (block.pairs["core"] >= ALIKE) | pairs["synonyms_used"].any(axis=0) | (surprise > 3)
        )
        pairs["lone_unfounded"] = grid.lone & ~hinted & strange(grid, defining)
    return block.extended(compact(pairs), glosses)


def _measure(grid: Grid, space: Space, own: Array, around: dict[str, Array]) -> Features:
    whole = _unit(own + sum(PARTS[name] * part for name, part in around.items()))
    ends = own[grid.ends]
    found = _standing(grid, "whole", _products(*whole[grid.ends]))
    found |= _standing(grid, "surprise", (_products(*ends) - space.chance) / space.spread)
    for name in ("example", "synonyms"):
        if name in around and around[name].any():
            part = around[name][grid.ends]
            found[name] = _products(part, ends[::-1])
            found[f"{name}_shared"] = _products(*part)
    return found


def _standing(grid: Grid, name: str, values: Array) -> Features:
    """A value, and how far it is ahead of its best rival on each side, or of 0."""
    known = np.nan_to_num(values).clip(0)
    margin = values - grid.rival(known)
    return {name: values, f"{name}_margin": margin, f"{name}_lead": margin.sum(axis=0)}


def _prominence(terms: Terms) -> Array:
    return 1 / (1 + terms.position / 20)


def _products(one: Array, other: Array) -> Array:
    """Missing where either has no vector."""
    products = np.einsum("...w,...w->...", one, other)
    return np.where(products == 0, np.nan, products.round(5))


def _unit(rows: Array) -> Array:
    return rows / (np.sqrt(np.einsum("rw,rw->r", rows, rows))[:, None] + np.float32(1e-9))


def _centred(rows: Array, centre: Array) -> Array:
    return _unit(rows - centre * (rows[:, :1] != 0))
