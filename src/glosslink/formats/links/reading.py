"""Links in, in whatever format their content shows."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from glosslink.data.candidates import IDS
from glosslink.data.labels import INVERSE_NAMES, LABELS, RELATIONS
from glosslink.data.normalising import tidy
from glosslink.errors import GlosslinkError, by_row
from glosslink.formats import archives
from glosslink.formats.frames import Table
from glosslink.formats.links import tables, terms
from glosslink.formats.projects import store
from glosslink.formats.source import PathLike, Source
from glosslink.formats.syntax import rdf
from glosslink.formats.syntax.columns import optional

log = logging.getLogger(__name__)

_STATEMENT = [*IDS, "relation", "denied"]
_ASIDE = {
    "proposed": "are left as proposals",
    "bulk": "were accepted in bulk, and are left out",
    "judged": "are only a language model's opinion",
}


def format_of(source: Source) -> str | None:
    from glosslink.formats.links import alignment, skos, sssom  # linking does not wait for these

    if alignment.recognise(source):
        return "alignment"
    if syntax := rdf.recognise(source):
        return "naisc" if syntax == "n-triples" and skos.is_scored(source) else syntax
    return "sssom" if sssom.recognise(source) else tables.recognise(source)


def is_links(path: PathLike | Table) -> bool:
    if isinstance(path, Table):
        return bool(tables.SIGN.find(path.frame.columns))
    other = Path(path).is_dir() or store.recognise(path)
    return not other and format_of(archives.find(path)) is not None


def read(path: PathLike | Table, others: bool = False) -> pl.DataFrame:
    """Read `place`, `left_id`, `right_id`, `relation` and `confidence`, once for each pair. A sense
    that has no counterpart has the relation `none`, and a null for the other id."""
    return without_denials(_once(rows(path, others=others), str(path)), str(path))


def decisions(path: PathLike | Table, iris: bool = False) -> pl.DataFrame:
    """As `read`, but without the rows that are only proposed or judged. Rows that rule out a single
    relation are kept, and marked `denied`. `bulk` says whether a row was accepted unread."""
    decided, _ = _set_aside(rows(path, iris=iris), str(path), ["proposed", "judged"])
    decided = _once(decided, str(path))
    return decided.with_columns(bulk=terms.note(decided, "status").eq_missing("bulk"))


def gold(path: PathLike | Table) -> pl.DataFrame:
    """As `read`, but the `relation` is null for the pairs that nobody decided one by one, or
    on which its rows contradict each other."""
    decided, unread = _set_aside(rows(path), str(path), terms.UNREAD)
    if len(unread) and decided.is_empty():
        raise GlosslinkError(f"{path}: nothing in it has been reviewed yet")
    decided, disputed = _undisputed(decided, str(path))
    undecided = pl.concat([unread, disputed]).drop_nulls(IDS).unique(IDS).join(decided, IDS, "anti")
    parts = without_denials(decided, str(path)), undecided.drop("relation", "denied")
    return pl.concat(parts, how="diagonal")


def predictions(path: PathLike | Table) -> pl.DataFrame:
    """As `read`, but rows that contradict each other are left out."""
    return without_denials(_undisputed(rows(path), str(path))[0], str(path))


def rows(
    path: PathLike | Table, *, reversed_skos: bool = False, iris: bool = False, others: bool = False
) -> pl.DataFrame:
    """Read every row that a file states, repeats and contradictions too. With `iris`, the IRIs that
    glosslink made for plain ids are not turned back. With `others`, unknown columns are kept."""
    source = path if isinstance(path, Table) else archives.find(path, format_of)
    if isinstance(source, Table):
        table = tables.of_frame(source, others)
    elif "predicate" in (table := _parse(source, others)).columns:
        table = _name_relations(table, source, reversed_skos)
    table = table.with_columns(
        tidy(optional(*IDS, *terms.CURIES)).replace("", None),
        confidence=probability(table, source.name),
        denied=table.get_column("denied", default=False),
    )
    if "relation_confidence" in table.columns:
        table = table.with_columns(
            relation_confidence=probability(table, source.name, "relation_confidence")
        )
    if "status" in table.columns:
        table = table.with_columns(status=_status(table))
    if not iris:
        table = table.with_columns(terms.plain_ids(table[side]) for side in IDS)
    return _rejections(_checked(table, source.name))


def contradictions(table: pl.DataFrame) -> pl.DataFrame:
    """Each `row` that another, its `rival`, contradicts, with its `place` and a `message`."""
    relation, denied = pl.col("relation"), pl.col("denied")
    stated = table.with_row_index("row").select("row", "place", *IDS, "relation", "denied")
    both = stated.filter(pl.struct(IDS).is_duplicated())
    both = both.join(both, on=IDS, suffix="_earlier", nulls_equal=True)
    same = relation == pl.col("relation_earlier")
    clashes = [
        both.filter(
            pl.when(denied | pl.col("denied_earlier"))
            .then(same & (denied != pl.col("denied_earlier")))
            .otherwise(~same),
            pl.col("row") > pl.col("row_earlier"),
        )
    ]
    links = stated.filter(relation != "none", ~denied)
    for side, other in (IDS, IDS[::-1]):
        alone = stated.filter(pl.col(other).is_null(), ~denied)
        clashes.append(links.join(alone, on=side, suffix="_earlier"))
    message = pl.format("it contradicts {}", "place_earlier")
    found = (rows.select("row", "place", rival="row_earlier", message=message) for rows in clashes)
    return pl.concat(found).sort("row", "message")


def without_denials(table: pl.DataFrame, name: str) -> pl.DataFrame:
    """Report and drop the rows that only rule out one relation."""
    if len(denials := table.filter("denied")):
        log.warning(by_row(name, denials, "left out, as it only rules out one relation"))
    return table.filter(~pl.col("denied")).drop("denied")


def probability(table: pl.DataFrame, name: str, column: str = "confidence") -> pl.Expr:
    """Parse a column of probabilities, written with a decimal point or comma, or as percentages."""
    if column not in table.columns:
        return pl.lit(None, pl.Float64)
    text = tidy(pl.col(column)).str.replace(r"(?i)^(?:nan|n/?a|null|none|-)$", "")
    number = text.str.replace(",", ".").str.strip_chars_end(" %").cast(pl.Float64, strict=False)
    number = pl.when(text.str.ends_with("%")).then((number / 100).round(8)).otherwise(number)
    if len(bad := table.filter(text != "", ~number.is_between(0, 1).fill_null(False))):
        place, value = bad["place", column].row(0)
        raise GlosslinkError(f"{name}, {place}: {column} '{value}' is not between 0 and 1")
    return number


def _once(table: pl.DataFrame, name: str) -> pl.DataFrame:
    """Drop repeated rows, and raise an error if two rows contradict each other."""
    table = table.unique(_STATEMENT, keep="first", maintain_order=True)
    if len(clashes := contradictions(table)):
        raise GlosslinkError(by_row(name, clashes))
    return table


def _undisputed(table: pl.DataFrame, name: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Drop repeated rows, and split the rest into those that no row contradicts and the others."""
    table = table.unique(_STATEMENT, keep="first", maintain_order=True)
    if (clashes := contradictions(table)).is_empty():
        return table, table.clear()
    disputed = pl.row_index().is_in(pl.concat([clashes["row"], clashes["rival"]]).implode())
    kept, rest = table.filter(~disputed), table.filter(disputed)
    if kept.is_empty():
        raise GlosslinkError(by_row(name, clashes))
    log.warning(
        "%s\n%s: %s rows contradict each other, and are left out",
        *(by_row(name, clashes), name, f"{len(rest):,}"),
    )
    return kept, rest


