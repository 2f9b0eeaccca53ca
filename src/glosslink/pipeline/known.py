"""Earlier decisions: they are fixed, and the rest of their entries is decided around them."""

import logging
from dataclasses import replace

import numpy as np
import polars as pl

from glosslink.data.candidates import IDS, SIDES, Candidates
from glosslink.data.labels import EXACT, NONE, RELATIONS, known_labels
from glosslink.data.lexicon import Lexicon
from glosslink.data.scores import Scores
from glosslink.errors import GlosslinkError, by_row
from glosslink.formats.links import reading
from glosslink.formats.links.ids import with_own_ids
from glosslink.formats.projects import contents, store
from glosslink.formats.source import PathLike

log = logging.getLogger(__name__)

_BITS = {relation: 1 << code for code, relation in enumerate(RELATIONS)}


def attach(candidates: Candidates, path: PathLike) -> Candidates:
    """Add the columns `known`; `denied`, with a bit for each relation that is ruled out; and
    `bulk`, for proposals that were accepted unread."""
    left, right = candidates.left, candidates.right
    table = _decisions(path, left, right)
    if table.is_empty():
        log.warning("%s: there are no decisions in it", path)
    decided = table.filter(~pl.col("denied")).select(*IDS, "bulk", known="relation")
    denials = table.filter("denied").select(
        *IDS, bit=pl.col("relation").replace_strict(_BITS, return_dtype=pl.UInt8)
    )

    links = decided.filter(pl.col("known") != "none").unique(IDS)
    pairs = pl.concat([candidates.pairs, _outside(links, candidates)], how="diagonal_relaxed")
    pairs = pairs.with_columns(
        known=pl.lit(None, pl.String), denied=pl.lit(0, pl.UInt8), bulk=False
    )
    # A row is about a pair, or about all the pairs of one sense.
    for ids in (IDS, IDS[:1], IDS[1:]):
        about = pl.all_horizontal(pl.col(side).is_not_null() == (side in ids) for side in IDS)
        labels = (
            decided.filter(about)
            .group_by(ids)
            .agg(label=pl.col("known").first(), unread=pl.col("bulk").all())
        )
        bits = denials.filter(about).group_by(ids).agg(pl.col("bit").bitwise_or())
        pairs = (
            pairs.join(labels, ids, "left", maintain_order="left")
            .join(bits, ids, "left", maintain_order="left")
            .with_columns(
                known=pl.coalesce("known", "label"),
                bulk=pl.when(pl.col("known").is_null())
                .then(pl.coalesce("unread", False))
                .otherwise("bulk"),
                denied=pl.col("denied") | pl.col("bit").fill_null(0),
            )
            .drop("label", "bit", "unread")
        )
    return replace(candidates, pairs=pairs)


def learn(pairs: pl.DataFrame, scores: Scores) -> Scores:
    """Correct the scores by how the editors judged the pairs that the model put before them."""
    from glosslink.scoring.adapting import adapt  # its optimiser is slow to load

    aside = pl.any_horizontal(pl.col("^(bulk|context)$").fill_null(False))
    return adapt(pairs.with_columns(known=pl.when(~aside).then("known")), scores)


def obey(pairs: pl.DataFrame, scores: Scores) -> Scores:
    """A known pair is certain. A sense with a known exact link is offered no second one."""
    known, label = known_labels(pairs)
    denied = pairs.get_column("denied", default=pl.zeros(len(pairs), pl.UInt8, eager=True))
    allowed = denied.to_numpy()[:, None] & np.array([*_BITS.values()]) == 0
    settled = pl.any_horizontal((pl.col("known") == "exact").any().over(side) for side in IDS)
    allowed[:, EXACT] &= ~pairs.select(settled).to_series().to_numpy()

    narrowed = ~allowed.all(axis=1)
    share = np.where(narrowed, (scores.relations * allowed).sum(axis=1), 1)
    # The hint of weight keeps a ruled-out relation from winning a tie at zero.
    weights = (scores.relations + 1e-9) * allowed + 1e-12
    relations = np.where(
        narrowed[:, None], (weights / weights.sum(axis=1, keepdims=True)).round(4), scores.relations
    )
    linked = known & (label != NONE)
    relations[linked] = np.eye(len(RELATIONS))[label[linked]]
    return Scores(np.where(known, linked, (scores.confidence * share).round(4)), relations)


def _decisions(path: PathLike, left: Lexicon, right: Lexicon) -> pl.DataFrame:
    if store.recognise(path):
        return contents.decisions(path, left=left, right=right).with_columns(denied=False)
    table = with_own_ids(reading.decisions(path), left, right, str(path))
    if len(clashes := reading.contradictions(table)):  # a sense may have gone by two names
        raise GlosslinkError(by_row(str(path), clashes))
    return table


def _outside(links: pl.DataFrame, candidates: Candidates) -> pl.DataFrame:
    """Known links between senses that are no candidates, each as an entry of its own."""
    pairs = links.join(candidates.pairs, on=IDS, how="anti").select(IDS).sort(IDS)
    extra = Candidates(pairs, candidates.left, candidates.right)
    last = candidates.pairs.select(pl.col("entry").max()).item()
    return pairs.with_columns(
        *(extra.column(name)[0] for name in ("key", "headword", "pos")),
        *(
            text.alias(f"{side}_definition")
            for side, text in zip(SIDES, extra.column("definition"), strict=True)
        ),
        entry=pl.int_range(pl.len(), dtype=pl.UInt32) + last + 1,
        context=True,
    )
