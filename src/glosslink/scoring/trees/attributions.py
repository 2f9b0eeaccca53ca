"""Attributions: how much each kind of evidence added to a pair's log-odds."""

import re

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.base.odds import expit, logit
from glosslink.features.block import Features
from glosslink.features.grid import Grid
from glosslink.scoring.constants import CERTAIN

# A feature belongs to the first kind whose pattern matches the start of its name.
KINDS = {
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
COLUMNS = [*(f"by_{kind}" for kind in KINDS), "agreement"]


def groups(features: list[str], kinds: list[str]) -> Array:
    """A matrix of these features by these kinds, with a 1 where a feature belongs."""
    own = [next(kind for kind in KINDS if re.match(KINDS[kind], name)) for name in features]
    return (np.array(own)[:, None] == kinds).astype(float)


def combined(grid: Grid, features: Features, first: Array, second: Array, odds: Array) -> Array:
    """The `COLUMNS` for each pair. `first` has the first pass's attributions by kind, `second` what
    `agreement` added in the second pass, and `odds` that pass's result.

    The second pass mostly repeats the first, so only its change counts. What agreement does not
    explain of that change is put down to the rivals, where there are any.
    """
    found = dict(zip(KINDS, first, strict=True))
    change = _log_odds(expit(odds)) - _log_odds(features["linked"])
    by_stored_rules = _log_odds(features["confidence"]) - _log_odds(expit(odds))
    found["contrast"] += np.where(features.get("opposite", 0), by_stored_rules, 0)
    found["wording"] += np.where(features.get("opposite", 0), 0, by_stored_rules)
    agreement = np.where(grid.lone, change, second)
    found["agreement"] += agreement
    found["rivals"] += change - agreement
    return np.column_stack([*found.values(), features["agreement"]])


def table(attributed: Array, by_trees: Array, supported: Array, final: Array) -> pl.DataFrame:
    """The `combined` attributions as a table. It adds the two corrections after the trees, from the
    confidence before them, between them and after them."""
    return pl.DataFrame(attributed, COLUMNS, orient="row").with_columns(
        pl.col("by_surroundings") + _log_odds(supported) - _log_odds(by_trees),
        by_coarseness=_log_odds(final) - _log_odds(supported),
    )


def _log_odds(probability: Array) -> Array:
    return logit(probability, CERTAIN)
