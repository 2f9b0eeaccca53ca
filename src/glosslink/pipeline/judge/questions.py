"""Entries as the judge reads them, and the order in which it is asked.

An entry's text depends only on its content. Its senses are in alphabetical order, and A is the side
whose text sorts first.
"""

from base64 import urlsafe_b64encode
from dataclasses import dataclass
from hashlib import blake2b

import polars as pl

from glosslink.data.candidates import SIDES, Candidates, Marks
from glosslink.data.lexicon import Lexicon
from glosslink.features import references

KEY_LENGTH = 8  # characters; a batch request's id joins several keys
BYTES_PER_TOKEN = 4  # a rough estimate, since the model's tokeniser is unknown
ANSWER_TOKENS = 6  # for each sense
# Pairs with a confidence beyond these are taken as settled, and serve to check the judge.
SURE_LINK, SURE_NONE = 0.8, 0.05
# The share of a judge's tokens that goes to random entries, and the most of those that it reads.
RANDOM_SHARE, MOST_RANDOM = 0.2, 300
_SHOWN = {"example": 160, "labels": 80, "under": 160}  # at most so many characters
_DEFINITION, _MEANT = 600, 200  # the same for a definition, and for one that it refers to


@dataclass(frozen=True)
class Question:
    """An entry to ask about. `key` is a hash of its text; `a` and `b` count each side's senses.

    `plain_key` is the hash without the definitions that "See X" refers to. Answers and batch
    requests that version 0.2.0 stored go by that key.
    """

    key: str
    plain_key: str
    text: str
    a: int
    b: int
    tokens: int


