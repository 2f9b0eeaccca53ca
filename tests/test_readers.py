"""What single formats say in their own ways, and the ids that must outlast its reading."""

import contextlib
import json
import zipfile
from dataclasses import replace

import polars as pl
import pytest
import xlsxwriter
from reviewing import create, standing
from test_damage import mutants

from glosslink import GlosslinkError, link, read

TABFILE = (
    "##name\tBoats\n##sourceLang\tEnglish\n"
    'quay|key\t"hard" landing\\nplace\n'
    "a\\|b\t<b>either</b> \\\\name\n"
    "no tab\n"
    "quay\ta wharf\n"
)
JSON = json.dumps(
    {
        "##name": "Boats",
        "##sourceLang": "English",
        "quay|key": '"hard" landing\nplace',
        "a\\|b": "<b>either</b> \\name",
        "quay (2)": "a wharf",
        "": "",
    },
    indent=1,
)
LIFT = """<lift><entry><lexical-unit><form lang="en"><text>-ish</text></form></lexical-unit>
<trait name="morph-type" value="suffix"/><sense><grammatical-info value="Noun"/>
<gloss lang="en"><text>like</text></gloss></sense></entry></lift>"""
WORDNET = """<LexicalResource><Lexicon id="w" language="en">
<LexicalEntry id="a"><Lemma writtenForm="tub" partOfSpeech="n"/><Sense id="a1" synset="s"/>
</LexicalEntry><LexicalEntry id="b"><Lemma writtenForm="boat" partOfSpeech="n"/>
<Sense id="b1" synset="s"/><Sense id="b2" synset="s"/></LexicalEntry><Synset id="s">
<Definition>a vessel</Definition><Definition sourceSense="a1">a slow boat</Definition></Synset>
</Lexicon></LexicalResource>"""


def kaikki(*senses):
    return json.dumps({"word": "sub", "lang_code": "en", "senses": senses})


def rows(name, *columns):
    return read(name).senses.select(columns).rows()


@pytest.mark.parametrize("content", [TABFILE, JSON], ids=["tabfile", "json"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_pyglossary(save, content, encoding):
    name = save("a", content.replace("\n", "\r\n").encode(encoding))
    assert rows(name, "headword", "variants", "definition", "language") == [
        ("quay", ["key"], '"hard" landing place', "en"),
        ("a|b", [], "either \\name", "en"),
        ("quay", [], "a wharf", "en"),
    ]
    assert [p.place for p in read(name).problems] == ["line 5"] * (content == TABFILE)


def test_pyglossarys_samples(shared):
    for name, entries in (("wikdict-en-de.txt", 100), ("jmdict-ja-en.json", 99)):
        lexicon = read(shared / "formats/pyglossary" / name)
        assert (lexicon.entries, lexicon.senses_with_definition) == (entries, 100)


@pytest.mark.parametrize("content", [TABFILE, JSON], ids=["tabfile", "json"])
def test_fuzzed_glossaries_are_read_or_refused(save, content):
    for data in mutants(content.encode(), 1, 60):
        with contextlib.suppress(GlosslinkError):
            assert read(save("a", data), split_senses=True).senses["id"].is_unique().all()


def test_any_word_can_be_a_key(save):
    words = {"word": "a unit of language", "senses": ["wits", "meanings"], "headword": "a key word"}
    assert len(rows(save("a.json", json.dumps(words | {"definition": "its sense"})), "id")) == 5
    assert len(rows(save("a.json", '{"name": "label", "oar": "pole", "aft": "back"}'), "id")) == 3
    record = {"word": "oar", "definition": "a pole", "source": "me", "note": "new"}
    assert rows(save("a.json", json.dumps(record)), "headword") == [("oar",)]


@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        ("a.ifo", "StarDict's dict ifo file\nversion=3.0.0\n", "StarDict"),
        ("a.index", "00databaseshort\tA\tU\noar\tU\tK\n", "dictd"),
        ("a.dsl", '#NAME "Boats"\n\noar\n\t[m1]a pole[/m]\n'.encode("utf-16"), "DSL"),
        ("a.xdxf", '<?xml version="1.0"?>\n<xdxf><ar><k>oar</k>a pole</ar></xdxf>', "XDXF"),
    ],
)
def test_other_glossaries_are_refused_with_the_command(save, name, content, format):
    save(name, content)
    companions = [save("a.dict", "a pole")] * (format in ("StarDict", "dictd"))
    with zipfile.ZipFile("a.zip", "w") as archive:
        for file in (name, *companions):
            archive.write(file)
    for given in (name, "a.zip", *companions):
        with pytest.raises(GlosslinkError, match=f"{format} .*: pyglossary {name} a.txt"):
            read(given)


def test_the_command_that_converts_suits_any_shell(save):
    with pytest.raises(GlosslinkError, match=r'pyglossary "é & b\.ifo" "é & b\.txt" --write'):
        read(save("é & b.ifo", "StarDict's dict ifo file\nversion=3.0.0\n"))


def test_the_metadata_of_dictd_is_no_entry(save):
    lexicon = read(save("a.txt", "##name\tBoats\n00-database-short\tBoats\noar\ta pole\n"))
    assert lexicon.senses["headword"].to_list() == ["oar"]


