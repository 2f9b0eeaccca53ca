"""The numbers that shape the values of the released feature sets.

Trained models depend on every one of them, so none may change: a better value belongs to a new set.
Unless a comment says otherwise, a value was chosen among a few by the scores of left-out pairs.
"""

# How much of a text is read. Definitions say the most at their start; quotations come later.
DEFINITION_CHARACTERS = 600
DEFINITION_WORDS = 60
CONTEXT_CHARACTERS = 200  # of an example, a list of synonyms or a parent's definition
MAX_SYNONYMS = 12
MAX_PARTS = 5  # later clauses, or phrases, of a definition count as one
CORE_WORDS = 25  # the first words of a definition, which `wording.v1` compares letter by letter
MAX_REFERENCE_SENSES = 8  # "See X" is not followed if X has more: it would say too little

# The weight of a word.
MAX_IDF = 5.5  # rarer than one gloss in 250, words count alike in small and large dictionaries
COMMON_IDF = 2  # a word in over one gloss in seven is too common to tell anything
FEW_GLOSSES = 12  # a word in no more glosses may seem common or rare by chance
PRIOR_GLOSSES = 20  # counts are smoothed as if so many more glosses were added
# The share of those added glosses that has any given word: of up to three letters, and of more.
SHORT_WORD_SHARE, LONG_WORD_SHARE = 0.1, 0.005
PROMINENCE = (0.3, 0.6, 1.0)  # after the first sentence; in its brackets; in the rest of it
WEIGHT_BY_LETTERS = (0, 0, 0, 0.2, 0.6, 1)  # where idf is not used: short words are function words

# Matching words by their character n-grams.
MIN_WORD_COSINE = 0.1  # less is chance
COMPOUND_LETTERS = 15  # a longer word may be a compound, so its middle is matched too
# For each n-gram of a word: its size, the fewest letters that the word must have, and 1 if it is
# taken from the word's end, not its start.
END_GRAMS = ((4, 1, 0), (6, 3, 0), (5, 5, 1))

# A pair competes with its rivals, and with "no counterpart", in a softmax. These are the scores
# of "no counterpart", on the scale of each measure.
NO_LINK_WORDING, NO_LINK_BLEND, NO_LINK_ENCODER = 0.15, 0.2, 0.3

# Learning word vectors from the dictionaries.
MIN_DEFINITIONS = 300  # fewer teach nothing
LEARNED_LETTERS = 6  # words that start with the same letters share a vector, as inflections do
LEARNED_CHARACTERS = 160  # of each definition
MAX_CONTEXT_SHARE = 0.03  # a word in a larger share of the definitions is no context for others
HEADWORD_WEIGHT = 3  # a headword with a word of its definition counts as so many co-occurrences
MIN_PMI = 1.5  # weaker associations are mostly noise, and would slow the SVD
OWN_DEFINITIONS_WEIGHT = 0.7  # of a word's own definitions in its vector
DIMENSIONS = 128
# The most senses of each dictionary, the most words, and the dimensions. They bound the time.
LEARNING_LIMITS = 150_000, 50_000, DIMENSIONS
ENGLISH_LEARNING_LIMITS = 25_000, 12_000, DIMENSIONS // 2  # the shipped vectors do most there

# Comparing senses by vectors. In their blend, the wording has the weight 1.
ENGLISH_WEIGHT, ENCODER_WEIGHT = 1.5, 1.7
STORED_ENCODER_SHARE = 0.375  # of the blend, in the encoder's sets for stored models
CONTEXT_WEIGHTS = {"example": 0.35, "synonyms": 0.5, "heading": 0.4}  # the definition has 1
USUAL_ENCODER_COSINE = 0.3  # of two senses of one word; it stands in for a rival where none is
CHANCE_ENCODER_COSINE = 0.2  # of senses of different words, in a language that the encoder knows
PRIOR_HEADWORDS = 5  # an input's own chance cosine is smoothed as if so many more had that one
EQUAL_WORDS_LOG_ODDS = -3  # the intercept of the classifier in `english_vectors.opposition`
MAX_DIFFERING_WORDS = 7  # two definitions with more words apart are not a near miss

# The null sample: definitions of different headwords, whose cosines show what chance gives.
NULL_SAMPLE = 200  # how many entries are sampled, or how many definitions of each side
NULL_PER_ENTRY = 3  # definitions from one side of one entry, so that no large entry fills it
# A small sample is smoothed as if each side had so many more definitions, with no common direction
# and this standard deviation of their cosines.
PRIOR_DEFINITIONS, PRIOR_DEVIATION = 20, 0.09

# The language of the definitions.
ENGLISH_SHARE = 0.7  # of each side's words that the English vectors must have
MIN_WORDS_FOR_LANGUAGE = 200  # on each side, to tell two languages apart
MIN_COSINE_OF_ONE_LANGUAGE = 0.2  # between the two sides' counts of words

# A stock phrase defines at least so many headwords or concepts: this share of the number of
# entries, clipped to these bounds.
STOCK_SHARE, STOCK_MEANINGS = 0.02, (4, 30)

# Statistics of the two whole dictionaries. Each is smoothed, since an input may have one entry.
ENOUGH_ENTRIES = 20  # the feature `entries` stops here: it only says whether to trust the others
PRIOR_SENSES = 3  # so many senses are added, and half of them have a counterpart
PRIOR_PAIRS = 10  # so many runners-up and best pairs are added, with this `likeness`, `similarity`:
USUAL_RUNNER_UP, USUAL_BEST = (0.17, 0.05), (0.45, 0.25)
