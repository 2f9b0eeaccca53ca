"""A project's dictionaries, decisions and links, as tables."""

import polars as pl

from glosslink.data.candidates import SIDES
from glosslink.data.lexicon import Lexicon
from glosslink.formats.projects import editions
from glosslink.formats.projects.store import Database, File, Side, transaction
from glosslink.formats.projects.tables import select

_ENDS = "LEFT JOIN senses AS a ON a.n = left_sense LEFT JOIN senses AS b ON b.n = right_sense"


def lexicons(path: File) -> tuple[Lexicon, Lexicon]:
    with transaction(path) as db:
        return editions.current(db, "left"), editions.current(db, "right")


def decisions(
    path: File, *, left: Lexicon | None = None, right: Lexicon | None = None
) -> pl.DataFrame:
    """The standing decisions: `left_id`, `right_id`, `relation`, and whether made in `bulk`.

    `none` rejects a pair, or with one id null says that the other sense has no counterpart. Given
    dictionaries, which may be other editions, the ids are theirs, and changed senses drop out.
    """
    given: dict[Side, Lexicon | None] = {"left": left, "right": right}
    with transaction(path) as db:
        numbers = dict.fromkeys(("left_sense", "right_sense", "bulk"), pl.Int64)
        table = select(
            db, "SELECT left_sense, right_sense, relation, bulk FROM in_force", **numbers
        )
        stored = {side: editions.stored(db, side) for side in given}
    for side, lexicon in given.items():
        senses = stored[side].drop_nulls("position")
        if lexicon is not None:
            senses = editions.carry(senses, lexicon)
        ids = senses.select(pl.col("n").alias(f"{side}_sense"), pl.col("id").alias(f"{side}_id"))
        table = table.join(ids, f"{side}_sense", "left", maintain_order="left").filter(
            pl.col(f"{side}_id").is_not_null() | (pl.col(f"{side}_sense") == 0)
        )
    return table.select(*(f"{side}_id" for side in SIDES), "relation", pl.col("bulk").cast(bool))


def links(db: Database) -> pl.DataFrame:
    """Decided links, rejections, marks of "no counterpart" and the proposals that still stand,
    each with the `entries` of its senses and a bulk accept's `claim`. The other pairs of accepted
    entries are left out.

    What a reviewer has read is certain, as a known pair is in `link`.
    """
    rows = """SELECT left_sense, right_sense, relation, iif(bulk, 'bulk', 'reviewed') AS status,
            reviewer, time, iif(bulk, confidence, relation != 'none') AS confidence, bulk,
            disputed, confidence AS model_confidence, NULL AS judge, claim
        FROM in_force JOIN actions ON n = action LEFT JOIN pairs USING (left_sense, right_sense)
        WHERE NOT implied OR disputed OR 0 IN (left_sense, right_sense)
        UNION ALL SELECT left_sense, right_sense, proposed,
            iif(opinion != 'none', 'judged', 'proposed'), NULL, NULL, confidence, 0, 0, confidence,
            iif(opinion != 'none', judge, NULL), NULL FROM open_proposals"""
    table = select(
        db,
        f"""SELECT a.id AS left_id, b.id AS right_id, relation, confidence, status, reviewer, time,
            bulk, disputed, model_confidence, coalesce(a.headword, b.headword) AS headword,
            coalesce(nullif(a.pos, ''), b.pos) AS pos,
            a.definition AS left_definition, b.definition AS right_definition, judge,
            b.headword AS right_headword, claim, (
                SELECT group_concat(entry) FROM members WHERE sense IN (a.n, b.n)
            ) AS entries
        FROM ({rows}) {_ENDS}
        ORDER BY coalesce(a.key, b.key), pos, left_id NULLS LAST, right_id""",
        **dict.fromkeys(("confidence", "model_confidence"), pl.Float64),
        **dict.fromkeys(("bulk", "disputed"), pl.Int8),
    )
    if table["judge"].is_null().all():
        table = table.drop("judge")
    entries = pl.col("entries").str.split(",").cast(pl.List(pl.Int64)).list.unique()
    return table.with_columns(pl.col("bulk", "disputed").cast(bool), entries)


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
            UNION ALL SELECT left_sense, right_sense, relation, 1, 'reviewed' FROM standing
            LEFT JOIN pairs USING (left_sense, right_sense)
            WHERE relation != 'none' AND entry IS NULL""",
            left_sense=pl.Int64,
            right_sense=pl.Int64,
            confidence=pl.Float64,
        )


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
