"""Which senses of a new edition are the old ones. Only content tells: never an id or a position."""

from collections import Counter, defaultdict

import polars as pl
from rapidfuzz.fuzz import token_set_ratio
from rapidfuzz.utils import default_process

from glosslink.lexicon import Lexicon
from glosslink.storage.store import Database, Side
from glosslink.storage.tables import select

MEANING = ["key", "pos", "definition", "labels"]
CONTENT = [*MEANING, "headword", "language", "example", "context"]
SIMILAR = 55  # of 100: the likeness from which a new sense is shown as an old one's successor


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


def carry(old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """The `new` senses, with the number `n` of the old sense that each one is, or null.

    A sense that an earlier edition dropped may come back, so updating to the wrong file loses
    nothing.
    """
    kept = _match(old.drop_nulls("position"), new)
    dropped = old.filter(pl.col("position").is_null()).with_columns(decided=pl.col("n").cast(str))
    back = _match(dropped, new.join(kept, "id", "anti"))
    return new.join(pl.concat([kept, back]), "id", "left")


def _match(old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    def sole(first: pl.DataFrame, second: pl.DataFrame, on: list[str]) -> pl.DataFrame:
        alone = [side.filter(pl.struct(on).is_unique()) for side in (first, second)]
        return alone[0].select("n", *on).join(alone[1].select({"id", *on}), on).select("n", "id")

    # A new example, a reworded parent or a newly stated language leaves a sense what it was.
    defined = old.filter(pl.col("definition") != "")
    found = pl.concat([sole(old, new, CONTENT), sole(defined, new, MEANING)]).unique()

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


def successors(gone: pl.DataFrame, added: pl.DataFrame) -> list[tuple[int, int, str]]:
    """For each sense that is gone: its `n`, the `n` of each new sense like it (or 0), and the kind
    of change. This guess is only shown to the reviewer."""
    near = defaultdict(list)
    for sense in added.iter_rows(named=True):
        near["key", sense["key"]].append(sense)
        near["text", sense["definition"] or None].append(sense)
    heirs = {}
    for sense in gone.iter_rows(named=True):
        text = sense["definition"]
        heirs[sense["n"]] = {
            new["n"]
            for new in near["key", sense["key"]] or near["text", text]
            if new["id"] == sense["id"]
            or token_set_ratio(text, new["definition"], processor=default_process) >= SIMILAR
        }
    claims = Counter(heir for own in heirs.values() for heir in own)

    def kind(own: set[int]) -> str:
        if len(own) != 1:
            return "split" if own else "deleted"
        return "merged" if claims[min(own)] > 1 else "reworded"

    return [(n, heir, kind(own)) for n, own in heirs.items() for heir in own or {0}]
