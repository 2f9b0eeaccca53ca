import runpy
import shutil

import polars as pl
import pytest
from conftest import ROOT
from reviewing import MODEL, POCKET, create, dictionary, example_project, links, listed, standing  # noqa: F401

import glosslink
from glosslink import GlosslinkError
from glosslink.formats.projects import contents
from glosslink.project.log import Conflict

LEFT = (
    "1 bank: land beside a river",
    "2 bank: a business that lends money",
    "3 bank: a mass of fog",
)
RIGHT = ("a bank: the land by a river", "b bank: a firm lending money")


@pytest.fixture
def bank(folder):
    project = create(dictionary(*LEFT), dictionary(*RIGHT))
    project.accept(project.entry("bank"), [("1", "a", "exact"), ("2", "b", "narrower")])
    return project


@pytest.mark.parametrize("seed", range(3))
def test_no_decision_slides_or_is_lost(project, seed):
    for item in project.queue().entries:
        project.accept(project.entry(item.number))
    counts = runpy.run_path(ROOT / "benchmarks/review_editions.py")["check"](project, 0.4, seed)
    faults = [name for name in counts if name.startswith(("Lost", "On a wrong", "Those not"))]
    assert len(faults) == 4
    assert {name for name, count in counts.items() if not count} == {*faults}


def test_swapped_ids_take_their_decisions_along(bank):
    seen = bank.entry("bank")
    found = bank.update(left=dictionary("1" + LEFT[1][1:], "3" + LEFT[0][1:], "2" + LEFT[2][1:]))
    assert (found.renumbered, found.changed) == (3, {})
    assert links(bank) == {("3", "a"): "exact", ("1", "b"): "narrower"}
    assert (standing(bank)["2", None], bank.queue().total) == ("none", 0)
    with pytest.raises(Conflict, match="new edition"):
        bank.accept(seen)


@pytest.mark.parametrize(
    ("kind", "senses", "heirs"),
    [
        ("reworded", [*LEFT[1:], "1 bank: sloping land beside a stream"], 1),
        (
            "split",
            [*LEFT[1:], "1 bank: land beside a small river", "4 bank: land beside a big river"],
            2,
        ),
        ("merged", [LEFT[1], "4 bank: land beside a river, or a mass of fog"], 1),
        ("deleted", ["1" + LEFT[1][1:], "2" + LEFT[2][1:]], 0),
    ],
)
def test_a_changed_sense_goes_back_in_the_queue(bank, kind, senses, heirs):
    assert kind in bank.update(left=dictionary(*senses)).changed
    assert [right for _, right in links(bank)] == ["b"]
    assert [item.state for item in bank.queue().entries] == ["changed"]
    change = next(
        c for c in bank.entry("bank").changes if c.old.definition == "land beside a river"
    )
    assert (change.kind, len(change.new)) == (kind, heirs)
    assert [(it.relation, it.other.id) for it in change.earlier] == [("exact", "a")]
    assert change.again == [("1", "a", "exact")] * (kind == "reworded")
    bank.accept(bank.entry("bank"))
    assert (bank.queue().total, bank.entry("bank").changes) == (0, [])


def test_an_old_decision_is_not_offered_again_once_its_other_sense_changed_too(bank):
    bank.update(
        left=dictionary("1 bank: sloping land beside a stream", *LEFT[1:]),
        right=dictionary("a bank: a row of switches", RIGHT[1]),
    )
    assert [change.again for change in bank.entry("bank").changes] == [[], []]


def cards(project, headword="bank"):
    return {change.old.id: change for change in project.entry(headword).changes}


def reapply(project, id, headword="bank"):
    project.reapply(project.entry(headword), cards(project, headword)[id])


def test_each_card_acts_alone_and_only_on_what_was_decided(bank):
    bank.update(
        left=dictionary(*(f"{sense} or the like" for sense in LEFT)),
        right=dictionary(*RIGHT, "c bank: a mass of fog or the like"),
    )
    bank.decide(("2", "b", "none"))
    reapply(bank, "1")
    assert standing(bank) == {("2", "b"): "none", ("1", "a"): "exact", ("1", "b"): "none"}
    assert cards(bank)["1"].again == cards(bank)["2"].again == []
    reapply(bank, "3")
    assert [pair for pair in standing(bank) if "c" in pair] == []
    with pytest.raises(GlosslinkError, match="nothing to decide"):
        reapply(bank, "1")


def test_no_counterpart_gives_way_to_a_proposal_with_an_added_sense(bank):
    bank.update(right=dictionary(*RIGHT, "c bank: a mass of fog"))
    rows = bank.to_polars().filter(left_id="3")["right_id", "status"].rows()
    fog = bank.entry("bank").left[2]
    assert (rows, fog.no_counterpart, fog.marked_by) == ([("c", "proposed")], False, ("editor-1",))
    assert bank.bulk(0).links == 0
    bank.decide(("3", "c", "none"))
    assert standing(bank)["3", None] == "none"


