"""One project for three or more dictionaries."""

import random
import shutil
from pathlib import Path

import polars as pl
import pytest
from conftest import ROOT
from judging import answering, serving
from reviewing import THREE, dictionary, listed, meanings, pair, project_of_three, several  # noqa: F401

import glosslink
from glosslink.data.labels import LABELS
from glosslink.errors import GlosslinkError
from glosslink.learning import datasets
from glosslink.project.project import Project
from glosslink.project.queue import Filter

RIVER = "mine:1 yours:1 theirs:1"


def ids(table):
    return dict(table.select(pl.format("{}:{}", "dictionary", "id"), "meaning").rows())


def test_senses_are_moved_split_off_and_joined(three):
    assert meanings(three) == {RIVER, "mine:2", "yours:2", "theirs:2"}
    three.group("theirs:2", "mine:2", "yours:2", seen=three.entry("bank"))
    three.group("theirs:1", seen=three.entry("bank"))
    assert meanings(three) == {"mine:1 yours:1", "theirs:1", "mine:2 yours:2 theirs:2"}
    three.undo()
    assert meanings(three) == {RIVER, "mine:2 yours:2 theirs:2"}
    with pytest.raises(GlosslinkError, match="keeps them apart"):
        three.group("mine:1", "mine:2", "yours:1", seen=three.entry("bank"))
    with pytest.raises(GlosslinkError, match="give it as NAME:ID"):
        three.decide(("1", "2", "exact"))
    with pytest.raises(GlosslinkError, match="senses of one dictionary"):
        three.decide(("mine:1", "mine:2", "exact"))


def test_what_follows_is_not_asked_and_goes_with_its_grounds(three):
    three.decide(("mine:2", "yours:2", "exact"))
    three.decide(("theirs:2", "yours:2", "broader"))
    found = pair(three, "mine:2", "theirs:2")
    assert (found.relation, found.status, found.follows) == ("narrower", "reviewed", True)
    (row,) = three.to_polars(between=("theirs", "mine"), reviewed=True).rows(named=True)
    assert row["relation"] == "broader" and "follows" in row["comment"]
    assert not pair(Project(three.path, "editor-2", blind=True), "mine:2", "theirs:2").follows

    Project(three.path, "editor-2").decide(("mine:2", "theirs:2", "none"))
    assert listed(three, "disputed") == ["bank"] and three.agreement().overall.pairs == 0
    three.undo(three.history("decide")[0].number)
    assert not listed(three, "disputed")


def test_the_last_word_on_two_meanings_holds_for_all_their_senses(three):
    three.group("mine:2", "yours:2", seen=three.entry("bank"))
    three.decide(("mine:2", "theirs:2", "related"))
    three.accept(three.entry("bank"))
    three.decide(("yours:2", "theirs:2", "broader"))
    assert pair(three, "mine:2", "theirs:2").relation == "broader"
    three.undo()
    assert pair(three, "mine:2", "theirs:2").relation == "related"


def test_a_decision_on_two_synsets_holds_for_their_other_words(folder):
    def wordnet(text):
        words = {"id": ["1", "2"], "headword": ["quay", "wharf"]}
        return pl.DataFrame(words | {"definition": text, "synset": "s"})

    given = {"a": wordnet("a landing place"), "b": wordnet("where ships tie up")}
    given["c"] = dictionary("1 quay: a stone platform")
    project = Project.create("p", given, model="word-overlap")
    project.decide(("a:1", "b:1", "exact"))
    assert project.entry("wharf").state == "done" and listed(project) == ["quay"]
    project.undo()
    assert sorted(listed(project)) == ["quay", "wharf"]


def test_senses_that_stay_behind_stay_together(three):
    three.decide(("mine:2", "yours:2", "exact"), ("yours:2", "theirs:2", "exact"))
    three.group("yours:2", seen=three.entry("bank"))
    assert meanings(three) == {RIVER, "mine:2 theirs:2", "yours:2"}


