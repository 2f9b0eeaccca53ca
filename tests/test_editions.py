import runpy

import polars as pl
import pytest
from conftest import ROOT
from reviewing import POCKET, dictionary, example_project, links, standing  # noqa: F401

import glosslink
from glosslink import GlosslinkError
from glosslink.project.log import Conflict
from glosslink.project.project import Project
from glosslink.storage import contents

LEFT = (
    "1 bank: land beside a river",
    "2 bank: a business that lends money",
    "3 bank: a mass of fog",
)
RIGHT = ("a bank: the land by a river", "b bank: a firm lending money")


@pytest.fixture
def bank(folder):
    project = Project.create("p", dictionary(*LEFT), dictionary(*RIGHT), reviewer="editor-1")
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
    assert [(relation, other.id) for relation, other in change.earlier] == [("exact", "a")]
    assert change.again == [("1", "a", "exact")] * (kind == "reworded")
    bank.accept(bank.entry("bank"))
    assert (bank.queue().total, bank.entry("bank").changes) == (0, [])


def test_an_old_decision_is_not_offered_again_once_its_other_sense_changed_too(bank):
    bank.update(
        left=dictionary("1 bank: sloping land beside a stream", *LEFT[1:]),
        right=dictionary("a bank: a row of switches", RIGHT[1]),
    )
    assert [change.again for change in bank.entry("bank").changes] == [[], []]


def test_ids_made_from_content_and_new_examples(folder):
    left, right = dictionary(*LEFT).drop("id"), dictionary(*RIGHT)
    project = Project.create("p", left, right)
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

    project = Project.create("p", twins("123"), dictionary(*RIGHT))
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
