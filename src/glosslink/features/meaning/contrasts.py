"""What sets two senses apart however alike their words are, and what shows them to be copies."""

from functools import cache

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.data.pointers import targets
from glosslink.features.grid import Grid
from glosslink.features.meaning.terms import Terms
from glosslink.features.meaning.vectors import english_words
from glosslink.features.table import Features

# As `Terms` spells them, without accents.
_NEGATIONS = """
    not no non never without cannot lacking lacks lack devoid destitute neither nor
    unable absence nicht kein keine keinen keiner keinem ohne nie niet geen zonder ikke
    ingen uden uten inte utan ekki ne pas sans aucun jamais senza nessun privo sin nunca
    nao sem sense nu fara nem nelkul ei eivat ilman ilma mitte ez gabe gan nach bez brez
    ni nije neni nera be nav degil olmayan tidak bukan tanpa khong не без нет ни ні няма
    није δεν μη χωρις οχι לא אין ללא لا غير ليس بدون نه غیر नहीं बिना 不 非 无 無 没 沒 未 않다
    않은 않는 없다 없는
"""
NEGATIONS = _NEGATIONS.split()
NEGATIVE = r"^(?:un|non|in|im|il|ir|dis|on|ne|nie|не|без)(\w{4,})$|^(\w{3,})(?:less|los|loos)$"
SCOPE = 4  # words that a negation reaches, within its phrase
_COUNTS = "two three four five six seven eight nine ten eleven twelve"
_PLACES = "second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
NUMBERS = {word: str(n) for words in (_COUNTS, _PLACES) for n, word in enumerate(words.split(), 2)}
NUMBERS |= {"first": "1", "twenty": "20", "hundred": "100", "thousand": "1000"}


@cache
def opposites() -> pl.DataFrame:
    """Each English `word` with each `opposite`."""
    return english_words().select("word", opposite="opposites").explode("opposite").drop_nulls()


def contrasts(grid: Grid, terms: Terms, synonyms: sparse.csr_array) -> Features:
    """`terms` has the definitions' words and punctuation; `synonyms` are bags of those words."""
    words, glosses = terms.words, grid.glosses
    is_word, negation = (
        flags.to_numpy()[terms.word]
        for flags in (words.str.contains(r"\w"), words.is_in(NEGATIONS))
    )
    negated = _negated(terms, negation, is_word)
    said = terms.bags(is_word & ~negation).sign()
    affirmed = terms.bags(is_word & ~negation & ~negated).sign()

    weight = (words.str.len_bytes().to_numpy().clip(max=5) / 5) ** 2  # short words tell little

    def common(one: sparse.csr_array, other: sparse.csr_array) -> sparse.csr_array:
        """The words that the left side has in `one`, and the right side in `other`."""
        return one[grid.ends[0]].multiply(other[grid.ends[1]])

    def against(denied: sparse.csr_array) -> Array:
        """The weight of the words that one side only denies, and the other only affirms."""
        either = denied.multiply(affirmed)
        no, yes = denied - either, affirmed - either
        return (common(no, yes) + common(yes, no)) @ weight

    bases = words.str.extract_groups(NEGATIVE).struct.unnest().select(pl.coalesce(pl.all()))
    prefixed = affirmed @ _mapping(words, bases.select(words.alias("word"), pl.all()))
    contradicted = against((terms.bags(negated) + prefixed).sign())
    opposed = against((affirmed @ _mapping(words, opposites())).sign())
    numerals = words.to_frame().with_columns(number=pl.first().replace(NUMBERS))
    numerals = numerals.filter(pl.col("number").str.contains(r"^\d"))
    numbers = (said @ _mapping(words, numerals, numerals["number"].unique())).sign()
    same_numbers = common(numbers, numbers).sum(axis=1)
    other_numbers = (numbers.sum(axis=1)[grid.ends] - same_numbers).min(axis=0)
    shared, total = 2 * common(said, said) @ weight, (said @ weight)[grid.ends].sum(axis=0) + 1e-9
    negates = np.bincount(terms.text, negation, terms.texts).clip(max=1)[grid.ends]
    one_negates = negates[0] != negates[1]
    conflict = (contradicted + opposed + other_numbers).clip(max=1)
    conflict = np.maximum(conflict, one_negates * (shared / total) ** 4)
    case = glosses["case"].cast(pl.Float32).to_numpy()[grid.ends]
    kinds = {
        f"is_{pos}": (glosses["pos"] == pos).to_numpy()[grid.ends].max(axis=0)
        for pos in ("noun", "verb", "adjective")
    }
    found = kinds | {
        "words_shared": shared / total,
        "words_apart": total - shared,
        "one_negates": one_negates,
        "contradicted": contradicted,
        "opposed": opposed,
        "numbers_shared": same_numbers,
        "numbers_differ": other_numbers,
        # High where a conflict is most of what sets the two apart.
        "conflict": (conflict > 0.3) * ((shared + 2 * conflict) / total).clip(max=1),
        "synonyms_used": np.stack(
            [common(synonyms, said) @ weight, common(said, synonyms) @ weight]
        ),
        "case_differs": np.abs(case[0] - case[1]),
        "case": np.fmax(*case),
        "headword_length": glosses["key"].str.len_chars().to_numpy()[grid.ends[0]],
        "headword_spaced": glosses["key"].str.contains(" ").to_numpy()[grid.ends[0]],
    }
    return {name: values.astype(float).round(4) for name, values in found.items()}


def traits(grid: Grid) -> Features:
    """Whether each gloss reads like that of a name, or only points elsewhere."""
    text = grid.cleaned["text"]
    return {
        "names": text.str.count_matches(r" \p{Lu}\p{Ll}| 1\d{3}").to_numpy(),
        "points": targets(text).is_not_null().to_numpy(),
    }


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
