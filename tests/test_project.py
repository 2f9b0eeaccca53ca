import polars as pl
import pytest
from reviewing import MODEL, POCKET, create, dictionary, example_project, links, listed, standing  # noqa: F401

import glosslink
from glosslink import GlosslinkError
from glosslink.formats.projects import contents
from glosslink.project.agreement import alpha
from glosslink.project.log import Conflict
from glosslink.project.project import Project
from glosslink.project.queue import Filter


def test_a_new_project_proposes_what_link_gives(project):
    columns = ["left_id", "right_id", "relation", "confidence"]
    linked = glosslink.link("harbour.csv", "pocket.ttl", model=MODEL)
    assert {*project.to_polars()[columns].rows()} == {*linked.to_polars()[columns].rows()}
    assert project.to_polars(reviewed=True).is_empty()
    assert contents.lexicons(project.path)["left"].senses.equals(linked.left.senses)


def test_the_queue_goes_by_expected_errors_per_sense(project):
    def worth(entry):
        right = (
            1 - p.confidence if p.relation == "none" else p.confidence * p.relation_confidence
            for p in entry.pairs
        )
        assert entry.errors == pytest.approx(sum(1 - chance for chance in right))
        return entry.errors / len(entry.left + entry.right)

    entries = [project.entry(item.number) for item in project.queue().entries]
    assert len(entries) == 12
    assert [*map(worth, entries)] == sorted(map(worth, entries), reverse=True)
    before = project.progress().errors
    project.accept(entries[0])
    assert project.progress().errors == pytest.approx(before - entries[0].errors)
    assert project.queue().entries[0].number == entries[1].number


def test_accepting_decides_every_pair_and_what_is_left_over(project):
    project.accept(project.entry("bank"), [("bank-1", POCKET + "bank-n2", "broader")])
    assert links(project) == {("bank-1", "bank-n2"): "broader"}
    assert {pair for pair in standing(project) if None in pair} == {
        ("bank-2", None),
        ("bank-3", None),
        (None, "bank-n1"),
    }
    assert len(standing(project)) == 6 + 3
    (action,) = project.history()
    assert (action.reviewer, action.kind, action.headword) == ("editor-1", "accept", "bank")


def test_a_link_across_headwords_shows_on_both_and_outweighs_no_counterpart(project):
    project.decide(("quay-1", None, "none"))
    (wharf,) = project.search("right", "WHA")
    project.decide(("quay-1", wharf.id, "related"))
    assert standing(project) == {("quay-1", "wharf-n1"): "related"}
    assert [sense.guest for sense in project.entry("quay").right + project.entry("wharf").left] == [
        True,
        True,
    ]
    project.undo()
    assert standing(project) == {("quay-1", None): "none"}


def test_filters(project):
    project.decide(("crane-1", POCKET + "crane-n2", "related"))
    project.skip(project.entry("tide"))
    project.comment(project.entry("knot"), "See the note on speed.")
    project.accept(project.entry("dock"))
    assert listed(project, relation="related") == ["crane"]
    assert sorted(listed(project, pos="verb")) == ["anchor", "sail"]
    assert listed(project, "all", search="CRÂ") == ["crane"]
    assert listed(project, "all", search="%") == []
    states = ("skipped", "commented", "done", "unshared")
    assert [listed(project, state) for state in states] == [
        ["tide"],
        ["knot"],
        ["dock"],
        ["quay", "wharf"],
    ]
    doubtful = project.to_polars().filter(
        pl.col("model_confidence") < 0.8, pl.col("relation") != "none"
    )
    assert {*listed(project, "all", high=0.8)} == {*doubtful["headword"]} != set()


def test_an_entry_is_found_by_any_of_its_spellings(folder):
    left, right = dictionary("1 colour: a shade or tint"), dictionary("1 color: a tint")
    project = create(left, right, blocking="approximate")
    assert [listed(project, search=word) for word in ("colou", "color")] == [["colour"]] * 2
    assert project.entry("color") == project.entry("colour")


