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

from glosslink.data import headwords
from glosslink.data.candidates import IDS, SIDES
from glosslink.errors import GlosslinkError, by_row
from glosslink.formats.files import read_text
from glosslink.formats.links import tables, terms
from glosslink.formats.links.curies import CURIE, FULL_IRI, MADE, UNKNOWN, assign
from glosslink.formats.links.obo_prefixes import OBO_PREFIXES
from glosslink.formats.links.terms import (
    BUILT_IN,
    CURIES,
    ENCODED,
    NOT_ASCII,
    OBO,
    OWN,
    PREDICATES,
    Provenance,
)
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
        "reviewer_id": ["reviewer_id"],
        "comment": ["comment"],
        "other": ["other"],
    },
    required=("left_id", "predicate", "right_id"),
)
NO_TERM = "sssom:NoTermFound"
MANUAL, COMPOSITE = "semapv:ManualMappingCuration", "semapv:CompositeMatching"
LEXICAL = "semapv:LexicalMatching"
_ENCODED_NOTE = "glosslink has percent-encoded the characters of ids that are not ASCII"
_HIERARCHY = {"skos:broader": "skos:broadMatch", "skos:narrower": "skos:narrowMatch"}
_LABELS = {"headword": ["subject_label"], "right_headword": ["object_label"]}
_SETS = "https://w3id.org/sssom/mappings/"  # where sssom-py too names a set; it refuses a URN
_ORCID = r"(?i:(?:https?://)?(?:www\.)?orcid(?:\.org/|: ?))?\b((?:\d{4}-){3}\d{3}[\dXx])\b"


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
    prefixes = BUILT_IN | _curie_map(external, f"{source.name}'s metadata")
    prefixes |= _curie_map(embedded, source.name)
    prefixes = {name: iri.removeprefix(UNKNOWN) for name, iri in prefixes.items()}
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


def stated_license(source: Source) -> str | None:
    """The licence in the metadata, if there is any."""
    metadata = f"{_embedded(_preamble(source))}\n{_external(source.name)}"
    found = re.search(r"""(?m)^ *license: +["']?(https?://[^\s"']+)""", metadata)
    return found[1] if found else None


