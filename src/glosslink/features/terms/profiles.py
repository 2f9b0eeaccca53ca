"""Every meaning of two dictionaries as vectors, of its names and of its definition."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array, normalise
from glosslink.base.parallel import both, each, together
from glosslink.data import meanings
from glosslink.data.lexicon import Lexicon, are_terms, in_different_languages
from glosslink.data.vectors import WordVectors
from glosslink.features.cleaning import gist
from glosslink.features.constants import LEARNED_LETTERS, NULL_SAMPLE, PRIOR_DEFINITIONS
from glosslink.features.meaning import english_vectors
from glosslink.features.meaning.null_sample import in_english
from glosslink.features.terms.names import Habits, Names, ones, stems_of
from glosslink.features.tokens import Words, numbered

Encode = Callable[[pl.Series], Array]

CHARACTERS = 240  # of a definition
SCALE = 250  # a unit vector is kept as bytes, multiplied by this
SKETCH = 128  # the width to which sparse vectors are projected for the search
ROWS = 8_000  # at a time


@dataclass(frozen=True)
class Profiles(meanings.Meanings):
    """`views` has unit vectors for each meaning, which are zero where it has no definition:

    - `letters`: the runs of three and four letters in its names;
    - `name_stems` and `definition_stems`: bags of the starts of words;
    - `name_words` and `definition_words`: sums of word vectors;
    - with an encoder, `name_encoder` and `definition_encoder`.
    """

    names: Names
    habits: Habits
    views: dict[str, Any]
    letters: sparse.csr_array  # the runs of letters in each word of the names
    word_vectors: Array  # of those words, as bytes
    defined: sparse.csr_array  # a 1 for each word of each definition
    defining_vectors: Array  # of those words, as bytes
    encoded: Array | None  # each name, as bytes
    surroundings: sparse.csr_array  # the words of each meaning's names, and of its parents'
    above: Array  # the mean of its parents' `vectors`
    english: bool
    bilingual: bool  # whether the two sides have no language in common
    of_terms: bool  # as opposed to the senses of dictionaries
    one_file: bool  # whether the two sides are the same dictionary

    @classmethod
    def of(
        cls,
        left: Lexicon,
        right: Lexicon,
        learned: WordVectors | None = None,
        encode: Encode | None = None,
        one_file: bool = False,
    ) -> "Profiles":
        lexicons, size = (left, right), len(left.senses) + len(right.senses)
        halves = both(meanings.listed, lexicons, rows=size)
        parents = sparse.block_diag([*map(meanings.hierarchy, lexicons, halves)], format="csr")
        table = pl.concat(half.with_columns(side=side) for side, half in enumerate(halves))
        definitions = pl.concat(both(_gists, halves, rows=size))
        side = table["side"].to_numpy()
        names, defining = together(
            lambda: Names.of(table), lambda: Words.of(definitions), rows=size
        )
        english = all(map(_is_english, lexicons, halves))
        known = english_vectors.load() if english else learned

        pooling, weighted = names.pooling(), names.words * names.rarity
        named = unit(pooling @ unit(weighted))
        letters = _letters(names.stems, names.words.sum(axis=0))
        views = {"letters": unit(pooling @ unit(names.words @ letters))}
        defined = defining.bags(defining.earliness)
        starts = _starts([names.spelled, defining.vocabulary], [named, defined])
        views["name_stems"] = unit(named.sign() @ starts[0])
        views["definition_stems"] = unit(defined @ starts[1])

        views["name_words"], word_vectors = _summed(
            named, _word_vectors(names.spelled, known, letters), side
        )
        unknown = np.zeros((len(defining.vocabulary), SKETCH), np.float32)
        views["definition_words"], defining_vectors = _summed(
            defined, known.of(defining.vocabulary).astype(np.float32) if known else unknown, side
        )

        encoded = None
        if encode:
            plain, given = names.text.str.to_lowercase(), (definitions != "").to_numpy()
            encoded = _centred(lambda rows: encode(plain[rows]), side[names.meaning])
            views["name_encoder"] = _by_rows(lambda rows: sums(pooling[rows], encoded), len(side))
            views["definition_encoder"] = _centred(
                lambda rows: encode(definitions[rows]) * given[rows, None], side
            )
        keys, bilingual = names.keys(), in_different_languages(left, right)
        vectors = _searchable(views, side, bilingual)
        above, children = np.zeros(vectors.shape, np.int8), np.flatnonzero(np.diff(parents.indptr))
        above[children] = _by_rows(
            lambda rows: sums(parents[children[rows]], vectors), len(children)
        )
        return cls(
            *(table.drop("names", "own_names"), parents, vectors, keys, names),
            *(Habits.of(names, keys, side), views, letters, word_vectors),
            *(defined.sign().astype(np.int8), defining_vectors, encoded),
            *(named + parents @ named, above),
            *(english, bilingual, are_terms(left, right), one_file),
        )


def cosines(left: Any, right: Any, ends: Array) -> Array:
    """Of rows of two tables of unit vectors, which are sparse or bytes. A zero row gives NaN."""
    one, other = left[ends[0]], right[ends[1]]
    if sparse.issparse(one):
        found = one.multiply(other).sum(axis=1)
        present = (np.diff(one.indptr) > 0) & (np.diff(other.indptr) > 0)
    else:
        found = np.einsum("pw,pw->p", one, other, dtype=np.int32) / SCALE**2
        present = one.any(axis=1) & other.any(axis=1)
    return np.where(present, found.round(3), np.nan).astype(np.float32)


def unit(rows: sparse.csr_array) -> sparse.csr_array:
    rows = sparse.csr_array(rows, dtype=np.float32)
    lengths = np.sqrt(rows.power(2).sum(axis=1)) + np.float32(1e-9)
    places = sparse.safely_cast_index_arrays(rows)
    return sparse.csr_array((rows.data / lengths.repeat(np.diff(rows.indptr)), *places), rows.shape)


def _gists(rows: pl.DataFrame) -> pl.Series:
    return gist(rows["definition"]).str.head(CHARACTERS)


def _is_english(lexicon: Lexicon, rows: pl.DataFrame) -> bool:
    if lexicon.languages:
        return lexicon.senses["language"].replace("", None).drop_nulls().mode().min() == "en"
    texts = rows.select(pl.col("names").list.first() + " " + pl.col("definition")).to_series()
    some = texts.sort().gather_every(len(texts) // NULL_SAMPLE + 1)
    return in_english([some, some])


def _letters(words: pl.Series, uses: Array) -> sparse.csr_array:
    """From each word to its runs of three and four letters, weighted by their rarity."""
    padded = (" " + words + " ").to_frame("text").with_row_index("word")
    runs = pl.concat(
        padded.with_columns(at=pl.int_ranges(pl.col("text").str.len_chars().cast(int) - size + 1))
        .explode("at", empty_as_null=False)
        .select("word", run=pl.col("text").str.slice("at", size))
        for size in (3, 4)
    )
    distinct = runs["run"].unique().sort()
    run = runs["run"].cast(pl.Enum(distinct)).to_physical().to_numpy()
    found = ones(runs["word"].to_numpy(), run, (len(words), len(distinct)))
    return sparse.csr_array(found * np.log1p(uses.sum() / (uses @ found + 1)), dtype=np.float32)


def _starts(vocabularies: list[pl.Series], bags: list[sparse.csr_array]) -> list[sparse.csr_array]:
    """For each vocabulary, a matrix from its words to their starts, weighted by their rarity."""
    starts, start = numbered(stems_of(pl.concat(vocabularies)).str.head(LEARNED_LETTERS))
    uses = np.concatenate([np.bincount(bag.indices, minlength=bag.shape[1]) for bag in bags])
    rarity = np.log1p(bags[0].shape[0] / (np.bincount(start, uses) + 1), dtype=np.float32)
    found = sparse.csr_array(ones(np.arange(len(start)), start, (len(start), len(starts))) * rarity)
    return [found[: len(vocabularies[0])], found[len(vocabularies[0]) :]]


def _word_vectors(words: pl.Series, known: WordVectors | None, letters: sparse.csr_array) -> Array:
    """Unit vectors. A word that has none gets one from its letters, to be near its like only."""
    rows = known.of(words) if known else np.zeros((len(words), SKETCH))
    rows = rows.astype(np.float32, copy=False)
    unknown = ~rows.any(axis=1)
    rows[unknown] = letters[unknown] @ _signs(letters.shape[1], rows.shape[1])
    return normalise(rows)


def _summed(bags: sparse.csr_array, words: Array, side: Array) -> tuple[Array, Array]:
    """The vectors of these bags of words, and of the words, as bytes."""
    return _centred(lambda rows: bags[rows] @ words, side), _by_rows(
        lambda rows: words[rows], len(words)
    )


def _searchable(views: dict[str, Any], side: Array, bilingual: bool) -> Array:
    """All views in one vector. Between languages, the encoder's count most."""
    signs = {name: _signs(views[name].shape[1], SKETCH) for name in ("letters", "definition_stems")}
    weights = {"wording": 0.45, "encoder": 1} if bilingual else {"wording": 1, "words": 0.8}
    weights |= {"encoder": 1} if "name_encoder" in views else {}

    def joined(rows: Array) -> Array:
        parts = []
        for view, weight in weights.items():
            if view == "wording":
                name, definition = (views[own][rows] @ signs[own] for own in signs)
            else:
                name, definition = (views[f"{own}_{view}"][rows] for own in ("name", "definition"))
            parts.append(weight * normalise(name + np.float32(share) * definition))
        return np.hstack(parts)

    # Definitions count as much as names only if both sides have them.
    defined = np.diff(views["definition_stems"].indptr) > 0
    share = 0.3 + 0.8 * min(defined[side == own].mean() for own in (0, 1))
    return _by_rows(joined, len(side))


