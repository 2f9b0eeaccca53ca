"""Links in the terms of RDF: IRIs for senses, and SKOS for relations."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version
from pathlib import PurePath
from urllib.parse import quote, unquote

import polars as pl

from glosslink.data.candidates import SIDES
from glosslink.errors import GlosslinkError

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
DCT = "http://purl.org/dc/terms/"
SKOS = "http://www.w3.org/2004/02/skos/core#"
OBO = "http://purl.obolibrary.org/obo/"
# The prefixes that SSSOM fixes.
BUILT_IN = {
    "linkml": "https://w3id.org/linkml/",
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdf": RDF,
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "semapv": "https://w3id.org/semapv/vocab/",
    "skos": SKOS,
    "sssom": "https://w3id.org/sssom/",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
ORCID = {"orcid": "https://orcid.org/"}
# `A skos:narrowMatch B` says that B is narrower, so A is broader.
PREDICATES = {
    "exact": "exactMatch",
    "broader": "narrowMatch",
    "narrower": "broadMatch",
    "related": "relatedMatch",
}
RELATIONS = {
    **{predicate: relation for relation, predicate in PREDICATES.items()},
    **{"closeMatch": "related", "sameAs": "exact", "equivalentClass": "exact"},
    **{"equivalentProperty": "exact", "subClassOf": "narrower", "subPropertyOf": "narrower"},
}
OWN = "urn:glosslink:"
# A row's `status`. A person decided that pair (reviewed) or accepted it among many (bulk); or it is
# only the scorer's (proposed), or also that of the language model in the column `judge` (judged).
STATUSES = ("reviewed", "bulk", "proposed", "judged")
UNREAD = STATUSES[1:]
# How SSSOM spelled each id. A CURIE that equals its id had no declared prefix, and so is no IRI.
CURIES = ("left_curie", "right_curie")
NOT_ASCII, ENCODED = r"[^\x00-\x7f]", "%[89A-F][0-9A-F]"
_PART = r"(?:[\w\-.~!$&'()*+,;=:@/?]|%[0-9A-Fa-f]{2})"
PREFIX, LOCAL = "[A-Za-z][A-Za-z0-9_.-]*", f"{_PART}+(?:#{_PART}*)?"
_IRI = rf"^[A-Za-z][A-Za-z0-9+.-]*:{LOCAL}$"

_ENDINGS = re.compile(
    r"(?i)(?<=.)(?:\.(?:dmlex|tei|lmf|tar))?\.[a-z]\w*(?:\.(?:gz|bz2|xz|zip))?(?=#|$)"
)


@dataclass(frozen=True)
class MappingSet:
    """What the user says of a file of SSSOM."""

    set_id: str | None = None
    license: str | None = None
    prefixes: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def checked(
        cls,
        path: object,
        set_id: str | None = None,
        license: str | None = None,
        prefixes: Mapping[str, str] | None = None,
    ) -> "MappingSet":
        """The mapping set of the output at `path`, which must be SSSOM if anything is given."""
        given = cls(set_id, license, dict(prefixes or {}))
        if given != cls() and not str(path).lower().endswith(".sssom.tsv"):
            raise GlosslinkError("a set's id, licence and prefixes need an output named .sssom.tsv")
        for what, address, example in (
            ("a set's id", set_id, "https://example.org/hp-mp.sssom.tsv"),
            ("a licence", license, "https://creativecommons.org/licenses/by/4.0/"),
        ):
            if address is not None and not re.fullmatch(f"https?://{LOCAL}", address):
                raise GlosslinkError(
                    f"'{address}' is not {what}: expected a web address, such as {example}"
                )
        for name, iri in given.prefixes.items():
            if not (re.fullmatch(PREFIX, name) and re.fullmatch(_IRI, iri)):
                raise GlosslinkError(
                    f"'{name}={iri}' is not a prefix and its IRI, such as HP={OBO}HP_"
                )
            if name == "dictionary" or (BUILT_IN | ORCID).get(name, iri) != iri:
                raise GlosslinkError(f"the prefix '{name}' has a fixed meaning: choose another")
        return given


@dataclass(frozen=True)
class Provenance:
    """Where links come from: a model, and the files of two dictionaries."""

    model: str = ""
    left: str = ""
    right: str = ""
    language: str = ""
    base: str = OWN  # of the IRIs that are made for plain ids
    prefixes: Mapping[str, str] = field(default_factory=dict)  # that the dictionaries declare
    mapping_set: MappingSet = field(default_factory=MappingSet)

    @property
    def tool(self) -> str:
        return f"glosslink {version('glosslink')}"

    @property
    def maker(self) -> str:
        model = _printable(PurePath(self.model).name)
        return f"{self.tool}, model {model}" if self.model else self.tool

    def file(self, side: str) -> str:
        """A dictionary's name, without the folders of the machine it was on."""
        return _printable(PurePath(getattr(self, side)).name)

    def namespace(self, side: str) -> str:
        """The namespace for a side's ids that are no IRIs. If both dictionaries have the same name,
        it also says the side."""
        name = dictionary_name(getattr(self, side))
        if dictionary_name(self.left) != dictionary_name(self.right):
            return namespace(self.base, name)
        return namespace(f"{self.base}{side}:" if name else f"{self.base}{side}", name)

    def __str__(self) -> str:
        inputs = f" between {self.file('left')} and {self.file('right')}" if self.left else ""
        return f"Links{inputs}, by {self.maker}"


