"""The Alignment format of the Ontology Alignment Evaluation Initiative."""

from pathlib import Path
from xml.sax.saxutils import escape

import polars as pl

from glosslink.formats.dictionaries.entries import Rows
from glosslink.formats.links import terms
from glosslink.formats.links.terms import OWN, SKOS, Provenance
from glosslink.formats.source import Source
from glosslink.formats.syntax import xml

NAMESPACE = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment"
# The format has no sign for `related`; `%` is its sign for "disjoint".
SIGNS = {
    "exact": "=",
    "broader": ">",
    "narrower": "<",
    "related": f"{SKOS}relatedMatch",
    "none": "%",
}
_READ = {sign: name for name, sign in SIGNS.items()} | {
    **{"": "exact", "Equivalence": "exact", "~": "related"},
    **{"Subsumes": "broader", "SubsumedBy": "narrower"},
}
_NOTES = ("status", "reviewer", "judge")
_UNMEASURED = "unmeasured"  # marks a measure that stands in for a missing confidence


def recognise(source: Source) -> bool:
    return bool(xml.root(source)) and NAMESPACE in source.head


def read(source: Source) -> pl.DataFrame:
    rows = Rows("place", "left_id", "right_id", "predicate", "confidence", *_NOTES)
    for cell in xml.elements(source, "Cell"):
        values = {}
        for child in cell:
            named = [child, *child]  # an entity may be described in place
            iris = (v for e in named for k, v in e.items() if k.endswith(("resource", "about")))
            values[xml.name(child)] = next(iris, child.text or "").strip()
        relation = values.get("relation", values.get("property", ""))  # Naisc writes the second
        ends = (values.get(end, "") for end in ("entity1", "entity2"))
        if _UNMEASURED in values:
            values["measure"] = ""
        rest = (values.get(name, "") for name in ("measure", *_NOTES))
        rows.add(xml.place(cell), *ends, relation, *rest)
    sign = pl.col("predicate").replace_strict(_READ, default=None, return_dtype=pl.String)
    # Some matchers add a bonus to their measure, and so pass 1.
    over = pl.col("confidence").cast(pl.Float64, strict=False) > 1
    capped = pl.when(over).then(pl.lit("1")).otherwise("confidence")
    return terms.without_empty(rows.table(), _NOTES).with_columns(relation=sign, confidence=capped)


def write(links: pl.DataFrame, path: Path, provenance: Provenance) -> None:
    def element(name: str, value: pl.Expr, attributes: str = "") -> pl.Expr:
        text = value.cast(pl.String).replace("", None).str.replace_many(xml.ESCAPES)
        return pl.format(f"    <{name}{attributes}>{{}}</{name}>", text)

    lines = [
        pl.lit("  <map><Cell>"),
        *(
            pl.format(
                f'    <entity{n} rdf:resource="{{}}"/>', pl.col(side).str.replace_many(xml.ESCAPES)
            )
            for n, side in ((1, "left"), (2, "right"))
        ),
        element("relation", pl.col("relation").replace(SIGNS)),
        # The Alignment API takes a cell without a measure for an equivalence.
        element(
            "measure",
            pl.col("confidence").fill_null(1.0),
            ' rdf:datatype="http://www.w3.org/2001/XMLSchema#float"',
        ),
        element(f"glosslink:{_UNMEASURED}", pl.when(pl.col("confidence").is_null()).then(True)),
        *(element(f"glosslink:{name}", terms.note(links, name)) for name in _NOTES),
        pl.lit("  </Cell></map>"),
    ]
    cells = terms.with_iris(links, provenance).select(
        pl.concat_str(lines, separator="\n", ignore_nulls=True)
    )
    with path.open("wb") as file:
        file.write(
            f'''<?xml version="1.0" encoding="utf-8"?>
<rdf:RDF xmlns="{NAMESPACE}#"
  xmlns:rdf="{terms.RDF}"
  xmlns:ext="http://exmo.inrialpes.fr/align/ext/1.0/#" xmlns:glosslink="{OWN}">
<Alignment>
  <xml>yes</xml>
  <level>0</level>
  <type>**</type>
  <ext:method>{escape(str(provenance))}</ext:method>
  <onto1>{escape(provenance.file("left"))}</onto1>
  <onto2>{escape(provenance.file("right"))}</onto2>
'''.encode()
        )
        cells.write_csv(file, include_header=False, quote_style="never")
        file.write(b"</Alignment>\n</rdf:RDF>\n")
