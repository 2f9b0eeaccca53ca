"""Train the scorer of the pairs that `--blocking meaning` adds: nearest.py SHARED DICTIONARIES

It takes the labelled pairs of labelled.py in which one dictionary has synsets. Most labelled
headwords are struck from that one, so a synset is left with its synonyms, or else is gone. A pair
that the search finds for a labelled sense is taken as no link unless it is labelled as one. The
figures that it prints are for each pair of dictionaries left out of training.

Those labels know only senses of one headword, not the relatives of a word that the search also
finds. So the relation is learned from `added/`, which has links that whole runs added.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path
from zlib import crc32

import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.special import expit

import glosslink
from glosslink.base.arrays import Array
from glosslink.blocking.meaning import Meaning
from glosslink.data.candidates import IDS, Candidates
from glosslink.data.lexicon import Lexicon
from glosslink.data.nodes import NODE
from glosslink.features import nearness
from glosslink.features.encoder import Encoded
from glosslink.features.meaning.learning import learn
from glosslink.features.nearness import bilingual
from glosslink.features.nearness.views import Views
from glosslink.pipeline.nearest import compared
from glosslink.scoring import nearest

HERE = Path(__file__).parent
SYNSETS = ("wordnet", "italwordnet")
OTHERS = 6_000  # unlabelled meanings of each dictionary, as rivals
KEPT = 0.25  # the share of headwords that stay, to show what alike names are worth
PENALTY = 0.5  # it spreads the weight over like features, of which a new field may lack one
LINKED = pl.col("relation") != "none"


def lot(texts: pl.Series) -> pl.Series:
    return pl.Series([crc32(text.encode()) / 2**32 for text in texts])


def sample(lexicon: Lexicon, labelled: pl.Series) -> Lexicon:
    senses = lexicon.senses.with_columns(node=NODE)
    wanted = senses.filter(pl.col("id").is_in(labelled.implode()))["node"]
    chosen = lot(senses["node"]) < OTHERS / senses["node"].n_unique()
    return replace(lexicon, senses=senses.filter(chosen | pl.col("node").is_in(wanted.implode())))


def examples(plain: Lexicon, synsets: Lexicon, labels: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """For each variant, the features and the `relation` of the labelled senses' candidates."""
    both = [sample(plain, labels["left_id"]), sample(synsets, labels["right_id"])]
    for end, lexicon in zip(IDS, both, strict=True):
        nodes = lexicon.senses.select(pl.col("id").alias(end), "node", "key")
        labels = labels.join(nodes, end).with_columns(pl.col("node").alias(end)).drop("node")
    keys = labels["key_right"].unique().sort()
    struck = pl.col("key").is_in(keys.filter(lot(keys) > KEPT).implode())
    both[1] = replace(both[1], senses=both[1].senses.filter(~struck))
    gold = labels.sort("relation").unique(IDS, keep="first").select(*IDS, "relation")

    views, found = Views.of(*both, learn([one.corpus() for one in both]), Encoded().encode), {}
    cheap = {name: parts for name, parts in views.parts.items() if name != "encoder"}
    for own in (views, replace(views, parts=cheap)):
        ends, _ = compared(own, labels.clear().select(IDS), Meaning())
        features = nearness.features(own, ends)
        ids = {name: own.meanings["node"].gather(end) for name, end in zip(IDS, ends, strict=True)}
        found[nearest.variant(features)] = (
            pl.DataFrame(features | ids)
            .join(gold, IDS, "left", maintain_order="left")
            .filter(pl.col("left_id").is_in(gold["left_id"].implode()))
            .with_columns(pl.col("relation").fill_null("none"))
        )
    return found


def as_given(left: Lexicon, right: Lexicon, labels: pl.DataFrame) -> pl.DataFrame:
    """The labelled pairs as the encoder alone sees them, which is alike across languages."""
    ends = Candidates(labels, left, right)
    texts = dict(
        zip(("left_definition", "right_definition"), ends.column("definition"), strict=True)
    )
    pairs = labels.with_columns(**texts, entry=0).drop_nulls()
    return pl.DataFrame(bilingual.features(pairs, Encoded().encode)).hstack(pairs[["relation"]])


def as_added(left: Lexicon, right: Lexicon, labels: pl.DataFrame) -> pl.DataFrame:
    """Without the margins, since a sample of the dictionaries lacks their rivals."""
    both = sample(left, labels["left_id"]), sample(right, labels["right_id"])
    views = Views.of(*both, learn([one.corpus() for one in both]))
    rows = views.meanings.with_row_index("row").explode("ids")
    ends = labels.select(pl.col(IDS).replace_strict(rows["ids"], rows["row"])).to_numpy().T
    return (
        pl.DataFrame(nearness.features(views, ends))
        .drop("^nearest.*$")
        .hstack(labels[["relation"]])
    )


