"""CURIEs for the ids of senses, as SSSOM wants them: `HP:0000118`, with the IRI that `HP` stands
for."""

import logging
import re
from collections.abc import Mapping

import polars as pl
from rapidfuzz.distance import Prefix

from glosslink.data.candidates import SIDES
from glosslink.data.lexicon import Lexicon
from glosslink.formats.links import terms
from glosslink.formats.links.obo_prefixes import OBO_PREFIXES
from glosslink.formats.links.terms import BUILT_IN, LOCAL, OBO, OWN, PREFIX, Provenance

log = logging.getLogger(__name__)

CURIE = r"^([\w.-]+):(.*)"
MADE = r"^(?:(?:left|right)\d*|dictionary)$"  # the prefixes that `assign` makes up
FULL_IRI = r"^(?:urn:|[^:]+://)"  # an IRI, though SSSOM wants none
UNKNOWN = f"{OWN}prefix:"  # with a prefix and a colon, it stands in for an IRI that nobody gave
_OBO_IRI = rf"^{re.escape(OBO)}([A-Za-z][A-Za-z0-9_]*)_([A-Za-z0-9]+)$"


def declared(*lexicons: Lexicon) -> dict[str, str]:
    """The prefixes that dictionaries declare, by giving IRIs as the aliases of their ids."""
    prefixes: dict[str, str] = {}
    for origins in (lexicon.origins for lexicon in lexicons if "alias" in lexicon.origins):
        named = origins.filter(pl.col("alias") != "").filter(pl.col("alias").str.contains(FULL_IRI))
        prefixes = dict(_namespaces(named["id"], named["alias"]).drop_nulls().rows()) | prefixes
    return prefixes


def assign(
    links: pl.DataFrame, provenance: Provenance
) -> tuple[dict[str, pl.Series], dict[str, str]]:
    """Each side's CURIEs, and the IRIs of their prefixes."""
    known = {name: f"{OBO}{name}_" for name in OBO_PREFIXES} | dict(provenance.prefixes)
    chosen = provenance.mapping_set.prefixes
    for side in SIDES:
        links = _expanded(links, side, known | dict(chosen) | BUILT_IN)
        if namespace := chosen.get(terms.dictionary_name(getattr(provenance, side)) or side):
            links = links.with_columns(terms.iris(links[f"{side}_id"], namespace))
    links = terms.with_iris(links, provenance)
    prefixes = dict(chosen)
    given = {side: _given(links, side, chosen, prefixes) for side in SIDES}
    curies = {}
    for side, own in given.items():
        rest = links[side].set(own.is_not_null(), None)
        curies[side] = own.fill_null(_made(rest, side, prefixes, provenance.base))
    if unknown := [name for name, iri in prefixes.items() if iri.startswith(UNKNOWN)]:
        log.warning(
            "No IRI is known for %d prefix(es), so a URN stands in: %s. Give --prefix %s=IRI",
            *(len(unknown), ", ".join(unknown[:5]), unknown[0]),
        )
    return curies, prefixes


def _expanded(links: pl.DataFrame, side: str, known: dict[str, str]) -> pl.DataFrame:
    """Make an IRI of each id that is a CURIE, and keep that as the side's `curie`."""
    id, read = pl.col(f"{side}_id"), terms.note(links, f"{side}_curie")
    prefix = pl.when(~id.str.contains(FULL_IRI)).then(id.str.extract(f"^({PREFIX}):{LOCAL}$"))
    namespace = prefix.replace_strict(known, default=None, return_dtype=pl.String)
    # What an SSSOM file left undeclared gets no stand-in.
    namespace = namespace.fill_null(pl.when(read.is_null()).then(UNKNOWN + prefix + ":"))
    iri = namespace + id.str.extract(CURIE, 2)
    curie = pl.when(iri.is_not_null()).then(id).otherwise(read)
    return links.with_columns(iri.fill_null(id).alias(f"{side}_id"), curie.alias(f"{side}_curie"))


def _given(
    links: pl.DataFrame, side: str, chosen: Mapping[str, str], prefixes: dict[str, str]
) -> pl.Series:
    """For one side, the CURIE that each id came as, or that it has by the `chosen` prefixes or by
    OBO's rule, or else null. New prefixes are added to `prefixes`."""
    iri = pl.col(side)
    fitting = (
        pl.when(iri.str.starts_with(start), iri != start).then(
            f"{name}:" + iri.str.strip_prefix(start)
        )
        for name, start in sorted(chosen.items(), key=lambda item: -len(item[1]))
    )
    obo = pl.when(iri.str.contains(_OBO_IRI)).then(iri.str.replace(_OBO_IRI, "$1:$2"))
    found = links.select(pl.coalesce(f"{side}_curie", *fitting, obo)).to_series()
    for name, start in _namespaces(found, links[side]).drop_nulls().rows():
        if not re.match(MADE, name) and BUILT_IN.get(name, start) == start:
            prefixes.setdefault(name, start)
    starts = found.str.extract(CURIE).replace_strict(prefixes, default=None, return_dtype=pl.String)
    return found.set((starts + found.str.extract(CURIE, 2)).ne_missing(links[side]), None)


def _namespaces(curies: pl.Series, iris: pl.Series) -> pl.DataFrame:
    """Each prefix of the CURIEs, with what it stands for in their IRIs."""
    prefix, local = (pl.col("curie").str.extract(CURIE, group) for group in (1, 2))
    iri = pl.col("iri")
    namespace = pl.when(iri.str.ends_with(local)).then(iri.str.strip_suffix(local))
    table = pl.DataFrame({"curie": curies, "iri": iris})
    return table.select(prefix=prefix, namespace=namespace).unique().sort(pl.all())


def _made(iris: pl.Series, side: str, prefixes: dict[str, str], base: str) -> pl.Series:
    """Make CURIEs of IRIs, with the longest common namespace of each host as a prefix, which is
    added to `prefixes`. If that name is free, the prefix is the `Orphanet` of `.../Orphanet_558`,
    or the name of a dictionary under `base`."""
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
        own = re.fullmatch(rf"{re.escape(base)}({PREFIX})#", namespace)
        if not own and (
            own := re.match(r"([A-Z][A-Za-z]+)_(?=[A-Z]?\d*$)", shared[len(namespace) :])
        ):
            namespace += own[0]
        taken = {*prefixes, *BUILT_IN, "urn"}
        name = f"{side}{number + 1 if number else ''}"
        if own and own[1] not in taken and not re.match(MADE, own[1]):
            name = own[1]
        while name in taken:
            name += "0"
        names[host] = {iri: name for name, iri in prefixes.items()}.get(namespace, name)
        prefixes[names[host]], lengths[host] = namespace, len(namespace)
    host = pl.col("host")
    local = pl.col("iri").str.slice(
        host.replace_strict(lengths, default=None, return_dtype=pl.Int64)
    )
    return table.select(host.replace(names) + ":" + local).to_series()
