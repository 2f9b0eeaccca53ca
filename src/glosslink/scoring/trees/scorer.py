"""Boosted trees in two passes: the second sees how the first one's opinions fit together."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from lightgbm import Booster
from scipy.special import expit, logit

from glosslink.candidates import Candidates
from glosslink.features import Block, Grid, Table, describe, reconsider
from glosslink.graph.support import adjusted
from glosslink.parallel import each
from glosslink.relations import EXACT, NONE, Array, Scores, known_labels

log = logging.getLogger(__name__)

FIRST_PASS = ("first_link", "first_exact")
FORESTS = (*FIRST_PASS, "link", "relation")
SETTLED = 0.05  # the first pass has the last word on pairs that it puts lower
DOUBT = 0.005
DECIMALS = 4


@dataclass(frozen=True)
class TreeScorer:
    forests: Mapping[str, Booster]
    caution: float

    @classmethod
    def load(cls, files: Mapping[str, bytes], caution: float) -> "TreeScorer":
        return cls(
            {name: Booster(model_str=files[f"{name}.txt"].decode()) for name in FORESTS}, caution
        )

    def files(self) -> dict[str, bytes]:
        return {f"{name}.txt": f.model_to_string().encode() for name, f in self.forests.items()}

    def score(self, candidates: Candidates, floor: float = 0.0) -> Scores:
        pairs = candidates.pairs
        log.info("Comparing the definitions of %s pairs", f"{len(pairs):,}")
        grid, cell = Grid.of(pairs)
        blocks = describe(grid)
        log.info("Scoring, first pass")
        opinions = np.hstack(list(each(self._first_pass, blocks)))
        # The second pass takes known pairs as near certain, where others can profit from that.
        known, label = known_labels(pairs)
        known = known & np.isin(pairs["entry"], pairs["entry"].filter(~known))
        sure = np.stack([label != NONE, label == EXACT])[:, known]
        opinions[:, cell[known]] = np.where(sure, 1 - DOUBT, DOUBT)
        ends = np.cumsum([block.grid.ends.shape[1] for block in blocks])
        blocks = reconsider(blocks, np.split(opinions, ends[:-1], axis=1))
        log.info("Scoring, second pass")
        defined = (pairs["left_definition"] != "") & (pairs["right_definition"] != "")
        confidence = np.concatenate(list(each(self._second_pass, blocks)))[cell]
        confidence = adjusted(candidates, confidence * defined.to_numpy()).round(DECIMALS)
        likely = np.bincount(cell, confidence >= floor) > 0
        parts = zip(blocks, np.split(likely, ends[:-1]), strict=True)
        relations = np.concatenate(list(each(lambda part: self._relations(*part), parts)))
        return Scores(confidence, relations[cell].round(DECIMALS))

    def _first_pass(self, block: Block) -> Array:
        matrix = Table.of(block.features).matrix
        return np.stack([self._predict(name, matrix) for name in FIRST_PASS])

    def _second_pass(self, block: Block) -> Array:
        odds = logit(block.features["linked"].astype(float))
        if (unsettled := odds > logit(SETTLED)).any():
            odds[unsettled] = self._predict("link", _table(block, unsettled).matrix, raw=True)
        return expit(np.minimum(odds, odds / self.caution))

    def _relations(self, block: Block, likely: Array) -> Array:
        relations = np.full((len(likely), 4), 0.25)
        if likely.any():
            table = _table(block, likely)
            relations[likely] = table.turn_back(self._predict("relation", table.matrix))
        return relations

    def _predict(self, forest: str, matrix: Array, raw: bool = False) -> Array:
        return np.asarray(self.forests[forest].predict(matrix, raw_score=raw, num_threads=1))


def _table(block: Block, rows: Array) -> Table:
    wanted = np.flatnonzero(rows)
    return Table.of({name: values.take(wanted, -1) for name, values in block.features.items()})
