"""The random check: how good the unread proposals are, and which can be accepted in bulk."""

import math
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.data.candidates import SIDES, Candidates
from glosslink.data.labels import LABELS, NONE, label_codes
from glosslink.errors import GlosslinkError
from glosslink.formats.projects import contents, derived, editions
from glosslink.formats.projects.store import Database, File, transaction
from glosslink.formats.projects.tables import scan, select
from glosslink.pipeline.judge.settings import Judge, answering
from glosslink.project import deciding, estimating, queue
from glosslink.project.audit import Audit
from glosslink.project.deciding import Bulk
from glosslink.project.estimating import Sample
from glosslink.project.filing import ENDS
from glosslink.project.tallying import Proposals

# When each entry was read, for `estimating.draws`. A skipped one has no time, nor has one from an
# earlier edition, among which the new edition's entries now lie.
_TIMES = """SELECT entry AS n, coalesce(min(iif(kind = 'decide', NULL, a.n)), max(a.n)) AS time
    FROM actions AS a CROSS JOIN entries AS e ON e.n = entry
    WHERE kind IN ('accept', 'decide', 'skip') AND undone IS NULL AND state = 'done'
    GROUP BY entry HAVING time > (
        SELECT coalesce(max(n), 0) FROM actions WHERE entry IS NULL AND kind = 'update'
    )"""
# The decided pairs, as they would stand if nobody had read them. A bulk accept stays, whatever
# learning has proposed since.
_DECIDED = """(SELECT left_sense, right_sense, s.relation AS label, NOT s.bulk AS read,
        coalesce(iif(s.bulk, s.relation, NULL), (
            SELECT relation FROM unread_bulk AS b CROSS JOIN actions ON n = b.action
            WHERE b.left_sense = s.left_sense AND b.right_sense = s.right_sense AND undone IS NULL
            UNION ALL SELECT relation FROM said
            WHERE left_sense = s.left_sense AND right_sense = s.right_sense AND bulk
        )) AS accepted
    FROM standing AS s WHERE left_sense AND right_sense)"""
_SCALE = 10_000  # probabilities are read as whole numbers, which is much quicker


@dataclass(frozen=True)
class _Check:
    """All that the check reads from a project."""

    times: Array  # by entry, in the random order
    waiting: Array
    pairs: pl.DataFrame  # the `ENDS` of the proposals
    proposals: Proposals

    @property
    def sample(self) -> Sample:
        return estimating.sample(self.times, self.waiting)


def size(db: Database) -> int:
    """The number of entries in the sample, without the skipped ones."""
    rows = db.execute(
        f"""SELECT time, state FROM entries LEFT JOIN ({_TIMES}) USING (n) WHERE draw < coalesce(
            (SELECT draw FROM entries WHERE {queue.STATES["audit"]} ORDER BY draw LIMIT 1), 1 << 62
        ) ORDER BY draw"""
    ).fetchall()
    drawn, _ = estimating.draws(time or math.inf for time, _ in rows)
    return sum(rows[row]["state"] == "done" for row in drawn)


def audit(path: File, judge: Judge | None, entries: int) -> Audit:
    with transaction(path) as db:
        check = _read(db)
        candidates = judge and _candidates(db, check)
    name = None
    if judge and candidates:
        name, check = _judged(judge, candidates, check, entries)
    sample, proposals = check.sample, check.proposals
    links, found, gaps = proposals.links(), proposals.found(), proposals.gaps()
    undecided = np.bincount(proposals.entry, ~proposals.decided, proposals.entries) > 0
    skipped = int(undecided[sample.drawn].sum())
    return Audit(
        entries=len(sample.drawn) - skipped,
        skipped=skipped,
        links=round(links.expected.sum()),
        precision=estimating.share(sample, links),
        recall=estimating.share(sample, found),
        missing=round(estimating.totals(sample, found)[1]),
        relations=estimating.share(sample, proposals.relations()),
        gaps=round(gaps.expected.sum()),
        true_gaps=estimating.share(sample, gaps),
        waiting=sample.rest,
        more=estimating.to_halve(sample),
        judge=name,
    )


def bulk(db: Database, wanted: float) -> Bulk:
    """The most links of which the sample shows that at least the `wanted` share is right."""
    if not 0 < wanted < 1:
        raise GlosslinkError(f"the precision {wanted} is not above 0 and below 1")
    check = _read(db)
    cut, more = estimating.lowest_cut(check.sample, check.proposals.cuts(), wanted)
    found = Bulk(1, 0, None, None) if cut is None else deciding.preview(db, cut)
    return replace(found, at_least=wanted, entries=size(db), more=more)


