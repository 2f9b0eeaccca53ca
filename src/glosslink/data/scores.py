"""The probabilities of a link, and of its relation."""

from dataclasses import dataclass

from glosslink.base.arrays import Array
from glosslink.data.labels import BROADER, NARROWER


@dataclass(frozen=True)
class Scores:
    """What a scorer says of each candidate pair."""

    confidence: Array  # (pairs,): the probability of any link
    relations: Array  # (pairs, 4): the probability of each relation, given a link; or NaN

    def __getitem__(self, rows: Array) -> "Scores":
        return Scores(self.confidence[rows], self.relations[rows])

    def nameable(self) -> Array:
        """The relations' probabilities, without a direction that is as likely as its inverse."""
        relations = self.relations.copy()
        undirected = relations[:, BROADER] == relations[:, NARROWER]
        relations[undirected, BROADER : NARROWER + 1] = 0
        return relations

    def likeliest(self) -> Array:
        return self.nameable().argmax(axis=1)
