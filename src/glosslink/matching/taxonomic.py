"""The taxonomic constraint of the ELEXIS paper, section 5.3.

All links of a sense have one relation. A sense has at most one exact link, and at most one link
to a wider sense; it may have many to narrower senses, or many related ones.
"""

from dataclasses import replace

import numpy as np

from glosslink.base.arrays import Array
from glosslink.data.labels import BROADER, NARROWER, RELATED, RELATIONS
from glosslink.data.scores import Scores
from glosslink.matching.options import Options


def options(pairs: Options, scores: Scores, fixed: Options) -> Options:
    """An option for each relation of each pair that can stand beside the `fixed` links. The pair's
    gain is multiplied by the relation's probability."""
    probability = scores.nameable()[pairs.pair]
    pair, relation = np.nonzero(probability)
    # A pair right at the threshold must still prefer its likeliest relation.
    gain = np.maximum(pairs.gain[pair], 5e-5) * probability[pair, relation]
    shared = _shared(relation)
    named = replace(
        pairs[pair],
        relation=relation,
        gain=gain,
        role=np.stack([relation, relation], axis=1),
        upper=np.where(shared, pairs.upper[pair], 1),
    )
    free = np.ones(named.sense.shape, bool)
    for other in range(len(RELATIONS)):
        beside = named.degree(fixed[fixed.relation == other]) > 0
        free &= ~beside | (shared & (named.role == other))
    return named[free[:, 0] & free[:, 1]]


def _shared(relation: Array) -> Array:
    """Whether a link's left sense, and its right one, may have more links of the kind."""
    return (relation[:, None] == [BROADER, NARROWER]) | (relation[:, None] == RELATED)
