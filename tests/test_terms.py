"""Mapping vocabularies with no options, and finding duplicates in one."""

import subprocess
import sys

import polars as pl
import pytest
from conftest import ROOT

import glosslink
from glosslink import formats
from glosslink.errors import GlosslinkError

SIGNS, COMPLAINTS = ROOT / "examples/signs.obo", ROOT / "examples/complaints.ttl"
EQUALS = {
    ("abnormality of the lungs", "Lung abnormalities"),
    ("abnormality of the liver", "Liver abnormalities"),
    ("asthma", "Asthma"),
    ("hepatitis", "Hepatitis"),
    ("enlarged liver", "Hepatomegaly"),
    ("photophobia", "Photophobia"),
    ("anemia", "Anemia"),
}


def named(links, relation="exact"):
    return {(it.headword, it.right_headword) for it in links if it.relation == relation}


def skos(path, *concepts):
    """Each concept is its IRI's end, and then what is said of it."""
    head = "@prefix : <http://www.w3.org/2004/02/skos/core#> .\n"
    rows = (f"<https://example.org/{own.replace(' ', '> a :Concept ; ', 1)} ." for own in concepts)
    path.write_text(head + "\n".join(rows), "utf-8")
    return path


def terms(*names):
    return pl.DataFrame({"label": names})


