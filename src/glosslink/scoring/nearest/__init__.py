"""Scores for the pairs that meaning adds: two logistic models, of a link and of its being exact.
The trees cannot give them, as they take a shared headword for granted."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.odds import expit

WEIGHTS = Path(__file__).parent / "weights.json"  # written by recipes/nearest.py
CLASH = -5.0  # log-odds; set, not learned, as general dictionaries have few opposite terms


def variant(features: dict[str, Array]) -> str:
    if "clash" not in features:
        return "bilingual"
    return "best" if "meaning.encoder" in features else "standard"


def scored(features: dict[str, Array], model: dict[str, Any] | None = None) -> pl.DataFrame:
    """Each pair's log-`odds` of a link, the probabilities that it is then `exact` or `related`, and
    what each kind of evidence adds to the odds, against a pair on the verge of a link."""
    model = model or json.loads(WEIGHTS.read_bytes())[variant(features)]
    moves = {"by_contrast": CLASH * features["clash"]} if "clash" in features else {}
    odds, exact = model["bias"]
    for name, (usual, for_link, for_exact) in model["features"].items():
        kind, values = f"by_{name.partition('.')[0]}", features[name] - np.float32(usual)
        moves[kind] = moves.get(kind, 0) + for_link * values
        exact = exact + for_exact * values
    named = {"exact": expit(exact), "related": expit(-exact) * model["related"]}
    return pl.DataFrame({"odds": odds + sum(moves.values()), **named, **moves})


def relations(scored: pl.DataFrame) -> Array:
    """Nothing here tells which sense is wider, so a link is named exact or related."""
    exact, related = scored["exact", "related"].to_numpy().T
    wider = (1 - exact - related).clip(0) / 2
    return np.column_stack([exact, wider, wider, related]).round(4)
