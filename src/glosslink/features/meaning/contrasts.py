"""What sets two senses apart however alike their words are, and what shows them to be copies."""

from functools import cache

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.data.pointers import targets
from glosslink.features.grid import Grid
from glosslink.features.meaning import small_words
from glosslink.features.meaning.terms import Terms
from glosslink.features.meaning.vectors import english_words
from glosslink.features.table import Features

NEGATIVE = r"^(?:un|non|in|im|il|ir|dis|on|ne|nie|не|без)(\w{4,})$|^(\w{3,})(?:less|los|loos)$"
SCOPE = 4  # words that a negation reaches, within its phrase
TELLING = np.array([0, 0, 0, 0.2, 0.6, 1])  # a word's weight, by its length
SHORT = 18  # words in both definitions; in more, one that differs may be a detail


def contrasts(grid: Grid, terms: Terms, synonyms: sparse.csr_array, english: bool) -> Features:
    """`terms` has the definitions' words and punctuation; `synonyms` are bags of those words."""
    words, glosses = terms.words, grid.glosses
    negations = small_words.ENGLISH_NEGATIONS if english else small_words.NEGATIONS
    is_word = words.str.contains(r"\w").to_numpy()[terms.word]
    negation = words.is_in(negations).to_numpy()[terms.word]
    negated = _negated(terms, negation, is_word)
    said = terms.bags(is_word & ~negation).sign()
    affirmed = terms.bags(is_word & ~negation & ~negated).sign()
    weight = _weights(words)
    counts = 1.0 - words.is_in(small_words.NEGATED_WITH).to_numpy()

    def common(one: sparse.csr_array, other: sparse.csr_array) -> sparse.csr_array:
        """The words that the left side has in `one`, and the right side in `other`."""
        return one[grid.ends[0]].multiply(other[grid.ends[1]])

    def against(denied: sparse.csr_array) -> Array:
        """How many words one side only denies, and the other only affirms."""
        either = denied.sign().multiply(affirmed)
        no, yes = denied.sign() - either, affirmed - either
        return (common(no, yes) + common(yes, no)) @ counts

    bases = words.str.extract_groups(NEGATIVE).struct.unnest().select(pl.coalesce(pl.all()))
    prefixed = affirmed @ _mapping(words, bases.select(words.alias("word"), pl.all()))
    contradicted = against(terms.bags(negated) + prefixed)
    opposed = against(affirmed @ _mapping(words, opposites())) if english else 0 * contradicted
    numerals = words.to_frame().with_columns(number=pl.first().replace(small_words.NUMBERS))
    numerals = numerals.filter(pl.col("number").str.contains(r"^\d"))
    numbers = (said @ _mapping(words, numerals, numerals["number"].unique())).sign()
    same_numbers = common(numbers, numbers).sum(axis=1)
    other_numbers = (numbers.sum(axis=1)[grid.ends] - same_numbers).min(axis=0)

    both = common(said, said)
    shared, total = 2 * both @ weight, (said @ weight)[grid.ends].sum(axis=0)
    size = (said @ counts)[grid.ends].sum(axis=0)
    apart = size - 2 * both @ counts
    negates = np.bincount(terms.text, negation, terms.texts)[grid.ends] > 0
    one_negates = negates[0] != negates[1]
    # The same words but for a negation, or but for one word that is the other's opposite.
    swapped = ~negates.any(axis=0) & (apart == 2) & (contradicted + opposed + other_numbers > 0)
    opposite = ((one_negates & (apart == 0)) | swapped) & (size > 0) & (size <= SHORT)
    # Or "not allowed by law" against "permitted by law".
    opens = np.bincount(terms.text, negation & (terms.position == 0), terms.texts)[grid.ends]
    plain = (prefixed.sum(axis=1)[grid.ends].sum(axis=0) + opposed) == 0
    reworded = one_negates & opens.any(axis=0) & plain & (contradicted >= 2) & (apart <= 2)

    case = glosses["case"].cast(pl.Float32).to_numpy()[grid.ends]
    found = {
        "words_shared": shared / (total + 1e-9),
        "words_apart": total - shared,
        "one_negates": one_negates,
        "contradicted": contradicted,
        "opposed": opposed,
        "numbers_shared": same_numbers,
        "numbers_differ": other_numbers,
        "opposite": opposite | reworded,
        "synonyms_used": np.stack(
            [common(synonyms, said) @ weight, common(said, synonyms) @ weight]
        ),
        "case_differs": np.abs(case[0] - case[1]),
        "case": np.fmax(*case),
        "headword_length": glosses["key"].str.len_chars().to_numpy()[grid.ends[0]],
        "headword_spaced": glosses["key"].str.contains(" ").to_numpy()[grid.ends[0]],
    }
    for pos in ("noun", "verb", "adjective"):
        found[f"is_{pos}"] = (glosses["pos"] == pos).to_numpy()[grid.ends].max(axis=0)
    return {name: values.astype(float).round(4) for name, values in found.items()}


@cache
def opposites() -> pl.DataFrame:
    """Each English `word` with each `opposite`."""
    return english_words().select("word", opposite="opposites").explode("opposite").drop_nulls()


def copied(grid: Grid, wanted: Array) -> Array:
    """Whether each `wanted` pair has the same wording, but for case and punctuation."""
    texts = (grid.glosses["definition"].gather(end[wanted]) for end in grid.ends)
    left, right = (text.str.to_lowercase().str.replace_all(r"\W+", "") for text in texts)
    same = np.zeros(len(wanted), bool)
    same[wanted] = (left == right) & (left != "")
    return same


def strange(grid: Grid, terms: Terms) -> Array:
    """Whether the definitions of a pair have no telling word that starts alike."""
    telling = terms.words.filter(_weights(terms.words) > 0.5)
    stems = pl.DataFrame({"word": telling, "stem": telling.str.head(4)})
    bags = terms.bags() @ _mapping(terms.words, stems, stems["stem"].unique())
    return bags[grid.ends[0]].multiply(bags[grid.ends[1]]).sum(axis=1) == 0


def traits(grid: Grid) -> Features:
    """Whether each gloss reads like that of a name, or only points elsewhere."""
    text = grid.cleaned["text"]
    return {
        "names": text.str.count_matches(r" \p{Lu}\p{Ll}| 1\d{3}").to_numpy(),
        "points": targets(text).is_not_null().to_numpy(),
    }


def _weights(words: pl.Series) -> Array:
    length = np.where(words.str.len_bytes() > 2 * words.str.len_chars(), 4, words.str.len_chars())
    return TELLING[length.clip(max=5)] * ~words.is_in(small_words.FUNCTION_WORDS).to_numpy()


def _negated(terms: Terms, negation: Array, is_word: Array) -> Array:
    """Whether each word follows a negation closely."""
    place = np.arange(len(negation))
    last = np.maximum.accumulate(np.where(negation | ~is_word | (terms.position == 0), place, 0))
    return negation[last] & (place > last) & (place <= last + SCOPE)


def _mapping(
    words: pl.Series, pairs: pl.DataFrame, into: pl.Series | None = None
) -> sparse.csr_array:
    """The matrix that takes bags of `words` to bags of what they are paired with, among the same
    words or those of `into`."""
    into = words if into is None else into
    ends = (
        pairs.select(source=pl.first(), target=pl.last())
        .join(words.to_frame("source").with_row_index("row"), "source")
        .join(into.to_frame("target").with_row_index("column"), "target")
    )
    places = ends["row"].to_numpy(), ends["column"].to_numpy()
    return sparse.csr_array((np.ones(len(ends), np.float32), places), (len(words), len(into)))
