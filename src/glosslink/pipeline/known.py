"""Earlier decisions: they are fixed, and the rest of their entries is decided around them."""

import logging
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from glosslink.data.candidates import IDS, Candidates, Marks
from glosslink.data.labels import EXACT, NONE, RELATIONS, known_labels
from glosslink.data.rulings import ruled
from glosslink.data.scores import Scores
from glosslink.errors import GlosslinkError, by_row
from glosslink.formats.frames import Table
from glosslink.formats.links import reading, terms
from glosslink.formats.links.ids import with_own_ids
from glosslink.formats.projects import contents, store
from glosslink.formats.source import PathLike
from glosslink.scoring.adapting import adapt

log = logging.getLogger(__name__)

_BITS = {relation: 1 << code for code, relation in enumerate(RELATIONS)}
_CREDIT = ("reviewer", "mapping_justification")


def attach(candidates: Candidates, path: PathLike | Table) -> Candidates:
    """The candidates, marked with the decisions in a project or a file of links."""
    left, right = candidates.left, candidates.right
    if store.recognise(path):
        table = contents.decisions(path, left=left, right=right).with_columns(denied=False)
    else:
        table = with_own_ids(reading.decisions(path), left, right, str(path))
        if len(clashes := reading.contradictions(table)):  # two ids may prove to be one sense
            raise GlosslinkError(by_row(str(path), clashes))
    if table.is_empty():
        log.warning("%s: there are no decisions in it", path)
    return with_decisions(candidates, table)


def with_decisions(candidates: Candidates, table: pl.DataFrame) -> Candidates:
    """The candidates, with a table of decisions as their marks `known`, `bulk` and `denied`. The
    `reviewer` and the justification that it states are kept for `with_credit`."""
    relation, denied = pl.col("relation"), pl.col("denied")
    links = table.filter(~denied, relation != "none").unique(IDS)
    note = partial(terms.note, table)
    stated = pl.when(note("status").ne_missing("reviewed")).then(note("mapping_justification"))
    table = table.with_columns(reviewer=note("reviewer"), mapping_justification=stated)
    credit = {name: pl.col(name).first() for name in _CREDIT if table[name].count()}
    pairs = ruled(
        pl.concat([candidates.pairs, _outside(links, candidates)], how="diagonal_relaxed"),
        table.sort("bulk", maintain_order=True),
        known=relation.filter(~denied).first(),
        bulk=pl.col("bulk").filter(~denied).first(),
        denied=relation.replace_strict(_BITS, default=0).filter(denied).bitwise_or(),
        **credit,
    )
    return replace(candidates, pairs=pairs)


def with_credit(links: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    """The links, with the reviewer and the justification of each known pair. One that was given as
    a program's match is not called reviewed."""
    if not (credit := [name for name in _CREDIT if name in pairs.columns]):
        return links
    decided = pairs.filter(Marks(pairs).known.is_not_null())[*IDS, *credit]
    links = links.join(decided, IDS, "left", maintain_order="left")
    matched = terms.note(links, "mapping_justification").is_not_null()
    return links.with_columns(
        status=pl.when(~matched | (pl.col("status") == "bulk")).then("status")
    )


def learn(pairs: pl.DataFrame, scores: Scores, *, held_out: bool = False) -> Scores:
    """Recalibrate all scores on the known pairs, except those marked `bulk` or `context`."""
    if "known" not in pairs.columns:
        return scores
    unread = Marks(pairs).bulk | Marks(pairs).context
    return adapt(
        pairs.with_columns(known=pl.when(~unread).then("known")), scores, held_out=held_out
    )


def obey(pairs: pl.DataFrame, scores: Scores) -> Scores:
    """Make each known pair certain. Any other pair loses the probability of the relations that are
    ruled out for it: those `denied`, and `exact` if one of its senses has a known exact link."""
    known, label = known_labels(pairs)
    allowed = Marks(pairs).denied.to_numpy()[:, None] & np.array([*_BITS.values()]) == 0
    has_exact = pl.any_horizontal((pl.col("known") == "exact").any().over(side) for side in IDS)
    allowed[:, EXACT] &= ~pairs.select(has_exact).to_series().to_numpy()

    narrowed = ~allowed.all(axis=1)
    share = np.where(narrowed, (scores.relations * allowed).sum(axis=1), 1)
    # The tiny weights let an allowed relation win, even if the scorer gave it 0.
    weights = (scores.relations + 1e-9) * allowed + 1e-12
    relations = np.where(
        narrowed[:, None], (weights / weights.sum(axis=1, keepdims=True)).round(4), scores.relations
    )
    linked = known & (label != NONE)
    relations[linked] = np.eye(len(RELATIONS))[label[linked]]
    return Scores(np.where(known, linked, (scores.confidence * share).round(4)), relations)


def _outside(links: pl.DataFrame, candidates: Candidates) -> pl.DataFrame:
    """Known links between senses that are no candidates, each as an entry of its own."""
    pairs = links.join(candidates.pairs, on=IDS, how="anti").select(IDS).sort(IDS)
    extra = Candidates(pairs, candidates.left, candidates.right)
    last = candidates.pairs.select(pl.col("entry").max()).item()
    return pairs.with_columns(
        *(extra.column(name)[0] for name in ("key", "headword", "pos")),
        *extra.definitions(),
        entry=pl.int_range(pl.len(), dtype=pl.UInt32) + last + 1,
        context=True,
    )
