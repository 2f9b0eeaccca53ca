"""The scorer of `standard`."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from pydantic import Field

from glosslink.candidates import Candidates
from glosslink.scoring import ScorerStage
from glosslink.scoring.trees.forest import Forest
from glosslink.scoring.trees.scorer import FORESTS, TreeScorer
from glosslink.scoring.trees.views import View, views

Count = Annotated[int, Field(ge=1, le=5000)]


class Trees(ScorerStage):
    """Boosted trees that see each pair among the others of its entry."""

    name: str = "trees"
    first_trees: Count = Field(default=120, description="Trees of the first pass")
    second_trees: Count = Field(
        default=300, description="Trees of the second pass, which gives the confidence"
    )
    relation_trees: Count = Field(default=80, description="Trees for each of the four relations")
    leaves: int = Field(default=24, ge=2, le=512, description="Leaves of a tree")
    caution: float = Field(
        default=1.45, ge=1, le=10, description="Divides the log-odds of likely links"
    )
    seed: int = Field(default=0, ge=0, lt=2**31, description="Seed of training")

    def fit(self, datasets: Sequence[Candidates]) -> TreeScorer:
        seen = views([data.pairs for data in datasets], self.seed)
        return TreeScorer(self.grow(seen), self.caution)

    def grow(self, seen: Sequence[View]) -> dict[str, Forest]:
        from glosslink.scoring.trees.training import grow_forests  # only this needs LightGBM

        return {n: Forest.of(f.model_to_string()) for n, f in grow_forests(seen, self).items()}

    def load(self, files: Mapping[str, bytes]) -> TreeScorer:
        forests = {name: Forest.of(files[f"{name}.txt"].decode()) for name in FORESTS}
        return TreeScorer(forests, self.caution)
