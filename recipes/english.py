"""Make the English word vectors, and what tells opposites by them: english.py DICTIONARIES OUT

A sum of word vectors learns to stand in for a sentence encoder's reading of each definition, and
to pick out the word that it defines. The encoder's vectors are kept in DICTIONARIES; they take
about 15 minutes on one core. New vectors are a new feature set.
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl
import torch
from scipy import sparse
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, normalize
from transformers import AutoModel, AutoTokenizer

import glosslink
from glosslink.data.lexicon import Lexicon
from glosslink.features.cleaning import gist
from glosslink.features.constants import EQUAL_WORDS_LOG_ODDS

TEACHER = "sentence-transformers/all-mpnet-base-v2"
REVISION = "e8c3b32edf5434bc2275fc9bab85f82640a19130"
WIDTH, WHITENING = 128, 0.12
STEPS, BATCH, RATE = 700, 1024, 0.01
DEFINING, ANCHOR, TEMPERATURE = 0.2, 0.3, 0.07
AXES, DECAY = 24, 6e-5


def taught(texts: pl.Series, kept: Path) -> np.ndarray:
    if not kept.exists():
        model = AutoModel.from_pretrained(TEACHER, revision=REVISION, dtype=torch.bfloat16)
        ids = AutoTokenizer.from_pretrained(TEACHER, revision=REVISION)(
            texts.to_list(), truncation=True, max_length=32
        )
        tokens = pl.DataFrame({"ids": ids["input_ids"]}).with_row_index()
        vectors = np.zeros((len(texts), model.config.hidden_size), np.float16)
        for (length,), alike in tokens.group_by(pl.col("ids").list.len()):
            for batch in alike.iter_slices(1024 // length):
                with torch.inference_mode():
                    states = model(torch.tensor(batch["ids"].to_list())).last_hidden_state
                vectors[batch["index"]] = normalize(states.float().mean(1)).numpy()
        np.save(kept, vectors)
    vectors = np.load(kept).astype(np.float32)
    return vectors - vectors.mean(axis=0)


def split(texts: pl.Series) -> pl.Series:
    return texts.str.to_lowercase().str.extract_all("[a-z]+")


def bags(texts: pl.Series, words: pl.Series) -> sparse.csr_array:
    uses = split(texts).to_frame("word").with_row_index("text").explode("word").drop_nulls()
    weight = 1 / (1 + uses.select(pl.int_range(pl.len()).over("text")).to_series() / 20)
    places = uses["text"].to_numpy(), words.search_sorted(uses["word"]).to_numpy()
    return sparse.csr_array(
        (weight.to_numpy().astype(np.float32), places), (len(texts), len(words))
    )


def distilled(senses: pl.DataFrame, words: pl.Series, folder: Path) -> np.ndarray:
    definitions = gist(senses["definition"])
    glosses = definitions.unique().sort()
    gloss = glosses.search_sorted(definitions).to_numpy()
    defining, defined = bags(glosses, words), bags(senses["headword"], words)
    goals, alone = taught(glosses, folder / "glosses.npy"), taught(words, folder / "words.npy")
    variance, axes = (part[..., -WIDTH:] for part in np.linalg.eigh(np.cov(goals.T)))
    projection = (axes * variance**-WHITENING).astype(np.float32)
    goals, alone = (normalize(torch.tensor(rows @ projection)) for rows in (goals, alone))

    # A word starts between the encoder's vector for it and those for its definitions.
    idf = np.log(len(glosses) / (np.bincount(defining.indices, minlength=len(words)) + 1))
    start = normalize(alone + normalize(torch.tensor(defined.T @ goals.numpy()[gloss])))
    table = start * torch.tensor(idf[:, None] / 10).float()
    sums = torch.nn.EmbeddingBag.from_pretrained(table, freeze=False, mode="sum", sparse=True)
    optimiser, random = torch.optim.SparseAdam(sums.parameters()), np.random.default_rng(0)

    def embed(bag: sparse.csr_array) -> torch.Tensor:
        used, starts = torch.tensor(bag.indices).long(), torch.tensor(bag.indptr[:-1]).long()
        return normalize(sums(used, starts, per_sample_weights=torch.tensor(bag.data)))

    def confusion(one: torch.Tensor, other: torch.Tensor) -> torch.Tensor:
        return cross_entropy(one @ other.T / TEMPERATURE, torch.arange(len(one)))

    for step in range(STEPS):
        optimiser.param_groups[0]["lr"] = RATE * (1 - step / STEPS)
        rows = random.integers(len(senses), size=BATCH)
        texts, goal = defining[gloss[rows]], goals[gloss[rows]]
        text, headword = embed(texts), embed(defined[rows])
        used = torch.tensor(np.unique(texts.indices)).long()
        loss = -(text * goal).sum(1).mean()
        loss += DEFINING * (confusion(text, headword) + confusion(headword, goal)) / 2
        loss -= ANCHOR * (normalize(sums(used[:, None])) * start[used]).sum(1).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    return sums.weight.detach().numpy()


def inflected(pairs: pl.DataFrame, words: pl.Series) -> pl.DataFrame:
    """The pairs of `source` and `target`, also with the usual endings, where both are `words`."""
    both = pl.col("source", "target")
    forms = [
        both,
        both + "s",
        both + "ly",
        *(both.str.strip_suffix("e") + end for end in ("ing", "ed", "er")),
    ]
    pairs = pl.concat(pairs.select(form) for form in forms).unique()
    return pairs.filter(pl.all_horizontal(both.is_in(words.implode()), both.str.len_chars() > 1))


def antonyms(wordnet: Lexicon, column: str) -> pl.DataFrame:
    """WordNet's pairs of antonyms, with this column of each sense."""
    ends = pl.col("source", "target").replace(wordnet.senses["id"], wordnet.senses[column])
    return wordnet.relations.filter(relation="antonym").select(ends)


