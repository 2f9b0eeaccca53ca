"""Boosted trees in two passes: the second sees how the first one's opinions fit together."""

import json
import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from glosslink.base import heap
from glosslink.base.arrays import Array
from glosslink.base.odds import expit, logit, lowest_before, softmax
from glosslink.base.parallel import Blocks
from glosslink.data.candidates import Candidates, steering
from glosslink.data.labels import EXACT, NONE, known_labels
from glosslink.data.scores import Scores
from glosslink.features import references
from glosslink.features.block import Block
from glosslink.features.opinions import coverage, reconsider
from glosslink.features.stage import described, extended, measured
from glosslink.features.structure import support
from glosslink.features.table import Features, Table
from glosslink.scoring.trees import grounds
from glosslink.scoring.trees.forest import Forest
from glosslink.scoring.trees.stored import coarseness, rules

if TYPE_CHECKING:
    from glosslink.scoring.trees import Trees

log = logging.getLogger(__name__)

FIRST_PASS = ("first_link", "first_exact")
FORESTS = (*FIRST_PASS, "link", "relation")
ENCODED = "encoded_"  # starts the names of the forests that see the costly features too
CHECKSUM = "encoder.json"
SETTLED = 0.05  # the first pass has the last word on pairs that it puts lower
DOUBT = 0.005
DECIMALS = 4


