"""Scoring with boosted trees, in three steps.

1. The first pass scores each pair from its own entry's features.
2. The second pass also sees how the first one's probabilities fit together, and gives the
   confidence.
3. A last forest names the relation, knowing how many links each of the two senses has.
"""

import json
import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from glosslink.base import heap
from glosslink.base.arrays import Array
from glosslink.base.odds import expit, logit, lowest_before, softmax
from glosslink.base.parallel import Blocks, Distribute
from glosslink.data.candidates import Candidates
from glosslink.data.labels import EXACT, NONE, RELATIONS, known_labels
from glosslink.data.scores import Scores
from glosslink.features import references
from glosslink.features.block import Block, Features
from glosslink.features.second_pass import coverage, with_first_pass
from glosslink.features.stage import make_blocks, plain_features, with_bases, with_features
from glosslink.features.structure import support
from glosslink.features.table import Table
from glosslink.scoring.constants import DECIMALS, KNOWN_DOUBT, SECOND_PASS_FROM
from glosslink.scoring.trees import attributions
from glosslink.scoring.trees.forest import Forest
from glosslink.scoring.trees.settings import CHEAP, ENCODED, FIRST_PASS, TreeSettings
from glosslink.scoring.trees.stored import coarseness, rules

log = logging.getLogger(__name__)

CHECKSUM = "encoder.json"


@dataclass(frozen=True)
class Measured:
    """The features of some candidates. `predict` empties the blocks, so they serve only once."""

    pairs: pl.DataFrame
    readings: pl.DataFrame  # the pairs; one that says "See X" has a row for each definition of X
    origin: Array  # for each reading, its row in `pairs`
    blocks: Blocks[Block]
    unlearned: dict[str, Array]  # features of `support.v1` that no tree tests, for each reading