def opposites(wordnet: Lexicon, words: pl.Series) -> pl.DataFrame:
    """Each word's antonyms. Stored models look words up in this list."""
    pairs = inflected(antonyms(wordnet, "key"), words)
    return pairs.group_by(word="source").agg(opposites=pl.col("target").sort())


def word_pairs(wordnet: Lexicon, words: pl.Series) -> pl.DataFrame:
    """Pairs of synonyms and of opposites. The synonyms of two antonyms are opposites too, with half
    the `weight`. Words weigh more the more definitions use them."""
    uses = split(wordnet.senses.unique("concept")["definition"]).explode().value_counts()
    common, count = uses.filter(pl.col("count") >= 2).drop_nulls()
    lemmas = wordnet.senses.filter(pl.col("key").is_in(common.implode()))["concept", "key"]

    def of_synsets(pairs: pl.DataFrame) -> pl.DataFrame:
        for end in ("source", "target"):
            pairs = pairs.join(lemmas, left_on=end, right_on="concept")
            pairs = pairs.drop(end).rename({"key": end})
        return inflected(pairs, common)

    same = lemmas.select(source="concept", target="concept").unique()
    kinds = [
        of_synsets(same).with_columns(opposite=False, weight=1),
        of_synsets(antonyms(wordnet, "concept")).with_columns(opposite=True, weight=1),
        inflected(antonyms(wordnet, "key"), words).with_columns(opposite=True, weight=2),
    ]
    pairs = pl.concat(kinds).filter(pl.col("source") < pl.col("target"))
    rarer = pl.min_horizontal(pl.col("source", "target").replace_strict(common, count, default=1))
    pairs = pairs.group_by("source", "target").max().with_columns(pl.col("weight") * rarer.log1p())
    return pairs.sort("source", "target")


def axes(pairs: pl.DataFrame, words: pl.Series, vectors: np.ndarray) -> np.ndarray:
    """What `opposition` reads: directions that tell the opposite `pairs` from the others."""
    rows = normalize(torch.tensor(vectors).float())
    left, right = (rows[words.search_sorted(pairs[end]).to_list()] for end in ("source", "target"))
    opposite, weight = (torch.tensor(pairs[c].to_list()).float() for c in ("opposite", "weight"))
    differences, weight = left - right, weight / weight.mean()

    torch.manual_seed(0)
    found = (0.1 * torch.randn(2, WIDTH, AXES)).requires_grad_()
    optimiser = torch.optim.Adam([found], lr=0.03)
    for _ in range(300):
        of_opposites, of_synonyms = ((differences @ found) ** 2).sum(2)
        odds = of_opposites - of_synonyms + EQUAL_WORDS_LOG_ODDS
        loss = binary_cross_entropy_with_logits(odds, opposite, weight)
        optimiser.zero_grad()
        (loss + DECAY * (found**2).sum()).backward()
        optimiser.step()
    return found.detach().numpy()


def main(folder: Path, out: Path) -> None:
    senses = pl.read_csv(folder / "wordnet.csv", infer_schema=False).fill_null("")
    text = pl.concat([senses[column] for column in ("headword", "definition", "example")])
    words = split(text).explode().drop_nulls().unique().sort()
    vectors = distilled(senses, words, folder)
    weight = np.abs(vectors).max(axis=1) / 31  # six bits lose nothing, and pack better
    np.save(out / "vectors.npy", (vectors / weight[:, None]).round().astype(np.int8))
    wordnet = glosslink.read("/usr/share/wordnet")
    directions = axes(word_pairs(wordnet, words), words, np.load(out / "vectors.npy"))
    np.save(out / "opposition.npy", directions)
    table = pl.DataFrame({"word": words, "weight": weight})
    table = table.join(opposites(wordnet, words), "word", "left", maintain_order="left")
    table.write_parquet(out / "words.parquet")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
