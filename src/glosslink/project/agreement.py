"""How far the reviewers of a project agree."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import combinations
from sqlite3 import Row

from glosslink.formats.projects import derived
from glosslink.formats.projects.store import Database
from glosslink.project.deciding import Ends

# What only follows from a reviewer's other decisions is no answer of its own.
_STANCES = f"""SELECT * FROM ({derived.stances("left_sense AND right_sense")})
    AS s WHERE NOT EXISTS (
        SELECT 1 FROM inferences WHERE left_sense = s.left_sense AND right_sense = s.right_sense
        AND reviewer = s.reviewer
    )"""
# Every decision on the pair (?1, ?2), in order. `ended` is the action that undid it or took it
# back. If the pair was no candidate, a mark of "no counterpart" on either sense counts as well.
_HISTORY = """SELECT reviewer, blind, action, iif(kind = 'bulk', NULL, relation) AS label,
    coalesce(undone, (
        SELECT min(lift.action) FROM decisions AS lift CROSS JOIN actions AS b ON b.n = lift.action
        WHERE lift.left_sense IN (d.mark, 0) AND lift.right_sense IN (d.mark, 0)
        AND lift.action > d.action
        AND lift.relation IS NULL AND b.reviewer = a.reviewer AND b.undone IS NULL
    )) AS ended
    FROM decisions AS d CROSS JOIN actions AS a ON a.n = action
    WHERE left_sense IN (?1, 0) AND right_sense IN (?1, ?2, 0) AND (left_sense AND right_sense
        OR relation = 'none'
        AND NOT EXISTS (SELECT 1 FROM pairs WHERE left_sense = ?1 AND right_sense = ?2)
    ) ORDER BY action, left_sense AND right_sense"""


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
    entries: dict[str, int]  # how many each reviewer has worked on
    overall: Overlap
    pairwise: list[Overlap]
    blind: Overlap  # only the answers that were given without seeing another reviewer's


def alpha(units: Iterable[Collection[str]]) -> float | None:
    """Krippendorff's alpha for nominal labels; None unless at least two labels are in use."""

    def unlike(counts: Counter[str]) -> int:
        """The number of ordered pairs of answers that differ."""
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
            WHERE kind IN ('accept', 'decide', 'close') AND undone IS NULL GROUP BY reviewer"""
        )
    )
    last: dict[Ends, dict[str, str | None]] = defaultdict(dict)
    for left, right, name, relation, _ in db.execute(_STANCES):
        last[left, right][name] = relation
    unaided = {
        ends: _unaided(db.execute(_HISTORY, ends).fetchall(), said)
        for ends, said in last.items()
        if len(said) > 1
    }
    pairwise = [Overlap.of(two, last.values()) for two in combinations(entries, 2)]
    overall, blind = (Overlap.of(entries, units.values()) for units in (last, unaided))
    return Agreement(entries, overall, [two for two in pairwise if two.pairs], blind)


def _unaided(history: list[Row], reviewers: Collection[str]) -> dict[str, str | None]:
    """Each reviewer's independent answer on one pair, or None.

    For the first reviewer, that is the answer which stood when a second one decided. For later
    ones, it is their first answer, if they gave it blind. Later changes do not count, since the
    reviewer may have looked at the others' answers by then.
    """
    for at, second in enumerate(history):
        held = [it for it in history[:at] if not it["ended"] or it["ended"] > second["action"]]
        if any(it["reviewer"] != second["reviewer"] for it in held):
            break
    answers = {it["reviewer"]: it["label"] for it in held}
    answers = {name: label for name, label in answers.items() if label}
    for it in history[at:]:
        if it["label"]:
            answers.setdefault(it["reviewer"], it["label"] if it["blind"] else None)
    return {name: answers.get(name) for name in reviewers}
