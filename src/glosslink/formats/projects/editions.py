"""Matching the senses of a dictionary's new edition to the old ones, so that decisions carry over.
Their content decides, since ids and positions may have changed."""

import html
import re

import polars as pl

from glosslink.data.lexicon import Lexicon
from glosslink.formats.projects.store import Database, Side
from glosslink.formats.projects.tables import scan

MEANING = ["key", "pos", "definition", "labels"]
CONTENT = [*MEANING, "headword", "language", "example", "context"]
TEXTS = ("definition", "labels", "example", "context")
# A bare <word> is a tag only if it is a usual one: it may be a verb's subject.
_MARKUP = r"""(?xi) </[\w:]+> | <[\w:]+ (?: (?:\s+[\w:-]+=[^<>]*)? \s*/ | \s+[\w:-]+=[^<>]* ) >
    | <(?:[abipqu]|br|code|def|div|em|emph|font|hi|li|ref|small|span|strong|sub|sup|term|xr)>
    | \[\[ [^\[\]|]* \| | ` """
# Punctuation and spaces, but for those in 1.5, 2-3, -5, 10% and C#.
_FILLER = r"(\d(?:[.,:/-]\d+)+|\B-\d+(?:[.,:/-]\d+)*|[%#])|[\p{P}\s]"
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|\w+")  # or a sign of a script without spaces
SAME_PARENT = 0.4  # the share of their words that two texts of one parent have in common


def unlike_parents(one: str, other: str) -> bool:
    """Whether two senses both have a parent, and neither parent is a rewording of the other."""
    a, b = ({*_WORD.findall(text.lower())} for text in (one, other))
    return bool(a and b) and 2 * len(a & b) < SAME_PARENT * (len(a) + len(b))


def plain(text: pl.Expr) -> pl.Expr:
    """The text in lower case and without markup."""
    decoded = text.map_elements(html.unescape, pl.String)
    return decoded.str.replace_all(_MARKUP, "").str.replace_all(r"\p{Pd}", "-").str.to_lowercase()


def describe(lexicon: Lexicon) -> pl.DataFrame:
    """The senses, with the columns that a project stores."""
    senses = lexicon.senses.with_columns(position=pl.int_range(pl.len()))
    parents = senses.select(parent="id", context="definition")
    parents = parents.filter(pl.col("parent").is_in(senses["parent"].unique().implode()))
    senses = senses.join(parents, "parent", "left", maintain_order="left")
    return senses.with_columns(pl.col("context").fill_null("")).select(
        "position", "id", "parent", *CONTENT
    )


def current(db: Database, side: Side) -> Lexicon:
    """The edition of one side's dictionary that the project now uses."""
    row = db.execute("SELECT * FROM dictionaries WHERE side = ?", (side,)).fetchone()
    senses, relations = (pl.read_parquet(row[name]) for name in ("senses", "relations"))
    return Lexicon(row["name"], row["format"], senses, row["entries"]).with_relations(relations)


def stored(db: Database, side: Side) -> pl.DataFrame:
    """The senses of every edition so far, each with a digest of what was `decided` about it."""
    own, numbers = f"senses WHERE side = '{side}'", dict.fromkeys(("n", "position"), pl.Int64)
    texts = dict.fromkeys(("id", "parent", *CONTENT), pl.String)
    senses = scan(db, f"{own} AND position IS NULL", **numbers, **texts)
    if len(placed := scan(db, f"{own} AND position IS NOT NULL", **numbers)):
        present = describe(current(db, side))[placed["position"]]
        senses = pl.concat([placed.hstack(present[[*texts]]), senses])
    decisions = scan(
        db,
        """(SELECT left_sense AS n, right_sense AS other, relation FROM standing
        WHERE ?1 != 'right' OR (SELECT count(*) FROM sides) > 2
        UNION ALL SELECT right_sense, left_sense, relation FROM standing WHERE ?1 != 'left')""",
        side,
        n=pl.Int64,
        other=pl.Int64,
        relation=pl.String,
    )
    digest = pl.format("{} {}", "other", "relation").sort().str.join(" ")
    return senses.join(decisions.group_by("n").agg(decided=digest), "n", "left")


