"""PageRank against its exact value, hapax links, overlap, and what such evidence adds."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from conftest import ROOT, require
from scipy import sparse

import glosslink
from glosslink import GlosslinkError
from glosslink.blocking.exact import Exact
from glosslink.data.candidates import Candidates
from glosslink.data.lexicon import RELATION_FIELDS, Lexicon
from glosslink.data.scores import Scores
from glosslink.features.structure import hapax, support
from glosslink.features.structure.overlap import PropertyOverlap
from glosslink.features.structure.pagerank import PageRank, Walk
from glosslink.features.structure.support import EVIDENCE
from glosslink.formats.dictionaries import wndb


def lexicon(senses, relations="", **columns):
    """From `id:headword ...` and `source>target ...`; `source>>target` makes an instance."""
    ids, words = zip(*(sense.split(":") for sense in senses.split()), strict=True)
    records = pl.DataFrame({"place": ids, "id": ids, "headword": words}).with_columns(
        **{name: pl.Series(values) for name, values in columns.items()}
    )
    rows = [
        (
            text.split(">")[0],
            "instance_hypernym" if ">>" in text else "hypernym",
            text.split(">")[-1],
        )
        for text in relations.split()
    ]
    edges = pl.DataFrame(rows, RELATION_FIELDS, orient="row")
    return Lexicon.of("test", "test", records, relations=edges)


def adjusted(found, confidence, kinds=()):
    return support.adjusted(found.pairs, confidence, support.measured(found, kinds))


def candidates(left, right):
    pairs = Exact(undefined=True).pairs(left, right).sort("left_id", "right_id")
    return Candidates(pairs, left, right)


def closeness(found):
    values = PageRank().extract(found)["pagerank"]
    return dict(zip(found.pairs["left_id", "right_id"].rows(), values, strict=True))


@pytest.fixture(params=range(3))
def graph(request):
    """With hubs, several components and nodes that stand alone; and its exact PageRank."""
    rng = np.random.default_rng(request.param)
    ends = rng.integers(120, size=150), (120 * rng.random(150) ** 3).astype(int)
    weights = sparse.csr_array((np.ones(150), ends), (125, 125))
    weights = (weights + weights.T).sign()
    step = weights.toarray() / np.maximum(weights.sum(axis=1), 1)[:, None]
    return weights, 0.3 * np.linalg.inv(np.eye(125) - 0.7 * step)


@pytest.mark.parametrize("tolerance", [0.03, 1e-3, 1e-7])
def test_a_push_falls_short_of_exact_pagerank_by_no_more_than_its_tolerance(graph, tolerance):
    weights, exact = graph
    walk = Walk(weights, 0.3, tolerance)
    settled, residue = walk.push(np.arange(125))
    assert settled + residue @ exact == pytest.approx(exact)
    assert ((exact - settled) / walk.degree).max() <= tolerance


@pytest.mark.parametrize(("tolerance", "error"), [(PageRank().tolerance, 0.005), (1e-6, 1e-6)])
def test_closeness_is_that_of_exact_pagerank(graph, tolerance, error):
    weights, exact = graph
    share = exact / exact.diagonal()[:, None]
    ends = np.random.default_rng(0).integers(125, size=(2, 500))
    found = Walk(weights, 0.3, tolerance).closeness(ends)
    assert found == pytest.approx(np.sqrt(share * share.T)[*ends], abs=error)
    assert found.max() > 0.3


BANKS = "1:bank 2:bank 3:slope 4:institution"


def test_hypernyms_and_hapax_links_tell_the_senses_of_bank_apart_from_either_side():
    left, right = lexicon(BANKS, "1>3 2>4"), lexicon(BANKS, "1>4 2>3")
    found = closeness(candidates(left, right))
    assert found["1", "2"] > found["1", "1"] == found["2", "2"] == 0
    assert closeness(candidates(right, left)) == {pair[::-1]: v for pair, v in found.items()}


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (lexicon(BANKS, "1>3"), lexicon("1:bank 2:bank", "2>Slope")),
        (lexicon("1:bank 2:bank", "1>Q5"), lexicon("1:bank 2:bank", "2>Q5")),
        (lexicon(BANKS, concept=["a", "b", "a", "b"]), lexicon(BANKS, parent=["", "3", "", ""])),
    ],
    ids=["a word", "an outside item", "synonyms and sub-senses"],
)
def test_other_ways_in_which_the_graphs_meet(left, right):
    found = closeness(candidates(left, right))
    assert found["1", "2"] > found["1", "1"] == found["2", "2"] == 0


def test_known_pairs_add_and_remove_links_between_the_graphs():
    words = "1:bank 2:bank 3:tip 4:tip 5:institution"
    found = candidates(*[lexicon(words, "1>3 2>5")] * 2)
    assert closeness(found)["2", "2"] > closeness(found)["1", "1"] == 0
    labels = {"33": "exact", "55": "none"}
    known = pl.concat_str("left_id", "right_id").replace_strict(labels, default=None)
    after = closeness(replace(found, pairs=found.pairs.with_columns(known=known)))
    assert after["1", "1"] > after["2", "2"] == 0


@pytest.mark.parametrize(
    ("left", "right", "links"),
    [
        (lexicon("1:oak 2:ash 3:ash"), lexicon("a:oak b:ash"), ["1a"]),
        (lexicon("1:ash 2:ash", concept=["c", "c"]), lexicon("a:ash"), ["ca"]),
        (lexicon("1:fly 2:fly", pos=["n", "v"]), lexicon("a:fly", pos=["v"]), ["2a"]),
        (lexicon("1:fly 2:fly", pos=["n", "v"]), lexicon("a:fly"), []),
        (lexicon("1:car"), lexicon("a:automobile", variants=[["car"]]), ["1a"]),
        (lexicon("1:china 2:jaws"), lexicon("a:China b:china c:Jaws"), ["1b"]),
        (lexicon("1:oak 2:elm"), lexicon("a:OAK b:ELM"), ["1a", "2b"]),
        (lexicon("1:oak"), lexicon("a:oak b:oak", "b>>Q4167410"), ["1a"]),
        (lexicon("1:Eiche"), lexicon("a:Eiche", "a>>Q11424"), []),
        (lexicon("1:Iliad", "1>>epic"), lexicon("a:Iliad", "a>>Q7725634"), ["1a"]),
    ],
    ids=[
        *("polysemy", "one concept", "part of speech", "no part of speech", "alias", "case"),
        *("all capitals", "disambiguation page", "film for a noun", "work for a name"),
    ],
)
def test_hapax_links(left, right, links):
    assert sorted(a + b for a, b in hapax.links(left, right).rows()) == links
    assert sorted(a + b for b, a in hapax.links(right, left).rows()) == links


def test_property_overlap_compares_sets_of_values(save):
    save("a.csv", "id,headword,definition,labels,style\n1,bank,x,Law; old,formal\n2,bank,y,,\n")
    save("b.csv", "id,headword,definition,labels,style\n1,bank,x,old;law,\n2,bank,y,law,Formal\n")
    stage = PropertyOverlap(properties=["labels", "style"])
    found = candidates(*(glosslink.read(f, keep=stage.columns()) for f in ("a.csv", "b.csv")))
    features = stage.extract(found)
    assert features["same labels"] == pytest.approx([1, 0.5**0.5, 0, 0])
    assert features["same style"].tolist() == [0, 1, 0, 0]
    assert PropertyOverlap().extract(found)["same pos"].tolist() == [0] * 4
    with pytest.raises(GlosslinkError, match=r"a\.csv: its senses have no property 'styel'"):
        PropertyOverlap(properties=["styel"]).extract(found)


def test_wordnets_database(wordnet):
    assert (len(wordnet.senses), wordnet.senses["concept"].n_unique()) == (206_978, 117_659)
    ids = pl.concat([wordnet.senses["id"], wordnet.senses["concept"]]).implode()
    assert wordnet.relations["target"].is_in(ids).all()
    assert len(wordnet.relations.filter(source="00001740-a-1", relation="antonym")) == 1
    dorsal = wordnet.senses.filter(id="00002312-a-2").row(0, named=True)
    assert (dorsal["headword"], dorsal["labels"]) == ("dorsal", "biology")
    assert dorsal["definition"].endswith("organism") and dorsal["example"].startswith("the abaxial")


def test_a_missing_or_damaged_database_is_refused(tmp_path):
    with pytest.raises(GlosslinkError, match="wordnet-base"):
        wndb.read(tmp_path)
    (tmp_path / "data.noun").write_text("  1 licence\n00001740 03 n 01 entity\n")
    with pytest.raises(GlosslinkError, match=r"data\.noun: line 2: expected a synset"):
        wndb.read(tmp_path)


def test_pagerank_links_wordnet_to_a_copy_without_definitions(wordnet, copies, tmp_path):
    part = copies.with_senses(
        wordnet, wordnet.senses.filter(pl.col("concept").str.starts_with("014"))
    )
    senses, _ = import_module("pagerank").experiment(part, 0.3, tmp_path)
    assert len(senses) > 300
    assert senses["right"].fill_null(0).mean() > 1.5 * (1 / senses["rivals"]).mean()
    assert senses["right"].mean() > 0.95


@pytest.fixture(scope="module")
def damaged(wordnet, copies):
    """Pairs from two damaged copies of some nouns, their scores by definitions, and the truth."""
    evidence, rng = import_module("evidence"), np.random.default_rng(0)
    part = copies.with_senses(
        wordnet, wordnet.senses.filter(pl.col("concept").str.contains("^0[01].*n"))
    )
    left, right = (evidence.damaged(part, side, rng) for side in range(2))
    found = candidates(left, right)
    scores = evidence.by_definitions(found, glosslink.Model.load())
    return found, scores, copies.truth(found.pairs, left, right)


def loss(found, scores, linked, *kinds):
    confidence = adjusted(found, scores.confidence, kinds)
    quality = import_module("evidence").quality
    return quality(Scores(confidence, scores.relations), linked)[1] / quality(scores, linked)[1]


@pytest.mark.parametrize("kind", EVIDENCE)
def test_each_kind_of_evidence_lowers_the_loss(damaged, kind):
    assert loss(*damaged, kind) < {"synonyms": 0.9, "relations": 0.98}.get(kind, 1)


@pytest.mark.parametrize("change", ["unrelated", "sparse"])
def test_poor_evidence_does_no_harm(damaged, change):
    found, scores, linked = damaged
    right = getattr(import_module("evidence"), change)(found.right, np.random.default_rng(0))
    assert loss(replace(found, right=right), scores, linked) < 1.01


def test_evidence_counts_the_same_in_any_order_and_from_either_side(damaged):
    found, scores, _ = damaged
    pairs = found.pairs.reverse().rename({"left_id": "right_id", "right_id": "left_id"})
    left, right = (
        replace(side, senses=side.senses.reverse(), relations=side.relations.reverse())
        for side in (found.right, found.left)
    )
    swapped = adjusted(Candidates(pairs, left, right), scores.confidence[::-1])[::-1]
    assert swapped == pytest.approx(adjusted(found, scores.confidence), abs=1e-9)


def test_evidence_that_one_side_lacks_changes_nothing():
    rich = lexicon(BANKS, "1>3", example=["a b"] * 4, labels=["law"] * 4, concept=[*"abab"])
    confidence = np.full(6, 0.4)
    assert adjusted(candidates(rich, lexicon(BANKS)), confidence) is confidence


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ({"labels": ["Fin.", "Geog."]}, {"labels": ["geography", "finance"]}),
        (
            {"example": ["the bank lent money", "the bank of a river"]},
            {"example": ["the river banks", "money in the bank"]},
        ),
    ],
)
def test_the_default_run_tells_like_definitions_apart_by_their_evidence(left, right):
    sides = (lexicon("1:bank 2:bank", definition=["a place"] * 2, **side) for side in (left, right))
    pairs = glosslink.link(*sides).to_polars(with_none=True)
    confidence = {a + b: p for a, b, p in pairs["left_id", "right_id", "confidence"].rows()}
    assert min(confidence["12"], confidence["21"]) > max(confidence["11"], confidence["22"])


@pytest.fixture(scope="module")
def copies():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "benchmarks")
        yield import_module("copies")


@pytest.fixture(scope="module")
def wordnet(copies):
    require(Path(copies.WORDNET, "data.noun"), "install wordnet-base")
    return copies.wordnet()
