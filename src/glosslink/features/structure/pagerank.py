"""Graph similarity, as in section 4 of the ELEXIS paper."""

import logging

import numpy as np
from pydantic import Field

from glosslink.base.arrays import Array
from glosslink.data.candidates import Candidates
from glosslink.features.stage import FeatureStage
from glosslink.features.structure.joint import JointGraph
from glosslink.features.structure.push import Walk

log = logging.getLogger(__name__)


class PageRank(FeatureStage):
    """How close two senses are in the graphs of both dictionaries, joined by hapax links."""

    name: str = "pagerank"
    restart: float = Field(
        default=0.3, ge=0.01, lt=1, description="The chance at each step that a walk starts again"
    )
    tolerance: float = Field(
        default=0.003,
        ge=1e-9,
        le=0.1,
        description="The PageRank for each of a node's edges that is too little to pass on",
    )

    def extract(self, candidates: Candidates) -> dict[str, Array]:
        log.info("Walking the dictionaries' graphs")
        graph = JointGraph.of(candidates)
        closeness = Walk(graph.weights, self.restart, self.tolerance).closeness(graph.ends)
        return {"pagerank": closeness.astype(np.float32)}  # sums in any order then tie
