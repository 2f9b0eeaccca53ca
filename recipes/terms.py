"""Train the scorer of terms: terms.py SHARED DICTIONARIES [left-out]

With `left-out` it writes nothing, and prints the figures of each mapped pair and classification,
from forests that saw nothing of that pair.
"""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import lightgbm
import mappings
import numpy as np
import polars as pl
from mappings import Mapping

from glosslink.base.arrays import Array
from glosslink.data.candidates import IDS
from glosslink.data.labels import BROADER, EXACT, LABELS, NARROWER, NONE, RELATED
from glosslink.data.lexicon import in_different_languages
from glosslink.features import terms
from glosslink.models.config import Config
from glosslink.pipeline import duplicates, run
from glosslink.scoring.terms import FOLDER, Measured
from glosslink.scoring.trees.forest import Forest
from glosslink.scoring.trees.training import without_statistics

TREES = {"first": 60, "exact": 200, "narrower": 120, "related": 40}
# Unlinked pairs are sampled by their weight, and this share of that if they lag so far behind.
EASY, SAMPLED = -0.1, 0.3
ADDED = 4  # the weight of the labels in added/, which alone tell a word's relatives from its equals
THRESHOLD = 0.4
# More of these never makes a pair less likely to be exact, or never more.
RISING = (
    *("headwords.same", "headwords.spelling", "headwords.letters", "headwords.all_letters"),
    *("meaning.names", "meaning.definitions", "meaning.whole", "meaning.closest"),
    *("wording.definitions", "nearest.lead", "nearest.name_lead", "hierarchy.parents"),
    "hierarchy.children_linked",
)
FALLING = (
    *("headwords.unmatched", "headwords.head_lost", "meaning.unmatched", "hierarchy.unmatched"),
    *(
        "contrast.code",
        "contrast.negation",
        "contrast.opposites",
        "contrast.prefix",
        "contrast.any",
        "contrast.definitions",
        "contrast.modifier",
        "hierarchy.narrowed",
    ),
    *("nearest.rival", "nearest.crowd", "hierarchy.parent_is_other"),
)


@dataclass(frozen=True)
class Example:
    """A mapping's candidates, with their labels."""

    source: str
    name: str
    measured: Measured
    label: Array
    known: Array  # in shape (2, pairs): whether the label is sure, as seen from each end
    weight: Array  # 0 for a pair that is not in the sample
    links: Array  # the number of the judged left terms' links of each relation


def example(mapping: Mapping, config: Config) -> Example:
    if len(mapping.lexicons) == 1:
        found = duplicates.candidates(mapping.lexicons[0], config.scorer.sentence_encoder())
    else:
        found = run.pair(*mapping.lexicons, config)
    measured, nodes = Measured.of(found), found.meanings.table["node"]
    pairs = pl.DataFrame({end: nodes[rows] for end, rows in zip(IDS, measured.ends, strict=True)})
    relation = pairs.join(mapping.gold, IDS, "left", maintain_order="left")["relation"]
    label = relation.fill_null("none").cast(pl.Enum(LABELS)).to_physical().to_numpy()
    judged = np.stack(
        [end.is_in(own.implode()) for end, own in zip(pairs, mapping.judged, strict=True)]
    )
    known = judged | relation.is_not_null().to_numpy()
    # A larger mapping counts more, but only by the root of its size.
    weight = mapping.weight * (500 / max(100, (label != NONE).sum())) ** 0.5
    easy = measured.features["nearest.lead"].min(axis=0) < EASY
    share = np.where(label == NONE, weight * np.where(easy, SAMPLED, 2), 1).clip(max=1)
    weights = weight / share * (np.random.default_rng(0).random(len(label)) < share)
    gold = mapping.gold.filter(pl.col("left_id").is_in(mapping.judged[0].implode()))
    links = np.array([(gold["relation"] == name).sum() for name in LABELS[:NONE]])
    if not mapping.lexicons[0].is_vocabulary:
        weights[known[0] & ~judged.any(axis=0)] *= ADDED
    weights[label != NONE] *= mapping.links
    weights[label == EXACT] *= mapping.equals
    return Example(mapping.source, mapping.name, measured, label, known, weights, links)


def examples(found: Iterable[Mapping]) -> dict[str, list[Example]]:
    """For each model. Only `best` can map two languages."""
    configs = {
        name: Config().updated(name).updated({"blocking": {"name": "meaning"}})
        for name in ("standard", "best")
    }
    made: dict[str, list[Example]] = {name: [] for name in configs}
    for mapping in found:
        if not in_different_languages(mapping.lexicons[0], mapping.lexicons[-1]):
            made["standard"].append(example(mapping, configs["standard"]))
        made["best"].append(
            example(mapping, configs["best"]) if mapping.encoded else made["standard"][-1]
        )
    return made


