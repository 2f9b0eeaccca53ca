"""The stage that gives a scorer its evidence, and the steps that compute it block by block."""

import re
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from math import ceil
from typing import ClassVar

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.parallel import Blocks, Distribute, batches, each
from glosslink.base.stages import Stage
from glosslink.data.candidates import SIDES, Candidates
from glosslink.data.vectors import WordVectors
from glosslink.errors import GlosslinkError
from glosslink.features.block import Block, Features
from glosslink.features.grid import Grid

BLOCK_PAIRS = 25_000  # more would not stay in the processor's cache, and fewer mean more calls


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
        "habits.v1": "glosslink.features.agreement:Habits",
        "agreement.v1": "glosslink.features.agreement:AgreementV1",
        "agreement.v2": "glosslink.features.agreement:Agreement",
        "meaning.v1": "glosslink.features.meaning.v1:MeaningV1",
        "meaning.v2": "glosslink.features.meaning:Meaning",
        "support.v1": "glosslink.features.structure.support:Support",
        "encoder.v1": "glosslink.features.encoder:EncodedV1",
        "encoder.v2": "glosslink.features.encoder:EncodedV2",
        "encoder.v3": "glosslink.features.encoder:Encoded",
    }
    # Whether a reader may drop the senses whose headword the other dictionary lacks.
    sifts: ClassVar[bool] = False
    # Whether it is so slow that, of a large input, the trees use it only on doubtful entries.
    costly: ClassVar[bool] = False

    @abstractmethod
    def extract(self, candidates: Candidates) -> dict[str, Array]:
        """Named features, each with one value for every pair: NaN where it is missing."""

    def columns(self) -> set[str]:
        """Further RDF properties or table columns that the readers must keep."""
        return set()

    def learn_vectors(self, corpora: Sequence[pl.DataFrame]) -> WordVectors | None:
        """The word vectors that it wants in `Candidates.vectors`, if any, learned from each
        dictionary's `headword`s and `definition`s."""
        return None

    def checksum(self) -> str | None:
        """A checksum of the outside files that its values depend on. It fails without them."""
        return None

    def checked(self, candidates: Candidates) -> dict[str, Array]:
        """`extract`, with a clear error if a user's stage gives values of the wrong shape."""
        found = {name: np.asarray(v, float) for name, v in self.extract(candidates).items()}
        for name, values in found.items():
            if values.shape != (len(candidates.pairs),) or np.isinf(values).any():
                raise GlosslinkError(
                    f"the feature '{name}' of {self.name} must have a number for each pair"
                )
        return found


class FeatureSet(FeatureStage):
    """A stage that works on blocks of entries, so that it sees each pair among its rivals and can
    run on a cluster. A feature of it may have a value for each side."""

    sifts: ClassVar = True
    builds_on: ClassVar[tuple[str, ...]] = ()  # the sets whose features it reads

    @abstractmethod
    def add_features(self, blocks: Blocks[Block], candidates: Candidates) -> Blocks[Block]:
        """The blocks, with this set's features too."""

    def context(self, candidates: Candidates) -> pl.DataFrame:
        """The columns that it needs in `Grid.glosses`, beside the definition. There is a row for
        each sense of the left dictionary, and then for each of the right one."""
        return pl.DataFrame()

    def extract(self, candidates: Candidates) -> dict[str, Array]:
        sets = with_bases([self])
        blocks = with_features(make_blocks(candidates, sets, {}), candidates, sets[:-1])
        of_bases = blocks.collect(lambda block: set(block.features()))[0]
        found = defaultdict[str, Array](lambda: np.full(len(candidates.pairs), np.nan, np.float32))
        for rows, features in self.add_features(blocks, candidates).collect(_by_row, of_bases):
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


def plain_features(candidates: Candidates, stages: Sequence[FeatureStage]) -> dict[str, Array]:
    """The features of the stages that are no `FeatureSet`, under names that LightGBM accepts."""
    found: dict[str, Array] = {}
    for number, stage in enumerate(stages, 1):
        if not isinstance(stage, FeatureSet):
            for name, values in stage.checked(candidates).items():
                name = re.sub(r"[^\w.-]", "_", f"{stage.name}.{name}")
                found[f"{name}.{number}" if name in found else name] = values
    return found


def make_blocks(
    candidates: Candidates,
    sets: Sequence[FeatureSet],
    plain: dict[str, Array],
    distribute: Distribute = Blocks,
) -> Blocks[Block]:
    """Cut the pairs into blocks that have the `plain` features, and the context for these sets."""
    pairs = candidates.pairs
    columns = [*pairs["entry", "key", "left_definition", "right_definition"]]
    columns += [pl.Series(name, values) for name, values in plain.items()]
    if "known" in pairs.columns:
        columns.append(pairs["known"])
    context = None
    if wanted := [column for one in sets for column in one.context(candidates)]:
        context = pl.DataFrame(wanted)
        context = context.with_columns(digest=context.hash_rows())
        left, right = candidates.rows
        right = right + len(candidates.left.senses)
        columns += [left.alias("left_sense"), right.alias("right_sense")]
    return distribute(
        list(each(partial(_block, columns, context, [*plain]), _rows_of_blocks(pairs)))
    )


def with_features(
    blocks: Blocks[Block], candidates: Candidates, sets: Sequence[FeatureSet]
) -> Blocks[Block]:
    for one in sets:
        blocks = one.add_features(blocks, candidates)
    return blocks


def _rows_of_blocks(pairs: pl.DataFrame) -> list[Array]:
    """No entry is divided between two blocks."""
    entry = pairs["entry"].to_numpy()
    order = np.argsort(entry, stable=True).astype(np.uint32)
    count = 2 * ceil(len(pairs) / BLOCK_PAIRS / 2)  # an even number keeps two cores busy to the end
    size = max(ceil(len(pairs) / count), BLOCK_PAIRS // 5)
    return [order[run] for run in batches(entry[order], size)]


def _block(
    columns: list[pl.Series], context: pl.DataFrame | None, plain: list[str], rows: Array
) -> Block:
    """Where several pairs of senses share a cell, it gets their highest value of a feature."""
    pairs = pl.DataFrame([pl.Series("row", rows), *(column[rows] for column in columns)])
    grid = Grid.of(pairs.drop(plain), context)
    features = {name: np.full(grid.pairs, np.nan, np.float32) for name in plain}
    for name, values in features.items():
        own = pairs[name].to_numpy().astype(np.float32)
        stated = ~np.isnan(own)
        np.fmax.at(values, grid.sense_pairs["cell"].to_numpy()[stated], own[stated])
    return Block(grid, pairs=features)


def _by_row(block: Block, left_out: set[str]) -> tuple[Array, Features]:
    """The block's rows among the candidates, and their features, with one for each side."""
    row, cell = block.grid.sense_pairs["row", "cell"].to_numpy().T
    found: Features = {}
    for name, values in block.features().items():
        if name not in left_out:
            names = [f"{name}.{side}" for side in SIDES] if values.ndim == 2 else [name]
            found.update(zip(names, np.atleast_2d(values)[:, cell], strict=True))
    return row, found
