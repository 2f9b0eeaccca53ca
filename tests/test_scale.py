"""Large inputs and clusters give the links of the plain run."""

import json
import os
import random
import signal
from pathlib import Path

import polars as pl
import pytest
from distributed import Client, LocalCluster
from renderings import RENDERINGS, Entries
from test_docs import test_examples_run as run_examples

import glosslink
from glosslink import GlosslinkError, formats
from glosslink.data import lexicon, sampling
from glosslink.features import constants, stage
from glosslink.pipeline import cluster


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as workers,
        Client(workers) as client,
    ):
        yield client


@pytest.fixture
def pair(folder, mwsa, monkeypatch):
    """A folder of Parquet without ids, and Kaikki's lines with many headwords of their own."""
    monkeypatch.setattr(stage, "BLOCK_PAIRS", 200)
    monkeypatch.setattr(cluster, "PIECE", 100_000)
    left, right = mwsa("italian")
    Path("left").mkdir()
    twice = pl.concat([left, left.head(3)]).drop("id")
    for number, part in enumerate(twice.iter_slices(len(twice) // 3 + 1)):
        part.write_parquet(f"left/part-{number}.parquet")
    others = right.with_columns(pl.col("id", "headword") + "zz")
    table = pl.concat([right, others]).with_columns(example=pl.lit(""))
    RENDERINGS["padded-kaikki.jsonl"](Entries(table), Path("right.jsonl"))
    return "left", "right.jsonl"


def same(found, plain):
    assert len(plain) > 10
    assert found.to_polars().equals(plain.to_polars())
    assert found.to_polars(with_none=True).equals(plain.to_polars(with_none=True))
    assert found.right.sifted or found.unmatched().equals(plain.unmatched())


@pytest.mark.parametrize("format", ["tsv", "parquet", "jsonl", "tei.xml", "items.json"])
def test_of_a_large_file_only_what_can_pair_is_kept(folder, monkeypatch, format):
    table = pl.read_csv("harbour.csv").with_columns(pl.col("headword").str.to_uppercase() + "²")
    others = (table.with_columns(pl.col("id", "headword") + letter) for letter in "abcdefgh")
    RENDERINGS[format](Entries(pl.concat([table, *others])), folder / "large")
    small = pl.read_csv("harbour.csv").filter(pl.col("headword") != "net")
    plain = glosslink.link(small, "large")
    monkeypatch.setattr(formats, "LARGE", 0)
    found = glosslink.link(small, "large")
    assert (len(found.right.senses), len(plain.right.senses)) == (len(small), 9 * len(table))
    same(found, plain)


@pytest.mark.parametrize("remote", [False, True])
def test_a_sifted_file_teaches_the_same_words_and_keeps_what_its_senses_are_read_with(
    folder, mwsa, monkeypatch, client, remote
):
    monkeypatch.setattr(sampling, "SIZE", 300)
    monkeypatch.setattr(cluster, "PIECE", 20_000)
    left, right = mwsa("spanish")
    left = left.filter(pl.col("headword") < "f")
    right = right.with_columns(pl.col("id").alias("concept id"))
    targets = right.with_columns(pl.col("id", "headword") + "zz")  # and synonyms
    pointing = pl.when(pl.int_range(pl.len()) % 9 == 0).then("Véase " + pl.col("headword") + "zz.")
    right = right.with_columns(definition=pointing.otherwise("definition"))
    large = pl.concat([right, targets]).with_columns(pl.col("concept id") + "c")
    large.write_ndjson("large.jsonl")
    plain = glosslink.link(left, "large.jsonl")
    monkeypatch.setattr(formats, "LARGE", 0)
    found = glosslink.link(left, "large.jsonl", cluster=client if remote else None)
    assert found.right.sifted and 0 < len(found.right.corpus()) < 0.6 * len(large)
    assert found.right.corpus().sort(pl.all()).equals(plain.right.corpus().sort(pl.all()))
    assert len(plain) > 10 and found.to_polars(with_none=True).equals(
        plain.to_polars(with_none=True)
    )


def kaikki(name, senses, language="en", above=None):
    """Each sense is an entry, and lies under the word that is `above` its definition."""
    with Path(name).open("a") as file:
        for word, gloss in senses.select("headword", "definition").rows():
            sense = {"glosses": [gloss], "hypernyms": [{"word": above[gloss]}] if above else []}
            print(json.dumps({"word": word, "lang_code": language, "senses": [sense]}), file=file)


@pytest.mark.parametrize("most", [10, 10_000])
def test_relations_through_senses_that_cannot_pair_count_alike(folder, mwsa, monkeypatch, most):
    left, right = (side.filter(pl.col("headword") < "c") for side in mwsa("english_nuig"))
    kinds = random.Random(0).choices(range(30), k=len(left) + len(right))
    kinds = dict(zip([*left["definition"], *right["definition"]], kinds, strict=True))
    middle = pl.DataFrame({"headword": [f"sort{n}x" for n in range(30)]})
    middle = middle.with_columns(definition="a " + pl.col("headword"))
    kaikki("small", left, above={gloss: f"kind{n}x" for gloss, n in kinds.items()})
    kaikki("large", pl.concat([right] * 3), above={g: f"sort{n}x" for g, n in kinds.items()})
    kaikki("large", middle, above={f"a sort{n}x": f"kind{n}x" for n in range(30)})
    most = max(most, len(left))
    for module in (lexicon, formats):
        monkeypatch.setattr(module, "GRAPH_ENTRIES", most)
    plain = glosslink.link("small", "large")
    monkeypatch.setattr(formats, "HUGE", 0)
    found = glosslink.link("small", "large")
    same(found, plain)
    assert found.right.sifted == (most < plain.right.entries)


def test_a_sifted_file_teaches_the_same_vectors_in_the_same_language(folder, mwsa, monkeypatch):
    monkeypatch.setattr(sampling, "SIZE", 300)
    monkeypatch.setattr(constants, "ENGLISH_LEARNING_LIMITS", (300, 500, 64))
    monkeypatch.setattr(formats, "LARGE", 0)
    left, right = mwsa("english_nuig")
    kaikki("small", left.filter(pl.col("headword") < "g"))
    kaikki("large", pl.concat([right, right.with_columns(pl.col("headword") + "zz")]))
    kaikki("large", mwsa("italian")[0], "it")
    found = glosslink.link("small", "large")
    assert found.right.sifted and len(found.right.corpus()) > 300
    same(found, glosslink.link("small", "large", whole=True))


def test_a_large_file_may_be_in_another_variety(folder, monkeypatch):
    table = pl.read_csv("harbour.csv")
    kaikki("small", table, "nb")
    kaikki("large", pl.concat([table, table.with_columns(pl.col("headword") + "zz")]), "nn")
    plain = glosslink.link("small", "large")
    monkeypatch.setattr(formats, "LARGE", 0)
    found = glosslink.link("small", "large")
    assert found.right.sifted
    same(found, plain)


def test_the_smaller_file_is_read_in_a_large_ones_language(folder, save, monkeypatch):
    thesaurus = """@prefix s: <http://www.w3.org/2004/02/skos/core#> . <urn:a> a s:Concept;
        s:prefLabel "net"@en, "Netz"@de; s:definition "a mesh"@en, "ein Geflecht"@de ."""
    table = pl.DataFrame({"headword": ["Netz"], "definition": ["ein Geflecht"]})
    kaikki("large", pl.concat([table] * 9), "de")
    monkeypatch.setattr(formats, "LARGE", 0)
    for small in (table, save("small.ttl", thesaurus)):
        found = formats.read_all({"a": small, "b": "large"}, formats.read_options(), sift=True)
        assert found[0].languages == ["de"]


def test_partitioned_input_on_a_cluster(client, pair, monkeypatch):
    plain = glosslink.link(*pair, constraint="one-to-one")
    monkeypatch.setattr(formats, "LARGE", 0)
    found = glosslink.link(*pair, constraint="one-to-one", cluster=client.scheduler.address)
    same(found, plain)


@pytest.mark.parametrize(
    "options",
    [
        {"known": "gold.csv"},
        {"blocking": "approximate"},
        {"config": "word-overlap"},
        {"model": "best", "config": {"scorer": {"encode_all": 20}}},
    ],
)
def test_other_formats_and_stages_on_a_cluster(client, folder, options):
    plain = glosslink.link("harbour.csv", "pocket.ttl", **options)
    same(glosslink.link("harbour.csv", "pocket.ttl", cluster=client, **options), plain)


def test_a_workers_error_is_the_users_message(client, save):
    with pytest.raises(GlosslinkError, match=r"^a\.csv, line 2: a quoted field"):
        glosslink.link(save("a.csv", 'headword,definition\na,"b'), "pocket.ttl", cluster=client)


def test_a_worker_may_die_in_mid_run(client, pair, monkeypatch):
    collect, killed = cluster._Remote.collect, []

    def collect_and_kill(blocks, *arguments):
        found = collect(blocks, *arguments)
        if not killed and arguments[0] is list:  # one that holds scored blocks
            address = client.who_has(blocks.shares)[blocks.shares[0].key][0]
            killed.append(client.run(os.getpid, workers=[address])[address])
            os.kill(killed[0], signal.SIGKILL)
        return found

    monkeypatch.setattr(cluster._Remote, "collect", collect_and_kill)
    same(glosslink.link(*pair, cluster=client), glosslink.link(*pair))
    assert killed


def test_the_docs_local_cluster(folder):
    run_examples("docs/how-to/scale.md", folder)
    glosslink.link("harbour.csv", "pocket.ttl").write("plain.csv")
    assert Path("links.csv").read_text() == Path("plain.csv").read_text()