def _set_aside(
    table: pl.DataFrame, name: str, statuses: Sequence[str]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Split the rows into those that count and those with one of these `statuses`."""
    aside = terms.note(table, "status").is_in(statuses).fill_null(False)
    for status in statuses:
        if count := len(table.filter(terms.note(table, "status") == status)):
            log.warning(
                "%s: %s row(s) %s; the status reviewed makes a row count",
                *(name, f"{count:,}", _ASIDE[status]),
            )
    return table.filter(~aside), table.filter(aside)


def _status(table: pl.DataFrame) -> pl.Expr:
    """The column `status`, with glosslink's values in lower case and users' own unchanged."""
    status = tidy(pl.col("status")).str.to_lowercase()
    flagged = terms.note(table, "bulk").str.contains(r"(?i)^(?:true|1)$")
    return pl.coalesce(
        pl.when(flagged, status == "reviewed").then(pl.lit("bulk")),
        pl.when(status.is_in(terms.STATUSES)).then(status),
        "status",
    )


def _parse(source: Source, others: bool) -> pl.DataFrame:
    from glosslink.formats.links import alignment, skos, sssom

    match format := format_of(source):
        case None if _is_blank(source):
            return skos.read_lines(source)
        case None:
            raise GlosslinkError(
                f"{source.name}: expected links: SKOS, SSSOM, an Alignment, Naisc's lines, or a "
                f"table with the columns {', '.join(tables.COLUMNS.required)}"
            )
        case "alignment":
            return alignment.read(source)
        case "naisc":
            return skos.read_lines(source)
        case "sssom":
            return sssom.read(source, others)
    if format in rdf.FORMATS:
        return skos.read(source, format)
    return tables.read(source, format, others)


def _is_blank(source: Source) -> bool:
    """Whether the file has only comments, in a format where that is an empty list of links."""
    headless = source.name.lower().endswith((".jsonl", ".naisc", ".nt"))
    return headless and bool(source.encoding) and not re.search(r"(?m)^\s*[^#\s]", source.head)


def _name_relations(table: pl.DataFrame, source: Source, reversed_skos: bool) -> pl.DataFrame:
    named = terms.relation(pl.col("predicate"))
    if reversed_skos:
        named = named.replace(INVERSE_NAMES)
    elif "elexis-eu/mwsa" in source.head and "glosslink" not in source.head:
        log.warning(
            "%s: MWSA's published RDF has broadMatch and narrowMatch reversed; "
            "if this is that, read it with `glosslink convert --reversed-skos`",
            source.name,
        )
    table = table.with_columns(
        relation=pl.coalesce(table.get_column("relation", default=None), named)
    )
    if len(foreign := table.filter(pl.col("relation").is_null())):
        message = pl.format(
            "left out, as '{}' is no known relation", pl.col("predicate").fill_null("")
        )
        log.warning(by_row(source.name, foreign.with_columns(message=message)))
    return table.drop_nulls("relation").drop("predicate")


def _checked(table: pl.DataFrame, name: str) -> pl.DataFrame:
    relation, absent = pl.col("relation"), [pl.col(side).is_null() for side in IDS]
    if len(blank := table.filter(relation.fill_null("") == "")):
        log.warning(by_row(name, blank, "left out, as it has no relation"))
    table = table.filter(relation != "")
    alone = (relation == "none") | pl.col("denied")
    faults = {
        f"the relation is not one of {', '.join(LABELS)}": ~relation.is_in(LABELS),
        "an id is missing": pl.when(alone)
        .then(absent[0] & absent[1])
        .otherwise(absent[0] | absent[1]),
    }
    for message, fault in faults.items():
        if len(bad := table.filter(fault)):
            raise GlosslinkError(by_row(name, bad, message))
    return table


def _rejections(table: pl.DataFrame) -> pl.DataFrame:
    """Where all four relations of a pair are denied, replace those rows by one with `none`."""
    denied = pl.col("denied")
    all_four = denied & (pl.col("relation").n_unique().over(*IDS, "denied") == len(RELATIONS))
    rejected, confidence = pl.col("rejected"), pl.col("confidence")
    table = table.with_columns(rejected=all_four)
    table = table.filter(~rejected | pl.struct(*IDS, rejected).is_first_distinct())
    return table.with_columns(
        relation=pl.when(rejected).then(pl.lit("none")).otherwise("relation"),
        confidence=pl.when(rejected).then((1 - confidence).round(8)).otherwise(confidence),
        denied=denied & ~rejected,
    ).drop("rejected")
