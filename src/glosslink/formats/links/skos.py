"""Links as SKOS statements: plain RDF, or Naisc's lines, which end in a score."""

import re
from pathlib import Path

import polars as pl
import pyoxigraph as ox

from glosslink.errors import GlosslinkError
from glosslink.formats.links import terms
from glosslink.formats.links.terms import DCT, OWN, PREDICATES, RDF, SKOS, Provenance
from glosslink.formats.source import Source
from glosslink.formats.syntax import delimited, rdf

_PARTS = ("subject", "predicate", "object")
_NOTES = {"status": f"{OWN}status", "reviewer": f"{DCT}creator", "judge": f"{OWN}judge"}
_LINE = r"^\s*<([^<>]*)>\s*<([^<>]*)>\s*<([^<>]*)>\s*\.\s*(?:#\s*(.*))?$"


def is_scored(source: Source) -> bool:
    return bool(re.search(r">\s*\.\s*#\s*\d", source.head))


def read_lines(source: Source) -> pl.DataFrame:
    def parse(rows: pl.DataFrame) -> pl.DataFrame:
        text = pl.col("cells").list.join("\t")
        parts = text.str.extract_groups(_LINE).struct.rename_fields(
            ["left_id", "predicate", "right_id", "confidence"]
        )
        rows = rows.filter(~text.str.contains(r"^\s*#"))
        return rows.select(parts.struct.unnest(), place=pl.format("line {}", "line"))

    table = delimited.read_rows(source, "\t", pick=parse, quoted=False)
    if len(odd := table.filter(pl.col("predicate").is_null())):
        raise GlosslinkError(
            f"{source.name}, {odd['place'][0]}: expected three IRIs and a dot; is the file cut off?"
        )
    ends = (rdf.iri("<" + pl.col(side)).alias(side) for side in ("left_id", "right_id"))
    return table.with_columns(*ends, pl.col("confidence").str.extract(r"^([-+\d]\S*)"))


def read(source: Source, format: str) -> pl.DataFrame:
    # A dictionary's own hierarchy may be in the same file.
    predicates = {name for name in terms.RELATIONS if not name.startswith("sub")}
    wanted = {*predicates, *_PARTS, "status", "creator", "judge"}
    found = rdf.statements(source, format, wanted).as_text()
    links = found.filter(pl.col("predicate").is_in(predicates)).join(_notes(found), _PARTS, "left")
    table = links.sort("subject", "object", "predicate", *_NOTES).select(
        "predicate", *_NOTES, left_id=rdf.iri(pl.col("subject")), right_id=rdf.iri(pl.col("object"))
    )
    return terms.without_empty(table, _NOTES).with_columns(
        place=pl.format("<{}> {}", pl.col("left_id").fill_null(""), "predicate")
    )


def _notes(statements: pl.DataFrame) -> pl.DataFrame:
    """Read each link's status, reviewer and judge, as `_reified` writes them."""
    names = {**{part: part for part in (*_PARTS, "status", "judge")}, "reviewer": "creator"}
    facts = statements.filter(pl.col("predicate").is_in(names.values())).group_by(node="subject")
    notes = facts.agg(
        **{column: pl.col("object").filter(predicate=name).min() for column, name in names.items()}
    )
    return notes.with_columns(rdf.local_name(pl.col("predicate")))


def write_iris(links: pl.DataFrame, path: Path, format: str, provenance: Provenance) -> None:
    """Write links that have their IRIs already, in the columns `left` and `right`."""
    name = pl.col("relation").replace(PREDICATES)
    predicate = pl.format("skos:{}" if format == "ttl" else f"<{SKOS}{{}}>", name)
    lines = [pl.format("<{}> {} <{}> .", "left", predicate, "right")]
    if format == "naisc":
        score = pl.format(" # {}", pl.col("confidence").cast(pl.Decimal(scale=4)))
        lines = [lines[0] + score.fill_null("")]
    elif "status" in links.columns:
        lines += _reified(links, predicate)
    with path.open("wb") as file:
        file.write(
            {"ttl": _heading(provenance), "nt": f"# {provenance}\n", "naisc": ""}[format].encode()
        )
        text = links.select(pl.concat_str(lines, separator="\n", ignore_nulls=True))
        text.write_csv(file, include_header=False, quote_style="never")


def _reified(links: pl.DataFrame, predicate: pl.Expr) -> list[pl.Expr]:
    """Statements about each link: whether it was reviewed, and by whom."""
    node = pl.format("_:link{}", pl.int_range(pl.len()))
    facts = {
        f"{RDF}subject": pl.format("<{}>", "left"),
        f"{RDF}predicate": predicate,
        f"{RDF}object": pl.format("<{}>", "right"),
    }
    for column, term in _NOTES.items():
        if column in links.columns:
            literals = {text: str(ox.Literal(text)) for text in links[column].unique() if text}
            facts[term] = pl.col(column).replace_strict(
                literals, default=None, return_dtype=pl.String
            )
    return [pl.format(f"{{}} <{term}> {{}} .", node, value) for term, value in facts.items()]


def _heading(provenance: Provenance) -> str:
    sources = [ox.Literal(provenance.file(side)) for side in ("left", "right") if provenance.left]
    return (
        f"@prefix skos: <{SKOS}> .\n@prefix dct: <{DCT}> .\n\n"
        f"[] a <http://rdfs.org/ns/void#Linkset> ;\n"
        + "".join(f"    dct:source {source} ;\n" for source in sources)
        + f"    dct:description {ox.Literal(str(provenance))} .\n\n"
    )