@pytest.mark.parametrize(
    "article", ["{}<br /><br />   {}", "{}\\n{}", '<div><div class="k"><b>{}</b></div>{}</div>']
)
def test_the_headword_above_an_article_is_no_part_of_its_definition(save, article):
    senses = [("oar", "a pole"), ("keel", "keel of a boat")]
    lines = "".join(f"{word}\t{article.format(word.title(), text)}\n" for word, text in senses)
    assert rows(save("a.txt", f"##name\tBoats\n{lines}"), "headword", "definition") == senses


def test_a_translation_that_is_spelled_like_its_headword_stays(save):
    name = save("a.txt", "##name\tBarcos\ncanal\tcanal\\ncauce\noar\tremo\n")
    assert rows(name, "definition") == [("canal cauce",), ("remo",)]


@pytest.mark.parametrize(
    ("gloss", "tag", "see"),
    [
        ("past of sib", "form-of", "sib"),
        ("inflection of sib: simple past tense", "form-of", "sib"),
        ("Clipping of submarine.", "alt-of", "submarine"),
        ("Clipping of submarine (dated)", "alt-of", "submarine"),
        ("Clipping of submarine: a boat that dives.", "alt-of", ""),
        ("Short for submarine (“a boat”)", "alt-of", ""),
    ],
)
def test_kaikki_pointers(save, gloss, tag, see):
    named = {"alt_of": [{"word": "submarine"}]} if tag == "alt-of" else {}
    name = save("a", kaikki({"glosses": [gloss], "tags": [tag], **named}))
    assert rows(name, "see") == [(see,)]


def test_kaikki_keeps_a_heading_but_not_a_copy(save):
    name = save(
        "a", kaikki({"glosses": ["A boat [1900s]", "A boat"]}, {"glosses": ["Food:", "Roll"]})
    )
    assert rows(name, "definition") == [("A boat",), ("Food: Roll",)]


def test_a_lift_affix_is_not_what_it_attaches_to(save):
    assert rows(save("a", LIFT), "pos") == [("affix",)]


def test_wordnet_definitions_of_one_sense_and_senses_listed_twice(save):
    assert rows(save("a", WORDNET), "definition") == [
        ("a slow boat",),
        ("a vessel",),
        ("a vessel",),
    ]
    (problem,) = read("a").problems
    assert problem.message.startswith("b1 and b2 are one meaning")


@pytest.mark.parametrize(("tags", "pos"), [("s n a", "adjective"), ("s v adj", "s")])
def test_s_is_a_satellite_unless_it_may_be_the_noun(save, tags, pos):
    table = "headword,pos,definition\n" + "".join(f"w,{tag},x\n" for tag in tags.split())
    assert rows(save("a", table), "pos")[0] == (pos,)


def test_an_nvh_node_may_lack_its_colon(save):
    name = save("a", "entry: oar\n  sense\n    definition: a pole\n")
    assert rows(name, "headword", "definition") == [("oar", "a pole")]


def test_a_merged_cell_belongs_to_its_rows(folder):
    with xlsxwriter.Workbook("a.xlsx") as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet("Boats & oars")
        sheet.merge_range("C2:F2", "A title")
        sheet.write_row("C3", ["headword", "pos", "definition", "example"])
        sheet.merge_range("C4:C6", "oar")
        sheet.merge_range("D4:D7", "noun")
        sheet.merge_range("E4:E5", "a pole")
        sheet.write_column("F4", ["one", "two"])
        sheet.write_column("E6", ["a rower", "a beam", "lost"])
        sheet.write("C7", "keel")
    assert rows("a.xlsx", "headword", "pos", "definition") == [
        ("oar", "noun", "a pole"),
        ("oar", "noun", "a rower"),
        ("keel", "noun", "a beam"),
        ("", "", "lost"),
    ]


MARKED = "headword,pos,definition\n&eacute;t&eacute;,s,<ul><li>hot<li>dry</ul>\n"
MENDED = {
    "&eacute;t&eacute;-1858b72261": MARKED,
    "quaykey-9642dbc65f": (
        "##sourceLang\tEnglish\nquay|key\ta landing\\nplace for boats and ships of any size\n"
    ),
    "-ish-23c77356c4": LIFT,
    "sub-d12e252a80": kaikki({"glosses": ["A boat [1900s]", "A boat"]}),
}


@pytest.mark.parametrize("id", MENDED)
def test_ids_are_those_that_users_have_stored(save, id):
    assert rows(save("a", MENDED[id]), "id") == [(id,)]


@pytest.mark.parametrize("content", [*MENDED.values(), WORDNET])
def test_decisions_on_text_as_filed_survive_an_update(save, content):
    lexicon = read(save("a", content))
    stored = replace(lexicon.as_filed(), origins=pl.DataFrame())
    sense = stored.senses.row(0, named=True)
    project = create(stored, stored)
    project.accept(project.entry(sense["headword"]), [(sense["id"], sense["id"], "exact")])
    before = standing(project)
    assert (project.update(left="a", right="a").added, standing(project)) == (0, before)


def test_links_that_quote_markup_still_fit(save):
    save("a.csv", "id,headword,definition\n1,&#233;t&#233;,<i>hot</i> days\n")
    header = "left_id,right_id,relation,headword,left_definition,right_definition\n"
    save("b.csv", header + "1,1,related,&#233;t&#233;,<i>hot</i> days,<i>hot</i> days\n")
    assert link("a.csv", "a.csv", known="b.csv").to_polars()["relation"].to_list() == ["related"]
