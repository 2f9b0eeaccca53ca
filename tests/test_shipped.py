"""What the shipped models must do, on inputs of every size."""

import numpy as np
import polars as pl
import pytest
from conftest import ROOT
from test_linking import dictionary

import glosslink
from glosslink.data.pointers import targets
from glosslink.learning import datasets

both_models = pytest.mark.parametrize("model", ["standard", "best"])
# Entries in an input, and how many such inputs are tried.
SIZES = [(1, 15), (6, 8), (40, 1), (250, 1)]


def relation(model, left, right, headword="word"):
    sides = (dictionary(("1", headword, "", text)) for text in (left, right))
    return glosslink.link(*sides, model=model).to_polars(with_none=True)["relation"].item()


@pytest.fixture(scope="module")
def lone(whole, shared):
    """Pairs that are alone in their entries, by language."""
    (estonian,) = datasets.load(shared / "mwsa/train/estonian.tsv")
    sets = {"english": whole, "estonian": estonian}
    worded = pl.col("left_definition").str.contains(r"\p{L}")  # a bare number is no definition
    return {
        language: data.pairs.filter(pl.len().over("key") == 1, worded).sort("key")
        for language, data in sets.items()
    }


def linked(pairs, model, sizes, change):
    """Whether each pair is linked, and its place in its input, once `change` has made the right
    definitions from the input and as many strangers."""
    found = []
    for size, inputs in sizes:
        size = min(size, len(pairs) // 2)
        for seed in range(inputs):
            own, others = pairs.sample(2 * size, seed=seed, shuffle=True).iter_slices(size)
            left = own.select("headword", "pos", id="key", definition="left_definition")
            right = left.with_columns(definition=change(own, others["right_definition"]))
            links = glosslink.link(left, right, model=model).to_polars()
            found.append(
                pl.DataFrame({"linked": own["key"].is_in(links["left_id"].implode())}).with_columns(
                    size=size, share=np.arange(size) / size
                )
            )
    return pl.concat(found)


def rates(found):
    """By size; small inputs together, as each has few pairs."""
    return found.group_by(pl.col("size").clip(60)).agg(pl.col("linked").mean())["linked"]


@both_models
@pytest.mark.parametrize("language", ["english", "estonian"])
def test_copies_link_and_strangers_do_not(lone, model, language):
    def copied(own, _):
        return own["left_definition"].str.to_lowercase() + "."

    assert rates(linked(lone[language], model, SIZES[::3], copied)).min() >= 0.995
    assert rates(linked(lone[language], model, SIZES, lambda _, others: others)).max() <= 0.03


@both_models
def test_strangers_planted_among_true_pairs_stand_out(lone, model):
    def planted(own, others):
        return others.zip_with(
            pl.Series(np.arange(len(own)) < len(own) / 10), own["right_definition"]
        )

    found = linked(lone["english"], model, [(10, 20), (1000, 1)], planted)
    assert rates(found.filter(pl.col("share") < 0.1)).max() <= 0.2
    assert rates(found.filter(pl.col("share") >= 0.1)).min() > 0.9


def test_a_whole_dictionary_links_to_itself_and_not_to_a_shuffled_copy(whole):
    gcide = whole.right
    lone = gcide.senses.filter(pl.len().over("key") == 1).select(
        "id", "headword", "pos", "definition"
    )
    same = glosslink.link(lone, lone).to_polars().filter(relation="exact")
    assert len(same.filter(pl.col("left_id") == pl.col("right_id"))) >= 0.995 * len(lone) > 50_000
    shuffled = lone.with_columns(pl.col("definition").shuffle(seed=0))
    assert len(glosslink.link(lone, shuffled)) <= 0.03 * len(lone)


@both_models
@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("fit to be eaten", "not fit to be eaten"),
        ("able to be heard", "unable to be heard"),
        ("having a roof", "without a roof"),
        ("to bend upward", "to bend downward"),
        ("a boat with two masts", "a boat with three masts"),
        ("permitted by the rules", "prohibited by the rules"),
        ("the case in which a < b", "the case in which a > b"),
        ("che si può bere", "che non si può bere"),
        ("可以食用的", "不可以食用的"),
        ("zum Trinken geeignet", "nicht zum Trinken geeignet"),
        ("пригодный для питья", "не пригодный для питья"),
        ("a long-legged marsh bird", "a tool for sharpening knives"),
        ("ein Sitzmöbel", "ein Geldinstitut"),
        ("strumento per affilare le lame", "uccello che vive nelle paludi"),
    ],
)
def test_opposites_and_strangers_are_not_linked(model, left, right):
    assert relation(model, left, right) == "none"