def pose(candidates: Candidates, chance: pl.Series) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Turn candidates into two tables, given each pair's `chance` of being a link.

    `entries` has the fields of a `Question`, the number of `errors` that the scorer expects to make
    there, and whether any pair is `open` (undecided) or a `sure` link. `places` has a row for each
    pair: its `chance`, `open`, its entry's `key`, its senses' numbers `a` and `b`, and `swapped` if
    the right dictionary is A.
    """
    pairs = candidates.pairs
    left, right = _senses(candidates)
    sides = _listed(left).join(_listed(right), "entry", suffix="_right")
    swapped = pl.col("lines_right") < pl.col("lines")

    def of(letter: str, name: str) -> pl.Expr:
        return pl.when(swapped == (letter == "A")).then(f"{name}_right").otherwise(name)

    def text(lines: str) -> pl.Expr:
        listed = (of(side, lines).str.replace_all("\n", f"\n{side}") for side in "AB")
        return pl.concat_str("heading", *listed)

    entries = sides.select(
        "entry",
        swapped=swapped,
        a=of("A", "n"),
        b=of("B", "n"),
        text=text("with_means"),
        plain=text("lines"),
    )
    entries = entries.with_columns(key=_keys(entries["text"]), plain_key=_keys(entries["plain"]))

    open_ = Marks(pairs).known.is_null() & ~Marks(pairs).context
    places = pairs.select("entry", "left_id", "right_id", chance=chance, open=open_)
    for side, senses in zip(SIDES, (left, right), strict=True):
        numbers = senses.select("entry", **{f"{side}_id": "id", side: "number"})
        places = places.join(numbers, ["entry", f"{side}_id"], "left", maintain_order="left")
    places = places.join(entries["entry", "key", "swapped"], "entry", "left", maintain_order="left")
    places = places.select(
        *("key", "swapped", "chance", "open"),
        a=pl.when("swapped").then("right").otherwise("left"),
        b=pl.when("swapped").then("left").otherwise("right"),
    )
    p = pl.col("chance")
    doubts = places.group_by("key").agg(
        errors=pl.min_horizontal(p, 1 - p).filter("open").sum().round(6),
        open=pl.col("open").any(),
        sure=p.max() >= SURE_LINK,
    )
    tokens = pl.col("text").str.len_bytes().cast(pl.Int64) // BYTES_PER_TOKEN + 4
    entries = entries.unique("key").select("key", "plain_key", "text", "a", "b", tokens=tokens)
    return entries.join(doubts, "key"), places


def ranked(entries: pl.DataFrame) -> pl.DataFrame:
    """Order entries by expected errors per token, and mix in entries with a sure link as checks on
    the judge. At first every third entry is a check, and later ever fewer. Checks that offer a
    choice of senses come first. Random entries take their share of the tokens all along."""
    turn = pl.int_range(pl.len())
    doubtful = entries.filter("open").sort(-pl.col("errors") / pl.col("tokens"), "key")
    checks = entries.filter("sure").sort(pl.col("a") * pl.col("b") == 1, "errors", "tokens", "key")
    checks = checks.with_columns(turn=0.5 + 2 * turn + turn**2 / 8)
    both = [checks.filter(pl.col("turn") < len(doubtful)), doubtful.with_columns(turn=turn * 1.0)]
    mixed = pl.concat(both).sort("turn", maintain_order=True)
    mixed = mixed.unique("key", keep="first", maintain_order=True)
    spent = pl.col("tokens").cum_sum()
    both = [
        mixed.with_columns(turn=spent / (1 - RANDOM_SHARE)),
        shuffled(entries).head(MOST_RANDOM).with_columns(turn=spent / RANDOM_SHARE),
    ]
    mixed = pl.concat(both).sort("turn", maintain_order=True)
    return mixed.unique("key", keep="first", maintain_order=True).drop("turn")


def shuffled(entries: pl.DataFrame) -> pl.DataFrame:
    """The open entries in the order of their keys, which as hashes are as good as random."""
    return entries.filter("open").sort("key")


def questions(entries: pl.DataFrame) -> list[Question]:
    return [Question(*row) for row in entries[*Question.__annotations__].iter_rows()]


def _keys(texts: pl.Series) -> pl.Series:
    digests = (blake2b(text.encode(), digest_size=KEY_LENGTH * 3 // 4).digest() for text in texts)
    return pl.Series([urlsafe_b64encode(digest).decode() for digest in digests], dtype=pl.String)


def _senses(candidates: Candidates) -> list[pl.DataFrame]:
    """Each side's senses in each entry, with their `line` and its `number`, and the `heading`.
    A line has its own headword where the entry has several."""
    lexicons = candidates.left, candidates.right
    followed = references.followed(candidates)[0].pairs
    senses = pl.concat(
        candidates.pairs.select("entry", id=f"{side}_id", definition=f"{side}_definition")
        .unique(["entry", "id"])
        .join(_notes(lexicon), "id", "left")
        .join(_meant(followed, side), "id", "left")
        .with_columns(side=pl.lit(side))
        for side, lexicon in zip(SIDES, lexicons, strict=True)
    )
    word, pos = pl.col("headword"), pl.col("pos").replace("", None)
    several = [(name.drop_nulls().n_unique() > 1).over("entry") for name in (word, pos)]
    senses = senses.with_columns(
        heading=pl.concat_str(
            _quoted(word.min().over("entry"), 200).fill_null('""'),
            _quoted(pl.when(~several[1]).then(pos.min().over("entry")), 40),
            separator=" ",
            ignore_nulls=True,
        ),
        line=pl.concat_str(
            _quoted(pl.col("definition"), _DEFINITION).fill_null('""'),
            "headword: " + _quoted(pl.when(several[0]).then(word), 200),
            "pos: " + _quoted(pl.when(several[1]).then(pos), 40),
            *(f"{name}: " + _quoted(pl.col(name), most) for name, most in _SHOWN.items()),
            separator=" ",
            ignore_nulls=True,
        ),
    ).with_columns(number=pl.col("line").rank("dense").over("entry", "side").cast(pl.Int64))
    return [senses.filter(side=side) for side in SIDES]


def _notes(lexicon: Lexicon) -> pl.DataFrame:
    parents = lexicon.senses.select(parent="id", under="definition")
    senses = lexicon.senses.select("id", "headword", "pos", "example", "labels", "parent")
    return senses.join(parents, "parent", "left").drop("parent")


def _meant(followed: pl.DataFrame, side: str) -> pl.DataFrame:
    """What each sense such as "See X" `means`: the definitions of X, as the scorer reads them."""
    if f"{side}_target" not in followed.columns:
        return pl.DataFrame(schema={"id": pl.String, "means": pl.String})
    definitions = _quoted(pl.col(f"{side}_definition"), _MEANT).unique().sort().str.join(" or ")
    return followed.drop_nulls(f"{side}_target").group_by(id=f"{side}_id").agg(means=definitions)


def _listed(senses: pl.DataFrame) -> pl.DataFrame:
    lines = senses.sort("entry", "number", "means", nulls_last=True)
    lines = lines.unique(["entry", "number"], keep="first", maintain_order=True)
    line, means = pl.format("\n{} {}", "number", "line"), " means: " + pl.col("means")
    return lines.group_by("entry").agg(
        pl.col("heading").first(),
        lines=line.str.join(),
        with_means=(line + means.fill_null("")).str.join(),
        n=pl.len().cast(pl.Int64),
    )


def _quoted(text: pl.Expr, most: int) -> pl.Expr:
    """Cut text to `most` characters, and quote it as JSON. It can then neither end its line, nor
    pass for a chat template's control token."""
    cut = pl.when(text.str.len_chars() > most).then(text.str.head(most) + "…").otherwise(text)
    plain = cut.replace("", None).str.replace_all(r"[\p{Cc}\p{Zl}\p{Zp}]", " ")
    return '"' + plain.str.replace_many({"\\": "\\\\", '"': '\\"', "<|": "<\\u007c"}) + '"'