def test_bulk_accepts_what_it_showed_and_is_undone_in_one_step(project):
    project.decide(("tide-1", POCKET + "tide-n1", "none"), ("crane-1", None, "none"))
    before, sure = standing(project), project.to_polars().filter(pl.col("confidence") >= 0.8)
    seen = project.bulk(0.8)
    assert (seen.links, seen.precision) == (len(sure), pytest.approx(sure["confidence"].mean()))
    project.accept_bulk(seen)
    assert len(links(project)) == seen.links > 0
    assert {*listed(project, "bulk")} == {*sure["headword"]}
    assert before.items() <= standing(project).items()
    with pytest.raises(Conflict):
        project.accept_bulk(seen)
    project.undo()
    assert standing(project) == before


def test_a_stale_view_cannot_overwrite_a_newer_decision(project):
    seen = project.entry("bank")
    Project(project.path, "editor-2").decide(("bank-1", POCKET + "bank-n2", "narrower"))
    with pytest.raises(Conflict, match="editor-2"):
        project.accept(seen)
    with pytest.raises(Conflict):
        project.decide(("bank-1", POCKET + "bank-n2", "exact"), seen=seen)
    assert standing(project) == {("bank-1", "bank-n2"): "narrower"}


BANK = "bank-1", POCKET + "bank-n2"


def test_clearing_and_lifting_take_back_only_ones_own_word(project):
    second = Project(project.path, "editor-2")
    project.decide((*BANK, "broader"))
    for said, taken_back in [(BANK, "narrower"), (("bank-1", None), "none")]:
        second.decide((*said, taken_back))
        assert listed(project, "disputed") == ["bank"]
        second.decide((*said, None))
        assert standing(project) == {("bank-1", "bank-n2"): "broader"}
        assert listed(project, "disputed") == []


def test_lifting_a_mark_brings_back_what_was_decided_before(project):
    project.decide((*BANK, "broader"), ("bank-1", POCKET + "bank-n1", "none"))
    before = project.to_polars()
    project.decide(("bank-1", None, "none"))
    assert project.to_polars().filter(left_id="bank-1")["relation"].to_list() == ["none"] * 3
    project.decide(("bank-1", None, None))
    assert project.to_polars().equals(before)

    project.decide((*BANK, "none"))
    project.accept(project.entry("bank"))
    project.decide(("bank-1", None, None))
    assert standing(project)["bank-1", "bank-n2"] == "none"
    assert ("bank-1", None) not in standing(project)


def test_accepting_a_one_sided_entry_marks_its_senses(project):
    project.accept(project.entry("quay"))
    project.accept(project.entry("wharf"))
    assert standing(project) == {("quay-1", None): "none", (None, "wharf-n1"): "none"}


def test_search_puts_the_word_itself_first_and_ignores_strokes(folder):
    words = ["ano", "anode", "Año", "año", "łódź", "smørrebrød"]
    project = create(*[dictionary(*(f"{n} {word}: a thing" for n, word in enumerate(words)))] * 2)
    for word in ("ano", "año", "an\u0303o"):
        wanted = "ano" if word == "ano" else "año"
        assert listed(project, search=word)[0].lower() == wanted
        assert project.search("left", word)[0].headword == project.entry(word).headword.lower()
    assert listed(project, search="lodz") + listed(project, search="smorre") == words[-2:]


def test_a_blind_reviewer_sees_only_the_proposals_and_their_own_work(project):
    fresh, second = project.entry("bank"), Project(project.path, "editor-2", blind=True)
    project.accept(fresh, [(*BANK, "broader"), ("bank-3", POCKET + "wharf-n1", "related")])
    project.comment(fresh, "It is wider.")
    assert second.entry("bank") == fresh
    second.decide(("bank-3", None, "none"))
    assert [sense.guest for sense in second.entry("bank").right] == [False, False]
    second.accept(second.entry("bank"))
    assert not second.entry("bank").disputed and project.entry("bank").disputed
    with pytest.raises(GlosslinkError, match="blind"):
        listed(second, "disputed")

    # Agreeing afterwards, with open eyes, does not improve the blind figure.
    blind = project.agreement().blind
    assert (blind.pairs, blind.disputed) == (7, 3)
    project.accept(project.entry("bank"))
    assert (project.agreement().overall.disputed, project.agreement().blind) == (1, blind)