def _read(db: Database) -> _Check:
    whole = dict.fromkeys(("n", "draw", "waiting"), pl.Int64)
    listed = f"SELECT n, draw, {queue.STATES['audit']} AS waiting FROM entries"
    entries = scan(db, f"({listed} WHERE draw IS NOT NULL)", **whole)
    entries = entries.join(scan(db, f"({_TIMES})", n=pl.Int64, time=pl.Int64), "n", "left")
    entries = entries.sort("draw")
    place = np.zeros(entries["n"].to_numpy().max(initial=0) + 1, int)
    place[entries["n"]] = np.arange(len(entries))

    code = " ".join(f"WHEN '{label}' THEN {LABELS.index(label)}" for label in reversed(LABELS))
    proposal = f"""{", ".join(ENDS)}, CASE proposed {code} END AS proposed,
        CAST(confidence * {_SCALE} + 0.5 AS INTEGER) AS chance,
        CAST(coalesce(relation_confidence, 1) * {_SCALE} AS INTEGER) AS named"""
    columns = dict.fromkeys((*ENDS, "proposed", "chance", "named"), pl.Int64)
    pairs = scan(db, f"(SELECT {proposal}, entry FROM pairs)", **columns, entry=pl.Int64)
    held_out = scan(db, f"(SELECT {proposal} FROM held_out)", **columns)
    numbers = dict.fromkeys((*ENDS, "read"), pl.Int64)
    decided = scan(db, _DECIDED, **numbers, label=pl.String, accepted=pl.String)
    # What stands in a begun entry's undecided pairs is the proposal that was frozen there.
    held_out = held_out.join(decided.filter(read=1), ENDS, "semi")
    pairs = pairs.update(held_out, ENDS).join(decided, ENDS, "left")

    read, accepted = pairs["read"].eq_missing(1).to_numpy(), label_codes(pairs["accepted"])
    proposals = Proposals(
        entries=len(entries),
        entry=place[pairs["entry"]],
        senses=_claimants(db, pairs[ENDS].to_numpy(order="c")),
        proposed=np.where(accepted != NONE, accepted, pairs["proposed"]),
        confidence=pairs["chance"].to_numpy() / _SCALE,
        relation_confidence=pairs["named"].to_numpy() / _SCALE,
        bulk=accepted != NONE,
        decided=read,
        label=label_codes(pairs["label"]),
        read=read,
    )
    times = entries["time"].cast(float).fill_null(math.inf).to_numpy()
    return _Check(times, entries["waiting"].to_numpy() > 0, pairs[ENDS], proposals)


def _claimants(db: Database, ends: Array) -> Array:
    """Number the pairs' senses, so that a sense has one number for each dictionary that it is
    compared with. It may be a gap in one, and linked to another."""
    if not derived.has_several(db):
        return ends
    senses = contents.placed(db)
    places = np.zeros(senses["n"].to_numpy().max() + 1, int)
    places[senses["n"]] = senses["place"]
    return ends * (places.max() + 1) + places[ends[:, ::-1]]


def _candidates(db: Database, check: _Check) -> list[Candidates]:
    """The check's pairs as a judge needs them: by their two dictionaries, each with its `row`."""
    texts = select(
        db,
        """SELECT left_sense, right_sense, e.key, e.headword, e.pos, a.id AS left_id,
            b.id AS right_id, a.definition AS left_definition, b.definition AS right_definition,
            a.side AS left, b.side AS right
        FROM pairs JOIN entries AS e ON e.n = entry
        JOIN senses AS a ON a.n = left_sense JOIN senses AS b ON b.n = right_sense""",
        **dict.fromkeys(ENDS, pl.Int64),
    )
    pairs = check.pairs.with_columns(entry=pl.Series(check.proposals.entry, dtype=pl.UInt32))
    pairs = pairs.with_row_index("row").join(texts, ENDS, maintain_order="left").drop(ENDS)
    runs = pairs.partition_by(*SIDES, as_dict=True, include_key=False)
    lexicons = {side: editions.current(db, side) for side in {it for two in runs for it in two}}
    return [Candidates(run, lexicons[left], lexicons[right]) for (left, right), run in runs.items()]


def _judged(
    judge: Judge, candidates: list[Candidates], check: _Check, count: int
) -> tuple[str, _Check]:
    """The judge's name, and a check whose sample is the next `count` unread entries, with the
    judge's answers. The entries that people have read are no part of it."""
    from glosslink.pipeline.judge.consulting import read_sample

    if count < estimating.FEWEST:
        raise GlosslinkError(f"a sample needs at least {estimating.FEWEST} entries")
    old = check.proposals
    unread = np.unique(old.entry[~old.read])
    opinions, wanted = pl.Series(dtype=pl.String).clear(len(old.entry)), unread[:count].tolist()
    with answering(judge):
        for run in candidates:
            rows = run.pairs["row"]
            name, said = read_sample(judge, run, old.confidence[rows], wanted)
            opinions.scatter(rows, said)
    answered = opinions.is_not_null().to_numpy() & ~old.read
    # An entry before the last answered one that got no answer counts as skipped.
    waiting = np.isin(np.arange(old.entries), unread[unread > old.entry[answered].max(initial=-1)])
    times = np.full(old.entries, -1.0)
    times[unread] = math.inf
    proposals = replace(
        old,
        decided=old.read | answered,
        label=np.where(answered, label_codes(opinions), old.label),
    )
    return name, _Check(times, waiting, check.pairs, proposals)
