"""How far the reviewers of a project agree."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import combinations

from glosslink.formats.projects.store import Database
from glosslink.project.deciding import Ends


@dataclass(frozen=True)
class Overlap:
    """The pairs of senses that two or more of some reviewers decided, other than in bulk."""

    reviewers: tuple[str, ...]
    pairs: int
    disputed: int
    alpha: float | None

    @classmethod
    def of(cls, reviewers: Collection[str], verdicts: Iterable[dict[str, str | None]]) -> "Overlap":
        said = ([*filter(None, map(unit.get, reviewers))] for unit in verdicts)
        units = [labels for labels in said if len(labels) > 1]
        return cls(tuple(reviewers), len(units), sum(len({*u}) > 1 for u in units), alpha(units))


@dataclass(frozen=True)
class Agreement:
    entries: dict[str, int]  # that each reviewer has worked on
    overall: Overlap
    pairwise: list[Overlap]
    blind: Overlap  # of what each had said before they could see another's decision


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
    last: dict[Ends, dict[str, str | None]] = defaultdict(dict)
    unaided: dict[Ends, dict[str, str | None]] = defaultdict(dict)
    told: set[tuple[Ends, str]] = set()
    for row in db.execute(f"SELECT * FROM said WHERE {repeated} ORDER BY action"):
        ends, name = (row["left_sense"], row["right_sense"]), row["reviewer"]
        if not row["blind"] and last[ends].keys() - {name}:
            told.add((ends, name))
        last[ends][name] = None if row["bulk"] else row["relation"]
        if (ends, name) not in told:
            unaided[ends][name] = last[ends][name]
    pairwise = [Overlap.of(two, last.values()) for two in combinations(entries, 2)]
    overall, blind = (Overlap.of(entries, units.values()) for units in (last, unaided))
    return Agreement(entries, overall, [two for two in pairwise if two.pairs], blind)
