"""A merged dictionary in OntoLex-Lemon, as Turtle. A meaning is a lexical concept."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl
import pyoxigraph as ox

from glosslink.data.normalising import PARTS_OF_SPEECH
from glosslink.formats.inventories.published import Sources
from glosslink.formats.links import terms

PREFIXES = {
    "dct": terms.DCT,
    "glosslink": terms.OWN,
    "lexinfo": "http://www.lexinfo.net/ontology/3.0/lexinfo#",
    "ontolex": "http://www.w3.org/ns/lemon/ontolex#",
    "rdf": terms.RDF,
    "skos": terms.SKOS,
}
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"}
_KEPT = {
    "example": "skos:example",
    "labels": "ontolex:usage",
    "translation": "glosslink:translation",
}
_STATEMENTS = {"broader": "skos:narrower", "related": "skos:related"}


def write(senses: pl.DataFrame, relations: pl.DataFrame, path: Path, sources: Sources) -> None:
    prefixes = PREFIXES | {"": f"{sources.base}inventory/"}
    with path.open("wb") as file:
        heading = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in prefixes.items())
        heading += f"\n: a ontolex:ConceptSet ; dct:description {ox.Literal(str(sources))} .\n"
        file.write(heading.encode())
        for rows, line in _statements(senses, relations, sources):
            for part in rows.iter_slices(50_000):
                part.select(line).write_csv(file, include_header=False, quote_style="never")


def _statements(
    senses: pl.DataFrame, relations: pl.DataFrame, sources: Sources
) -> Iterator[tuple[pl.DataFrame, pl.Expr]]:
    pos, language = pl.col("pos"), pl.col("language")
    tag = (
        pl.when(language.str.contains("^[a-z]{2,8}$"))
        .then("@" + language)
        .otherwise(pl.lit("@und"))
    )
    word_class = pl.coalesce(
        pl.when(pos.is_in(PARTS_OF_SPEECH)).then("lexinfo:" + pos),
        pl.when(pos != "").then(_literal("pos")),
    )
    entry = pl.format(
        ":{} a ontolex:LexicalEntry ; ontolex:canonicalForm [ ontolex:writtenRep {}{} ]{} .",
        *("entry", _literal("headword"), tag),
        (" ; lexinfo:partOfSpeech " + word_class).fill_null(""),
    )
    sense = pl.format(
        ":{} a ontolex:LexicalSense ; ontolex:isSenseOf :{} ; ontolex:isLexicalizedSenseOf :{} .",
        *("sense", "entry", "meaning"),
    )
    concept = pl.format(":{} a ontolex:LexicalConcept ; skos:inScheme : .", "meaning")
    for name, line in (("entry", entry), ("sense", sense), ("meaning", concept)):
        yield senses.unique(name, keep="first", maintain_order=True), line
    for name in sources.names:
        own, namespace = senses.filter(dictionary=name), terms.namespace(sources.base, name)
        yield (
            pl.DataFrame({"name": [name]}),
            pl.format("<{}> dct:title {} .", pl.lit(namespace[:-1]), _literal("name")),
        )
        own = own.with_columns(iri=terms.iris(own["id"], namespace))
        yield own, pl.format(":{} dct:source <{}> .", "sense", "iri")
        yield own, pl.format("<{}> dct:identifier {} .", "iri", _literal("id"))
        for column, predicate in _KEPT.items():
            yield (
                own.filter(pl.col(column) != ""),
                pl.format(
                    f":{{}} {predicate} [ rdf:value {{}} ; dct:source <{{}}> ] .",
                    *("sense", _literal(column), "iri"),
                ),
            )
        defined = own.filter(pl.col("definition") != "")
        yield (
            defined.unique(["meaning", "definition"], keep="first", maintain_order=True),
            pl.format(
                ":{} skos:definition [ rdf:value {} ; dct:source <{}> ] .",
                *("meaning", _literal("definition"), pl.lit(namespace[:-1])),
            ),
        )
    parts = ("left_meaning", pl.col("relation").replace(_STATEMENTS), "right_meaning")
    yield relations, pl.format(":{} {} :{} .", *parts)
    reified = '[] rdf:subject :{} ; rdf:predicate {} ; rdf:object :{} ; glosslink:status "{}" .'
    yield relations.filter(pl.col("status") != "proposed"), pl.format(reified, *parts, "status")


def _literal(column: str) -> pl.Expr:
    return pl.format('"{}"', pl.col(column).str.replace_many(_ESCAPES))
