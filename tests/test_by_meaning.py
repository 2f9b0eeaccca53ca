"""`--blocking meaning`: links between senses whose headwords differ."""

import numpy as np
import polars as pl
import pytest
from conftest import ROOT

import glosslink
from glosslink.blocking import neighbours
from glosslink.errors import GlosslinkError
from glosslink.features.meaning import learning

EXAMPLES = ROOT / "examples"
CLINIC, HOSPITAL = (pl.read_csv(EXAMPLES / f"{name}.csv") for name in ("clinic", "hospital"))
SURE = {("c1", "h1"), ("c3", "h4"), ("c5", "h6")}
TRUE = SURE | {("c2", "h2"), ("c4", "h5")}


def linked(left=CLINIC, right=HOSPITAL, **options):
    links = glosslink.link(left, right, blocking="meaning", **options)
    return {(link.left_id, link.right_id): link.confidence for link in links}


def sense(id, headword, definition):
    return pl.DataFrame({"id": id, "headword": headword, "definition": definition})


@pytest.mark.parametrize("constraint", ["none", "one-to-one", "taxonomic"])
def test_synonyms_are_linked_and_opposites_are_not(constraint):
    assert SURE <= set(linked(constraint=constraint)) <= TRUE


def test_it_is_the_default_without_shared_headwords():
    found = glosslink.link(CLINIC, HOSPITAL)
    assert found.summary.choice == "by meaning, as few headwords are shared"
    assert found == glosslink.link(CLINIC, HOSPITAL, blocking="meaning")
    with pytest.raises(GlosslinkError, match="--blocking meaning"):
        glosslink.link(CLINIC, HOSPITAL, blocking="exact")


def test_neither_the_side_nor_the_order_of_rows_matters():
    turned = linked(HOSPITAL.reverse(), CLINIC.reverse())
    assert {ends[::-1]: p for ends, p in turned.items()} == pytest.approx(linked(), abs=0.01)


def test_a_link_under_a_shared_headword_is_a_rival():
    right = pl.concat([HOSPITAL, sense("h9", "nosebleed", "bleeding from the nose")])
    assert set(linked(right=right)) == set(linked()) - {("c3", "h4")} | {("c3", "h9")}


def test_a_term_needs_no_definition():
    right = pl.concat([HOSPITAL, sense("h9", "ankle sprain", "")])
    assert ("c7", "h9") in linked(right=right)


def test_a_word_that_has_no_vector_still_matches_itself():
    left = pl.concat([CLINIC, sense("c9", "Xanthoglossia", "")])
    assert ("c9", "h9") in linked(left, pl.concat([HOSPITAL, sense("h9", "xanthoglossia", "")]))


def test_parts_of_speech_must_agree():
    with pytest.raises(GlosslinkError, match="same part of speech"):
        linked(CLINIC.with_columns(pos=pl.lit("noun")), HOSPITAL.with_columns(pos=pl.lit("verb")))


def test_a_concept_is_linked_once_and_its_senses_each():
    left = pl.concat([CLINIC, CLINIC[0].with_columns(id=pl.lit("c0"), headword=pl.lit("coronary"))])
    left = left.with_columns(concept_id=pl.col("id").replace("c0", "c1").str.to_uppercase())
    senses = set(linked(left))
    assert SURE | {("c0", "h1")} <= senses <= TRUE | {("c0", "h1")}
    concepts = {(one.upper(), other) for one, other in senses if one != "c0"}
    assert set(linked(left, level="concept")) == concepts


def test_earlier_decisions_stay():
    known = pl.DataFrame(
        {"left_id": ["c1", "c7"], "right_id": ["h1", "h8"], "relation": ["none", "related"]}
    )
    found = {ends for ends, confidence in linked(known=known).items() if confidence}
    assert {("c3", "h4"), ("c7", "h8")} <= found and ("c1", "h1") not in found


@pytest.mark.parametrize("headword", ["heart attack", "myocardial infarction"])
def test_either_headword_explains_the_link(headword):
    pairs = glosslink.explain(CLINIC, HOSPITAL, headword, blocking="meaning").pairs
    link = pairs.filter(left_id="c1", right_id="h1").row(0, named=True)
    assert link["confidence"] == linked()["c1", "h1"]
    assert "other senses that are near +" in " ".join(link["details"])


def test_a_project_has_the_links_and_offers_the_nearest_senses_first(tmp_path):
    project = glosslink.Project.create(tmp_path / "p", CLINIC, HOSPITAL, blocking="meaning")
    assert set(project.to_polars()["left_id", "right_id"].rows()) == set(linked())
    assert project.search("right", "", near="c3")[0].id == "h4"
    assert [found.id for found in project.search("right", "my", near="c4")] == ["h5", "h1"]
    assert [found.id for found in project.search("right", "my")] == ["h1", "h5"]


