"""Shared headwords with definitions in two languages: bilingual.py WORDNET.csv

learner-german.csv is a model-written translation of some entries of a training dictionary. They
are linked to WordNet in English and in German, and scored on their model-labelled links.
"""

import sys
from pathlib import Path

import polars as pl

import glosslink

HERE = Path(__file__).parent
IDS = ["left_id", "right_id"]

german = pl.read_csv(HERE / "learner-german.csv")
english = pl.read_csv(HERE.parent / "recipes/dictionaries/learner.csv").join(german, "id", "semi")
english = english.select("id", "headword", "pos", "definition")
wordnet = pl.read_csv(sys.argv[1])
words = pl.col("headword").str.to_lowercase().is_in(english["headword"].implode())
wordnet = wordnet.filter(words.any().over("concept_id"))
gold = pl.read_csv(HERE.parent / "recipes/labels/learner-wordnet.csv")
gold = gold.filter(pl.col("left_id").is_in(german["id"].implode()), pl.col("relation") != "none")

for model in ("standard", "best"):
    for language, left in (("English", english), ("German", english.update(german, on="id"))):
        links = glosslink.link(left, wordnet, model=model).to_polars()
        right = links.join(gold, IDS, "semi")
        print(
            f"{model}, {language}: precision {len(right) / max(len(links), 1):.2f}, "
            f"recall {len(right) / len(gold):.2f} of {len(gold)}, senses with a true link found "
            f"{right['left_id'].n_unique() / gold['left_id'].n_unique():.2f}"
        )
