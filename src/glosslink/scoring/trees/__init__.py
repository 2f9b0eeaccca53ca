"""The scorer of the shipped models."""

import json
from collections.abc import Mapping, Sequence

from glosslink.data.candidates import Candidates
from glosslink.errors import GlosslinkError
from glosslink.scoring.trees.forest import Forest
from glosslink.scoring.trees.scorer import CHECKSUM, TreeScorer
from glosslink.scoring.trees.settings import FORESTS, TreeSettings


class Trees(TreeSettings):
    """Boosted trees that see each pair among the others of its entry. With an encoder among its
    features, the settings `encode_…` apply, and may change after training."""

    def fit(self, datasets: Sequence[Candidates]) -> TreeScorer:
        from glosslink.scoring.trees import augmentation, training  # only these need LightGBM

        checksum = self.checksum()  # without the encoder, this fails before the work
        forests = training.forests(augmentation.variants(datasets, self), self)
        return TreeScorer(forests, self, checksum)

    def load(self, files: Mapping[str, bytes]) -> TreeScorer:
        names = [tier + name for tier in self.tiers() for name in FORESTS]
        forests = {name: Forest.of(files[f"{name}.txt"].decode()) for name in names}
        checksum = self.checksum()
        if checksum and checksum != json.loads(files[CHECKSUM])["sha256"]:
            raise GlosslinkError(
                "the model was trained with another encoder, or this one's files are damaged"
            )
        return TreeScorer(forests, self, checksum)
