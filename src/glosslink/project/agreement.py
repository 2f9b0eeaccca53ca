"""How far the reviewers of a project agree."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import combinations

from glosslink.project.log import VERDICTS
from glosslink.storage.store import Database


@dataclass(frozen=True)
class Overlap:
    """The pairs of senses that two or more of some reviewers decided, other than in bulk."""

    reviewers: tuple[str, ...]
    pairs: int
    disputed: int
    alpha: float | None

    @classmethod
    def of(cls, reviewers: Collection[str], verdicts: Iterable[dict[str, str]]) -> "Overlap":
        said = ([unit[name] for name in reviewers if name in unit] for unit in verdicts)
        units = [labels for labels in said if len(labels) > 1]
        return cls(tuple(reviewers), len(units), sum(len({*u}) > 1 for u in units), alpha(units))


@dataclass(frozen=True)
class Agreement:
    entries: dict[str, int]  # that each reviewer has worked on
    overall: Overlap
    pairwise: list[Overlap]


def alpha(units: Iterable[Collection[str]]) -> float | None:
    """Krippendorff's alpha for nominal labels; None unless at least two labels are in use."""

    def unlike(counts: Counter[str]) -> int:
        return counts.total() ** 2 - sum(count**2 for count in counts.values())

    paired = [Counter(unit) for unit in units if len(unit) > 1]
    totals = Counter(label for unit in paired for label in unit.elements())
    if not unlike(totals):
        return None
    observed = sum(unlike(unit) / (unit.total() - 1) for unit in paired)
    return 1 - observed * (totals.total() - 1) / unlike(totals)


def measure(db: Database) -> Agreement:
    entries = dict(
        db.execute(
            """SELECT reviewer, count(DISTINCT entry) FROM actions
            WHERE kind IN ('accept', 'decide') AND undone IS NULL GROUP BY reviewer"""
        )
    )
    repeated = """(left_sense, right_sense) IN (
        SELECT left_sense, right_sense FROM decisions JOIN standing USING (left_sense, right_sense)
        WHERE left_sense AND right_sense GROUP BY 1, 2 HAVING count(*) > 1
    )"""
    units: dict[tuple[int, int], dict[str, str]] = defaultdict(dict)
    for row in db.execute(VERDICTS.format(repeated)):
        if row["relation"] and not row["bulk"]:
            units[row["left_sense"], row["right_sense"]][row["reviewer"]] = row["relation"]
    pairwise = [Overlap.of(two, units.values()) for two in combinations(entries, 2)]
    return Agreement(entries, Overlap.of(entries, units.values()), [o for o in pairwise if o.pairs])
