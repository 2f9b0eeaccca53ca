"""Possible links, and the integer program that picks the best set of them."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from hashlib import blake2b

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.errors import GlosslinkError
from glosslink.parallel import batches, each
from glosslink.relations import BROADER, NARROWER, Array

SCALE = 1e6  # gains count to six decimals; the tie-break lies below that
BATCH = 500  # options in one program: the solver's set-up is dear, and so is a large search
MAX_OPTIONS = 40_000  # in one entry
MAX_SECONDS = 60


@dataclass(frozen=True)
class Options:
    """Links that a matcher may choose, sorted by entry."""

    pair: Array
    entry: Array
    left: Array  # senses are numbered across both sides
    right: Array
    relation: Array
    gain: Array

    def __getitem__(self, rows: Array | slice) -> "Options":
        return Options(*(getattr(self, field.name)[rows] for field in fields(self)))

    def degree(self, senses: int) -> Array:
        return np.bincount(np.concatenate([self.left, self.right]), minlength=senses)

    def ends(self) -> tuple[Array, Array]:
        """The senses, numbered from 0 in shape (2, options), and whether each is a right one."""
        senses, ends = np.unique([self.left, self.right], return_inverse=True)
        return ends.reshape(2, -1), np.isin(senses, self.right)


@dataclass(frozen=True)
class Program:
    """Maximise `gain @ x`, for whole numbers `0 <= x <= most` with `lower <= matrix @ x <= upper`.
    The first variables stand for the options."""

    gain: Array
    most: Array | float
    matrix: sparse.sparray
    lower: Array | float
    upper: Array | float


def solve(options: Options, pairs: pl.DataFrame, state: Callable[[Options], Program]) -> Array:
    """Which options to take. Entries are independent, so many share a program."""
    if not len(options.pair):
        return np.zeros(0, bool)
    from scipy.optimize import Bounds, LinearConstraint, milp

    def refuse(among: Options, reason: str) -> GlosslinkError:
        largest = among.pair[among.entry == np.bincount(among.entry).argmax()]
        headword = pairs["headword"][int(largest[0])]
        return GlosslinkError(f"the entry '{headword}' is too large to match exactly: {reason}")

    if np.bincount(options.entry).max() > MAX_OPTIONS:
        raise refuse(options, f"over {MAX_OPTIONS:,} possible links; try a higher threshold")
    lots = _lots(options, pairs)

    def run(rows: slice) -> Array:
        program = state(options[rows])
        gain = (program.gain * SCALE).round()
        gain[: len(lots[rows])] += lots[rows]
        result = milp(
            -gain,
            integrality=1,
            bounds=Bounds(0, program.most),
            constraints=LinearConstraint(program.matrix, program.lower, program.upper),
            options={"mip_rel_gap": 0, "time_limit": MAX_SECONDS},
        )
        if not result.success:
            raise refuse(options[rows], f"no proof in {MAX_SECONDS} s; try a higher threshold")
        return result.x[: len(lots[rows])] > 0.5

    return np.concatenate(list(each(run, batches(options.entry, BATCH))))


def _lots(options: Options, pairs: pl.DataFrame) -> Array:
    """A tiny bonus that settles ties, drawn from the two senses whichever side they are on."""
    rows = pairs[options.pair].select(
        pl.concat_str(f"{side}_id", f"{side}_definition").alias(side) for side in ("left", "right")
    )

    def draw(left: str, right: str, relation: int) -> int:
        if relation == NARROWER or (relation != BROADER and left > right):
            left, right = right, left
        text = f"{left}\t{right}\t{BROADER if relation == NARROWER else relation}"
        return int.from_bytes(blake2b(text.encode(), digest_size=4).digest())

    draws = map(draw, rows["left"], rows["right"], options.relation.tolist())
    return (np.fromiter(draws, float) / 2**32 + 1) / 4