@both_models
@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("free from blame", "Free from blame."),
        ("having no hair", "without hair"),
        ("to press a mark on paper", "to impress a mark on paper"),
        ("coming before all others; 1st", "coming before all others; first"),
        ("oliva nera da tavola", "oliva da tavola"),
        ("Gabe an eine Kirche, Stiftung", "Spende an eine Kirche, Stiftung"),
        ("a physician", "a medical doctor"),
        ("水に浮かぶ小さな乗り物", "水に浮かぶ小さな乗り物。"),
    ],
)
def test_paraphrases_are_linked(model, left, right):
    assert relation(model, left, right) == "exact"


@both_models
def test_the_examples_get_no_wrong_link(folder, model):
    links = glosslink.link("harbour.csv", "pocket.ttl", model=model).to_polars()
    assert len(links) >= 18
    assert links.join(pl.read_csv("gold.csv"), ["left_id", "right_id"], "anti").is_empty()


@both_models
@pytest.mark.parametrize(
    ("case", "files", "expected"),
    [
        ("negation", "neg-left neg-right", []),
        ("lone-strangers", "crane-left crane-right", []),
        ("lone-homonyms", "left right", ["l10", "l5", "l6", "l7", "l8", "l9"]),
        ("two-languages", "en de", []),
        ("cross-reference", "a b", ["2"]),
        ("false-negation", "left right", ["l1", "l2"]),
        ("placeholder-definitions", "left right", ["l4"]),
        ("different-qualifiers", "left right", ["l3", "l4"]),
    ],
)
def test_known_cases(shared, model, case, files, expected):
    sides = (shared / "cases" / case / f"{name}.csv" for name in files.split())
    assert sorted(link.left_id for link in glosslink.link(*sides, model=model)) == expected


@both_models
@pytest.mark.parametrize(
    ("left", "right", "linked"),
    [
        ("meningitis (bacterial)", "meningitis (fungal)", False),
        ("meningitis (disease)", "meningitis", True),
        ("meningitis (viral)", "meningitis (viral)", True),
    ],
)
def test_qualifiers_are_evidence(model, left, right, linked):
    texts = (f"inflammation of the membranes {word} the brain" for word in ("around", "covering"))
    sides = (dictionary(("1", *row)) for row in zip((left, right), ("", ""), texts, strict=True))
    assert len(glosslink.link(*sides, model=model)) == linked


@both_models
def test_a_phrase_that_many_headwords_have_is_no_evidence(model):
    table = pl.read_csv(ROOT / "examples/harbour.csv").unique("headword", keep="first")
    unwritten = pl.col("id").is_in(table["id"].sort().head(6).implode())
    text = pl.when(unwritten).then(pl.lit("Ask the editor")).otherwise("definition")
    table = table.with_columns(definition=text)
    linked = {link.left_id for link in glosslink.link(table, table, model=model)}
    assert linked == {*table.filter(~unwritten)["id"]}


