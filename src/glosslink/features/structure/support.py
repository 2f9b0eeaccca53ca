"""Examples, labels, synonyms and relations that two senses share.

Where the trees have not learned what such evidence is worth, it adjusts their confidence. Each kind
of evidence puts a pair on one of three levels: no overlap, some, or much. Each run estimates a
likelihood ratio for each level, from how the levels go with the confidence. Evidence that does not
fit the dictionaries thus counts for nothing.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from math import prod
from typing import ClassVar

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.parallel import both
from glosslink.data import nodes
from glosslink.data.candidates import IDS, Candidates
from glosslink.data.lexicon import Lexicon
from glosslink.features.stage import FeatureStage
from glosslink.features.structure.overlap import cosine
from glosslink.features.structure.pagerank import PageRank
from glosslink.features.tokens import numbered

# Prior counts of pairs on each level, for unlinked and for linked pairs. They decide the ratios
# where there are few real pairs.
PRIOR = 15 * np.array([[0.95, 0.04, 0.01], [0.8, 0.12, 0.08]])
DOUBT = 2  # an overlap counts only as far as it goes with links by over so many standard errors
COMMON = 0.01  # a word in a larger share of the examples tells nothing


@dataclass(frozen=True)
class Evidence:
    measure: Callable[[Candidates], Array | None]  # NaN for a pair, or None for all, that lacks it
    cuts: tuple[float, float]  # where the second level starts, and the third
    limits: tuple[float, float]  # the lowest and the highest likelihood ratio of a level


class Support(FeatureStage):
    """The overlap of two senses' examples, labels and synonyms, and their nearness by relations."""

    sifts: ClassVar = True

    name: str = "support.v1"

    def extract(self, candidates: Candidates) -> dict[str, Array]:
        found = measured(candidates)
        return {kind: found.get(kind, np.full(len(candidates.pairs), np.nan)) for kind in EVIDENCE}


def unlearned(features: dict[str, Array], learned: Collection[str]) -> dict[str, Array]:
    """The kinds of evidence that these `features` have, but that the trees have not `learned`."""
    kinds = {f"{Support().name}.{kind}": kind for kind in EVIDENCE}
    return {
        kind: features[name]
        for name, kind in kinds.items()
        if name in features and name not in learned and not np.isnan(features[name]).all()
    }


def measured(candidates: Candidates, kinds: Iterable[str] = ()) -> dict[str, Array]:
    """The evidence that both dictionaries have: all of it, or only these `kinds`."""
    found = {name: EVIDENCE[name].measure(candidates) for name in kinds or EVIDENCE}
    return {name: values for name, values in found.items() if values is not None}


def adjusted(pairs: pl.DataFrame, confidence: Array, evidence: dict[str, Array]) -> Array:
    """The confidences, with their odds multiplied by the likelihood ratios of the evidence."""
    entry = pairs["entry"].to_numpy()
    ratios = [_ratios(v, confidence, entry, EVIDENCE[name]) for name, v in evidence.items()]
    if not ratios:
        return confidence
    ratio = np.prod(ratios, axis=0)
    # Evidence for a rival speaks against a pair. A square root damps that, since a sense may have
    # several links.
    rows = np.flatnonzero(np.isin(entry, entry[ratio != 1]))
    senses = pairs["entry", *IDS][rows].with_row_index("row")
    left, right = (
        _of_rivals(sense.to_numpy(), confidence[rows], ratio[rows])
        for sense in senses.select(pl.col("row").first().over("entry", i).alias(i) for i in IDS)
    )
    ratio[rows] /= np.sqrt(left * right)
    return confidence * ratio / (1 + confidence * (ratio - 1))


def greatest_factor(evidence: dict[str, Array]) -> float:
    """The most by which the odds can be multiplied when they are `adjusted`."""
    return prod(EVIDENCE[name].limits[1] / EVIDENCE[name].limits[0] for name in evidence)


def _ratios(values: Array, confidence: Array, entry: Array, kind: Evidence) -> Array:
    """For each pair, how much likelier its level is among links than among other pairs.

    The share of pairs on a level is fitted as a straight line in the confidence. Its values at 1
    and at 0 are the level's shares among links and among other pairs.
    """
    has = ~np.isnan(values)
    level, belief, entry = np.digitize(values[has], kind.cuts), confidence[has], entry[has]
    pairs = np.bincount(level, minlength=3) + PRIOR.sum(axis=0)
    mean = (belief.sum() + PRIOR[1].sum()) / pairs.sum()
    # The slope is taken within entries: small ones have both more links and more overlap by chance.
    lead = belief - np.bincount(entry, belief)[entry] / np.bincount(entry)[entry]
    total, noise = (np.bincount(level, lead**power, minlength=3)[1:] for power in (1, 2))
    beyond_chance = np.maximum(total - DOUBT * np.sqrt(noise), np.minimum(total, 0))
    slope = np.append(-beyond_chance.sum(), beyond_chance) + (PRIOR[1] - PRIOR[0]) / 2
    slope /= lead @ lead + PRIOR.sum() / 4
    unlinked, linked = np.maximum(pairs / pairs.sum() + np.outer([-mean, 1 - mean], slope), 1e-9)
    ratios = np.ones(len(values))
    ratios[has] = np.maximum.accumulate(np.clip(linked / unlinked, *kind.limits))[level]
    return ratios


