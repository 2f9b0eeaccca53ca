"""The default matcher, and its two solvers."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy  # it loads `optimize`, which takes long, only when that is used
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.base.parallel import batches, each
from glosslink.data.labels import RELATIONS
from glosslink.matching.constrained import Constrained
from glosslink.matching.options import STEP, Options, TooLarge, check_size

MAX_CELLS = 25_000_000  # an entry's left senses times its right ones
# Options in one program. Smaller ones waste time on set-up, and larger ones on search.
BATCH = 1000
MAX_OPTIONS = 40_000  # in one entry
MAX_SECONDS = 60


class Exact(Constrained):
    """The best set of links that the constraint allows."""

    name: str = "exact"

    def solve(self, options: Options) -> Array:
        single = options.upper.max() == 1 and not options.role.any()
        return _assignment(options) if single else _integer_program(options)


def _assignment(options: Options) -> Array:
    """The best options where each sense takes one link at most, by the Hungarian method."""
    ends = pl.DataFrame(options.sense, ["left", "right"], orient="row")
    place = pl.all().rank("dense").over(pl.Series(options.entry)).cast(pl.Int64) - 1
    left, right = ends.select(place).to_numpy().T
    worth = options.gain + options.penalty() * options.lower.sum(axis=1)
    taken = np.zeros(len(options), bool)
    for rows in batches(options.entry, 1):
        shape = left[rows].max() + 1, right[rows].max() + 1
        if shape[0] * shape[1] > MAX_CELLS:
            raise TooLarge(options[rows], f"{shape[0]:,} senses compete for {shape[1]:,}")
        grid, chosen = np.zeros(shape), np.zeros(shape, bool)
        grid[left[rows], right[rows]] = worth[rows]
        chosen[scipy.optimize.linear_sum_assignment(grid, maximize=True)] = True
        taken[rows] = chosen[left[rows], right[rows]]
    return taken


@dataclass(frozen=True)
class Program:
    """Maximise `gain @ x`, for integers `0 <= x <= most` that obey the `rules`. The first
    variables stand for the options."""

    gain: Array
    most: Array | float
    rules: "list[scipy.optimize.LinearConstraint]"


def _integer_program(options: Options) -> Array:
    """The best options under any constraint. Entries are independent, so many share a program."""
    check_size(options, MAX_OPTIONS)
    formulate = _roles if options.role.any() else _bounds

    def run(rows: slice) -> Array:
        part = options[rows].renumbered()
        program = formulate(part)
        # The best solution in fractions is far quicker to find, and nearly always integral.
        for integral in (False, True):
            result = scipy.optimize.milp(
                -program.gain / STEP,
                integrality=int(integral),
                bounds=scipy.optimize.Bounds(0, program.most),
                constraints=program.rules,
                options={"mip_rel_gap": 0, "time_limit": MAX_SECONDS, "presolve": integral},
            )
            if not result.success:
                raise TooLarge(part, f"no proof in {MAX_SECONDS} s")
            if np.abs(result.x - result.x.round()).max() < 1e-9:
                break
        return result.x[: len(part)] > 0.5

    return np.concatenate(list(each(run, batches(options.entry, BATCH))))


def _bounds(options: Options) -> Program:
    """The program for bounds on each sense's links. A further variable for each sense makes up any
    shortfall from its lower bound, at a penalty."""
    count, senses = len(options), options.senses
    _, end = np.unique(options.sense, return_index=True)
    lower, upper = options.lower.ravel()[end], options.upper.ravel()[end]
    degree = _ones(options.sense.ravel(), np.arange(2 * count) // 2, (senses, count))
    return Program(
        gain=np.concatenate([options.gain, -options.penalty()[end // 2]]),
        most=np.concatenate([np.ones(count), lower]),
        rules=[
            scipy.optimize.LinearConstraint(
                sparse.hstack([degree, sparse.eye_array(senses)]), lower, upper
            )
        ],
    )


def _roles(options: Options) -> Program:
    """The program for the taxonomic constraint. A sense has either one exclusive link, or any
    number of links in one role. A further variable for each such role says that it is chosen."""
    count, senses, shared = len(options), options.senses, options.upper > 1
    link = np.arange(2 * count).reshape(-1, 2) // 2
    roles, role = np.unique(
        (options.sense * len(RELATIONS) + options.role)[shared], return_inverse=True
    )
    variables, end = count + len(roles), np.arange(len(role))
    one_role = _ones(options.sense[~shared], link[~shared], (senses, variables))
    one_role += _ones(roles // len(RELATIONS), np.arange(count, variables), (senses, variables))
    within_role = _ones(end, link[shared], (len(end), variables))
    within_role -= _ones(end, count + role, (len(end), variables))
    return Program(
        gain=np.concatenate([options.gain, np.zeros(len(roles))]),
        most=1,
        rules=[
            scipy.optimize.LinearConstraint(one_role, ub=1),
            scipy.optimize.LinearConstraint(within_role, ub=0),
        ],
    )


def _ones(rows: Array, columns: Array, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape)
