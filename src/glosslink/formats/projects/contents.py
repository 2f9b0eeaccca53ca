"""A project's dictionaries, decisions and links, as tables."""

from collections.abc import Collection, Mapping

import polars as pl

from glosslink.data.candidates import IDS, SIDES
from glosslink.data.labels import INVERSE_NAMES
from glosslink.data.lexicon import Lexicon
from glosslink.errors import GlosslinkError
from glosslink.formats.links.terms import dictionary_name
from glosslink.formats.projects import editions, sides
from glosslink.formats.projects.store import Database, File, Side, transaction
from glosslink.formats.projects.tables import scan, select

FOLLOWS = "It follows from the reviewer's other decisions"
_ENDS = "LEFT JOIN senses AS a ON a.n = left_sense LEFT JOIN senses AS b ON b.n = right_sense"
_TEXTS = ("id", "headword", "definition")


def lexicons(path: File, only: Collection[Side] | None = None) -> dict[Side, Lexicon]:
    with transaction(path) as db:
        wanted = sides.names(db) if only is None else only
        return {side: editions.current(db, side) for side in wanted}


def between(table: pl.DataFrame, left: Side, right: Side) -> pl.DataFrame:
    """The rows about two dictionaries, turned so that these are on the `left` and the `right`. The
    table has each row's dictionaries in columns of those names, or null where it has no sense."""
    table = table.filter(pl.col(side).is_in([left, right]).fill_null(True) for side in SIDES)
    turned = pl.col("left").eq_missing(right) | pl.col("right").eq_missing(left)
    opposite = {"relation": pl.col("relation").replace(INVERSE_NAMES)}
    for name in table.columns:
        if name.startswith("left"):
            other = name.replace("left", "right")
            opposite |= {name: pl.col(other), other: pl.col(name)}
    return table.with_columns(
        pl.when(turned).then(column).otherwise(name).alias(name)
        for name, column in opposite.items()
    )


def decisions(
    path: File, *, left: Lexicon | None = None, right: Lexicon | None = None
) -> pl.DataFrame:
    """The standing decisions on two dictionaries: `left_id`, `right_id`, `relation`, and whether
    made in `bulk`. `none` rejects a pair, or with one id null says that the other sense has no
    counterpart. In a project of several, the two must be given, and are recognised."""
    given = {"left": left, "right": right}
    with transaction(path) as db:
        names = sides.names(db)
    if len(names) > 2:
        stored, found = lexicons(path), {}
        for place, lexicon in given.items():
            named = {dictionary_name(lexicon.name): lexicon} if lexicon else {}
            rest = {side: it for side, it in stored.items() if side not in found}
            if not (known := sides.recognised(rest, named)):
                listed = ", ".join(names.values())
                raise GlosslinkError(f"{path}: the {place} dictionary must be one of {listed}")
            found[next(iter(known))] = lexicon
        given = found
    return between(all_decisions(path, given), *given)[*IDS, "relation", "bulk"]


def all_decisions(path: File, given: Mapping[Side, Lexicon | None]) -> pl.DataFrame:
    """The same on any of the dictionaries, with each row's as `left` and `right`. Where another
    edition is given, the ids are its own, and changed senses drop out."""
    with transaction(path) as db:
        numbers = dict.fromkeys(("left_sense", "right_sense", "bulk"), pl.Int64)
        table = select(
            db, "SELECT left_sense, right_sense, relation, bulk FROM in_force", **numbers
        )
        stored = {side: editions.stored(db, side).drop_nulls("position") for side in given}
    now = {
        side: stored[side] if lexicon is None else editions.carry(stored[side], lexicon)
        for side, lexicon in given.items()
    }
    return with_ids(table, now).with_columns(pl.col("bulk").cast(bool))


def with_ids(table: pl.DataFrame, senses: Mapping[str, pl.DataFrame]) -> pl.DataFrame:
    """The rows whose senses are among these, which have an `n` and an `id`. They get their ids, and
    their dictionaries' keys as `left` and `right`."""
    known = pl.concat(it.select("n", "id", key=pl.lit(key)) for key, it in senses.items())
    for side in SIDES:
        ids = known.rename({"n": f"{side}_sense", "id": f"{side}_id", "key": side})
        table = table.join(ids, f"{side}_sense", "left", maintain_order="left").filter(
            pl.col(side).is_not_null() | (pl.col(f"{side}_sense") == 0)
        )
    return table


def placed(db: Database) -> pl.DataFrame:
    """The current senses: each one's `n` and `id`, and its dictionary's `side` and `place`."""
    source = "senses CROSS JOIN sides USING (side) WHERE position IS NOT NULL"
    return scan(db, source, n=pl.Int64, id=pl.String, side=pl.String, place=pl.Int64)


