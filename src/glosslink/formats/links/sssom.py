"""SSSOM/TSV: a table of mappings under a commented block of YAML."""

import logging
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from hashlib import blake2b
from itertools import takewhile
from pathlib import Path

import polars as pl
import yaml
from rapidfuzz.distance import Prefix

from glosslink.data.candidates import IDS, SIDES
from glosslink.errors import GlosslinkError, by_row
from glosslink.formats.files import read_text
from glosslink.formats.links import tables, terms
from glosslink.formats.links.terms import CURIES, ENCODED, NOT_ASCII, OWN, PREDICATES, Provenance
from glosslink.formats.source import Source
from glosslink.formats.syntax import delimited
from glosslink.formats.syntax.columns import OTHER, Columns, optional

log = logging.getLogger(__name__)

COLUMNS = Columns(
    {
        "left_id": ["subject_id"],
        "predicate": ["predicate_id"],
        "right_id": ["object_id"],
        "modifier": ["predicate_modifier"],
        "confidence": ["confidence"],
        "mapping_justification": ["mapping_justification"],
        "reviewer": ["reviewer_label"],
        "comment": ["comment"],
        "other": ["other"],
    },
    required=("left_id", "predicate", "right_id"),
)
NO_TERM = "sssom:NoTermFound"
MANUAL, COMPOSITE = "semapv:ManualMappingCuration", "semapv:CompositeMatching"
_ENCODED_NOTE = "glosslink has percent-encoded the characters of ids that are not ASCII"
_HIERARCHY = {"skos:broader": "skos:broadMatch", "skos:narrower": "skos:narrowMatch"}
_LABELS = {"headword": ["subject_label"], "right_headword": ["object_label"]}
_BUILT_IN = {
    "linkml": "https://w3id.org/linkml/",
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdf": terms.RDF,
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "semapv": "https://w3id.org/semapv/vocab/",
    "skos": terms.SKOS,
    "sssom": "https://w3id.org/sssom/",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
_SETS = "https://w3id.org/sssom/mappings/"  # where sssom-py too names a set; it refuses a URN
_CURIE = r"^([\w.-]+):(.*)"
_MADE = r"^(?:(?:left|right)\d*|dictionary)$"  # the prefixes that `write` makes up
_FULL_IRI = r"^(?:urn:|[^:]+://)"  # an IRI, though SSSOM wants none


def recognise(source: Source) -> bool:
    header = delimited.find_header(source, COLUMNS, len(_preamble(source)))
    return header is not None and "predicate" in COLUMNS.find(header.cells)


def read(source: Source, others: bool) -> pl.DataFrame:
    """Read the mappings. A negated row, or one with sssom:NoTermFound, is marked `denied`: it rules
    out its own predicate only."""
    preamble = _preamble(source)
    header = delimited.find_header(source, COLUMNS, len(preamble))
    assert header is not None
    embedded, external = _embedded(preamble), _external(source.name)
    own = "mapping_tool: glosslink" in embedded + external
    names = {**COLUMNS.names, **(_LABELS if own else {})}
    table = delimited.read_table(source, replace(COLUMNS, names=names, others=others), header)
    if _ENCODED_NOTE in embedded + external:
        table = table.with_columns(terms.from_ascii(table[side]) for side in IDS)
    prefixes = _BUILT_IN | _curie_map(external, f"{source.name}'s metadata")
    prefixes |= _curie_map(embedded, source.name)
    table = _expanded(_with_status(table.drop("rejoined"), own), prefixes, own, source.name)
    negated = terms.note(table, "modifier").str.contains(r"\S").fill_null(False)
    absent = pl.col("left_id").is_null() | pl.col("right_id").is_null()
    table = table.with_columns(pl.col("predicate").str.strip_chars().replace(_HIERARCHY))
    # "No term" twice says nothing of any sense, and negated it has no meaning.
    void = (pl.col("left_id").is_null() & pl.col("right_id").is_null()) | (absent & negated)
    if len(skipped := table.filter(void)):
        log.warning(
            "%s, %s: left out, as it is about no sense",
            source.name,
            ", ".join(skipped["place"][:10]),
        )
    return table.filter(~void).with_columns(denied=negated | absent).drop("modifier", strict=False)


def write(links: pl.DataFrame, path: Path, provenance: Provenance) -> None:
    """Write the links. SSSOM has no `none`, so that becomes a denial of all four predicates."""
    links = terms.with_iris(links, provenance)
    rejected, absent = (
        pl.col("relation") == "none",
        pl.col("left").is_null() | pl.col("right").is_null(),
    )
    prefixes: dict[str, str] = {}
    curies = {side: _given_curies(links, side, prefixes) for side in SIDES}
    for side, given in curies.items():
        made = _curies(links[side].set(given.is_not_null(), None), side, prefixes, provenance.base)
        curies[side] = given.fill_null(made)
    # Other tools take only ASCII in a CURIE. Ids that came encoded must not be read back decoded.
    written = pl.concat(curies.values())
    foreign = pl.concat(links[side] for side in SIDES)
    foreign = foreign.filter(~foreign.str.starts_with(provenance.base))
    encoded = written.str.contains(NOT_ASCII).any() and not foreign.str.contains(ENCODED).any()
    curies = {side: terms.in_ascii(ids) for side, ids in curies.items()}

    note = partial(terms.note, links)
    status, stated = note("status"), note("mapping_justification")
    unread = status.is_in(terms.UNREAD).fill_null(False)
    justification = pl.coalesce(
        pl.when(status == "reviewed").then(pl.lit(MANUAL)),
        pl.when(stated.str.starts_with("semapv:"), ~unread | (stated != MANUAL)).then(stated),
        pl.when(unread | bool(provenance.model)).then(pl.lit(COMPOSITE)),
        pl.lit("semapv:UnspecifiedMatching"),
    )
    judge = "|judge=" + note("judge").str.replace_all("|", "/", literal=True)
    named = pl.concat_list(pl.col("relation").replace(PREDICATES))
    table = links.select(
        subject_id=curies["left"].fill_null(NO_TERM),
        subject_label=tables.as_text(pl.when(pl.col("left").is_not_null()).then(note("headword"))),
        predicate_id=pl.when(rejected).then(pl.lit([*PREDICATES.values()])).otherwise(named),
        predicate_modifier=pl.when(rejected & ~absent).then(pl.lit("Not")),
        object_id=curies["right"].fill_null(NO_TERM),
        object_label=tables.as_text(
            pl.when(pl.col("right").is_not_null()).then(note("right_headword"))
        ),
        mapping_justification=justification,
        reviewer_label=tables.as_text(note("reviewer")),
        # A negated row's confidence is in the negation.
        confidence=pl.when(rejected)
        .then(1 - pl.col("confidence"))
        .otherwise("confidence")
        .round(4),
        comment=tables.as_text(note("comment")),
        other=pl.when(unread).then("status=" + status + judge.fill_null("")),
    )
    table = table.explode("predicate_id").with_columns(
        predicate_id="skos:" + pl.col("predicate_id")
    )
    required = ("subject_id", "predicate_id", "object_id", "mapping_justification")
    table = table.select(c for c in table.columns if c in required or not table[c].is_null().all())
    body = table.write_csv(separator="\t").encode()
    base = provenance.base
    sources = {side: f"dictionary:{provenance.namespace(side)[len(base) : -1]}" for side in curies}
    metadata = {
        "curie_map": prefixes | {"dictionary": base},
        "mapping_set_id": f"{_SETS}{blake2b(body, digest_size=8).hexdigest()}",
        "mapping_set_description": str(provenance),
        "license": "https://w3id.org/sssom/license/unspecified",
        "subject_source": sources["left"],
        "object_source": sources["right"],
        **dict(zip(("mapping_tool", "mapping_tool_version"), provenance.tool.split(), strict=True)),
        **({"comment": _ENCODED_NOTE} if encoded else {}),
    }
    lines = yaml.safe_dump(metadata, sort_keys=False, allow_unicode=True, width=1000).splitlines()
    path.write_bytes("".join(f"#{line}\n" for line in lines).encode() + body)


def _expanded(table: pl.DataFrame, prefixes: dict[str, str], own: bool, name: str) -> pl.DataFrame:
    """Expand the CURIEs into IRIs, and keep them in the columns `CURIES` too. They are not kept if
    glosslink wrote the file (`own`) and made up their prefixes."""
    for side, column in zip(IDS, CURIES, strict=True):
        curie = pl.col(side).str.strip_chars().replace([NO_TERM, "sssom:NoMapping"], None)
        prefix, local = (curie.str.extract(_CURIE, group) for group in (1, 2))
        iri = prefix.replace_strict(prefixes, default=None, return_dtype=pl.String) + local
        undeclared = prefix.is_not_null() & iri.is_null() & ~curie.str.contains(_FULL_IRI)
        message = pl.format("no curie_map declares the prefix '{}', so {} is no IRI", prefix, curie)
        if len(faulty := table.filter(undeclared)):
            log.warning(by_row(name, faulty.with_columns(message=message)))
        named = iri == prefixes.get("dictionary", OWN) + prefix + "#" + local
        made = (prefix.str.contains(_MADE) | named) & own
        kept = pl.when(undeclared | ((iri != curie) & ~made)).then(curie)
        table = table.with_columns(iri.fill_null(curie).alias(side), kept.alias(column))
    return terms.without_empty(table, CURIES)


def _with_status(table: pl.DataFrame, own: bool) -> pl.DataFrame:
    """Add each row's `status` and `judge`.

    SSSOM has no justification for accepting in bulk, so the status is in its column `other`. In a
    file that glosslink wrote (`own`), a model's match beside curated rows is a proposal even
    without that.
    """
    justification, other = (terms.note(table, name) for name in ("mapping_justification", "other"))
    curated = justification == MANUAL
    status = pl.coalesce(
        pl.when(curated).then(pl.lit("reviewed")),
        other.str.extract(r"(?:^|\|)status=(\w+)"),
        pl.when(curated.any() & own, justification == COMPOSITE).then(pl.lit("proposed")),
    )
    table = table.with_columns(
        tables.unescaped(optional("headword", "right_headword", "reviewer", "comment")),
        status=status,
        judge=other.str.extract(r"(?:^|\|)status=judged\|judge=([^|]*)"),
        other=other.str.replace(r"(?:^|\|)status=(?:judged\|judge=[^|]*|\w+)", ""),
    )
    return terms.without_empty(table, ["status", "judge", "other"]).rename(
        {"other": f"{OTHER}other"}, strict=False
    )


def _given_curies(links: pl.DataFrame, side: str, prefixes: dict[str, str]) -> pl.Series:
    """For one side, the CURIE that each id was read as or already is, or else null. Their prefixes
    are added to `prefixes`."""
    iri = pl.col(side)
    curie = pl.coalesce(
        terms.note(links, f"{side}_curie"), pl.when(~iri.str.contains(_FULL_IRI)).then(iri)
    )
    prefix, local = (curie.str.extract(_CURIE, group) for group in (1, 2))
    namespace = pl.when(iri.str.ends_with(local)).then(iri.str.strip_suffix(local))
    table = links.with_columns(curie=curie, prefix=prefix, namespace=namespace)
    for name, start in table["prefix", "namespace"].drop_nulls().unique().sort(pl.all()).rows():
        if not re.match(_MADE, name) and _BUILT_IN.get(name, start) == start:
            prefixes.setdefault(name, start)
    declared = pl.col("prefix").replace_strict(prefixes, default=None, return_dtype=pl.String)
    return table.select(pl.when(declared == pl.col("namespace")).then("curie")).to_series()


def _curies(iris: pl.Series, side: str, prefixes: dict[str, str], base: str) -> pl.Series:
    """Make CURIEs of IRIs, with the longest common namespace of each host as a prefix, which is
    added to `prefixes`. A dictionary under `base` gets its own name as the prefix, if that is
    free."""
    table = iris.to_frame("iri").with_columns(
        host=pl.col("iri").str.extract(r"^([^:]*:(?://[^/]*/)?)")
    )
    ranges = (
        table.drop_nulls().group_by("host").agg(low=pl.col("iri").min(), high=pl.col("iri").max())
    )
    names, lengths = {}, {}
    for number, (host, low, high) in enumerate(ranges.sort("host").rows()):
        shared = low[: Prefix.similarity(low[:-1], high[:-1])]
        namespace = re.sub(r"[^#/:]*$", "", shared) or host
        known = {iri: name for name, iri in prefixes.items()}
        own = re.fullmatch(rf"{re.escape(base)}([A-Za-z][\w.-]*)#", namespace, re.ASCII)
        name = f"{side}{number + 1 if number else ''}"
        if own and own[1] not in {*prefixes, *_BUILT_IN, "urn"} and not re.match(_MADE, own[1]):
            name = own[1]
        names[host] = known.get(namespace, name)
        prefixes[names[host]], lengths[host] = namespace, len(namespace)
    host = pl.col("host")
    local = pl.col("iri").str.slice(
        host.replace_strict(lengths, default=None, return_dtype=pl.Int64)
    )
    return table.select(host.replace(names) + ":" + local).to_series()


def _preamble(source: Source) -> list[str]:
    return list(takewhile(lambda line: line.lstrip('"').startswith("#"), source.head.split("\n")))


def _embedded(preamble: list[str]) -> str:
    """The metadata's YAML. Spreadsheets pad its lines, and quote some."""
    lines = [line.rstrip("\t;, ") for line in preamble]
    lines = [line[1:-1].replace('""', '"') if line.startswith('"') else line for line in lines]
    return "\n".join(line[1:] for line in lines)


def _external(name: str) -> str:
    """The metadata that may stand beside the table, in its folder or its archive."""
    stem = re.sub(r"(?i)(?:\.sssom)?\.\w+(?:\.gz|\.bz2|\.xz)?$", "", name)
    for ending in (".sssom.yml", ".sssom.yaml"):
        with suppress(GlosslinkError):
            return read_text(stem + ending)
    return ""


def _curie_map(text: str, name: str) -> dict[str, str]:
    """Only this part of the metadata is read."""
    block = re.search(r"^( *)curie_map:.*(?:\n\1 .*|\n *$)*", text, re.M)
    try:
        prefixes = yaml.load(block[0], yaml.BaseLoader)["curie_map"] or {} if block else {}
        return {
            prefix: iri + "" for prefix, iri in prefixes.items()
        }  # a TypeError unless it is text
    except (yaml.YAMLError, RecursionError, TypeError, AttributeError) as error:
        raise GlosslinkError(
            f"{name}: its curie_map is not YAML that maps prefixes to IRIs"
        ) from error
