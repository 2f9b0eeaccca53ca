"""Boosted trees in two passes: the second sees how the first one's opinions fit together."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, softmax

from glosslink.candidates import Candidates
from glosslink.features import Block, Grid, Table, describe, reconsider
from glosslink.features.grid import runs
from glosslink.features.table import Features
from glosslink.graph.support import adjusted, lowest_before, measured
from glosslink.parallel import Blocks
from glosslink.relations import EXACT, NONE, Array, Scores, known_labels
from glosslink.scoring.trees.forest import Forest

log = logging.getLogger(__name__)

FIRST_PASS = ("first_link", "first_exact")
FORESTS = (*FIRST_PASS, "link", "relation")
SETTLED = 0.05  # the first pass has the last word on pairs that it puts lower
DOUBT = 0.005
DECIMALS = 4


@dataclass(frozen=True)
class TreeScorer:
    forests: Mapping[str, Forest]
    caution: float

    def files(self) -> dict[str, bytes]:
        return {f"{name}.txt": forest.text.encode() for name, forest in self.forests.items()}

    def score(self, candidates: Candidates, floor: float = 0.0) -> Scores:
        pairs = candidates.pairs
        log.info("Comparing the definitions of %s pairs", f"{len(pairs):,}")
        evidence = measured(candidates)  # first, while the features take no memory
        grids = candidates.spread(runs(pairs, *{"known"} & {*pairs.columns})).map(Grid.of)
        blocks = self.complete(describe(grids))
        log.info("Scoring, first pass")
        blocks = reconsider(blocks, self._first_pass)
        log.info("Scoring, second pass")
        found = blocks.collect(self._second_pass, lowest_before(floor, evidence))
        del blocks  # the rest takes memory too
        confidence, relations = np.empty(len(pairs)), np.full((len(pairs), 4), 0.25)
        for rows, values, named, names in found:
            confidence[rows], relations[named] = values, names
        defined = (pairs["left_definition"] != "") & (pairs["right_definition"] != "")
        confidence = adjusted(pairs, confidence * defined.to_numpy(), evidence)
        return Scores(confidence.round(DECIMALS), relations)

    def complete(self, blocks: Blocks[Block]) -> Blocks[Block]:
        """Add any features besides those of the wording."""
        return blocks

    def log_odds(self, forest: str, table: Table) -> Array:
        return self.forests[forest].log_odds(table.only(self.forests[forest].features))

    def _first_pass(self, block: Block) -> Array:
        table = Table.of(block.features())
        opinion = expit(np.vstack([self.log_odds(name, table) for name in FIRST_PASS]))
        # The second pass takes known pairs as near certain, where others can profit from that.
        entry, cell = (block.grid.given[name].to_numpy() for name in ("entry", "cell"))
        known, label = known_labels(block.grid.given)
        known = known & np.isin(entry, entry[~known])
        sure = np.stack([label != NONE, label == EXACT])[:, known]
        opinion[:, cell[known]] = np.where(sure, 1 - DOUBT, DOUBT)
        return opinion

    def _second_pass(self, block: Block, floor: float) -> tuple[Array, Array, Array, Array]:
        """The rows and their confidence; then those that reach the floor, and their relations."""
        features, (row, cell) = block.features(), block.grid.given["row", "cell"].to_numpy().T
        odds = logit(features["linked"].astype(float))
        if (unsettled := odds > logit(SETTLED)).any():
            (odds[unsettled],) = self.log_odds("link", _table(features, unsettled))
        confidence = expit(np.minimum(odds, odds / self.caution))
        relations = np.empty((len(odds), 4))
        if (likely := confidence >= floor - 10**-DECIMALS).any():
            table = _table(features, likely)
            relations[likely] = table.turn_back(softmax(self.log_odds("relation", table), axis=0).T)
        named = likely[cell]
        return row, confidence[cell], row[named], relations[cell[named]].round(DECIMALS)


def _table(features: Features, wanted: Array) -> Table:
    cells = np.flatnonzero(wanted)
    return Table.of({name: values.take(cells, -1) for name, values in features.items()})