def _of_rivals(sense: Array, confidence: Array, ratio: Array) -> Array:
    """For each pair, the mean likelihood ratio of its sense's other pairs, weighted by confidence.
    "No counterpart" takes the remaining weight, with the ratio 1."""
    gain = confidence * (ratio - 1)
    others = np.bincount(sense, confidence)[sense] - confidence
    room = np.maximum(np.maximum(others, 1 - confidence), 1e-9)
    return 1 + (np.bincount(sense, gain)[sense] - gain) / room


def _examples(candidates: Candidates) -> Array | None:
    def rare_stems(texts: pl.Series, _: Lexicon) -> pl.Series:
        stems = _stems(texts, 4)
        kinds, kind = numbered(stems.explode(empty_as_null=False))
        rare = np.bincount(kind) <= 2 + COMMON * len(texts)
        return stems.list.set_difference(kinds.filter(~rare).implode()) if len(kind) else stems

    return _overlap(candidates, "example", rare_stems, ignored=pl.col("key").str.head(4))


def _labels(candidates: Candidates) -> Array | None:
    """The overlap of labels, by their first three letters, so that `Bot.` matches `botany`."""
    return _overlap(candidates, "labels", lambda texts, _: _stems(texts, 3), ignored=pl.lit(""))


def _synonyms(candidates: Candidates) -> Array | None:
    def keys(concepts: pl.Series, lexicon: Lexicon) -> pl.Series:
        lemmas = nodes.lemmas(lexicon).group_by("node").agg("key")
        return concepts.to_frame("node").join(lemmas, "node", "left", maintain_order="left")["key"]

    return _overlap(candidates, "concept", keys, ignored=pl.col("key"))


def _relations(candidates: Candidates) -> Array | None:
    if not (candidates.left.has_graph and candidates.right.has_graph):
        return None
    # A pair that has no rivals is a hapax link itself, and close for that reason alone.
    alone = candidates.pairs["entry"].is_unique().to_numpy()
    return np.where(alone, np.nan, PageRank().extract(candidates)["pagerank"])


def _stems(texts: pl.Series, letters: int) -> pl.Series:
    """The start of each word that has so many letters, and each Chinese character."""
    return texts.str.to_lowercase().str.extract_all(rf"\p{{Han}}|\b[\w--\p{{Han}}]{{{letters}}}")


def _overlap(
    candidates: Candidates,
    column: str,
    items: Callable[[pl.Series, Lexicon], pl.Series],
    ignored: pl.Expr,
) -> Array | None:
    """For each pair, the cosine of the `items` that its senses have in a column. Each pair's
    `ignored` item is left out, since the shared headword alone explains it. None if a dictionary
    lacks the column."""
    lexicons = candidates.left, candidates.right
    if not all(lexicon.senses[column].str.len_bytes().sum() for lexicon in lexicons):
        return None
    ends = candidates.column(column)
    stated = (ends[0] != "") & (ends[1] != "")

    def listed(end: pl.Series, lexicon: Lexicon) -> tuple[pl.Series, Array]:
        texts, place = numbered(end.filter(stated))
        return items(texts, lexicon), place

    lists, (left, right) = zip(*both(listed, ends, lexicons, rows=len(stated)), strict=True)
    barred = candidates.pairs.select("key").filter(stated).with_columns(key=ignored).to_series()
    values = np.full(len(candidates.pairs), np.nan)
    values[stated.to_numpy()] = cosine(
        pl.concat(lists), np.stack([left, right + len(lists[0])]), barred
    )
    return values


EVIDENCE = {
    "examples": Evidence(_examples, cuts=(0.2, 0.4), limits=(1, 3)),
    "labels": Evidence(_labels, cuts=(1e-6, 0.6), limits=(0.2, 8)),
    "synonyms": Evidence(_synonyms, cuts=(1e-6, 0.6), limits=(0.2, 12)),
    "relations": Evidence(_relations, cuts=(3e-4, 0.05), limits=(0.2, 20)),
}