def dictionary_name(file: str) -> str:
    """A dictionary's name, wherever it is stored: its file's name without folders and endings."""
    return _ENDINGS.sub("", _printable(PurePath(file).name), count=1)


def base_iri(given: str | None) -> str:
    if given is None:
        return OWN
    base = given if given.endswith(("/", ":")) else f"{given}/"
    if "#" in base or not re.fullmatch(_IRI, f"{base}a"):
        raise GlosslinkError(
            f"'{given}' is not a base IRI: expected one without #, such as https://example.org/id/"
        )
    return base


def namespace(base: str, name: str) -> str:
    return f"{base}{quote(name, safe='')}#"


def iris(ids: pl.Series, namespace: str) -> pl.Series:
    """Make an IRI in the namespace of each id that is not an IRI already."""
    escaped = _changed(ids, r"[^\w.-]", lambda id: quote(id, safe=""))
    return ids.zip_with(ids.str.contains(_IRI).fill_null(True), namespace + escaped)


def with_iris(links: pl.DataFrame, provenance: Provenance) -> pl.DataFrame:
    """Add the columns `left` and `right`, with the IRIs of the two senses."""
    for side in SIDES:
        if len(undeclared := links.filter(note(links, f"{side}_curie") == pl.col(f"{side}_id"))):
            curie = undeclared[f"{side}_id"][0]
            raise GlosslinkError(
                f"'{curie}' has no IRI: declare the prefix '{curie.partition(':')[0]}' in the "
                "curie_map of the SSSOM file that it comes from"
            )
    return links.with_columns(
        iris(links[f"{side}_id"].cast(pl.String), provenance.namespace(side)).alias(side)
        for side in SIDES
    )


def plain_ids(iris: pl.Series) -> pl.Series:
    """Undo `with_iris`."""
    return unescaped(iris.str.extract(f"^{OWN}[^#]*#(.*)")).fill_null(iris)


def unescaped(ids: pl.Series) -> pl.Series:
    """Decode all percent-encoded characters."""
    return _changed(ids, "%", unquote)


def in_ascii(ids: pl.Series) -> pl.Series:
    """Percent-encode the characters outside ASCII, which makes a URI of an IRI."""
    return _changed(ids, NOT_ASCII, partial(re.sub, f"{NOT_ASCII}+", lambda run: quote(run[0])))


def from_ascii(ids: pl.Series) -> pl.Series:
    """Undo `in_ascii`."""
    return _changed(ids, ENCODED, partial(re.sub, f"(?:{ENCODED})+", lambda run: unquote(run[0])))


def _changed(ids: pl.Series, pattern: str, change: Callable[[str], str]) -> pl.Series:
    """Apply a Python function to the ids that contain the pattern, once to each distinct one."""
    found = ids.filter(ids.str.contains(pattern)).unique()
    return ids.replace(found, pl.Series([change(id) for id in found], dtype=pl.String))


def relation(predicate: pl.Expr) -> pl.Expr:
    """The relation that an IRI or CURIE stands for; null if it is none of ours."""
    name = predicate.str.extract(r"([^#/:]*)$")
    return name.replace_strict(RELATIONS, default=None, return_dtype=pl.String)


def note(links: pl.DataFrame, column: str) -> pl.Expr:
    """An optional column of text, with null where it is empty or the table lacks it."""
    # Polars fails to filter a long table by a mere literal.
    text = pl.col(column) if column in links.columns else pl.repeat(None, pl.len())
    return text.cast(pl.String).replace("", None)


def without_empty(links: pl.DataFrame, columns: Iterable[str]) -> pl.DataFrame:
    """Drop those of the `columns` that have no text in any row."""
    return links.drop(name for name in columns if links.filter(pl.col(name) != "").is_empty())


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