def test_punctuation_case_spacing_and_markup_change_no_sense(bank):
    before = standing(bank)
    found = bank.update(
        left=dictionary(
            "1 bank: Land be-side a <i>river</i>.",
            '2 bank: a <ref target="x">business</ref>, that&nbsp;lends [[cash|money]];',
            "3 bank: a **mass** of “FOG”…",
        )
    )
    assert (found.added, standing(bank), bank.queue().total) == (0, before, 0)


def test_signs_that_carry_meaning_do_change_it(folder):
    texts = {
        "1.5 metres": "15 metres",
        "at -4": "at 4",
        "in C#": "in C",
        "<dog> runs": "<cat> runs",
    }
    old, new = (
        dictionary(*(f"{n} bank: {text}" for n, text in enumerate(side)))
        for side in (texts, texts.values())
    )
    assert create(old, dictionary(*RIGHT)).update(left=new).added == len(texts)


def test_a_reused_id_is_no_rewording_and_a_neighbour_no_split_or_merge(project):
    for word in ("crane", "pilot", "current"):
        project.accept(project.entry(word, "noun"))
    texts = {
        "crane-2": "a long moving arm that carries a film camera",
        "pilot-1": "a person who flies an aircraft or a spacecraft",
        "pilot-2": "a person who advises on the planning of a project",
        "current-1": "a steady flow of water, gas or air in one direction",
        "current-2": "the flow of electricity through a conductor",
    }
    definition = pl.col("id").replace_strict(texts, default=pl.col("definition"))
    project.update(left=pl.read_csv("harbour.csv").with_columns(definition=definition))
    kinds = {
        change.old.id: (change.kind, [sense.id for sense in change.new], bool(change.again))
        for word in ("crane", "pilot", "current")
        for change in project.entry(word, "noun").changes
    }
    gone = dict.fromkeys(("crane-2", "pilot-2"), ("deleted", [], False))
    assert kinds == {id: ("reworded", [id], True) for id in texts} | gone


@pytest.mark.parametrize("together", [True, False])
def test_a_card_follows_both_senses_through_several_editions(bank, together):
    right = {"right": dictionary("z bank: the land by a wide river", RIGHT[1])}
    bank.update(left=dictionary("1 bank: sloping land beside a river", *LEFT[1:]))
    left = {"left": dictionary("9 bank: sloping land beside a river or lake", *LEFT[1:])}
    for edition in [left | right] if together else [left, right]:
        bank.update(**edition)
    assert [[new.id for new in card.new] for card in cards(bank).values()] == [["9"], ["z"]]
    assert cards(bank)["1"].earlier[0].reworded.id == "z"
    reapply(bank, "1")
    assert links(bank) == {("9", "z"): "exact", ("2", "b"): "narrower"}


def test_a_rewording_is_found_after_the_wrong_file(bank):
    bank.update(left=dictionary("7 bank: a row of switches"))
    bank.update(left=dictionary("1 bank: sloping land beside a river", *LEFT[1:]))
    assert [(card.kind, card.again) for card in cards(bank).values()] == [
        ("reworded", [("1", "a", "exact")])
    ]


@pytest.mark.parametrize(
    "wrong", [["7 bank: a row of switches"], ["7 bank: sloping land", "8 bank: a mass of rock"]]
)
@pytest.mark.parametrize(
    "senses",
    [
        ["1 bank: sloping land beside a river", LEFT[1]],
        [*LEFT[1:], "1 bank: land beside a small river", "4 bank: land beside a big river"],
        [LEFT[1], "4 bank: land beside a river, or a mass of fog"],
    ],
)
def test_open_cards_return_after_the_wrong_file(bank, senses, wrong):
    bank.update(left=dictionary(*senses))
    before = cards(bank)
    bank.update(left=dictionary(*wrong))
    bank.update(left=dictionary(*senses))
    assert cards(bank) == before != {}


def test_a_sub_sense_is_another_under_another_parent(folder, shared):
    case = shared / "cases/moved-subsense"
    project = create(case / "first.csv", case / "other.csv")
    project.decide(("lime-1a", "r2", "exact"))
    assert project.update(left=case / "second.csv").changed == {"deleted": 1}
    assert (links(project), [*cards(project, "lime")]) == ({}, ["lime-1a"])


@pytest.mark.parametrize(
    ("parents", "kept"),
    [
        (["a firm that lends money at interest"], True),
        (["the raised land by a river"], False),
        (["a firm that lends blood", "a firm that lends money"], False),
    ],
)
def test_a_sub_sense_outlasts_only_a_rewording_of_its_parent(folder, parents, kept):
    def edition(*parents):
        senses = [f"{n} bank: {text}" for n, text in enumerate(parents)]
        table = dictionary(*senses, "sub bank: a building on it")
        return table.with_columns(parent=pl.when(id="sub").then(pl.lit("0")))

    project = create(edition("a firm that lends money"), dictionary(*RIGHT))
    project.decide(("sub", "b", "related"))
    project.update(left=edition(*parents))
    assert (bool(links(project)), bool(cards(project))) == (kept, not kept)