def carry(old: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    """The senses of a new edition, with the number `n` of the old sense that each one is, or null.

    A sense that an earlier edition dropped may come back, so updating to the wrong file loses
    nothing.
    """
    present, new = old.drop_nulls("position"), describe(lexicon)
    if old.is_empty():
        return new.with_columns(n=pl.lit(None, pl.Int64))
    kept = _match(present, new)
    if not (filed := describe(lexicon.as_filed())).equals(new):  # its text may be stored unmended
        unmended = _match(present, filed).join(kept, "n", "anti").join(kept, "id", "anti")
        kept = pl.concat([kept, unmended])
    dropped = old.filter(pl.col("position").is_null()).with_columns(decided=pl.col("n").cast(str))
    back = _match(dropped, new.join(kept, "id", "anti"))
    return new.join(pl.concat([kept, back]), "id", "left")


def _match(old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """Pair the old senses' numbers `n` with the new senses' `id`s, one to one."""

    def sole(first: pl.DataFrame, second: pl.DataFrame, on: list[str]) -> pl.DataFrame:
        """The pairs that agree in the columns `on`, where no other sense of either side does."""
        sides = (
            first.select("n", first[on].hash_rows()),
            second.select("id", second[on].hash_rows()),
        )
        one, other = (side.filter(pl.last().is_unique()) for side in sides)
        return one.join(other, pl.last()).select("n", "id")

    # Punctuation, case, spacing and markup count only where nothing else tells senses apart.
    verbatim, old_ids, new_ids = sole(old, new, CONTENT), old["id"].implode(), new["id"].implode()
    # Senses match within a headword, so only those with some left over on both sides go on.
    keys = old.join(verbatim, "n", "anti").join(new.join(verbatim, "id", "anti"), "key", "semi")
    old, new = (side.join(keys, "key", "semi") for side in (old, new))
    letters = [plain(pl.col(name)).str.replace_all(_FILLER, "$1") for name in TEXTS]
    old, new = (side.with_columns(above=pl.col("context")) for side in (old, new))
    old, new = old.with_columns(letters), new.with_columns(letters)

    # A new example, a reworded parent or a newly stated language leaves a sense what it was.
    defined = old.filter(pl.col("definition") != "")
    stayed = _unmoved(sole(defined, new, MEANING), old, new)
    found = pl.concat([verbatim, sole(old, new, CONTENT), stayed]).unique()

    # Twins are senses that agree in every word. Their ids tell them apart, unless ids have moved
    # within that headword.
    moves = found.join(old.select("n", "key", was="id"), "n").filter(pl.col("id") != pl.col("was"))
    reused = pl.col("id").is_in(old_ids) | pl.col("was").is_in(new_ids)
    steady = old.join(found, "n", "anti").join(moves.filter(reused), "key", "anti")
    found = pl.concat([found, sole(steady, new.join(found, "id", "anti"), [*CONTENT, "id"])])

    # Nor does it matter which twin is which, if all are still there and were decided alike.
    place = {"twins": pl.len().over(CONTENT), "turn": pl.col("id").rank("ordinal").over(CONTENT)}
    alike = old.join(found, "n", "anti").filter(pl.col("decided").n_unique().over(CONTENT) == 1)
    rest = (side.with_columns(**place) for side in (alike, new.join(found, "id", "anti")))
    return pl.concat([found, sole(next(rest), next(rest), [*CONTENT, *place])])


def _unmoved(matches: pl.DataFrame, old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """Drop the matches whose senses have different parents in the two editions. "The fruit of this
    tree" is another sense under another tree."""
    both = matches.join(old["n", "key", "context", "above"], "n")
    both = both.join(new["id", "context", "above"], "id", suffix="_now")
    was, now = pl.col("context"), pl.col("context_now")
    doubtful = both.filter(was != now, was != "", now != "")
    texts = doubtful["above", "above_now"].rows()
    moved = [doubtful.filter(pl.Series([unlike_parents(*two) for two in texts], dtype=pl.Boolean))]
    # However alike they are, two parents are not one if an edition has both.
    for parent, edition in (("context", new), ("context_now", old)):
        on = ["key", "definition"]
        moved.append(doubtful.join(edition, left_on=["key", parent], right_on=on, how="semi"))
    return matches.join(pl.concat(moved), "n", "anti")