@dataclass(frozen=True)
class TreeScorer:
    forests: Mapping[str, Forest]
    settings: TreeSettings
    checksum: str  # of the features' outside files

    def files(self) -> dict[str, bytes]:
        files = {f"{name}.txt": forest.text.encode() for name, forest in self.forests.items()}
        if self.checksum:
            files[CHECKSUM] = json.dumps({"sha256": self.checksum}).encode()
        return files

    def score(self, candidates: Candidates, floor: float = 0.0) -> Scores:
        return self.predict(self.measure(candidates, Blocks), floor, None)[0]

    def measure(self, candidates: Candidates, distribute: Distribute) -> Measured:
        log.info("Comparing the definitions of %s pairs", f"{len(candidates.pairs):,}")
        readings, origin = candidates, np.arange(len(candidates.pairs))
        if self.settings.references:
            readings, origin = references.followed(candidates)
        heap.release(len(origin))
        stages, tiers = self.settings.features, self.settings.tiers()
        plain = plain_features(readings, stages)
        unlearned = support.unlearned(plain, self._tested)
        plain = {name: values for name, values in plain.items() if name in self._tested}
        blocks = make_blocks(readings, with_bases(stages), plain, distribute)
        blocks = with_features(blocks, readings, tiers[CHEAP])
        if ENCODED in tiers:
            blocks = with_features(self._choose_to_encode(blocks), readings, tiers[ENCODED])
        return Measured(candidates.pairs, readings.pairs, origin, blocks, unlearned)

    def predict(
        self, features: Measured, floor: float, explained: Array | None
    ) -> tuple[Scores, pl.DataFrame]:
        readings, origin = features.readings, features.origin
        log.info("Scoring, first pass")
        blocks = with_first_pass(features.blocks, self._first_pass_with_known)
        log.info("Scoring, second pass")
        # The corrections below may lift a pair over the floor, so it needs its relations too.
        if self.settings.coarseness:
            floor = lowest_before(floor, coarseness.LINKED)
        floor = lowest_before(floor, support.greatest_factor(features.unlearned))
        of_readings = None if explained is None else explained[origin]
        results = blocks.map(self._second_pass, floor, of_readings)
        by_trees, relations, attributed = _in_order(results.collect(list))

        defined = (readings["left_definition"] != "") & (readings["right_definition"] != "")
        confidence = support.adjusted(readings, by_trees * defined.to_numpy(), features.unlearned)
        confidence = confidence.round(DECIMALS)
        best = references.likeliest(origin, confidence, relations)
        final = scores = Scores(confidence, relations)[best]
        if self.settings.coarseness:
            final = coarseness.corrected(features.pairs, scores)
        if explained is None:
            return final, pl.DataFrame()
        steps = by_trees[best], scores.confidence, final.confidence
        return final, attributions.table(attributed[best], *steps)

    def _tables(
        self, forest: str, features: Features, wanted: Array | bool = True
    ) -> Iterator[tuple[str, Array, Table]]:
        """For each tier that has some of the `wanted` pairs: its name, the indices of those pairs,
        and the table that its forest takes."""
        encoded = features.get("encoded", np.zeros(next(iter(features.values())).shape[-1])) > 0
        for tier, chosen in ((CHEAP, wanted & ~encoded), (ENCODED, wanted & encoded)):
            if len(cells := np.flatnonzero(chosen)):
                yield tier, cells, Table.of(features, self.forests[tier + forest].features, cells)

    def _first_pass(self, block: Block) -> Array:
        """Two rows: each pair's probability of any link, and of an exact one."""
        odds = np.empty(block.grid.ends.shape)
        for tier, cells, table in self._tables("first_link", block.features()):
            for row, name in zip(odds, FIRST_PASS, strict=True):
                (row[cells],) = self.forests[tier + name].log_odds(table.columns)
        return expit(odds)

    def _first_pass_with_known(self, block: Block) -> Array:
        """In a partly decided entry, the decided pairs count as nearly certain."""
        probabilities, pairs = self._first_pass(block), block.grid.sense_pairs
        entry, cell = pairs["entry"].to_numpy(), pairs["cell"].to_numpy()
        known, label = known_labels(pairs)
        known = known & np.isin(entry, entry[~known])
        truth = np.stack([label != NONE, label == EXACT])[:, known]
        probabilities[:, cell[known]] = np.where(truth, 1 - KNOWN_DOUBT, KNOWN_DOUBT)
        return probabilities

    def _second_pass(self, block: Block, floor: float, explained: Array | None) -> list[Array]:
        """The block's rows among the readings, and their confidence, relations and attributions.
        Relations are named from the `floor` up, or for all where some pair is to be `explained`."""
        features = block.features()
        row, cell = block.grid.sense_pairs["row", "cell"].to_numpy().T
        odds = logit(features["linked"])
        for tier, cells, table in self._tables("link", features, odds > logit(SECOND_PASS_FROM)):
            (odds[cells],) = self.forests[tier + "link"].log_odds(table.columns)
        odds = np.minimum(odds, odds / self.settings.caution)
        confidence = expit(rules.bounded(block.grid, odds, features))

        features |= coverage(block.grid, confidence)
        explain = explained is not None and explained[row].any()
        relations = np.full((len(odds), len(RELATIONS)), np.nan)
        likely = explain | (confidence >= floor - 10**-DECIMALS)
        for tier, cells, table in self._tables("relation", features, likely):
            shares = softmax(self.forests[tier + "relation"].log_odds(table.columns), axis=0)
            relations[cells] = table.left_to_right(shares.T).round(DECIMALS)

        attributed = np.zeros((len(odds), 0 if explained is None else len(attributions.COLUMNS)))
        if explain:
            first = self._attributed("first_link", features)
            (second,) = self._attributed("link", features, features["linked"] > SECOND_PASS_FROM)
            attributed = attributions.combined(block.grid, features, first, second, odds)
        return [row, confidence[cell], relations[cell], attributed[cell]]

    def _attributed(self, forest: str, features: Features, wanted: Array | bool = True) -> Array:
        """What each kind of evidence added to a forest's log-odds, in shape (kinds, pairs)."""
        found = np.zeros((self._leaf_attributions[forest].shape[2], len(features["linked"])))
        for tier, cells, table in self._tables(forest, features, wanted):
            by_leaf = self._leaf_attributions[tier + forest]
            found[:, cells] = self.forests[tier + forest].attributions(table.columns, by_leaf)
        return found

    @cached_property
    def _leaf_attributions(self) -> dict[str, Array]:
        """For the first pass by each kind of evidence, and for the second by `agreement` alone."""
        kinds = {"first_link": [*attributions.KINDS], "link": ["agreement"]}
        return {
            tier + name: forest.leaf_attributions(attributions.groups(forest.features, wanted))
            for tier in self.settings.tiers()
            for name, wanted in kinds.items()
            for forest in [self.forests[tier + name]]
        }

    @cached_property
    def _tested(self) -> set[str]:
        return {name for forest in self.forests.values() for name in forest.used()}

    def _choose_to_encode(self, blocks: Blocks[Block]) -> Blocks[Block]:
        """Mark the pairs of the most doubtful entries as `encoded`, up to the settings' limit."""
        rated = blocks.map(lambda block: (block, self._doubts(block)))
        doubt, senses = np.hstack(rated.collect(lambda both: both[1]))
        order = np.argsort(-doubt)
        english = all(rated.collect(lambda both: "english_whole" in both[0].pairs))
        allowed = self.settings.encodable(senses.sum(), english)
        # The first entry that does not fit stays out, and so do those that tie with it.
        cut = doubt[order][senses[order].cumsum() > allowed].max(initial=-1)
        if cut >= 0:
            log.warning(
                "The encoder reads the %s most doubtful of %s entries, and the other features "
                "decide the rest. To have it read all, set scorer.encode_share = 1",
                f"{(doubt > cut).sum():,}",
                f"{len(doubt):,}",
            )
        log.info("Encoding the definitions of %s senses", f"{senses[doubt > cut].sum():,.0f}")

        def mark(both: tuple[Block, Array]) -> Block:
            block, (doubt, _) = both
            encoded = (doubt > cut)[block.grid.entry[block.grid.ends[0]]]
            return replace(block, pairs=block.pairs | {"encoded": encoded})

        return rated.map(mark)

    def _doubts(self, block: Block) -> Array:
        """Two rows: each entry's sum of p(1 - p) over its number of senses, and that number."""
        grid = block.grid
        linked, _ = self._first_pass(block)
        senses = np.bincount(grid.entry)
        doubt = np.bincount(grid.entry[grid.ends[0]], linked * (1 - linked)) / senses
        return np.stack([doubt.round(9), senses])


def _in_order(blocks: list[list[Array]]) -> list[Array]:
    """Each block has its rows, and then some arrays. This joins each array in the order of rows."""
    count = sum(len(rows) for rows, *_ in blocks)
    heap.release(count)
    joined = [np.empty((count, *part.shape[1:])) for part in blocks[0][1:]]
    for rows, *parts in blocks:
        for array, part in zip(joined, parts, strict=True):
            array[rows] = part
    return joined
