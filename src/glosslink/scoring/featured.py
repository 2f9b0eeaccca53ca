"""The base of the scorers that take a plain table of features: the SVM, and voting."""

import logging

import numpy as np
from pydantic import Field, SerializeAsAny

from glosslink.base.arrays import Array
from glosslink.data.candidates import Candidates
from glosslink.features.stage import FeatureStage
from glosslink.scoring import ScorerStage

log = logging.getLogger(__name__)


class FeatureScorer(ScorerStage):
    features: list[SerializeAsAny[FeatureStage]] = Field(
        default=[FeatureStage.model_validate({})], min_length=1, description="Its feature stages"
    )

    def columns(self) -> set[str]:
        return {column for stage in self.features for column in stage.columns()}

    def describe(self, candidates: Candidates) -> tuple[list[str], Array]:
        """The features' names, and a row of their values for each pair. A missing one is 0."""
        found: dict[str, Array] = {}
        pairs = len(candidates.pairs)
        for number, stage in enumerate(self.features, 1):
            log.info("Measuring %s pairs: %s", f"{pairs:,}", stage.name)
            for name, values in stage.checked(candidates).items():
                found[f"{name}#{number}" if name in found else name] = np.nan_to_num(values)
        return list(found), np.column_stack(list(found.values())).astype(np.float32)