def test_disagreements_last_until_the_reviewers_agree(project):
    second, pair = Project(project.path, "editor-2"), ("bank-1", POCKET + "bank-n2")
    project.accept(project.entry("bank"), [(*pair, "exact")])
    assert listed(second, "by-others") == ["bank"]
    second.accept(second.entry("bank"), [(*pair, "broader")])
    assert listed(project, "disputed") == ["bank"]
    assert project.entry("bank").links[0].verdicts == {"editor-1": "exact", "editor-2": "broader"}
    overall = project.agreement().overall
    assert (overall.pairs, overall.disputed) == (6, 1)
    assert overall.alpha == pytest.approx(1 - 2 * 11 / (144 - 100 - 1 - 1))
    project.decide((*pair, "broader"))
    assert (listed(project, "disputed"), project.agreement().overall.alpha) == ([], 1)


def test_lifting_a_mark_after_accepting_brings_the_link_back(project):
    project.decide(("crane-1", POCKET + "crane-n2", "broader"))
    project.decide(("crane-1", None, "none"))
    project.accept(project.entry("crane"))
    assert ("crane-1", "crane-n2") not in links(project)
    project.decide(("crane-1", None, None))
    assert links(project)["crane-1", "crane-n2"] == "broader"
    assert (None, "crane-n2") not in standing(project)


def test_an_entry_is_reviewed_only_when_each_sense_is_linked_or_marked(project):
    project.decide(("tide-1", POCKET + "tide-n1", "none"))
    assert "tide" in listed(project)
    project.accept(project.entry("tide"))
    assert listed(project, "done") == ["tide"]
    assert {("tide-1", None), (None, "tide-n1")} <= standing(project).keys()

    project.accept(project.entry("bank"), [(*BANK, "exact")])
    project.decide((*BANK, "none"))
    assert "bank" in listed(project)


QUAY = "quay-1", POCKET + "wharf-n1"


@pytest.mark.parametrize("link_first", [True, False])
@pytest.mark.parametrize(("blind", "accepts"), [(False, False), (True, False), (True, True)])
def test_a_mark_disputes_a_colleagues_link_across_headwords(project, link_first, blind, accepts):
    second = Project(project.path, "editor-2", blind=blind)

    def mark():
        second.accept(second.entry("quay")) if accepts else second.decide(("quay-1", None, "none"))

    steps = [lambda: project.decide((*QUAY, "related")), mark]
    for step in steps if link_first else steps[::-1]:
        step()
    assert (listed(project, "disputed"), listed(project, "by-others")) == (["quay", "wharf"], [])
    assert project.entry("wharf").pairs[0].verdicts == {"editor-1": "related", "editor-2": "none"}
    assert project.agreement().overall.disputed == 1
    second.undo()
    assert (listed(project, "disputed"), links(project)) == (
        [],
        {("quay-1", "wharf-n1"): "related"},
    )


def test_an_export_tells_of_disputes_until_they_are_closed(project, cli):
    second, chief = Project(project.path, "editor-2"), Project(project.path, "editor-3")
    with pytest.raises(GlosslinkError, match="needs a disputed pair"):
        chief.close_dispute((*BANK, "exact"))
    project.decide((*BANK, "broader"))
    second.decide((*BANK, "none"))
    command = "export harbour.glosslink -o links.csv"
    assert "Disputed pairs: 1." in cli(command).stderr

    chief.close_dispute((*BANK, "broader"))
    assert "Disputed" not in cli(command).stderr
    row = pl.read_csv("links.csv").filter(left_id="bank-1")["relation", "reviewer", "disputed"]
    assert row.rows() == [("broader", "editor-3", False)]
    chief.accept(chief.entry("bank"))
    project.update(left="harbour.csv")
    assert project.progress().disputed == 0
    second.decide((*BANK, "none"))
    assert project.entry("bank").pairs[1].verdicts == {"editor-2": "none", "editor-3": "broader"}
    for reviewer in (second, chief, chief):
        reviewer.undo()
    assert project.entry("bank").pairs[1].verdicts == {"editor-1": "broader", "editor-2": "none"}


