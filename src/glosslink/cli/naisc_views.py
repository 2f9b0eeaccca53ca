"""Links as Naisc gives them. `found` is None if the dictionaries share no entry."""

from pathlib import Path
from tempfile import gettempdir

import polars as pl

from glosslink import api
from glosslink.data.candidates import IDS, SIDES
from glosslink.data.labels import INVERSE_NAMES
from glosslink.data.lexicon import Lexicon
from glosslink.errors import GlosslinkError
from glosslink.formats import archives, shared_task
from glosslink.formats.files import draft_folder
from glosslink.formats.links import alignment, skos, terms
from glosslink.formats.source import Source
from glosslink.formats.syntax import rdf
from glosslink.formats.syntax.delimited import read_rows
from glosslink.models.model import Model
from glosslink.pipeline.links import Links

_NOTHING = pl.DataFrame(
    schema={
        **dict.fromkeys([*IDS, *shared_task.FIELDS, "relation"], pl.String),
        "confidence": float,
    }
)


def is_matrix_export(file: Path) -> bool:
    """dictionary-matrix gives its entries and senses IRIs of a scheme of its own."""
    return file.is_file() and "<elexis:." in Source.of(file).head


def write_lines(found: Links | None, path: Path, by_name: bool) -> None:
    """Write Naisc's lines. With `by_name`, `broader` is `broadMatch`: the reverse of SKOS."""
    links = _with_iris(found)
    if by_name:
        links = links.with_columns(pl.col("relation").replace(INVERSE_NAMES))
    skos.write_iris(links, path, "naisc", _provenance(found))


def write_xml(found: Links | None, path: Path) -> None:
    links = _with_iris(found).with_columns(left_id="left", right_id="right")
    alignment.write(links, path, _provenance(found))


def labelled(path: Path, model: Model) -> str:
    """Each line of a file of pairs, with its label. A line may lack the part of speech."""
    rows, cells = read_rows(archives.find(path), "\t", quoted=False), pl.col("cells")
    blank = cells.list.slice(4).list.join("").str.strip_chars() == ""
    rows = rows.with_columns(pl.when(blank).then(cells.list.head(4)).otherwise(cells))
    if rows.is_empty():
        raise GlosslinkError(f"{path}: there are no pairs in it")
    if len(odd := rows.filter(~cells.list.len().is_in([3, 4]))):
        raise GlosslinkError(
            f"{path}, line {odd['line'][0]}: expected a headword, perhaps a part of speech, and "
            "two definitions, between tabs"
        )
    line = cells.list.join("\t")
    with_pos = pl.when(cells.list.len() == 4).then(line).otherwise(line.str.replace("\t", "\t\t"))
    with draft_folder(gettempdir()) as folder:
        (pairs := folder / "pairs.tsv").write_text(
            rows.select(with_pos.str.join("\n")).item(), "utf-8"
        )
        labels = api.classify(pairs, model=model)["relation"]
    below_header = rows.tail(len(labels))
    return below_header.select(pl.format("{}\t{}\n", line, pl.lit(labels)).str.join()).item()


def _provenance(found: Links | None) -> terms.Provenance:
    names = () if found is None else (found.left.name, found.right.name)
    return terms.Provenance("", *names)


def _with_iris(found: Links | None) -> pl.DataFrame:
    links = terms.with_iris(_NOTHING if found is None else found.to_polars(), _provenance(found))
    if found is None:
        return links
    for side, lexicon in zip(SIDES, (found.left, found.right), strict=True):
        if lexicon.format in rdf.FORMATS:
            own = links.join(
                _iris(lexicon),
                left_on=f"{side}_id",
                right_on="id",
                how="left",
                maintain_order="left",
            )
            links = own.with_columns(pl.coalesce("iri", side).alias(side)).drop("iri")
    return links


def _iris(lexicon: Lexicon) -> pl.DataFrame:
    """Each sense's `id` with its `iri` as the file has it, valid or not, since callers look senses
    up by the IRIs that they wrote."""
    given, file = pl.col("given"), Path(lexicon.name).resolve().as_uri()
    absolute = pl.when(given.str.contains(r"^[A-Za-z][\w+.-]*:")).then(given)
    relative = pl.when(given.str.starts_with("#")).then(file + given)
    rooted = pl.when(given != "").then("file:///" + given)  # the reader takes this off
    return lexicon.origins.select("id", iri=pl.coalesce(absolute, relative, rooted))
