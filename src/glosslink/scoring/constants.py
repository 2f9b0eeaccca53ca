"""The numbers that shape scores, other than a model's weights and settings.

Those of the features are in `features/constants.py`. Unless a comment says otherwise, a value was
chosen among a few by the results on pairs of dictionaries that training left out.
"""

DECIMALS = 4  # of a probability, so that the last bits of a sum never decide between two pairs
CERTAIN = 1e-4  # a probability that is nearer to 0 or 1 counts as this near, in log-odds

# The trees.
SECOND_PASS_FROM = 0.05  # a pair that the first pass puts lower keeps that score; most pairs do
KNOWN_DOUBT = 0.005  # a decided pair enters the second pass with a probability this near to 0 or 1

# Multiplies the odds where two headwords are only spelled alike. Set by judgement.
GUESSED_HEADWORD_ODDS = 1 / 2

# Pairing by meaning. Both are set by judgement.
SAME_ID = 0.99  # the probability that two concepts with one id are the same
SETTLED = 0.4  # from this probability, an exact link under a headword rules out its rivals

# Learning from an editor's decisions.
PRIOR_SPREADS = (0.3, 0.9, 2.7)  # standard deviations, for usual dictionaries up to unusual ones
# The decided entries at which a correction has half its strength. Most relations are too rare for
# a few entries to show.
HALF_STRENGTH_LINKS, HALF_STRENGTH_RELATIONS = 5, 80
KNOTS = (-4, -2, 0, 2)  # log-odds, each with a correction of its own
# If more of the known links lie in half-decided entries, the user gave links without rejections.
LINKS_ONLY_SHARE = 0.1
