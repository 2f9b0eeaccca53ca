"""Scores for senses of one headword that are defined in different languages. There the trees miss
the shared wording, so two logistic models weigh what an encoder sees: one for a link, and one for
its being exact. `recipes/bilingual.py` trains them."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.odds import expit
from glosslink.base.parallel import Distribute
from glosslink.data.candidates import Candidates
from glosslink.data.scores import Scores
from glosslink.features import bilingual
from glosslink.features.terms.profiles import Encode
from glosslink.scoring.constants import DECIMALS

WEIGHTS = Path(__file__).with_suffix(".json")


@dataclass(frozen=True)
class BilingualScorer:
    encode: Encode

    def measure(self, candidates: Candidates, distribute: Distribute) -> dict[str, Array]:
        return bilingual.features(candidates.pairs, self.encode)

    def predict(
        self, features: dict[str, Array], floor: float, explained: Array | None
    ) -> tuple[Scores, pl.DataFrame]:
        return scored(features, json.loads(WEIGHTS.read_bytes()))


def scored(features: dict[str, Array], model: dict[str, Any]) -> tuple[Scores, pl.DataFrame]:
    """The scores, and what each kind of evidence adds against a pair on the verge of a link."""
    moves: dict[str, Any] = {}
    odds, exact = model["bias"]
    for name, (usual, for_link, for_exact) in model["features"].items():
        kind, values = f"by_{name.partition('.')[0]}", features[name] - np.float32(usual)
        moves[kind] = moves.get(kind, 0) + for_link * values
        exact = exact + for_exact * values
    related = expit(-exact) * model["related"]
    wider = (expit(-exact) - related) / 2  # nothing here tells which sense is the wider
    relations = np.column_stack([expit(exact), wider, wider, related]).round(DECIMALS)
    return Scores(expit(odds + sum(moves.values())).round(DECIMALS), relations), pl.DataFrame(moves)