def test_search_takes_any_apostrophe(folder):
    words = ["o'clock", "ma\u2019am"]
    project = create(*[dictionary(*(f"{n} {word}: a thing" for n, word in enumerate(words)))] * 2)
    assert listed(project, search="o\u2019clock") + listed(project, search="ma'a") == words
    assert project.search("right", "o\u2019c")[0].headword == "o'clock"


def test_alpha_with_several_reviewers_and_gaps():
    units = [
        "111",
        "2232",
        "3333",
        "3333",
        "2222",
        "1234",
        "4444",
        "1121",
        "2222",
        "555",
        "11",
        "3",
    ]
    assert alpha(units) == pytest.approx(0.743, abs=5e-4)
    assert alpha(["11", "11"]) is None


def test_learning_changes_proposals_and_never_decisions(folder):
    words = [f"w{n}rd" for n in range(160)]
    left = dictionary(
        *(
            f"a{w}{i} {w}: {t} of {w}"
            for w in words
            for i, t in enumerate(["small boat", "red cloth"])
        )
    )
    right = dictionary(*(f"b{w} {w}: a small boat of {w}" for w in words))
    project = create(left, right)
    assert project.entry(words[-1]).links[0].relation != "related"
    project.accept_bulk(project.bulk(0.5))
    project.learn()
    project.undo()
    assert "related" not in project.to_polars()["relation"]
    for word in words[:150]:
        project.accept(project.entry(word), [(f"a{word}0", f"b{word}", "related")])
    before, log, unread = standing(project), project.history(), project.entry(words[-1])
    project.learn()
    assert project.entry(words[-1]).links[0].relation == "related" != unread.links[0].relation
    assert (standing(project), project.history()) == (before, log)
    project.accept(unread)
    assert links(project)[f"a{words[-1]}0", f"b{words[-1]}"] == unread.links[0].relation


def test_learning_raises_the_expected_errors_of_a_bulk_link_that_it_doubts(project):
    project.accept_bulk(project.bulk(0.5))
    before = project.entry("tide")
    for item in project.queue(Filter("all", pos="noun")).entries:
        if item.headword != "tide":
            project.accept(project.entry(item.number), [])
    project.decide(("bank-1", POCKET + "bank-n1", "exact"))
    project.learn()
    after = project.entry("tide")
    assert (after.state, after.links[0].relation) == ("bulk", before.links[0].relation)
    assert after.errors > before.errors


def test_a_project_serves_as_known_links_and_as_training_data(project):
    project.decide(
        ("bank-1", POCKET + "bank-n2", "related"), ("tide-1", POCKET + "tide-n1", "none")
    )
    found = {
        link.left_id: link.relation
        for link in glosslink.link("harbour.csv", "pocket.ttl", known=project.path)
    }
    assert (found["bank-1"], found.get("tide-1")) == ("related", None)
    for item in project.queue().entries:
        project.accept(project.entry(item.number))
    assert glosslink.evaluate(project.path, model="standard").pooled.labels["related"].gold == 1


@pytest.mark.parametrize(
    ("ruling", "message"),
    [
        (("bank-9", None, "none"), "no sense 'bank-9'"),
        (("bank-1", None, "exact"), "two senses"),
        (("bank-1", POCKET + "bank-n1", "wider"), "not one of"),
    ],
)
def test_a_bad_decision_saves_nothing(project, ruling, message):
    with pytest.raises(GlosslinkError, match=message):
        project.decide(("tide-1", None, "none"), ruling)
    assert project.history() == []
