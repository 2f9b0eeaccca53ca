"""Evidence for pairs that no headword brought together. Their rivals are the other candidates of
their two meanings. No feature depends on which dictionary is on the left."""

import numpy as np
import polars as pl
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

from glosslink.base.arrays import Array, best_other
from glosslink.features.nearness.opposites import clash
from glosslink.features.nearness.views import Views

USUAL = 0.3  # the nearness that stands in for a rival where there is none
CLEAR = 0.15  # a greater margin says no more
SPELLING = 0.15  # the share of the names' spelling in the nearness


def features(views: Views, ends: Array) -> dict[str, Array]:
    """For pairs of rows of the views. What comes before a dot is the kind of evidence."""
    kinds = ["wording", "words", *["encoder"] * ("encoder" in views.parts)]
    spelling = _spelling(views.meanings["names"], ends)
    found = {"headwords.spelling": (spelling - 0.5).clip(0)}
    found["headwords.case"] = _same_case(views.meanings, ends)
    wholes = []
    for view in kinds:
        kind = "wording" if view == "wording" else "meaning"
        found[f"headwords.{view}"] = views.cosines(view, "label", ends)
        found[f"{kind}.{view}"] = views.cosines(view, "definition", ends)
        found[f"{kind}.{view}_whole"] = whole = views.cosines(view, "whole", ends)
        wholes.append(whole)
    nearness = (1 - SPELLING) * np.mean(wholes, axis=0) + SPELLING * spelling
    found["clash"] = clash(views.meanings["names"].list.first(), ends)
    nearness -= CLEAR * found["clash"]
    return found | standing(ends, nearness, USUAL)


def standing(ends: Array, nearness: Array, usual: float) -> dict[str, Array]:
    """How far each pair is ahead of the best rival of each of its ends, or behind it."""
    margins = np.sort(nearness - rivals(ends, nearness).clip(usual), axis=0)
    found = {"nearest.mutual": (margins[0] / 0.02).clip(-1, 1)}
    for name, margin in zip(("lesser", "greater"), margins, strict=True):
        found[f"nearest.{name}_lead"] = margin.clip(0, CLEAR)
        found[f"nearest.{name}_lag"] = margin.clip(max=0)
    return found


def rivals(ends: Array, values: Array) -> Array:
    """For both ends of each pair, the greatest value of their other pairs, or 0."""
    return np.stack([best_other(end, values, end.max(initial=0) + 1) for end in ends])


def _same_case(meanings: pl.DataFrame, ends: Array) -> Array:
    """0 for a proper name against a common word, such as a genus and its member, or else 1.
    Capitals tell nothing where most of a dictionary has them."""
    capitals = pl.col("names").list.eval(pl.element().str.contains(r"\p{Lu}")).list.all()
    proper = meanings.select("side", proper=capitals)
    usual = proper.select((pl.col("proper").mean().over("side") > 0.5).any()).item()
    left, right = proper["proper"].to_numpy()[ends]
    return ((left == right) | usual).astype(np.float32)


def _spelling(names: pl.Series, ends: Array) -> Array:
    """The likeness of the two most alike names, in any order of their words."""
    words = pl.element().str.to_lowercase().str.extract_all(r"\w+").list.sort().list.join(" ")
    names = names.list.eval(words)
    best = np.zeros(ends.shape[1], np.float32)
    for start in range(0, len(best), 100_000):
        left, right = (names.gather(end[start : start + 100_000]) for end in ends)
        pairs = pl.DataFrame({"left": left, "right": right}).with_row_index("row", start)
        pairs = pairs.explode("left").explode("right")
        alike = cpdist(
            *(pairs[side].to_list() for side in ("left", "right")),
            scorer=Indel.normalized_similarity,
        )
        np.maximum.at(best, pairs["row"].to_numpy(), alike)
    return best