def write(links: pl.DataFrame, path: Path, provenance: Provenance) -> None:
    """Write the links. SSSOM has no `none`, so that becomes a denial of all four predicates."""
    rejected, absent = (
        pl.col("relation") == "none",
        pl.col("left_id").is_null() | pl.col("right_id").is_null(),
    )
    curies, prefixes = assign(links, provenance)
    # Other tools take only ASCII in a CURIE. Ids that came encoded must not be read back decoded.
    written = pl.concat(curies.values())
    foreign = pl.concat(links[side] for side in IDS)
    foreign = foreign.filter(foreign.str.contains(":") & ~foreign.str.starts_with(provenance.base))
    encoded = written.str.contains(NOT_ASCII).any() and not foreign.str.contains(ENCODED).any()
    curies = {side: terms.in_ascii(ids) for side, ids in curies.items()}

    note = partial(terms.note, links)
    status = note("status")
    unread = status.is_in(terms.UNREAD).fill_null(False)
    judge = "|judge=" + note("judge").str.replace_all("|", "/", literal=True)
    named = pl.concat_list(pl.col("relation").replace(PREDICATES))
    table = links.select(
        subject_id=curies["left"].fill_null(NO_TERM),
        subject_label=tables.as_text(
            pl.when(pl.col("left_id").is_not_null()).then(note("headword"))
        ),
        predicate_id=pl.when(rejected).then(pl.lit([*PREDICATES.values()])).otherwise(named),
        predicate_modifier=pl.when(rejected & ~absent).then(pl.lit("Not")),
        object_id=curies["right"].fill_null(NO_TERM),
        object_label=tables.as_text(
            pl.when(pl.col("right_id").is_not_null()).then(note("right_headword"))
        ),
        mapping_justification=_justification(links, provenance),
        **_reviewers(note("reviewer")),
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
    sources = {side: _source(ids, side, provenance, prefixes) for side, ids in curies.items()}
    given = provenance.mapping_set
    metadata = {
        "curie_map": prefixes | (terms.ORCID if "reviewer_id" in table.columns else {}),
        "mapping_set_id": given.set_id or f"{_SETS}{blake2b(body, digest_size=8).hexdigest()}",
        "mapping_set_description": str(provenance),
        "license": given.license or "https://w3id.org/sssom/license/unspecified",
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
        prefix, local = (curie.str.extract(CURIE, group) for group in (1, 2))
        iri = prefix.replace_strict(prefixes, default=None, return_dtype=pl.String) + local
        undeclared = prefix.is_not_null() & iri.is_null() & ~curie.str.contains(FULL_IRI)
        message = pl.format("no curie_map declares the prefix '{}', so {} is no IRI", prefix, curie)
        if len(faulty := table.filter(undeclared)):
            log.warning(by_row(name, faulty.with_columns(message=message)))
        named = iri == prefixes.get("dictionary", OWN) + prefix + "#" + local
        made = (prefix.str.contains(MADE) | named) & own
        kept = pl.when(undeclared | ((iri != curie) & ~made)).then(curie)
        table = table.with_columns(iri.fill_null(curie).alias(side), kept.alias(column))
    return terms.without_empty(table, CURIES)


def _with_status(table: pl.DataFrame, own: bool) -> pl.DataFrame:
    """Add each row's `status` and `judge`, and make one `reviewer` of a label and an id.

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
    if "reviewer_id" in table.columns:
        both = (terms.note(table, name) for name in ("reviewer", "reviewer_id"))
        reviewer = pl.concat_str(*both, separator=" ", ignore_nulls=True).replace("", None)
        table = table.with_columns(reviewer=reviewer).drop("reviewer_id")
    return terms.without_empty(table, ["status", "judge", "other"]).rename(
        {"other": f"{OTHER}other"}, strict=False
    )


def _justification(links: pl.DataFrame, provenance: Provenance) -> pl.Expr:
    """Why each row holds. A model weighs several kinds of evidence, but it has little more than the
    labels where those are equal and a definition is missing."""
    note = partial(terms.note, links)
    status, stated = note("status"), note("mapping_justification")
    unread = status.is_in(terms.UNREAD).fill_null(False)
    scored = unread | bool(provenance.model) | note("relation_confidence").is_not_null()
    own, other = (
        headwords.loose(note(label).str.to_lowercase()) for label in ("headword", "right_headword")
    )
    definitions = [f"{side}_definition" for side in SIDES if f"{side}_definition" in links.columns]
    undefined = pl.any_horizontal(False, *(note(column).is_null() for column in definitions))
    lexical = (own == other) & undefined & (pl.col("relation") == "exact")
    return pl.coalesce(
        pl.when(status == "reviewed").then(pl.lit(MANUAL)),
        pl.when(stated.str.starts_with("semapv:"), ~unread | (stated != MANUAL)).then(stated),
        pl.when(scored, lexical, status.ne_missing("judged")).then(pl.lit(LEXICAL)),
        pl.when(scored).then(pl.lit(COMPOSITE)),
        pl.lit("semapv:UnspecifiedMatching"),
    )


def _reviewers(reviewer: pl.Expr) -> dict[str, pl.Expr]:
    """The ORCIDs in each reviewer's name as its `reviewer_id`, and the rest as its label."""
    orcid = pl.element().str.extract(_ORCID).str.to_uppercase()
    ids = reviewer.str.extract_all(_ORCID).list.eval("orcid:" + orcid).list.join("|")
    rest = reviewer.str.replace_all(rf"\|? *[(<\[]?{_ORCID}[)>\]]?", "").str.strip_chars(" ,|")
    label = pl.when(ids != "").then(rest).otherwise(reviewer)
    return {"reviewer_id": ids.replace("", None), "reviewer_label": tables.as_text(label)}


def _source(ids: pl.Series, side: str, provenance: Provenance, prefixes: dict[str, str]) -> str:
    """The CURIE of a side's dictionary, whose prefix is added to `prefixes`."""
    used = ids.str.extract(CURIE).drop_nulls().unique()
    name = used[0] if len(used) == 1 else ""
    from_obo = name in OBO_PREFIXES and prefixes[name] == f"{OBO}{name}_"
    if from_obo and prefixes.setdefault("obo", OBO) == OBO:
        return f"obo:{name.lower()}.owl"
    prefixes["dictionary"] = provenance.base
    return f"dictionary:{provenance.namespace(side)[len(provenance.base) : -1]}"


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
