"""People's decisions on any two of the dictionaries, from projects and files of links."""

import logging
import re
from collections.abc import Mapping, Sequence
from itertools import combinations, permutations
from pathlib import PurePath

import polars as pl

from glosslink.data.candidates import IDS, SIDES, Candidates
from glosslink.data.labels import INVERSE_NAMES
from glosslink.data.lexicon import Lexicon
from glosslink.errors import GlosslinkError
from glosslink.formats.frames import Input, Table, named
from glosslink.formats.links import ids, reading, terms
from glosslink.formats.projects import contents, sides, store
from glosslink.formats.source import PathLike

log = logging.getLogger(__name__)

SCHEMA = pl.Schema(
    {
        **dict.fromkeys((*SIDES, *IDS, "relation", "source"), pl.String()),
        **dict.fromkeys(("denied", "bulk"), pl.Boolean()),
    }
)
_PAIR = [*SIDES, *IDS]
Lexicons = Mapping[str, Lexicon]


def read(sources: Sequence[Input], lexicons: Lexicons) -> pl.DataFrame:
    """All decisions, with the names of their `left` and `right` dictionaries in sorted order."""
    tables = [SCHEMA.to_frame()]
    for source in (named(source, "the known links") for source in sources):
        found = (
            _of_project(source, lexicons)
            if store.recognise(source)
            else [_of_links(source, lexicons)]
        )
        if all(table.is_empty() for _, table in found):
            log.warning("%s: there are no decisions in it", source)
        for (left, right), table in found:
            if left > right:
                left, right = right, left
                table = table.with_columns(
                    pl.col("relation").replace(INVERSE_NAMES),
                    left_id="right_id",
                    right_id="left_id",
                )
            names = {"left": left, "right": right, "source": PurePath(str(source)).name}
            table = table.with_columns(pl.lit(name).alias(key) for key, name in names.items())
            tables.append(table.select(SCHEMA.names()).cast(SCHEMA))
    return pl.concat(tables).sort(pl.all())


def settled(decisions: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The decisions to follow, and those that contradict each other. Of the latter, those made in
    bulk are dropped. Where the rest still contradict each other, `exact` is denied for the pair."""
    disputed = decisions.filter(_contradicted())
    rest = decisions.filter(~(_contradicted() & pl.col("bulk")))
    undecided = _contradicted() & pl.all_horizontal(pl.col(IDS).is_not_null())
    return rest.with_columns(
        relation=pl.when(undecided).then(pl.lit("exact")).otherwise("relation"),
        denied=undecided | pl.col("denied"),
    ), disputed


def _contradicted() -> pl.Expr:
    relation, denied = pl.col("relation"), pl.col("denied")
    clashes = [
        relation.filter(~denied).n_unique().over(_PAIR) > 1,
        denied.n_unique().over(*_PAIR, "relation") > 1,
    ]
    for side, other in (IDS, IDS[::-1]):
        alone, link = pl.col(other).is_null() & ~denied, (relation != "none") & ~denied
        clashes.append((alone | link) & (alone.any() & link.any()).over(*SIDES, side))
    return pl.any_horizontal(clashes)


def _of_project(path: PathLike, lexicons: Lexicons) -> list[tuple[tuple[str, str], pl.DataFrame]]:
    """The names of each two of a project's dictionaries that are given, and their decisions."""
    stored = contents.lexicons(path)
    if len(names := sides.recognised(stored, lexicons)) < 2:
        missing = next(lexicon.name for side, lexicon in stored.items() if side not in names)
        raise GlosslinkError(f"{path}: its dictionary {missing} is not among those given")
    table = contents.all_decisions(path, {side: lexicons[name] for side, name in names.items()})
    return [
        (
            (names[left], names[right]),
            contents.between(table, left, right).with_columns(denied=False),
        )
        for left, right in combinations(names, 2)
    ]


def _of_links(path: PathLike | Table, lexicons: Lexicons) -> tuple[tuple[str, str], pl.DataFrame]:
    """The names of the two dictionaries that a file of links is about, and its decisions."""
    table = reading.decisions(path, iris=True)
    if table.is_empty():
        return next(permutations(lexicons, 2)), table
    namespaces = [
        {*terms.unescaped(table[side].str.extract("([^/:#]+)#").unique())} for side in IDS
    ]
    table = table.with_columns(terms.plain_ids(table[side]) for side in IDS)
    own = {name: ids.renamed(table, lexicon, lexicon) for name, lexicon in lexicons.items()}

    def score(left: str, right: str) -> tuple[int, ...]:
        """How well two dictionaries fit the file, by tests in order of weight: both have some of
        its ids; its IRIs name them; its quoted definitions match; the number of its ids that they
        have; the file's name has theirs; the headwords of its pairs agree."""
        rows = own[left].with_columns(own[right]["right_id"])
        found = Candidates(rows.select(IDS), lexicons[left], lexicons[right])
        keys, texts = found.column("key"), found.column("definition")
        quoted = (terms.note(rows, f"{side}_definition") for side in SIDES)
        title = rf"(?<![^\W_]){re.escape(left)}[\W_](?:.*[\W_])?{re.escape(right)}(?![^\W_])"
        sides = zip(keys, IDS, strict=True)
        has_both_sides = all(key.count() or not rows[end].count() for key, end in sides)
        return (
            int(has_both_sides),
            (left in namespaces[0]) + (right in namespaces[1]),
            sum(rows.select((q == t).sum()).item() for q, t in zip(quoted, texts, strict=True)),
            keys[0].count() + keys[1].count(),
            int(bool(re.search(title, PurePath(str(path)).name))),
            int((keys[0] == keys[1]).sum()),
        )

    fits = {(left, right): score(left, right) for left, right in permutations(lexicons, 2)}
    (left, right), *others = sorted(fits, key=fits.__getitem__, reverse=True)
    if not fits[left, right][0]:
        raise GlosslinkError(f"{path}: its ids are not those of any two of the dictionaries")
    # Where no id is in both dictionaries, each row shows its own direction.
    mine = own[left].select(pl.col(IDS).is_in(lexicons[left].senses["id"].implode()))
    theirs = own[right].select(pl.col(IDS).is_in(lexicons[right].senses["id"].implode()))
    if not any((mine[side] & theirs[side]).any() for side in IDS):
        others.remove((right, left))
    if others and fits[left, right] == fits[second := others[0]]:
        raise GlosslinkError(
            f"{path}: its ids fit {left} and {right} as well as {' and '.join(second)}; put its "
            f"dictionaries in its name, the left one first, as in {left}-{right}.csv"
        )
    return (left, right), ids.with_own_ids(table, lexicons[left], lexicons[right], str(path))
