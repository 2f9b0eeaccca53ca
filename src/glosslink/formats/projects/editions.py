"""Which senses of a new edition are the old ones. Only content tells: never an id or a position."""

import html

import polars as pl

from glosslink.data.lexicon import Lexicon
from glosslink.data.normalising import unless
from glosslink.formats.projects.store import Database, Side
from glosslink.formats.projects.tables import select

MEANING = ["key", "pos", "definition", "labels"]
CONTENT = [*MEANING, "headword", "language", "example", "context"]
TEXTS = ("definition", "labels", "example", "context")
# A bare <word> is a tag only if it is a usual one: it may be a verb's subject.
_MARKUP = r"""(?xi) </[\w:]+> | <[\w:]+ (?: (?:\s+[\w:-]+=[^<>]*)? \s*/ | \s+[\w:-]+=[^<>]* ) >
    | <(?:[abipqu]|br|code|def|div|em|emph|font|hi|li|ref|small|span|strong|sub|sup|term|xr)>
    | \[\[ [^\[\]|]* \| | ` """
# Punctuation and spaces, but for those in 1.5, 2-3, -5, 10% and C#.
_FILLER = r"(\d(?:[.,:/-]\d+)+|\B-\d+(?:[.,:/-]\d+)*|[%#])|[\p{P}\s]"


def plain(text: pl.Expr) -> pl.Expr:
    """In lower case, and without markup."""
    decoded = unless(text, "^[^&]*$").map_elements(html.unescape, pl.String).fill_null(text)
    return decoded.str.replace_all(_MARKUP, "").str.replace_all(r"\p{Pd}", "-").str.to_lowercase()


def describe(lexicon: Lexicon) -> pl.DataFrame:
    """The senses, with the columns that a project stores."""
    parents = lexicon.senses.select(parent="id", context="definition")
    senses = lexicon.senses.with_row_index("position").join(parents, "parent", "left")
    return senses.with_columns(pl.col("context").fill_null("")).select(
        "position", "id", "parent", *CONTENT
    )


def stored(db: Database, side: Side) -> pl.DataFrame:
    """The senses of every edition so far, each with a digest of what was `decided` about it."""
    numbers = dict.fromkeys(("n", "position", "other"), pl.Int64)
    columns = ", ".join(CONTENT)
    senses = select(
        db, f"SELECT n, position, id, {columns} FROM senses WHERE side = ?", side, **numbers
    )
    decisions = select(
        db,
        f"""SELECT {side}_sense AS n, left_sense + right_sense - {side}_sense AS other, relation
        FROM standing""",
        **numbers,
    )
    digest = pl.format("{} {}", "other", "relation").sort().str.join(" ")
    return senses.join(decisions.group_by("n").agg(decided=digest), "n", "left")


def carry(old: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    """The senses of a new edition, with the number `n` of the old sense that each one is, or null.

    A sense that an earlier edition dropped may come back, so updating to the wrong file loses
    nothing.
    """
    current, new = old.drop_nulls("position"), describe(lexicon)
    kept = _match(current, new)
    if not (filed := describe(lexicon.as_filed())).equals(new):  # its text may be stored unmended
        unmended = _match(current, filed).join(kept, "n", "anti").join(kept, "id", "anti")
        kept = pl.concat([kept, unmended])
    dropped = old.filter(pl.col("position").is_null()).with_columns(decided=pl.col("n").cast(str))
    back = _match(dropped, new.join(kept, "id", "anti"))
    return new.join(pl.concat([kept, back]), "id", "left")


def _match(old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    def sole(first: pl.DataFrame, second: pl.DataFrame, on: list[str]) -> pl.DataFrame:
        alone = [side.filter(pl.struct(on).is_unique()) for side in (first, second)]
        return alone[0].select("n", *on).join(alone[1].select({"id", *on}), on).select("n", "id")

    # Punctuation, case, spacing and markup count only where nothing else tells senses apart.
    verbatim = sole(old, new, CONTENT)
    letters = [plain(pl.col(name)).str.replace_all(_FILLER, "$1") for name in TEXTS]
    old, new = old.with_columns(letters), new.with_columns(letters)

    # A new example, a reworded parent or a newly stated language leaves a sense what it was.
    defined = old.filter(pl.col("definition") != "")
    found = pl.concat([verbatim, sole(old, new, CONTENT), sole(defined, new, MEANING)]).unique()

    # Twins agree in every word. Their ids tell them apart, unless ids have moved in that headword.
    moves = found.join(old.select("n", "key", was="id"), "n").filter(pl.col("id") != pl.col("was"))
    reused = pl.col("id").is_in(old["id"].implode()) | pl.col("was").is_in(new["id"].implode())
    steady = old.join(found, "n", "anti").join(moves.filter(reused), "key", "anti")
    found = pl.concat([found, sole(steady, new.join(found, "id", "anti"), [*CONTENT, "id"])])

    # Nor does it matter which twin is which, if all are still there and were decided alike.
    place = {"twins": pl.len().over(CONTENT), "turn": pl.col("id").rank("ordinal").over(CONTENT)}
    alike = old.join(found, "n", "anti").filter(pl.col("decided").n_unique().over(CONTENT) == 1)
    rest = (side.with_columns(**place) for side in (alike, new.join(found, "id", "anti")))
    return pl.concat([found, sole(next(rest), next(rest), [*CONTENT, *place])])
