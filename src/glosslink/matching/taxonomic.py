"""The taxonomic constraint of the ELEXIS paper, section 5.3, solved exactly.

All links of a sense have one relation. A sense has at most one exact link, and at most one link
to a wider sense; it may have many to narrower senses, or many related ones.
"""

import numpy as np
import polars as pl
from scipy import sparse

from glosslink.matching.program import Options, Program, solve
from glosslink.relations import BROADER, NARROWER, RELATED, Array


def match(options: Options, pairs: pl.DataFrame) -> Array:
    # Where no two favourites of an entry clash, nothing can gain more than they do.
    order = np.lexsort((options.relation, -options.gain, options.pair))
    taken = np.zeros(len(order), bool)
    taken[order[np.unique(options.pair[order], return_index=True)[1]]] = True
    favourites = options[taken]
    ends, _ = favourites.ends()
    roles = np.unique(ends * (ends.size + 4) + _roles(favourites))
    clashes = (np.bincount(roles // (ends.size + 4))[ends] > 1).any(axis=0)
    contested = np.isin(options.entry, favourites.entry[clashes])
    taken[contested] = solve(options[contested], pairs, _state)
    return taken


def allowed(options: Options, fixed: Options) -> Array:
    """Whether each option can stand beside the links that are fixed."""
    free = np.ones(len(options.pair), bool)
    for side, shared in zip(("left", "right"), _shared(options), strict=True):
        sense, taken = getattr(options, side), getattr(fixed, side)
        for relation in np.unique(fixed.relation):
            beside = np.isin(sense, taken[fixed.relation == relation])
            free &= ~beside | (shared & (options.relation == relation))
    return free


def _shared(options: Options) -> Array:
    """Whether a link's left sense, and its right one, may have more links of the kind."""
    wider = np.stack([options.relation == BROADER, options.relation == NARROWER])
    return wider | (options.relation == RELATED)


def _roles(options: Options) -> Array:
    """A number for each end of each link, equal where two links may share a sense."""
    return np.where(_shared(options), options.relation, 4 + np.arange(len(options.relation)))


def _state(options: Options) -> Program:
    """A sense plays one role: it is taken by a single link, or is open to links of one relation."""
    ends, is_right = options.ends()
    count, senses, shared = len(options.gain), len(is_right), _shared(options)
    link = np.tile(np.arange(count), (2, 1))
    roles, role = np.unique((ends * 4 + options.relation)[shared], return_inverse=True)

    def ones(rows: Array, columns: Array, height: int) -> sparse.csr_array:
        return sparse.csr_array((np.ones(len(rows)), (rows, columns)), (height, count + len(roles)))

    one_role = ones(ends[~shared], link[~shared], senses)
    one_role += ones(roles // 4, count + np.arange(len(roles)), senses)
    rows = np.arange(len(role))
    within_role = ones(rows, link[shared], len(rows)) - ones(rows, count + role, len(rows))
    return Program(
        gain=np.concatenate([options.gain, np.zeros(len(roles))]),
        most=1,
        matrix=sparse.vstack([one_role, within_role]),
        lower=-np.inf,
        upper=np.concatenate([np.ones(senses), np.zeros(len(rows))]),
    )
