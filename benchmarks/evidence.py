"""What examples, labels, synonyms and relations add to definitions, as Markdown tables.

evidence.py                    two damaged copies of WordNet
evidence.py GOLD GCIDE MODEL   MWSA's WordNet-Webster pairs, with a model that has not seen them
"""

import sys
import time
from dataclasses import replace

import copies
import numpy as np
import polars as pl
from rapidfuzz import fuzz, process

import glosslink
from glosslink.data.candidates import Candidates
from glosslink.data.nodes import NODE
from glosslink.data.scores import Scores
from glosslink.features.cleaning import clean
from glosslink.features.structure.support import EVIDENCE, adjusted, measured
from glosslink.learning import datasets
from glosslink.matching.threshold import choose


def damaged(wordnet, side, rng):
    """The two sides have different examples, and lose or garble the rest independently."""
    copy = copies.without_relations(copies.without_senses(wordnet, 0.15, rng), 0.5, rng)
    examples = pl.col("example").str.split("; ").list.gather_every(2, side).list.join("; ")
    labels = _blanked("labels", copies.draws(copy.senses["concept"], rng) < 0.3)
    copy = copies.changed(copies.garbled(copy, 0.45, rng), example=examples, labels=labels)
    return copies.renamed(copy, rng) if side else copy


def unrelated(lexicon, rng):
    """The senses of each word trade their evidence at random."""
    senses = lexicon.senses.with_columns(lot=rng.random(len(lexicon.senses)))
    traded = pl.col("example", "labels", "concept").sort_by("lot").over("key", "pos")
    between_concepts = pl.col("source").is_in(senses["concept"].implode())
    relations = lexicon.relations.filter(between_concepts)
    return replace(lexicon, senses=senses.with_columns(traded).drop("lot"), relations=relations)


def sparse(lexicon, rng):
    """One sense in twenty keeps its evidence."""
    lost = copies.draws(lexicon.senses.select(NODE).to_series(), rng) >= 0.05
    columns = {name: _blanked(name, lost) for name in ("example", "labels", "concept")}
    lexicon = copies.changed(lexicon, **columns)
    return copies.with_senses(lexicon, lexicon.senses)


def _blanked(column, where):
    return pl.when(pl.Series(where)).then(pl.lit("")).otherwise(column)


def by_definitions(found, model):
    blank = dict.fromkeys(("example", "labels", "concept"), pl.lit(""))
    left, right = (
        replace(copies.changed(side, **blank), relations=side.relations.clear())
        for side in (found.left, found.right)
    )
    return model.scorer.score(Candidates(found.pairs, left, right))


def quality(scores, linked):
    """F at the threshold that a run would choose, and log loss."""
    found = scores.confidence >= choose(scores, 0.38, 0.55)
    right = np.where(linked, scores.confidence, 1 - scores.confidence).clip(1e-4)
    return 2 * (found & linked).sum() / (found.sum() + linked.sum()), -np.log(right).mean()


def report(found, linked, model):
    scores, rng = by_definitions(found, model), np.random.default_rng(0)
    print(f"{len(linked):,} pairs, {linked.sum():,} links\n")
    print("| Evidence | F | Log loss | CPU seconds |\n|---|--:|--:|--:|")
    print("| Definitions alone | {:.3f} | {:.4f} | |".format(*quality(scores, linked)))
    runs = {f"With {kind}": (found, [kind]) for kind in EVIDENCE} | {"With all": (found, [])}
    for change in (unrelated, sparse):
        runs[f"With all, {change.__name__}"] = replace(found, right=change(found.right, rng)), []
    for name, (candidates, kinds) in runs.items():
        start = time.process_time()
        confidence = adjusted(candidates.pairs, scores.confidence, measured(candidates, kinds))
        seconds = time.process_time() - start
        if confidence is not scores.confidence:
            f, loss = quality(Scores(confidence, scores.relations), linked)
            print(f"| {name} | {f:.3f} | {loss:.4f} | {seconds:.1f} |", flush=True)


def on_copies():
    wordnet, rng, model = copies.wordnet(), np.random.default_rng(1), glosslink.Model.load()
    left, right = (damaged(wordnet, side, rng) for side in range(2))
    pairs = model.config.blocking.pairs(left, right)
    report(Candidates(pairs, left, right), copies.truth(pairs, left, right), model)


def restored(lexicon, source):
    """Give each sense the examples and labels of the source's sense that reads most like it."""
    entries = (
        source.join(lexicon.senses, "key", "semi").sort("id").partition_by("key", as_dict=True)
    )
    rows = []
    for key, text in lexicon.senses["key", "definition"].iter_rows():
        entry = entries.get((key,), source.clear())
        texts = entry["definition"].str.to_lowercase().to_list()
        best = process.extractOne(text, texts, scorer=fuzz.ratio, score_cutoff=70)
        rows.append(entry["example", "labels"].row(best[2]) if best else ("", ""))
    example, labels = map(pl.Series, zip(*rows, strict=True))
    return copies.changed(lexicon, example=example, labels=labels)


def on_gold(gold, gcide, model):
    (data,) = datasets.load(gold)
    webster = glosslink.read(gcide).senses
    webster = webster.with_columns(clean(webster["definition"])["labels"])
    left, right = restored(data.left, copies.wordnet().senses), restored(data.right, webster)
    linked = (data.pairs["label"] != "none").to_numpy()
    report(Candidates(data.pairs, left, right), linked, glosslink.Model.load(model))


if __name__ == "__main__":
    on_gold(*sys.argv[1:]) if sys.argv[1:] else on_copies()