def logistic(values: Array, truth: Array, weight: Array, least: float | None = 0) -> Array:
    """The bias, and then the weights. By default, more likeness is never worse."""
    terms = np.column_stack([np.ones(len(values)), values])

    def loss(slopes: Array) -> tuple[float, Array]:
        odds, shrunk = terms @ slopes, np.append(0, slopes[1:])
        error = weight @ (np.logaddexp(0, odds) - truth * odds) + PENALTY * shrunk @ shrunk
        return error, terms.T @ (weight * (expit(odds) - truth)) + 2 * PENALTY * shrunk

    bounds = [(None, None), *[(least, None)] * values.shape[1]]
    return minimize(loss, np.zeros(terms.shape[1]), jac=True, bounds=bounds).x


def fit(table: pl.DataFrame, added: pl.DataFrame | None = None) -> dict:
    """A larger pair of dictionaries counts more, by the root of its size."""
    # Case may name a link but not break it, as some dictionaries write no capitals.
    features = table.select(r"^\w+\.\w+$").with_columns(pl.col("^headwords.case$").clip(1))
    weight = table.select((5_000 / pl.len().over("pair")) ** 0.5).to_series().to_numpy()
    values, linked = features.to_numpy().astype(float), (table["relation"] != "none").to_numpy()
    slopes = logistic(values, linked, weight)
    usual = values[abs(slopes[0] + values @ slopes[1:]) < 1].mean(axis=0)
    link = np.append(slopes[0] + usual @ slopes[1:], slopes[1:])

    links, weight, least = table.filter(linked), weight[linked], 0
    if added is not None:  # there, alike names with unlike definitions tell of a relative
        links = pl.concat([features.clear(), added.filter(LINKED)], how="diagonal_relaxed")
        weight, least = np.ones(len(links)), None
    values = np.nan_to_num(links[features.columns].to_numpy() - usual)
    exact = (links["relation"] == "exact").to_numpy()
    relation = logistic(values, exact, weight, least)
    rows = np.column_stack([usual, link[1:], relation[1:]]).round(3).tolist()
    return {
        "bias": [round(link[0], 3), round(relation[0], 3)],
        "related": round(np.average(links["relation"] == "related", weights=weight * ~exact), 3),
        "features": dict(zip(features.columns, rows, strict=True)),
    }


def left_out(table: pl.DataFrame) -> pl.DataFrame:
    parts = []
    for (name,), own in table.group_by("pair", maintain_order=True):
        model = fit(table.filter(pl.col("pair") != name))
        odds = nearest.scored({column.name: column.to_numpy() for column in own}, model)["odds"]
        parts.append(own.with_columns(confidence=expit(odds.to_numpy())))
    made, exact = pl.col("confidence") >= 0.4, pl.col("relation") == "exact"
    rows = pl.concat(parts)
    return (
        pl.concat([rows, rows.with_columns(pair=pl.lit("all"))])
        .group_by("pair", maintain_order=True)
        .agg(
            links=made.sum(),
            promised=pl.col("confidence").filter(made).mean(),
            precision=LINKED.filter(made).mean(),
            exact_found=made.filter(exact).mean(),
        )
    )


def gathered(shared: Path, dictionaries: Path) -> dict[str, pl.DataFrame]:
    files = [*(shared / "whole/labels").glob("*.csv"), *HERE.glob("labels/*.csv")]
    sources = {f.stem: f for f in (*dictionaries.glob("*.csv"), *HERE.glob("dictionaries/*.csv"))}
    lexicons, tables = {}, {"standard": [], "best": [], "bilingual": []}
    for name in sorted({file.stem for file in files}):
        labels = pl.concat(pl.read_csv(file) for file in files if file.stem == name)
        sides = name.split("-")
        if sides[0] in SYNSETS:
            sides, labels = sides[::-1], labels.rename(dict(zip(IDS, IDS[::-1], strict=True)))
        lexicons |= {s: glosslink.read(sources[s]) for s in sides if s not in lexicons}
        left, right = (lexicons[side] for side in sides)
        found = examples(left, right, labels) if sides[1] in SYNSETS else {}
        for variant, table in (found | {"bilingual": as_given(left, right, labels)}).items():
            tables[variant].append(table.with_columns(pair=pl.lit(name)))
    tables["added"] = [
        as_added(*(lexicons[side] for side in file.stem.split("-")), pl.read_csv(file))
        for file in sorted(HERE.glob("added/*.csv"))
    ]
    return {variant: pl.concat(parts) for variant, parts in tables.items()}


def main(shared: Path, dictionaries: Path) -> None:
    tables = gathered(shared, dictionaries)
    added = tables.pop("added")
    for variant, table in tables.items():
        print(variant, left_out(table).write_csv(float_precision=2), sep="\n")
    models = {
        variant: fit(table, None if variant == "bilingual" else added)
        for variant, table in tables.items()
    }
    nearest.WEIGHTS.write_text(json.dumps(models, indent=1) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
