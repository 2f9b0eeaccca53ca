"""The support vector machines of Naisc and of section 3.2 of the ELEXIS paper."""

from collections.abc import Mapping, Sequence

from glosslink.base.extras import needs
from glosslink.data.candidates import Candidates
from glosslink.scoring import Task
from glosslink.scoring.svm.scorer import SvmScorer, SvmSettings


class Svm(SvmSettings):
    """An RBF machine for each label, on features scaled to [0, 1]. Where a setting lists several
    values, training chooses the best on a ninth of the headwords."""

    name: str = "svm"

    def fit(self, datasets: Sequence[Candidates]) -> SvmScorer:
        with needs("train"):
            from glosslink.scoring.svm.training import train
        return train(datasets, self)

    def load(self, files: Mapping[str, bytes]) -> SvmScorer:
        return SvmScorer.load(self, files)

    def posed(self) -> Task:
        return self.task