def test_the_search_by_cells_finds_close_neighbours(monkeypatch):
    monkeypatch.setattr(neighbours, "CELL", 20)
    random = np.random.default_rng(0)
    left = random.integers(-40, 40, (1000, 64), np.int8)
    vectors = np.vstack([left, left + random.integers(-4, 4, left.shape, np.int8)])
    ends = neighbours.nearest(vectors, np.arange(2000) // 1000, np.full(2000, ""), 1, 8)[0]
    assert (ends[1] - ends[0] == 1000).sum() == 1000


@pytest.mark.parametrize("seed", range(5))
def test_the_search_in_blocks_finds_what_sorting_all_products_does(seed, monkeypatch):
    monkeypatch.setattr(neighbours, "PRODUCTS", 100)
    random = np.random.default_rng(seed)
    vectors, side = random.integers(-3, 4, (120, 6), np.int8), random.integers(0, 2, 120)
    pos = random.choice(
        ["", "noun", "verb", "adverb"], 120, p=[0.02 * seed, 0.6, 0.3, 0.1 - 0.02 * seed]
    )
    wanted = set()
    for row, products in enumerate(vectors.astype(int) @ vectors.T):
        fits = (side != side[row]) & ((pos == pos[row]) | (pos == "") | (pos[row] == ""))
        for other in [other for other in np.argsort(-products, stable=True) if fits[other]][:5]:
            wanted.add((other, row) if side[row] else (row, other))
    assert {*zip(*neighbours.nearest(vectors, side, pos, 5, 8)[0], strict=True)} == wanted


def test_senses_under_a_shared_headword_keep_their_links():
    files = EXAMPLES / "harbour.csv", EXAMPLES / "pocket.ttl"
    usual = glosslink.link(*files, threshold=0.4)
    assert usual.summary.choice == "by headword"
    by_headword = {(link.left_id, link.right_id): link.confidence for link in usual}
    assert by_headword.items() <= linked(*files, threshold=0.4).items()


def test_terms_that_contrast_are_not_equal():
    rows = [
        ("vitamin A", "vitamin E", "vitamin {} as found in food", "A", "E"),
        ("stage 2 cancer", "stage 3 cancer", "cancer that has reached stage {}", "2", "3"),
        ("ferrous metal", "non-ferrous metal", "a metal {} iron", "with", "without"),
        (
            "hypernatremia",
            "hyponatremia",
            "a level of sodium in the blood {} normal",
            "above",
            "below",
        ),
        ("inner ear", "outer ear", "the {} part of the ear", "inner", "outer"),
        ("direct tax", "indirect tax", "a tax that is paid {}", "directly", "indirectly"),
    ]
    left, right = (
        pl.concat(sense(row[side], row[side], row[2].format(row[3 + side])) for row in rows)
        for side in (0, 1)
    )
    assert glosslink.link(left, right).summary.relations["exact"] == 0


def test_word_vectors_are_learned_once(monkeypatch):
    lessons, learn = [], learning.learn
    monkeypatch.setattr(learning, "MIN_DEFINITIONS", 5)
    monkeypatch.setattr(learning, "learn", lambda corpora: lessons.append(1) or learn(corpora))
    linked(right=pl.concat([HOSPITAL, sense("h9", "nosebleed", "bleeding from the nose")]))
    assert lessons == [1]


def test_the_encoder_joins_in_under_best():
    assert SURE <= set(found := linked(model="best")) <= TRUE
    assert found != linked()


def test_definitions_in_different_languages_are_compared_by_the_encoder(caplog):
    german = pl.read_csv(ROOT / "benchmarks/learner-german.csv")
    english = pl.read_csv(ROOT / "recipes/dictionaries/learner.csv").join(german, "id", "semi")
    english = english.drop("example")
    german = english.update(german, on="id")
    glosslink.link(english, english)
    assert "different languages" not in caplog.text
    glosslink.link(german, english)
    assert "give --model best" in caplog.text
    links = [(a.left_id, a.right_id) for a in glosslink.link(german, english, model="best")]
    right = sum(one == other for one, other in links)
    assert right >= 0.9 * len(german)
    assert right >= 0.8 * len(links)


def test_added_pairs_are_no_shared_entries():
    assert glosslink.link(CLINIC, HOSPITAL, blocking="meaning").summary.shared_entries == 0