def run(*arguments):
    command = [sys.executable, "-m", "glosslink", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def mapped():
    return glosslink.link(SIGNS, COMPLAINTS)


def test_equal_terms_are_exact_with_or_without_definitions(mapped):
    assert named(mapped) == EQUALS
    assert mapped.summary.choice == "by meaning, as both files are vocabularies"


def test_a_term_without_an_equal_is_linked_to_the_wider_one(mapped):
    assert ("severe asthma", "Asthma") in named(mapped, "narrower")
    assert ("anemia", "Hypoplastic anemia") in named(mapped, "broader")
    assert ("hepatitis A", "Hepatitis B") not in {(it.headword, it.right_headword) for it in mapped}


def test_the_sides_do_not_matter(mapped):
    inverse = {"broader": "narrower", "narrower": "broader"}
    turned = {
        (it.right_id, it.left_id, inverse.get(it.relation, it.relation)): it.confidence
        for it in glosslink.link(COMPLAINTS, SIGNS)
    }
    own = {(it.left_id, it.right_id, it.relation): it.confidence for it in mapped}
    assert turned == pytest.approx(own, abs=0.01)


def test_exact_blocking_restricts_it():
    with pytest.raises(GlosslinkError, match="no shared headwords"):
        glosslink.link(SIGNS, COMPLAINTS, blocking="exact")


def test_a_large_vocabulary_is_not_sifted(mapped, monkeypatch):
    monkeypatch.setattr(formats, "LARGE", 0)
    assert glosslink.link(SIGNS, COMPLAINTS) == mapped


def test_a_list_of_terms_needs_no_definitions():
    found = glosslink.link(
        terms("C", "valve of heart", "rib 3"), terms("C++", "heart valves", "rib 4")
    )
    assert named(found) == {("valve of heart", "heart valves")}
    assert found.summary.choice == "by meaning, as definitions are missing"
    with pytest.raises(GlosslinkError, match="no column 'definition'"):
        glosslink.read(terms("gout").with_columns(sense=pl.lit("a kind of arthritis")))


@pytest.mark.parametrize("level", ["sense", "concept"])
def test_a_shared_abbreviation_is_no_link(tmp_path, level):
    def concept(name, short, text):
        return (
            f'{short}{len(name)} :prefLabel "{name}" ; :altLabel "{short}" ; :definition "{text}"'
        )

    left = skos(
        tmp_path / "a.ttl",
        concept("automated teller machine", "ATM", "A device that pays out cash."),
        concept("compact disc", "CD", "A plastic disc that stores music."),
    )
    right = skos(
        tmp_path / "b.ttl",
        concept("asynchronous transfer mode", "ATM", "A standard for sending data in cells."),
        concept("certificate of deposit", "CD", "Savings that are held for a fixed time."),
    )
    assert not glosslink.link(left, right, level=level)


def test_names_count_in_all_their_languages(tmp_path):
    left = skos(
        tmp_path / "a.ttl", 'a :prefLabel "harbour"@en, "Hafen"@de', 'b :prefLabel "sail"@en'
    )
    right = skos(tmp_path / "b.ttl", 'c :prefLabel "port"@en, "Hafen"@de', 'd :prefLabel "oar"@en')
    assert named(glosslink.link(left, right)) == {("harbour", "port")}


def test_only_best_maps_two_languages(tmp_path):
    words = {
        "nuclear physics": "Kernphysik",
        "medieval history": "Geschichte des Mittelalters",
        "labour law": "Arbeitsrecht",
        "church music": "Kirchenmusik",
        "forestry": "Forstwirtschaft",
    }
    files = [
        skos(
            tmp_path / f"{tag}.ttl",
            *(f'{tag}{n} :prefLabel "{w}"@{tag}' for n, w in enumerate(own)),
        )
        for tag, own in (("en", words), ("de", words.values()))
    ]
    with pytest.raises(GlosslinkError, match=r"different languages.*--model best"):
        glosslink.link(*files)
    found = {(it.headword, it.right_headword) for it in glosslink.link(*files, model="best")}
    assert len(found) >= 4 and found <= words.items()


def wordnet(ids, *definitions):
    words = ["bank", "bank", "seal", "crane", "pitch"]
    return pl.DataFrame({"headword": words, "definition": definitions, "concept_id": ids})


@pytest.mark.parametrize("counted", [False, True])
def test_ids_of_one_scheme_are_evidence_and_row_numbers_are_not(counted):
    ids = [str(n + 1) if counted else f"{{}}-0{n}120345-n" for n in range(5)]
    left = wordnet(
        [id.format("one") for id in ids], "a slope", "a lender", "a stamp", "a bird", "tar"
    )
    right = wordnet([id.format("two") for id in ids], "land", "a firm", "wax", "a wader", "resin")
    found = glosslink.link(left, right)
    assert ("share ids" in found.summary.choice) != counted
    by_id = {(it.left_definition, it.right_definition) for it in found if it.confidence == 0.99}
    assert by_id == (
        set() if counted else {*zip(left["definition"], right["definition"], strict=True)}
    )
    assert counted or len(glosslink.merge({"one": left, "two": right})) == 5


def test_a_stated_match_is_evidence_and_a_project_keeps_it(tmp_path):
    stated = "; :exactMatch <https://example.org/third>"
    left = skos(tmp_path / "a.ttl", f'a :prefLabel "lockjaw" {stated}', 'b :prefLabel "gout"')
    right = skos(tmp_path / "b.ttl", f'c :prefLabel "trismus" {stated}', 'd :prefLabel "gout"')
    assert named(glosslink.link(left, right)) == {("lockjaw", "trismus"), ("gout", "gout")}
    project = glosslink.Project.create(tmp_path / "p.glosslink", left, right)
    project.update(right=right)
    assert len(project.to_polars()) == 2


def test_a_project_a_merge_and_an_evaluation_have_the_same_links(mapped, tmp_path):
    project = glosslink.Project.create(tmp_path / "p.glosslink", SIGNS, COMPLAINTS)
    columns = "left_id", "right_id", "relation"
    assert {*project.to_polars()[columns].rows()} == {*mapped.to_polars()[columns].rows()}
    assert project.search("right", "", near="SIGN:0103")[0].headword == "Asthma"
    meanings = glosslink.merge(SIGNS, COMPLAINTS).to_polars().group_by("meaning").agg("headword")
    assert {frozenset(pair) for pair in EQUALS} <= {*map(frozenset, meanings["headword"].to_list())}
    report = glosslink.evaluate([SIGNS, COMPLAINTS, mapped.to_polars()], model="standard")
    assert report.pooled.accuracy == 1


def test_explain_names_the_terms():
    said = run("explain", SIGNS, COMPLAINTS, "severe asthma").stdout
    assert "The names are “severe asthma” and “Asthma”." in said
    assert "definitions share" not in said


def test_duplicates_are_listed_once(tmp_path):
    done = run("duplicates", SIGNS, "-o", tmp_path / "twice.csv")
    assert "Duplicates: 1 pair(s) among 11 meanings" in done.stderr
    found = pl.read_csv(tmp_path / "twice.csv")["left_id", "right_id", "relation"]
    assert found.rows() == [("SIGN:0501", "SIGN:0502", "exact")]
    assert run("duplicates", SIGNS, "-o", SIGNS).returncode == 1


def test_synonyms_and_unlike_senses_are_no_duplicates():
    rows = [
        ("1", "car", "a road vehicle with an engine", "A"),
        ("2", "automobile", "a road vehicle with an engine", "A"),
        ("3", "bank", "the sloping land beside a river", "B"),
        ("4", "bank", "a firm that keeps and lends money", "C"),
        ("5", "bank", "sloping land beside a river or a lake", "D"),
    ]
    senses = pl.DataFrame(rows, ["id", "headword", "definition", "concept_id"], orient="row")
    assert [(it.left_id, it.right_id) for it in glosslink.duplicates(senses)] == [("B", "D")]
    plain = senses[2:].drop("concept_id")
    assert [(it.left_id, it.right_id) for it in glosslink.duplicates(plain)] == [("3", "5")]
    assert not glosslink.duplicates(plain[0])