def _centred(embed: Callable[[Array], Array], side: Array) -> Array:
    """The vectors of all rows, less what those of a side have in common: its style and language."""
    samples = (np.flatnonzero(side == own) for own in (0, 1))
    some = (embed(rows[:: len(rows) // (10 * NULL_SAMPLE) + 1]) for rows in samples)
    centres = np.stack(
        [
            normalise(rows.astype(np.float32)).sum(axis=0)
            / (int(rows.any(axis=1).sum()) + PRIOR_DEFINITIONS)
            for rows in some
        ]
    )

    def centred(rows: Array) -> Array:
        found = normalise(embed(rows).astype(np.float32))
        return found - centres[side[rows]] * found.any(axis=1, keepdims=True)

    return _by_rows(centred, len(side))


def sums(weights: sparse.csr_array, rows: Array) -> Array:
    """As `weights @ rows`, which would turn all the rows into floats."""
    used = np.unique(weights.indices)
    return weights[:, used] @ rows[used].astype(np.float32)


def _by_rows(make: Callable[[Array], Array], count: int) -> Array:
    """Unit vectors as bytes, made a batch at a time."""
    batches = np.array_split(np.arange(count), count // ROWS + 1)
    return np.vstack([*each(lambda rows: _bytes(normalise(make(rows))), batches)])


def _signs(*shape: int) -> Array:
    signs = np.random.default_rng(0).integers(0, 2, shape, np.int8) * 2 - 1
    return signs * np.float32(shape[1] ** -0.5)


def _bytes(rows: Array) -> Array:
    return (SCALE * rows).round().clip(-127, 127).astype(np.int8)