def test_updates_leave_the_proposals_that_the_report_measures(project):
    for word in ("bank", "crane", "dock", "knot"):
        project.accept(project.entry(word), [])
    raw = project.entry("tide").pairs[0].confidence
    project.learn()
    assert project.entry("tide").pairs[0].confidence != raw
    project.accept(project.entry("tide"))

    def measured():
        return contents.judged(project.path).drop_nulls("label").sort("left_id", "right_id")

    before = measured()
    project.update(left="harbour.csv")
    assert measured().equals(before)
    project.update(left=dictionary("1 bank: a row of switches"))
    project.update(left="harbour.csv")
    assert measured().equals(before)


def test_a_change_across_headwords_is_settled_once(project):
    project.decide(("quay-1", POCKET + "wharf-n1", "related"))
    project.update(
        left=pl.read_csv("harbour.csv").with_columns(pl.col("headword").replace("quay", "key"))
    )
    assert sorted(listed(project, "changed")) == ["key", "wharf"]
    reapply(project, "quay-1", "wharf")
    project.accept(project.entry("wharf"))
    assert (listed(project, "changed"), links(project)) == ([], {("quay-1", "wharf-n1"): "related"})
    project.undo()
    assert sorted(listed(project, "changed")) == ["key", "wharf"]


@pytest.mark.parametrize(
    "options",
    [
        {"config": "word-overlap"},
        {"model": "word-overlap"},
        {"model": "standard"},
        {"model": "./standard"},
        {"config": {"model": "mine"}},
    ],
)
def test_an_update_links_with_the_model_that_made_the_project(folder, monkeypatch, caplog, options):
    for name in ("standard", "mine"):
        shutil.copytree(MODEL, name)
    project = glosslink.Project.create(folder / "p", "harbour.csv", "pocket.ttl", **options)
    before = project.export("before.sssom.tsv")
    project.update(left="harbour.csv")
    (folder / "away").mkdir()
    monkeypatch.chdir("away")
    project.update(left=folder / "harbour.csv")
    assert project.export("after.sssom.tsv").equals(before)
    assert "changed since" not in caplog.text


def test_an_update_says_when_the_model_has_changed(folder, caplog):
    project = create("harbour.csv", "pocket.ttl", model=shutil.copytree(MODEL, "mine"))
    glosslink.Model.load().save("mine")
    project.update(left="harbour.csv")
    assert "mine has changed since" in caplog.text


def test_ids_made_from_content_and_new_examples(folder):
    left, right = dictionary(*LEFT).drop("id"), dictionary(*RIGHT)
    project = create(left, right)
    project.accept(project.entry("bank"))
    before = standing(project)
    project.update(left=left.reverse().with_columns(example=pl.lit("Down by the bank.")))
    assert standing(project) == before


@pytest.mark.parametrize(
    ("ids", "expected"),
    [("123", {("2", "a"): "exact"}), ("234", {}), ("789", {})],
)
def test_twins_keep_their_decisions_only_while_their_ids_tell_them_apart(folder, ids, expected):
    def twins(ids):
        texts = ["a mass of fog", "land by a river", "land by a river"]
        return dictionary(*(f"{id} bank: {text}" for id, text in zip(ids, texts, strict=True)))

    project = create(twins("123"), dictionary(*RIGHT))
    project.accept(project.entry("bank"), [("2", "a", "exact")])
    project.update(left=twins(ids))
    assert (links(project), project.queue().total) == (expected, 0 if expected else 1)


def test_the_wrong_file_loses_nothing(project, cli, save):
    project.accept(project.entry("bank"))
    project.decide(("quay-1", POCKET + "wharf-n1", "related"))
    project.comment(project.entry("bank"), "Checked.")
    before = standing(project)
    with pytest.raises(GlosslinkError, match="no shared headwords"):
        project.update(left=dictionary("1 zebra: a striped horse"))
    assert standing(project) == before
    save("wrong.csv", "id,headword,definition\nbank-1,tide,the flow of the sea\n")
    assert "4 deleted" in cli("update harbour.glosslink --left wrong.csv").stderr
    assert links(project) == {}
    assert project.entry("wharf").changes[0].old.headword == "quay"
    project.update(left="harbour.csv")
    assert (standing(project), project.progress().entries["changed"]) == (before, 0)
    assert project.entry("bank").history[-1].text == "Checked."


def test_decisions_for_another_edition_come_under_its_ids(bank):
    new = glosslink.read(dictionary("1" + LEFT[1][1:], "2 bank: a row of switches"))
    table = contents.decisions(bank.path, left=new)
    assert {*table["left_id", "right_id", "relation"].rows()} == {
        ("1", "a", "none"),
        ("1", "b", "narrower"),
    }
