"""The scorer of the shipped models."""

import json
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Annotated, ClassVar

from pydantic import Field, SerializeAsAny, field_validator

from glosslink.data.candidates import Candidates
from glosslink.data.lexicon import Lexicon
from glosslink.errors import GlosslinkError
from glosslink.features.stage import FeatureSet, FeatureStage, with_bases
from glosslink.scoring import ScorerStage
from glosslink.scoring.trees.forest import Forest
from glosslink.scoring.trees.scorer import CHECKSUM, ENCODED, FORESTS, TreeScorer

Count = Annotated[int, Field(ge=1, le=5000)]
STANDARD = ("meaning.v2", "agreement.v2", "support.v1")


class Trees(ScorerStage):
    """Boosted trees that see each pair among the others of its entry. With an encoder among its
    features, `encode_all` and `encode_share` apply, and may change after training."""

    adjustable: ClassVar = {"encode_all", "encode_share"}

    name: str = "trees"
    features: tuple[SerializeAsAny[FeatureStage], ...] = Field(
        default=tuple(FeatureStage.model_validate({"name": name}) for name in STANDARD),
        min_length=1,
        description="Its feature stages",
    )
    references: bool = Field(default=True, description='Read "See X" as the definitions that X has')
    coarseness: bool = Field(
        default=False,
        description="For stored models: a fixed correction where one dictionary seems coarser",
    )
    first_trees: Count = Field(default=120, description="Trees of the first pass")
    second_trees: Count = Field(
        default=300, description="Trees of the second pass, which gives the confidence"
    )
    relation_trees: Count = Field(default=50, description="Trees for each of the four relations")
    leaves: int = Field(default=40, ge=2, le=512, description="Leaves of a tree")
    caution: float = Field(
        default=1, ge=1, le=10, description="A temperature: it divides the log-odds of likely links"
    )
    seed: int = Field(default=0, ge=0, lt=2**31, description="Seed of training")
    encode_all: int = Field(
        default=45_000, ge=0, description="Up to this many senses, every entry is encoded"
    )
    encode_share: float = Field(
        default=0.25,
        ge=0,
        le=1,
        description="Of more senses, the share that is encoded, from the most doubtful entries",
    )

    @field_validator("features")
    @classmethod
    def _one_version(cls, stages: tuple[FeatureStage, ...]) -> tuple[FeatureStage, ...]:
        names = sorted(stage.name for stage in with_bases(stages))
        for one, other in pairwise(names):
            if one.partition(".")[0] == other.partition(".")[0]:
                raise ValueError(f"they take both {one} and {other}, whose features' names clash")
        return stages

    def columns(self) -> set[str]:
        return {column for stage in self.features for column in stage.columns()}

    def sifts(self) -> bool:
        return all(stage.sifts for stage in self.features)

    def anticipate(self, left: Lexicon, right: Lexicon) -> None:
        for stage in self.features:
            stage.anticipate(left, right)

    def tiers(self) -> dict[str, list[FeatureSet]]:
        """The sets that each group of forests adds, by the start of the forests' names."""
        sets = with_bases(self.features)
        costly = [stage for stage in sets if stage.costly]
        return {"": [s for s in sets if not s.costly]} | ({ENCODED: costly} if costly else {})

    def checksum(self) -> str:
        return "".join(stage.checksum() or "" for stage in self.features)

    def fit(self, datasets: Sequence[Candidates]) -> TreeScorer:
        from glosslink.scoring.trees import augmentation, training  # only these need LightGBM

        checksum = self.checksum()
        return TreeScorer(
            training.forests(augmentation.variants(datasets, self), self), self, checksum
        )

    def load(self, files: Mapping[str, bytes]) -> TreeScorer:
        names = [tier + name for tier in self.tiers() for name in FORESTS]
        forests = {name: Forest.of(files[f"{name}.txt"].decode()) for name in names}
        checksum = self.checksum()  # a run that lacks the encoder stops before the work
        if checksum and checksum != json.loads(files[CHECKSUM])["sha256"]:
            raise GlosslinkError(
                "the model was trained with another encoder, or this one's files are damaged"
            )
        return TreeScorer(forests, self, checksum)
