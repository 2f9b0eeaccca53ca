"""The default matcher."""

from glosslink.base.arrays import Array
from glosslink.matching.constrained import Constrained
from glosslink.matching.options import Options


class Exact(Constrained):
    """The best set of links that the constraint allows."""

    name: str = "exact"

    def solve(self, options: Options) -> Array:
        from glosslink.matching import (
            assignment,
            program,  # SciPy's solvers are slow to import
        )

        single = options.upper.max() == 1 and not options.role.any()
        return (assignment if single else program).solve(options)
