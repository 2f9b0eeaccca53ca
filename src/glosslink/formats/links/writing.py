"""Links out, in the format that a file's name asks for."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

import polars as pl

from glosslink.errors import GlosslinkError
from glosslink.formats.files import check_outputs, replacing
from glosslink.formats.links import tables, terms
from glosslink.formats.links.terms import Provenance
from glosslink.formats.source import PathLike

log = logging.getLogger(__name__)

# Each is also the ending of its files' names.
IRI_FORMATS = ("ttl", "nt", "naisc", "sssom.tsv", "rdf", "dmlex.json", "dmlex.xml")
FORMATS: Sequence[str] = (*tables.FORMATS, *IRI_FORMATS)

_REJECTIONS, _ALONE = "rejections", 'marks of "no counterpart"'
_CONFIDENCES, _COMMENTS, _REVIEWERS = "confidences", "comments", "reviewers' names"
_STATUS = "marks of what is only proposed or judged, or was accepted in bulk"
_LACKS = {
    **dict.fromkeys(
        ("ttl", "nt", "dmlex.json", "dmlex.xml"), (_REJECTIONS, _ALONE, _CONFIDENCES, _COMMENTS)
    ),
    "naisc": (_REJECTIONS, _ALONE, _STATUS, _REVIEWERS, _COMMENTS),
    "rdf": (_ALONE, _COMMENTS),
}


def cannot_hold(format: str) -> Sequence[str]:
    """What one of the `FORMATS` has no place for, in words that follow "It cannot hold"."""
    return _LACKS.get(format, ())


def check_output(
    path: PathLike, formats: Sequence[str] = FORMATS, inputs: Iterable[object] = ()
) -> str:
    """Check the path with `check_outputs`, and return the format that its name asks for."""
    check_outputs([path], inputs)
    named = [format for format in FORMATS if Path(path).name.lower().endswith(f".{format}")]
    if not named or (format := max(named, key=len)) not in formats:
        raise GlosslinkError(f"{path}: the name must end in one of .{', .'.join(formats)}")
    return format


def write(
    table: pl.DataFrame,
    path: PathLike,
    provenance: Provenance | None = None,
    *,
    inputs: Iterable[object] = (),
) -> None:
    """Write `left_id`, `right_id`, `relation` and `confidence`; `status`, `reviewer`, `judge` and
    `comment` where the format has a place; and to tables, all other columns too. The relation
    `none` is a rejection, or with one id null, a sense that has no counterpart. None of the
    `inputs` is replaced, nor a dictionary of a project among them."""
    format = check_output(path, inputs=inputs)
    with replacing(path) as draft:
        write_as(table, draft, format, provenance or Provenance())


def write_as(table: pl.DataFrame, path: Path, format: str, provenance: Provenance) -> None:
    """Write links in this format straight to the path, without the checks of `write`."""
    if format in tables.FORMATS:
        tables.write(table, path, format, provenance)
        return
    from glosslink.formats.links import alignment, dmlex, skos, sssom

    table = table.cast({"left_id": pl.String, "right_id": pl.String, "confidence": pl.Float64})
    held = _held(table, format)
    if format == "sssom.tsv":
        sssom.write(held, path, provenance)
    elif format == "rdf":
        alignment.write(held, path, provenance)
    elif format.startswith("dmlex"):
        dmlex.write(held, path, format, provenance)
    else:
        skos.write_iris(terms.with_iris(held, provenance), path, format, provenance)


def _held(table: pl.DataFrame, format: str) -> pl.DataFrame:
    """The rows that the format has a place for. Rows and notes that get lost are reported."""
    alone = pl.col("left_id").is_null() | pl.col("right_id").is_null()
    rows = {_REJECTIONS: (pl.col("relation") == "none") & ~alone, _ALONE: alone}
    having = rows | {
        _STATUS: terms.note(table, "status").is_in(terms.UNREAD),
        _REVIEWERS: terms.note(table, "reviewer").is_not_null(),
        _COMMENTS: terms.note(table, "comment").is_not_null(),
    }
    lacks = [part for part in cannot_hold(format) if part in having]
    for part in lacks:
        if lost := len(table.filter(having[part])):
            log.warning(".%s has no place for %s: %d left out", format, part, lost)
    return table.filter(True, *(~rows[part] for part in lacks if part in rows))
