"""What the two dictionaries say about their own words: no language needs a resource."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.features.grid import distinct

_SPACELESS = r"\p{Han}\p{Hiragana}"  # one token a character
_TOKEN = rf"[\w--[{_SPACELESS}]]{{1,40}}\.?|[{_SPACELESS}()\[\]<>〈〉;:,.]"
MAX_IDF = 5.5  # beyond one gloss in 250, words count alike in small and large dictionaries
PRIOR_GLOSSES = 20  # the weight of the guess that short words are common


@dataclass(frozen=True)
class Tokens:
    """Each word of some glosses, with its full stop, and each mark that structures them."""

    lengths: Array  # of each gloss
    kind: Array  # each token's row in `counts`
    # Each `token`'s `uses`, the `glosses` that have it, and its uses `inside` (not last in) one.
    counts: pl.DataFrame

    @classmethod
    def of(cls, texts: pl.Series) -> "Tokens":
        lists = texts.str.to_lowercase().str.extract_all(_TOKEN)
        lengths = lists.list.len().to_numpy()
        gloss = np.arange(len(texts)).repeat(lengths)
        uses = lists.explode().drop_nulls().to_frame("token").with_row_index("use")
        groups = uses.group_by("token").agg("use", uses=pl.len())
        kind, kinds = np.empty(len(gloss), np.int32), len(groups)
        kind[groups["use"].explode().drop_nulls()] = np.arange(kinds).repeat(
            groups["uses"].to_numpy()
        )
        counts = groups.drop("use").with_columns(
            inside=np.bincount(kind[:-1], gloss[:-1] == gloss[1:], kinds),
            glosses=np.bincount(distinct(gloss * kinds + kind)[0] % max(kinds, 1), minlength=kinds),
        )
        return cls(lengths, kind, counts.cast({"inside": pl.UInt32, "glosses": pl.UInt32}))


def fold(words: pl.Expr) -> pl.Expr:
    return words.str.normalize("NFD").str.replace_all(r"[\p{Mn}.]", "")


@dataclass(frozen=True)
class Vocabulary:
    tokens: pl.DataFrame  # in order: token, word (null for a mark), and its role in a gloss
    words: pl.Series
    idf: Array
    stem: Array  # equal for words that start with the same four letters
    grams: sparse.csr_array  # unit vectors of character n-grams

    @classmethod
    def of(cls, counts: Sequence[pl.DataFrame], glosses: int) -> "Vocabulary":
        token, spelling = pl.col("token"), pl.col("spelling")
        dotted = token.str.ends_with(".")
        # A word that nearly always has a full stop in mid-gloss is an abbreviation.
        stops = (pl.col("inside") * dotted).sum().over(spelling)
        abbreviation = (
            spelling.str.len_chars().is_between(1, 2)
            | spelling.str.contains(r"^\d")
            | ((stops >= 3) & (stops > 0.8 * pl.col("uses").sum().over(spelling)))
        )
        tokens = (
            pl.concat(counts)
            .group_by(token)
            .sum()
            .with_columns(spelling=fold(token))
            .with_columns(
                word=pl.when(spelling.str.contains(r"^\w")).then(spelling).rank("dense") - 1,
                full_stop=dotted & ~abbreviation,
                semicolon=token.is_in([";", ":"]),
                comma=token == ",",
                bracket=token.is_in(list("([<〈")).cast(int) - token.is_in(list(")]>〉")).cast(int),
            )
        )
        words = (
            tokens.drop_nulls("word")
            .group_by("word")
            .agg(spelling.first(), pl.col("glosses").sum())
            .sort("word")
        )
        spellings, frequency = words["spelling"], words["glosses"].to_numpy()
        grams = _grams(spellings)
        grams = grams.multiply(_idf(frequency @ grams, 0.01, glosses) + 0.01).tocsr()
        grams = grams.multiply(1 / np.sqrt(grams.power(2).sum(axis=1))[:, None]).tocsr()
        short = spellings.str.len_chars().to_numpy() <= 3
        return cls(
            tokens.select("token", "word", "full_stop", "semicolon", "comma", "bracket").sort(
                "token"
            ),
            spellings,
            _idf(frequency, np.where(short, 0.1, 0.005), glosses),
            spellings.str.slice(0, 4).rle_id().to_numpy(),
            grams,
        )


def _idf(frequency: Array, guess: Array | float, glosses: int) -> Array:
    share = (frequency + PRIOR_GLOSSES * guess) / (glosses + PRIOR_GLOSSES)
    return np.clip(-np.log(share), 0.05, MAX_IDF)


def _grams(words: pl.Series) -> sparse.csr_array:
    padded = pl.col("padded")
    table = (" " + words + " ").to_frame("padded").with_row_index("word")
    grams = pl.concat(
        table.with_columns(start=pl.int_ranges(padded.str.len_chars().cast(int) - size + 1))
        .explode("start")
        .drop_nulls()
        .select("word", gram=padded.str.slice(pl.col("start"), size))
        for size in (3, 4)
    )
    columns = grams.select("gram").unique().sort("gram").with_row_index("column")
    places = grams.join(columns, on="gram").select("word", "column").to_numpy().T
    shape = (len(words), len(columns))
    return sparse.csr_array((np.ones(len(grams)), tuple(places.astype(np.int32))), shape)