def fit(given: Sequence[Example]) -> dict[str, Forest]:
    first = grow("first", given)
    placed = [replace(one, measured=one.measured.in_context(first)) for one in given]
    return {"first": first} | {name: grow(name, placed) for name in TREES if name != "first"}


def grow(forest: str, given: Sequence[Example]) -> Forest:
    """Each pair is read from both its ends."""
    names = [
        column
        for name, values in given[0].measured.features.items()
        for column in ([name] if values.ndim == 1 else [f"{name}.own", f"{name}.other"])
    ]
    parts = []
    for one in given:
        inexact = one.label != EXACT
        for side, narrower in enumerate((NARROWER, BROADER)):
            target, known = {
                "narrower": (narrower, one.known[side] & inexact),
                "related": (RELATED, one.known.any(axis=0) & inexact),
            }.get(forest, (EXACT, one.known.any(axis=0)))
            rows = np.flatnonzero(known & (one.weight > 0))
            if target == EXACT or not one.name.endswith("duplicates"):
                columns = terms.seen_from(one.measured.features, names, side, rows)
                parts.append((columns.T, one.label[rows] == target, one.weight[rows]))
    columns, targets, weights = map(np.concatenate, zip(*parts, strict=True))
    signs = [name.startswith(RISING) - name.startswith(FALLING) for name in names]
    parameters = {
        "objective": "binary",
        "learning_rate": min(20 / TREES[forest], 0.2),
        "num_leaves": 31,
        "min_data_in_leaf": 50,
        "min_sum_hessian_in_leaf": 1,
        "feature_fraction": 0.4,
        "lambda_l2": 8,
        "max_bin": 63,
        "monotone_constraints": signs if forest in ("first", "exact") else [],
        "monotone_constraints_method": "intermediate",
        "num_threads": 1,
        "deterministic": True,
        "force_col_wise": True,
        "verbose": -1,
    }
    data = lightgbm.Dataset(columns, targets, weight=weights, feature_name=names)
    return Forest.of(without_statistics(lightgbm.train(parameters, data, TREES[forest])))


def figures(one: Example, forests: dict[str, Forest]) -> dict[str, str | float]:
    """On the pairs of the judged left terms. A true link that is no candidate counts as missed."""
    own = one.known[0]
    found = one.measured.in_context(forests["first"]).probabilities(forests)[own]
    label, named = one.label[own], found.argmax(axis=1)
    if one.name.endswith("duplicates"):
        found, named = found[:, [EXACT]], np.full(len(label), EXACT)
    made, true = found.sum(axis=1) >= THRESHOLD, label != NONE
    exact = made & (named == EXACT)
    return {
        "source": one.source,
        "input": one.name,
        "F": 2 * (made & true).sum() / max(made.sum() + one.links.sum(), 1),
        "precision": true[made].sum() / max(made.sum(), 1),
        "exact F": 2 * (label[exact] == EXACT).sum() / max(exact.sum() + one.links[EXACT], 1),
        "relations": (named == label)[made & true].sum() / max((made & true).sum(), 1),
        "always exact": (label[made] == EXACT).sum() / max((made & true).sum(), 1),
    }


def left_out(given: Sequence[Example], folds: int = 4) -> pl.DataFrame:
    sources, rows = list(dict.fromkeys(one.source for one in given)), []
    for fold in range(folds):
        held = sources[fold::folds]
        forests = fit([one for one in given if one.source not in held])
        rows += [figures(one, forests) for one in given if one.source in held and one.links.any()]
    return pl.DataFrame(rows).group_by("source", "input", maintain_order=True).mean().sort("source")


def save(model: str, forests: dict[str, Forest]) -> None:
    (FOLDER / model).mkdir(exist_ok=True)
    for name, forest in forests.items():
        (FOLDER / model / f"{name}.txt").write_text(forest.text, newline="\n")


def main(shared: str, dictionaries: str, only_figures: str = "") -> None:
    for model, given in examples(mappings.gathered(Path(shared), Path(dictionaries))).items():
        if only_figures:
            print(model, left_out(given).write_csv(float_precision=2), sep="\n")
        else:
            save(model, fit(given))


if __name__ == "__main__":
    main(*sys.argv[1:])