@dataclass(frozen=True)
class TreeScorer:
    forests: Mapping[str, Forest]
    settings: "Trees"
    checksum: str  # of the features' outside files

    def files(self) -> dict[str, bytes]:
        files = {f"{name}.txt": forest.text.encode() for name, forest in self.forests.items()}
        if self.checksum:
            files[CHECKSUM] = json.dumps({"sha256": self.checksum}).encode()
        return files

    def score(self, candidates: Candidates, floor: float = 0.0) -> Scores:
        return self._score(candidates, floor, explained=False)[0]

    def explain(self, candidates: Candidates, floor: float = 0.0) -> tuple[Scores, pl.DataFrame]:
        return self._score(candidates, floor, explained=True)

    def _score(
        self, candidates: Candidates, floor: float, explained: bool
    ) -> tuple[Scores, pl.DataFrame]:
        log.info("Comparing the definitions of %s pairs", f"{len(candidates.pairs):,}")
        asked, origin = candidates.pairs, np.arange(len(candidates.pairs))
        if self.settings.references:
            candidates, origin = references.followed(candidates)
        tiers = self.settings.tiers()
        given = measured(candidates, self.settings.features)  # while the sets take no memory
        evidence = support.unlearned(given, self._used)
        given = {name: values for name, values in given.items() if name in self._used}
        blocks = described(candidates, tiers[""], given, later=tiers.get(ENCODED, ()))
        if ENCODED in tiers:
            blocks = extended(self._worth_encoding(blocks), candidates, tiers[ENCODED])
        pairs = candidates.pairs
        log.info("Scoring, first pass")
        blocks = reconsider(blocks, self._first_pass)
        log.info("Scoring, second pass")
        floor = lowest_before(floor, coarseness.LINKED) if self.settings.coarseness else floor
        floor = lowest_before(floor, support.greatest_factor(evidence))
        told = steering(pairs, "explained").to_numpy() if explained else None
        found = blocks.collect(self._second_pass, floor, told)
        del blocks  # the rest takes memory too
        heap.release(len(pairs))
        own, relations, moves = (np.empty((len(pairs), *part.shape[1:])) for part in found[0][1:])
        while found:
            rows, own[rows], relations[rows], moves[rows] = found.pop()
        defined = (pairs["left_definition"] != "") & (pairs["right_definition"] != "")
        confidence = support.adjusted(pairs, own * defined.to_numpy(), evidence).round(DECIMALS)
        best = references.likeliest(origin, confidence, relations)
        scores = Scores(confidence, relations)[best]
        final = coarseness.corrected(asked, scores) if self.settings.coarseness else scores
        steps = own[best], scores.confidence, final.confidence
        return final, grounds.table(moves[best], *steps) if explained else pl.DataFrame()

    def _tables(
        self, forest: str, features: Features, wanted: Array | bool = True
    ) -> Iterator[tuple[str, Array, Table]]:
        """Each tier that has some of the `wanted` pairs, their places, and what a forest sees."""
        encoded = features.get("encoded", np.zeros(next(iter(features.values())).shape[-1])) > 0
        for tier, chosen in (("", wanted & ~encoded), (ENCODED, wanted & encoded)):
            if len(cells := np.flatnonzero(chosen)):
                yield tier, cells, Table.of(features, self.forests[tier + forest].features, cells)

    def _opinion(self, block: Block) -> Array:
        odds = np.empty(block.grid.ends.shape)
        for tier, cells, table in self._tables("first_link", block.features()):
            for row, name in zip(odds, FIRST_PASS, strict=True):
                (row[cells],) = self.forests[tier + name].log_odds(table.columns)
        return expit(odds)

    def _first_pass(self, block: Block) -> Array:
        opinion = self._opinion(block)
        # The second pass takes known pairs as near certain, where others can profit from that.
        entry, cell = (block.grid.given[name].to_numpy() for name in ("entry", "cell"))
        known, label = known_labels(block.grid.given)
        known = known & np.isin(entry, entry[~known])
        sure = np.stack([label != NONE, label == EXACT])[:, known]
        opinion[:, cell[known]] = np.where(sure, 1 - DOUBT, DOUBT)
        return opinion

    def _second_pass(self, block: Block, floor: float, told: Array | None) -> list[Array]:
        """The rows, their confidence, and the relations of those that reach the floor. Where one is
        to be `told` of, all have their relations, and what moved their scores."""
        features, (row, cell) = block.features(), block.grid.given["row", "cell"].to_numpy().T
        odds = logit(features["linked"])
        for tier, cells, table in self._tables("link", features, odds > logit(SETTLED)):
            (odds[cells],) = self.forests[tier + "link"].log_odds(table.columns)
        odds = np.minimum(odds, odds / self.settings.caution)
        confidence = expit(rules.bounded(block.grid, odds, features))
        features |= coverage(block.grid, confidence)
        asked = told is not None and told[row].any()
        relations = np.full((len(odds), 4), np.nan)
        likely = asked | (confidence >= floor - 10**-DECIMALS)
        for tier, cells, table in self._tables("relation", features, likely):
            shares = softmax(self.forests[tier + "relation"].log_odds(table.columns), axis=0)
            relations[cells] = table.turn_back(shares.T).round(DECIMALS)
        moves = np.zeros((len(odds), 0 if told is None else len(grounds.GROUNDS) + 1))
        if asked:
            moves = self._moves(block, features, odds)
        return [row, confidence[cell], relations[cell], moves[cell]]

    def _moves(self, block: Block, features: Features, odds: Array) -> Array:
        def credited(name: str, wanted: Array | bool = True) -> Array:
            found = np.zeros((self._credits[name].shape[2], len(odds)))
            for tier, cells, table in self._tables(name, features, wanted):
                forest, credits = self.forests[tier + name], self._credits[tier + name]
                found[:, cells] = forest.contributions(table.columns, credits)
            return found

        (second,) = credited("link", features["linked"] > SETTLED)
        return grounds.moves(block.grid, features, credited("first_link"), second, odds)

    @cached_property
    def _used(self) -> set[str]:
        return {name for forest in self.forests.values() for name in forest.used()}

    @cached_property
    def _credits(self) -> dict[str, Array]:
        """Of the first pass by kind of evidence, and of the second for the agreement alone."""
        every = np.arange(len(grounds.GROUNDS))
        kinds = {"first_link": every, "link": every[[[*grounds.GROUNDS].index("agreement")]]}
        return {
            tier + name: forest.credits(grounds.groups(forest.features)[:, columns])
            for tier in self.settings.tiers()
            for name, columns in kinds.items()
            for forest in [self.forests[tier + name]]
        }

    def _worth_encoding(self, blocks: Blocks[Block]) -> Blocks[Block]:
        """Mark the most doubtful entries' pairs as `encoded`, as far as the settings allow."""
        judged = blocks.map(lambda block: (block, self._doubts(block)))
        doubt, senses = np.hstack(judged.collect(lambda both: both[1]))
        order = np.argsort(-doubt)
        allowed = max(self.settings.encode_all, self.settings.encode_share * senses.sum())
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

        return judged.map(mark)

    def _doubts(self, block: Block) -> Array:
        """For each entry: how unsure the cheap features leave it, by sense; and its senses."""
        grid = block.grid
        linked, _ = self._opinion(block)
        senses = np.bincount(grid.entry)
        doubt = np.bincount(grid.entry[grid.ends[0]], linked * (1 - linked)) / senses
        return np.stack([doubt.round(9), senses])
