"""The stage that gives a scorer its evidence."""

import re
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.parallel import SPREAD, Blocks, each
from glosslink.base.stages import Stage
from glosslink.data.candidates import SIDES, Candidates
from glosslink.data.lexicon import Lexicon
from glosslink.errors import GlosslinkError
from glosslink.features.block import Block
from glosslink.features.grid import Grid, runs
from glosslink.features.table import Features


class FeatureStage(Stage):
    """Measures each candidate pair."""

    group = "glosslink.features"
    built_in: ClassVar = {
        "strings": "glosslink.features.papers.strings:Strings",
        "vector-alignment": "glosslink.features.papers.embeddings:VectorAlignment",
        "vector-alignment.v2": "glosslink.features.papers.embeddings:NaiscAlignment",
        "vector-mean": "glosslink.features.papers.embeddings:VectorMean",
        "word-relations": "glosslink.features.papers.lexical:WordRelations",
        "lengths": "glosslink.features.papers.lexical:Lengths",
        "part-of-speech": "glosslink.features.papers.lexical:PartOfSpeech",
        "pagerank": "glosslink.features.structure.pagerank:PageRank",
        "property-overlap": "glosslink.features.structure.overlap:PropertyOverlap",
        "wording.v1": "glosslink.features.wording:Wording",
        "habits.v1": "glosslink.features.wording:Habits",
        "agreement.v1": "glosslink.features.wording:AgreementV1",
        "agreement.v2": "glosslink.features.agreement:Agreement",
        "meaning.v1": "glosslink.features.meaning.v1:MeaningV1",
        "meaning.v2": "glosslink.features.meaning:Meaning",
        "support.v1": "glosslink.features.structure.support:Support",
        "encoder.v1": "glosslink.features.encoder:Encoded",
        "encoder.v2": "glosslink.features.encoder:EncodedMeaning",
        "encoder.v3": "glosslink.features.encoder:EncodedSenses",
    }
    sifts: ClassVar[bool] = False  # whether a large file may be sifted for it
    costly: ClassVar[bool] = False  # if so, trees spend it on a large input's doubtful entries

    @abstractmethod
    def extract(self, candidates: Candidates) -> dict[str, Array]:
        """Named features, each with one value for every pair: NaN where it is missing."""

    def columns(self) -> set[str]:
        """Further RDF properties or table columns that the readers must keep."""
        return set()

    def anticipate(self, left: Lexicon, right: Lexicon) -> None:
        """Start any work that needs only the dictionaries, while their senses are paired."""

    def checksum(self) -> str | None:
        """Of the outside files that its values depend on. It fails if they are absent."""
        return None

    def checked(self, candidates: Candidates) -> dict[str, Array]:
        found = {name: np.asarray(v, float) for name, v in self.extract(candidates).items()}
        for name, values in found.items():
            if values.shape != (len(candidates.pairs),) or np.isinf(values).any():
                raise GlosslinkError(
                    f"the feature '{name}' of {self.name} must have a number for each pair"
                )
        return found


class FeatureSet(FeatureStage):
    """A stage that works on blocks of entries, wherever they are, and sees a pair among its rivals.
    It may give a feature for each side."""

    sifts: ClassVar = True
    builds_on: ClassVar[tuple[str, ...]] = ()  # the sets whose features it reads

    @abstractmethod
    def describe(self, blocks: Blocks[Block], candidates: Candidates) -> Blocks[Block]:
        """The blocks, with its features too."""

    def context(self, candidates: Candidates) -> pl.DataFrame:
        """What its glosses need besides a definition: a row for each left and each right sense."""
        return pl.DataFrame()

    def extract(self, candidates: Candidates) -> dict[str, Array]:
        blocks = described(candidates, with_bases([self])[:-1], {}, later=[self])
        bases = blocks.collect(lambda block: set(block.features()))[0]
        found = defaultdict[str, Array](lambda: np.full(len(candidates.pairs), np.nan, np.float32))
        for rows, features in extended(blocks, candidates, [self]).collect(_by_row, bases):
            for name, values in features.items():
                found[name][rows] = values
        return dict(found)


def with_bases(stages: Sequence[FeatureStage]) -> list[FeatureSet]:
    """The sets among the stages, each once and after those that it builds on."""
    ordered: dict[str, FeatureSet] = {}
    for stage in stages:
        if isinstance(stage, FeatureSet):
            bases = [FeatureStage.model_validate({"name": name}) for name in stage.builds_on]
            ordered = ordered | {base.name: base for base in with_bases(bases)}
            ordered[stage.name] = stage
    return list(ordered.values())


def measured(candidates: Candidates, stages: Sequence[FeatureStage]) -> dict[str, Array]:
    """The features of the stages that are no sets, under names that LightGBM takes."""
    found: dict[str, Array] = {}
    for number, stage in enumerate(stages, 1):
        if not isinstance(stage, FeatureSet):
            for name, values in stage.checked(candidates).items():
                name = re.sub(r"[^\w.-]", "_", f"{stage.name}.{name}")
                found[f"{name}.{number}" if name in found else name] = values
    return found


def described(
    candidates: Candidates,
    sets: Sequence[FeatureSet],
    given: dict[str, Array],
    later: Sequence[FeatureSet] = (),
) -> Blocks[Block]:
    """Blocks with the features of these `sets`, and those that are `given` for each pair. They are
    ready to be `extended` by the `later` sets."""
    context = [column for one in (*sets, *later) for column in one.context(candidates)]
    pairs, around = candidates.pairs, pl.DataFrame(context)
    columns = [pl.Series(name, values) for name, values in given.items()]
    columns += [pairs["known"]] if "known" in pairs.columns else []
    if context:
        senses = candidates.rows[0], candidates.rows[1] + len(candidates.left.senses)
        columns += [rows.alias(f"{side}_sense") for side, rows in zip(SIDES, senses, strict=True)]
        around = around.with_columns(digest=around.hash_rows())
    pairs = pairs["entry", "key", "left_definition", "right_definition"]
    bare = each(partial(_bare, [*pairs, *columns], around, list(given)), runs(pairs))
    blocks = SPREAD.get()(list(bare))
    del context, around, columns, bare  # the features take their place in memory
    return extended(blocks, candidates, sets)


def extended(
    blocks: Blocks[Block], candidates: Candidates, sets: Sequence[FeatureSet]
) -> Blocks[Block]:
    for one in sets:
        blocks = one.describe(blocks, candidates)
    return blocks


def _bare(columns: list[pl.Series], around: pl.DataFrame, given: list[str], rows: Array) -> Block:
    """Senses that share a cell give it their highest value."""
    run = pl.DataFrame([pl.Series("row", rows), *(column[rows] for column in columns)])
    grid = Grid.of(run.drop(given), around)
    features = {name: np.full(grid.ends.shape[1], np.nan, np.float32) for name in given}
    for name, values in features.items():
        known = ~np.isnan(own := run[name].to_numpy().astype(np.float32))
        np.fmax.at(values, grid.given["cell"].to_numpy()[known], own[known])
    return Block(grid, pairs=features)


def _by_row(block: Block, left_out: set[str]) -> tuple[Array, Features]:
    row, cell = block.grid.given["row", "cell"].to_numpy().T
    found: Features = {}
    for name, values in block.features().items():
        if name not in left_out:
            names = [f"{name}.{side}" for side in SIDES] if values.ndim == 2 else [name]
            found.update(zip(names, np.atleast_2d(values)[:, cell], strict=True))
    return row, found
