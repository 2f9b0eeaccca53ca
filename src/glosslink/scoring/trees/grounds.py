"""What moved a pair's score, by kind of evidence."""

import re

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.odds import expit, logit
from glosslink.features.grid import Grid
from glosslink.features.table import Features

# A feature belongs to the first kind whose pattern matches the start of its name.
GROUNDS = {
    "surroundings": r"support\.|synonyms_|\w+_(example|synonyms)|same_label",
    "contrast": "oppos|one_negates|negated|contradicted|numbers_|qualifiers_|replacement|"
    "words_replaced",
    "name": "case|names",
    "meaning": "learned_|english_|likeness|meaning|blend",
    "agreement": "agreement|lone_agreement|usual_|entries",
    "rivals": "linked|exact",
    "shape": r"senses|(full_)?length|core_words|mass|(clauses|phrases|labels|headword)\.|relative_|"
    "(first_)?rarity|centrality|nearest_sibling|is_|headword_",
    "wording": r"\w+(\.first|\.second)?$",
    "other": "",
}
EDGE = 1e-4


def groups(names: list[str]) -> Array:
    """A row for each feature, with a 1 for its kind."""
    matches = [[bool(re.match(pattern, name)) for pattern in GROUNDS.values()] for name in names]
    return np.eye(len(GROUNDS))[np.argmax(matches, axis=1)]


def moves(grid: Grid, features: Features, first: Array, second: Array, odds: Array) -> Array:
    """From the `first` pass's contributions, the agreement's to the `second`, and the log-`odds`
    before the rules: a column for each kind, and last the dictionaries' agreement.

    The second pass mostly repeats the first one's opinion, so only its change counts. What the
    agreement does not explain of that is the rivals' doing, where there are any.
    """
    found = dict(zip(GROUNDS, first, strict=True))
    change = _odds(expit(odds)) - _odds(features["linked"])
    ruled = _odds(features["confidence"]) - _odds(expit(odds))
    found["contrast"] += np.where(features.get("opposite", 0), ruled, 0)
    found["wording"] += np.where(features.get("opposite", 0), 0, ruled)
    agreement = np.where(grid.lone, change, second)
    found["agreement"] += agreement
    found["rivals"] += change - agreement
    return np.column_stack([*found.values(), features["agreement"]])


def table(moved: Array, own: Array, adjusted: Array, final: Array) -> pl.DataFrame:
    """`moves` as columns, with what other evidence, and then coarseness, made of the trees' `own`
    confidence."""
    columns = pl.DataFrame(moved, [*(f"by_{kind}" for kind in GROUNDS), "agreement"], orient="row")
    return columns.with_columns(
        pl.col("by_surroundings") + _odds(adjusted) - _odds(own),
        by_coarseness=_odds(final) - _odds(adjusted),
    )


def _odds(probability: Array) -> Array:
    return logit(probability, EDGE)