@pytest.mark.parametrize("seed", range(2))
def test_the_page_groups_as_the_inventory_does_and_accepting_changes_no_meaning(folder, seed):
    chance, words = random.Random(seed), ["red", "green", "blue", "round", "flat", "sharp", "heavy"]
    heads = [f"word{letter}" for letter in "abcdefgh"]
    given = {
        name: dictionary(
            *(
                f"{head}{n} {head}: {' '.join(chance.sample(words, chance.randint(3, 5)))}"
                for head in heads
                for n in range(chance.randint(1, 3))
            )
        )
        for name in "abcd"
    }
    project = Project.create("p", given, model="word-overlap")
    for head in heads[:4]:
        for it in chance.sample(project.entry(head).pairs, 3):
            project.decide((it.left_id, it.right_id, chance.choice(["exact", *LABELS])))

    def inventory():
        held = ids(project.inventory().to_polars())
        return {frozenset(id for id in held if held[id] == it) for it in held.values()}

    shown = {frozenset(it) for head in heads for it in project.entry(head).meanings}
    assert shown == inventory() and max(map(len, shown)) > 2
    assert (
        {head for head in heads if any(it.conflict for it in project.entry(head).pairs)}
        >= {*listed(project, "conflict")}
        != set()
    )
    for head in heads:
        project.accept(project.entry(head))
    assert not listed(project) and inventory() == shown


def test_the_filters(three):
    assert not listed(three, "conflict")
    three.decide(("mine:1", "theirs:1", "none"))
    assert listed(three, "conflict") == ["bank"]
    assert not listed(Project(three.path, "editor-2", blind=True), "conflict")
    assert listed(three, "all", gaps="mine") == ["bank", "crane", "net", "wharf"]
    assert listed(three, "all", gaps="yours") == ["bank", "crane", "wharf"]
    three.decide(("theirs:3", "yours:3", "related"))
    assert listed(three, gaps="yours") == ["bank"]
    assert listed(three, "all", first="C", last="n") == ["crane", "net"]
    assert listed(three, "all", first="o") == ["tide", "wharf"]
    with pytest.raises(GlosslinkError, match="there are mine, yours, theirs"):
        three.queue(Filter(gaps="ours"))


def test_a_dictionary_without_parts_of_speech_shares_its_entries(folder):
    stated = dictionary("1 sail: a sheet", "2 sail: to travel").with_columns(
        pos=pl.Series(["noun", "verb"])
    )
    given = {"a": stated, "b": stated, "c": dictionary("1 sail: to travel")}
    project = Project.create("p", given, model="word-overlap")
    assert meanings(project, "sail") == {"a:1 b:1", "a:2 b:2 c:1"}


def test_a_dictionary_is_added_and_any_gets_a_new_edition(folder, cli):
    project = several("mine", "yours")
    project.decide(("2", "2", "exact"))
    for headword in ("bank", "tide"):
        project.accept(project.entry(headword))
    cli("update p.glosslink --add theirs.csv")
    project = Project(project.path, "editor-1")
    assert sorted(listed(project)) == ["bank", "crane", "net"]
    project.decide(("theirs:2", "yours:2", "exact"))
    assert pair(project, "mine:2", "theirs:2").follows

    edition = dictionary(*THREE["theirs"]).with_columns(id="n" + pl.col("id"))
    edition.write_csv("next.csv")
    cli("update p.glosslink theirs=next.csv")
    assert "mine:2 yours:2 theirs:n2" in meanings(project)
    longer = pl.col("definition").replace("an institution for savings", "an institution for loans")
    assert project.update({"theirs": edition.with_columns(longer)}).changed == {"reworded": 1}
    project.reapply(entry := project.entry("bank"), entry.changes[0])
    assert pair(project, "mine:2", "theirs:n2").follows
    assert "there are mine, yours, theirs" in cli("update p.glosslink next.csv", 1).stderr
    assert "has a dictionary named" in cli("update p.glosslink --add mine.csv", 1).stderr


@pytest.mark.parametrize("format", [1, 2])
def test_a_project_of_an_earlier_format_takes_a_third_dictionary(folder, format):
    project = Project(shutil.copy(ROOT / f"tests/stored/project-{format}/harbour.glosslink", "p"))
    before = project.to_polars(reviewed=True).filter(pl.col("relation") != "none")
    project.update(add="lakeside.xml", model="word-overlap")
    after = project.to_polars(between=("left", "pocket"), reviewed=True)
    columns = ["left_id", "right_id", "relation", "status", "reviewer"]
    assert after.filter(pl.col("relation") != "none")[columns].equals(before[columns])
    assert len(before) and "lakeside:bank-1" in [it.id for it in project.entry("bank").right]


def test_left_is_the_first_dictionary_whatever_its_name(folder):
    given = {"right": dictionary(*THREE["mine"]), "left": dictionary(*THREE["yours"])}
    project = Project.create("p", given, model="word-overlap")
    assert project.update(left=given["right"]).removed == 0
    assert project.search("right", "net")