@both_models
def test_a_copy_is_exact_whatever_else_its_sense_is_linked_to(model):
    text = "a light open carriage drawn by one horse"
    left = dictionary(("l", "gig", "", text))
    right = dictionary(("copy", "gig", "", text), ("wider", "gig", "", "a carriage"))
    found = {link.right_id: link.relation for link in glosslink.link(left, right, model=model)}
    assert found["copy"] == "exact" and found.get("wider", "narrower") == "narrower"


@both_models
def test_a_sense_that_covers_three_is_wider_than_each(model):
    left = dictionary(("l", "wash", "verb", "to clean something with water"))
    fine = (
        "clean one's body with water",
        "clean clothes with soap and water",
        "clean dishes in water",
    )
    right = dictionary(*((str(n), "wash", "verb", text) for n, text in enumerate(fine)))
    assert [link.relation for link in glosslink.link(left, right, model=model)] == ["broader"] * 3
    assert [link.relation for link in glosslink.link(right, left, model=model)] == ["narrower"] * 3


@pytest.mark.parametrize(
    ("definition", "target"),
    [
        ("See Wharf.", "Wharf"),
        ("(Naut.) Same as Jib boom, n., 2.", "Jib boom"),
        ("Alternative spelling of gray", "gray"),
        ("→ Kai", "Kai"),
        ("То же, что причал.", "причал"),
        ("A landing place. See Wharf.", None),
        ("see the point of what somebody says", None),
    ],
)
def test_what_a_definition_points_to(definition, target):
    assert targets(pl.Series([definition])).item() == target


def test_a_reference_stands_for_each_sense_of_its_target_and_keeps_its_own_text():
    left = dictionary(
        ("1", "kerb", "noun", "the stone edge of a pavement"),
        ("2", "kerb", "noun", "an informal market for shares"),
    )
    right = dictionary(
        ("a", "kerb", "noun", "Same as Curb."),
        ("b", "curb", "noun", "A chain under a horse's jaw."),
        ("c", "curb", "noun", "An edge of stone along a pavement."),
    )
    (link,) = glosslink.link(left, right)
    assert (link.left_id, link.right_id, link.right_definition) == ("1", "a", "Same as Curb.")


def test_a_sub_sense_is_read_under_its_parent():
    left = dictionary(("1", "keen", "", "having a sharp blade"))
    right = pl.DataFrame(
        {
            "id": [*"abcd"],
            "headword": "keen",
            "definition": ["with a sharp edge", "of a tool", "eager and enthusiastic", "of a tool"],
            "parent": ["", "a", "", "c"],
        }
    )
    scores = dict(
        glosslink.link(left, right).to_polars(with_none=True)["right_id", "confidence"].rows()
    )
    assert scores["b"] > scores["d"]


def test_a_relations_confidence_is_empty_where_it_was_not_computed(folder):
    pairs = glosslink.link("harbour.csv", "pocket.ttl").to_polars(with_none=True)
    unnamed = pairs.filter(pl.col("relation_confidence").is_null())
    assert len(unnamed) and (unnamed["relation"] == "none").all()


def test_a_few_known_decisions_hardly_move_the_rest(whole):
    """Even if the editor calls every link exact."""
    gold = whole.pairs.drop_nulls("label")
    wanted = pl.col("id").is_in(pl.concat([gold["left_id"], gold["right_id"]]).implode())
    sides = [
        side.senses.filter(wanted)["id", "headword", "pos", "definition"]
        for side in (whole.left, whole.right)
    ]
    before = glosslink.link(*sides).summary.relations
    for seed in range(3):
        some = gold.filter(
            pl.col("entry").is_in(gold["entry"].unique().sort().sample(8, seed=seed).implode())
        )
        relation = pl.when(label="none").then("label").otherwise(pl.lit("exact"))
        after = glosslink.link(
            *sides, known=some.select("left_id", "right_id", relation=relation)
        ).summary.relations
        assert sum(after.values()) == pytest.approx(sum(before.values()), rel=0.1)
        assert after["narrower"] > 0.5 * before["narrower"] > 50
