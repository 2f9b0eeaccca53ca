"""The meanings that one dictionary has twice."""

import numpy as np

from glosslink.blocking import concepts
from glosslink.blocking.meaning import Duplicates
from glosslink.data.candidates import Candidates
from glosslink.data.labels import EXACT, RELATIONS
from glosslink.data.lexicon import Lexicon
from glosslink.data.scores import Scores
from glosslink.features.terms.profiles import Encode, Profiles
from glosslink.models.model import Model
from glosslink.pipeline import run
from glosslink.pipeline.outcome import Outcome
from glosslink.scoring.constants import DECIMALS
from glosslink.scoring.terms import TermScorer


def candidates(lexicon: Lexicon, encode: Encode | None = None) -> Candidates:
    """Pairs of its concepts, each in both orders. A sense without a concept stands for one."""
    blocking = Duplicates()
    if (lexicon.senses["concept"] != "").any():
        found = concepts.candidates(lexicon, lexicon, blocking)
    else:
        found = blocking.candidates(lexicon, lexicon)
    both = found.left, found.right
    return blocking.completed(found, lambda: Profiles.of(*both, encode=encode, one_file=True))


def find(lexicon: Lexicon, model: Model) -> Outcome:
    """Each pair once. Its confidence is the probability that it is exact."""
    found = candidates(lexicon, model.config.scorer.sentence_encoder())
    pairs, equal = found.pairs, np.eye(len(RELATIONS))[EXACT]
    once = (pairs["left_id"] < pairs["right_id"]).to_numpy()
    scores, _ = TermScorer().predict((found, run.LOCAL.distribute), 0, None)
    exact = (scores.confidence * scores.relations[:, EXACT]).round(DECIMALS)[once]
    scores = Scores(exact, np.tile(equal, (len(exact), 1)))
    decisions = run.match(pairs.filter(once), scores, model.config.matcher, "concept")
    return Outcome(found.left, found.right, decisions, found.oversized)