def test_the_project_keeps_its_ids(three, cli):
    cli("export p.glosslink -o first.csv")
    first = ids(pl.read_csv("first.csv"))
    unchanged = three.path.read_bytes()
    assert three.inventory().to_polars()["edition"].max() == 1
    assert three.path.read_bytes() == unchanged
    renumbered = dictionary(*THREE["mine"]).with_columns(id=pl.Series([*"4321"]))
    three.update({"mine": renumbered})
    second = ids(three.inventory().to_polars())
    assert second["mine:4"] == first["mine:1"] and {*second.values()} == {*first.values()}

    three.group("mine:3", "yours:2", seen=three.entry("bank"))
    (gone,) = {*first.values()} - {*ids(three.inventory().to_polars()).values()}
    three.undo()
    cli("export p.glosslink -o last.csv --retired retired.csv")
    assert gone not in ids(pl.read_csv("last.csv")).values()
    assert pl.read_csv("retired.csv")["meaning"].to_list() == [gone]
    assert ids(three.inventory("first.csv").to_polars())["theirs:2"] == first["theirs:2"]


def test_export_writes_the_links_of_any_two(three, cli):
    three.decide(("mine:2", "theirs:2", "broader"), ("theirs:3", None, "none"))
    cli("export p.glosslink -o links.csv --between theirs mine --reviewed --with-none")
    rows = pl.read_csv("links.csv")["left_id", "right_id", "relation"].rows()
    assert rows == [(2, 2, "narrower"), (3, None, "none")]
    assert "--between" in cli("export p.glosslink -o all.csv --reviewed", 1).stderr
    cli("export p.glosslink -o theirs.csv", 1)
    with pytest.raises(GlosslinkError, match="between which two"):
        three.export("links.csv")


def test_other_commands_take_the_project(three, cli):
    three.group("mine:2", "yours:2", "theirs:2", seen=three.entry("bank"))
    published = three.inventory().to_polars()
    enriched = glosslink.enrich("theirs.csv", three.path, reviewed=True)
    assert enriched.to_polars()["mine_id", "yours_id"].drop_nulls().rows() == [("2", "2")]
    assert {*enriched.gaps()["meaning"]} < {*published["meaning"]}

    options = {"known": three.path, "model": "word-overlap"}
    for files in (["theirs.csv", "mine.csv"], [f"{name}.csv" for name in THREE]):
        merged = ids(glosslink.merge(*files, **options).to_polars())
        assert merged["mine:2"] == merged["theirs:2"]
    links = glosslink.link("theirs.csv", "yours.csv", **options).to_polars()
    assert links.filter(status="reviewed")["left_id", "right_id"].rows() == [("2", "2")]
    assert len(datasets.load(three.path)) == 3
    cli("report p.glosslink -o report.html")
    assert "mine, theirs, yours" in Path("report.html").read_text()


def test_a_judge_reads_each_two_and_its_opinions_outlast_an_update(folder):
    texts = {name: [it.split(": ")[1] for it in senses] for name, senses in THREE.items()}
    same = [(a, 0, b, 0) for a in THREE for b in THREE] + [("yours", 1, "theirs", 1)]
    same += [("mine", 2, "yours", 2), ("mine", 3, "yours", 3), ("yours", 4, "theirs", 3)]
    with serving(answering({(texts[a][i], texts[b][j]): "exact" for a, i, b, j in same})) as host:
        project = several(judge=host.judge(share=1))
        assert project.audit(judge=host.judge(), entries=10).entries == 4
    project.update("mine.csv")
    assert pair(project, "yours:2", "theirs:2").opinion == "exact"
    assert pair(project, "mine:2", "yours:2").opinion == "none"


def test_the_random_check_counts_gaps_by_dictionary(three):
    links, gaps = three.to_polars(), 0
    for headword in listed(three):
        entry = three.entry(headword)
        for sense in entry.left + entry.right:
            own = [it for it in entry.pairs if sense.id in (it.left_id, it.right_id)]
            for name in {*THREE} - {sense.id.split(":")[0]}:
                said = {it.proposed for it in own if f"{name}:" in it.left_id + it.right_id}
                gaps += said == {"none"}
    found = three.audit()
    assert (found.links, found.gaps) == (len(links), gaps) and gaps > 4
    three.accept(three.entry("bank"))
    assert three.learn() == 0
    assert three.audit().links == len(links.filter(pl.col("headword") != "bank"))