def links(db: Database, two: sides.Two | None) -> pl.DataFrame:
    """Decided links, rejections, marks of "no counterpart" and the proposals that still stand,
    each with the `entries` of its senses and a bulk accept's `claim`. The other pairs of accepted
    entries are left out. Unless they are those of `two` dictionaries, each row names its own.

    What a reviewer has read is certain, as a known pair is in `link`.
    """
    rows = """SELECT left_sense, right_sense, s.relation, iif(bulk, 'bulk', 'reviewed') AS status,
            reviewer, time, iif(bulk, confidence, s.relation != 'none') AS confidence, bulk,
            disputed, confidence AS model_confidence, NULL AS judge,
            iif(i.action IS NULL, claim, ?) AS claim
        FROM in_force AS s JOIN actions ON n = s.action
        LEFT JOIN pairs USING (left_sense, right_sense)
        LEFT JOIN inferences AS i USING (left_sense, right_sense, reviewer)
        WHERE NOT implied OR disputed OR 0 IN (left_sense, right_sense)
        UNION ALL SELECT left_sense, right_sense, proposed,
            iif(opinion != 'none', 'judged', 'proposed'), NULL, NULL, confidence, 0, 0, confidence,
            iif(opinion != 'none', judge, NULL), NULL FROM open_proposals"""
    texts = ", ".join(f"a.{name} AS left_{name}, b.{name} AS right_{name}" for name in _TEXTS)
    table = select(
        db,
        f"""SELECT a.side AS left, b.side AS right, {texts}, relation, confidence, status, reviewer,
            time, bulk, disputed, model_confidence, judge, claim, coalesce(a.key, b.key) AS key,
            coalesce(nullif(a.pos, ''), b.pos) AS pos, (
                SELECT group_concat(entry) FROM members WHERE sense IN (a.n, b.n)
            ) AS entries
        FROM ({rows}) {_ENDS}""",
        FOLLOWS,
        **dict.fromkeys(("confidence", "model_confidence"), pl.Float64),
        **dict.fromkeys(("bulk", "disputed"), pl.Int8),
    )
    table = between(table, *two) if two else table
    table = table.with_columns(headword=pl.coalesce("left_headword", "right_headword")).sort(
        ["key", "pos", *IDS, *SIDES],
        nulls_last=[False, False, True, False, False, False],
    )
    return table.select(
        *[] if two else [pl.col(SIDES).replace(sides.names(db)).name.suffix("_dictionary")],
        *(*IDS, "relation", "confidence", "status", "reviewer", "time"),
        pl.col("bulk", "disputed").cast(bool),
        *("model_confidence", "headword", "pos", "left_definition", "right_definition"),
        *["judge"] if table["judge"].count() else [],
        *("right_headword", "claim"),
        pl.col("entries").str.split(",").cast(pl.List(pl.Int64)).list.unique(),
    )


def pairs(path: File) -> pl.DataFrame:
    """Each candidate or decided pair, by `left_sense` and `right_sense`: its `relation` as it now
    stands, which may be `none`, its `confidence` and its `status`."""
    with transaction(path) as db:
        return select(
            db,
            """SELECT left_sense, right_sense, coalesce(relation, proposed) AS relation,
                iif(relation IS NULL OR bulk, confidence, relation != 'none') AS confidence, CASE
                    WHEN bulk THEN 'bulk' WHEN relation IS NOT NULL THEN 'reviewed'
                    WHEN (opinion = 'none') = (proposed = 'none') THEN 'judged' ELSE 'proposed'
                END AS status
            FROM pairs LEFT JOIN standing USING (left_sense, right_sense)
            UNION ALL SELECT left_sense, right_sense, relation, relation != 'none', 'reviewed'
            FROM standing LEFT JOIN pairs USING (left_sense, right_sense)
            WHERE left_sense AND right_sense AND entry IS NULL""",
            left_sense=pl.Int64,
            right_sense=pl.Int64,
            confidence=pl.Float64,
        )


def published(path: File) -> tuple[int | None, pl.DataFrame | None, pl.DataFrame | None]:
    """How many different inventories were exported, the table of the last, and the retired ids."""
    with transaction(path) as db:
        if (row := db.execute("SELECT * FROM published").fetchone()) is None:
            return None, None, None
    return row["edition"], pl.read_parquet(row["senses"]), pl.read_parquet(row["retired"])


def comments(db: Database) -> pl.DataFrame:
    """The comments, oldest first, each with its `entry`, `headword` and `pos`."""
    return select(
        db,
        """SELECT entry, headword, pos, reviewer || ': ' || text AS comment
        FROM actions JOIN entries ON entries.n = entry WHERE kind = 'comment' AND undone IS NULL
        ORDER BY actions.n""",
        entry=pl.Int64,
    )


def judged(path: File) -> pl.DataFrame:
    """Each candidate pair, and each link that a reviewer added. It has the scorer's `relation`,
    `confidence` and `likeliest` as they were when it was decided, and the `label` that a reviewer
    gave it, unless that was in bulk."""
    with transaction(path) as db:
        return select(
            db,
            f"""SELECT a.id AS left_id, b.id AS right_id, proposed AS relation, confidence, CASE
                    WHEN proposed != 'none' THEN proposed
                    WHEN exact >= max(broader, narrower, related) THEN 'exact'
                    WHEN broader >= max(narrower, related) THEN 'broader'
                    ELSE iif(narrower >= related, 'narrower', 'related')
                END AS likeliest, iif(bulk, NULL, standing.relation) AS label
            FROM pairs LEFT JOIN standing USING (left_sense, right_sense) {_ENDS}
            UNION ALL SELECT a.id, b.id, NULL, NULL, NULL, relation FROM standing
            LEFT JOIN pairs USING (left_sense, right_sense) {_ENDS}
            WHERE relation != 'none' AND entry IS NULL""",
            confidence=pl.Float64,
        )
