"""The settings of the tree scorer, which scoring and training both read."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Annotated, ClassVar

import polars as pl
from pydantic import Field, SerializeAsAny, field_validator

from glosslink.base.arrays import Array
from glosslink.data.vectors import WordVectors
from glosslink.features.stage import FeatureSet, FeatureStage, with_bases
from glosslink.scoring import ScorerStage

Count = Annotated[int, Field(ge=1, le=5000)]
STANDARD = ("meaning.v2", "agreement.v2", "support.v1")

# A model with a costly feature set has two tiers of forests: one that does without that set, and
# one that sees it too. A forest's name is that of its tier, and then one of `FORESTS`.
CHEAP, ENCODED = "", "encoded_"
FIRST_PASS = ("first_link", "first_exact")
FORESTS = (*FIRST_PASS, "link", "relation")


class TreeSettings(ScorerStage):
    adjustable: ClassVar = {"encode_all", "encode_share", "encode_english"}

    name: str = "trees"
    features: tuple[SerializeAsAny[FeatureStage], ...] = Field(
        default=tuple(FeatureStage.model_validate({"name": name}) for name in STANDARD),
        min_length=1,
        description="Its feature stages",
    )
    references: bool = Field(default=True, description='Read "See X" as the definitions that X has')
    coarseness: bool = Field(
        default=False,
        description="Only for stored models: a fixed correction where one dictionary seems coarser",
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
    encode_english: float = Field(
        default=1,
        ge=0,
        le=1,
        description="In English, the factor on both limits, unless `encode_share` is 1",
    )

    @field_validator("features")
    @classmethod
    def _one_version(cls, stages: tuple[FeatureStage, ...]) -> tuple[FeatureStage, ...]:
        names = sorted(stage.name for stage in with_bases(stages))
        for one, other in pairwise(names):
            if one.partition(".")[0] == other.partition(".")[0]:
                raise ValueError(f"they take both {one} and {other}, whose features' names clash")
        return stages

    def encodable(self, senses: float, english: bool) -> float:
        """How many of an input's senses the encoder may read."""
        allowed = max(self.encode_all, self.encode_share * senses)
        return allowed * self.encode_english if english and self.encode_share < 1 else allowed

    def columns(self) -> set[str]:
        return {column for stage in self.features for column in stage.columns()}

    def sifts(self) -> bool:
        return all(stage.sifts for stage in self.features)

    def learn_vectors(self, corpora: Sequence[pl.DataFrame]) -> dict[str, WordVectors | None]:
        return {one.name: one.learn_vectors(corpora) for one in with_bases(self.features)}

    def sentence_encoder(self) -> Callable[[pl.Series], Array] | None:
        return next((one.encode for one in self.features if hasattr(one, "encode")), None)

    def tiers(self) -> dict[str, list[FeatureSet]]:
        """The feature sets that each tier adds."""
        sets = with_bases(self.features)
        tiers = {CHEAP: [one for one in sets if not one.costly]}
        if costly := [one for one in sets if one.costly]:
            tiers[ENCODED] = costly
        return tiers

    def checksum(self) -> str:
        """Of the outside files that the features depend on, such as an encoder."""
        return "".join(stage.checksum() or "" for stage in self.features)
