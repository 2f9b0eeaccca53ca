"""Thesauri, ontologies, termbases, Toolbox files and wordnets."""

import csv
import re
import zipfile
from collections import Counter
from pathlib import Path

import polars as pl
import pytest
from conftest import ROOT
from renderings import OWN_IDS, Entries
from test_damage import mutants
from test_dictionaries import check_counts, rows

from glosslink import GlosslinkError, read
from glosslink.formats import read_all, read_options
from glosslink.formats.links.ids import _resolve as resolve

# Where our counts differ from the independent ones, and why ours are right.
OURS = {
    "toolbox/kalamang-flex-export.sfm": [305, 252, 252],  # one sense is glossed in Malay only
    "tei-bilingual/wikdict-eng-deu.tei": [100, 119, 119],  # three wrap several meanings
}
PREFIXES = """@prefix : <urn:x:> . @prefix s: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
THESAURUS = f"""{PREFIXES}
:scheme a s:ConceptScheme; s:prefLabel "Boats"@en . :Local a owl:Class; rdfs:label "local" .
:boat a s:Concept; s:prefLabel "boat"@en, "Boot"@de; s:altLabel "Kahn"@de; s:narrower :punt;
  s:definition "a small vessel"@en, "kleines Schiff"@de; s:scopeNote "not for ships"@en .
:punt a s:Concept; xl:prefLabel [xl:literalForm "punt"@en-GB]; s:scopeNote "a flat boat";
  xl:altLabel [xl:literalForm "flatboat"@en]; s:hiddenLabel "pnut"@en .
:bark a s:Concept; s:prefLabel "bark"@en; owl:deprecated true ."""
OBO = r"""format-version: 1.2
synonymtypedef: Spanish "in Spanish"

[Term]
id: B:1
name: mast {source="x"} ! a remark
def: "A \"spar\"! It is\nupright." [B:ref] {source="y"}
synonym: "pole (exact)" EXACT []
synonym: "palo" EXACT Spanish []
synonym: "mst" EXACT abbreviation []
synonym: "spar" []
exact_synonym: "stick" []
is_a: B:0 ! part
relationship: part_of B:9

! a remark
[Typedef]
id: part_of
name: part of

[Term]
id: B:2
name: yard
is_obsolete: true
"""
TBX = """<martif xml:lang="en"><text><body>
<termEntry id="a"><descrip type="subjectField">sailing</descrip>
  <descrip type="superordinateConceptGeneric" target="b">rope</descrip>
  <langSet xml:lang="dk"><tig><term>skøde</term></tig></langSet>
  <langSet xml:lang="EN-US">
    <descripGrp><descrip type="definition">a rope that <hi>trims</hi>
      a sail</descrip><admin type="source">a book</admin></descripGrp>
    <tig><term>line</term></tig>
    <tig><term>shete</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote>
    </tig></langSet>
  <langSet xml:lang="en"><ntig><termGrp><term>sheet</term><termNote type="partOfSpeech">n</termNote>
    <termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></termGrp>
    <descrip type="context">ease the sheet</descrip></ntig></langSet></termEntry>
</body></text></martif>"""
TOOLBOX = r"""\_sh v3.0  400  MDF 4.0

\lx tal
\lc tala
\va tall, thal
\ps n
\sn 1
\ge rope
\de a |fv{twisted}
cord

\xv tala mi
\lf Syn = rib
\sn 1a
\de
\gn tali
\ge thin_cord
\se tala ku
\ge anchor line
\sn 2
\ge belt
\ps v
\ge tie
\lx thal
\mn tala
\lx
\de
\lx ku
\lx_Abc ku
\sn 1
\ps_Eng Noun
\d_Mal batu
\g_Eng stone
\se tala ku
\sn 2
\g_Eng weight
"""
OMW = """# Demo\tnld\thttps://example.org\tCC0
00000010-s\tnld:lemma\trood
00000010-s\tlemma\tbloed_rood
00000010-s\tnld:lemma:root\trod
00000010-s\tnld:def\t0\t"als" bloed
00000010-s\tnld:def\t1\tvurig
00000010-s\tnld:exe\t0\teen rood zeil
00000020-n\tnld:lemma\tGAP!
"""
YAML = {
    "entries-n.yaml": "no:\n  n-1:\n    form:\n    - noes\n    sense:\n    - antonym:\n"
    "      - 'yes%1:10:00::'\n      id: 'no%1:10:00::'\n      synset: 00000010-n\n",
    "noun.communication.yaml": "00000010-n:\n  definition:\n  - a word\n    that refuses\n"
    "  example:\n  - a flat no\n  - source: a play\n    text: no!\n  hypernym:\n  - 00000020-n\n"
    "  members:\n  - no\n",
    "frames.yaml": "via: Somebody ----s\n",
}


def both(left, right):
    return read_all({"left": left, "right": right}, read_options())


def kinds(lexicon):
    return Counter(problem.kind for problem in lexicon.problems)


def test_real_files_give_their_independent_counts(shared):
    check_counts(shared, "SOURCES-2.tsv", OURS)


@pytest.mark.parametrize("format", OWN_IDS)
def test_every_format_gives_the_same_senses(folder, format):
    table = pl.read_csv("harbour.csv").with_columns(pl.col("definition") + ' <"é" & ь>')
    OWN_IDS[format](Entries(table), folder / "nameless")
    assert rows("nameless", "headword", "definition") == rows(table, "headword", "definition")


def test_skos(save):
    lexicon = read(save("a", THESAURUS))
    assert rows(lexicon, "id", "headword", "variants", "definition", "language") == [
        ("urn:x:boat", "boat", [], "a small vessel", "en"),
        ("urn:x:punt", "punt", ["flatboat", "pnut"], "a flat boat", "en"),
    ]
    assert lexicon.relations.rows() == [("urn:x:punt", "hypernym", "urn:x:boat")]
    assert kinds(lexicon) == {"deprecated term": 1, "language assumed": 1, "no concept": 1}


def test_a_thesaurus_is_read_in_the_language_asked_for_or_in_the_others(save):
    german = [("Boot", ["Kahn"], "kleines Schiff")]
    columns = "headword", "variants", "definition"
    assert rows(save("a", THESAURUS), *columns, lang="de") == german
    table = "headword,definition,language\nBoot,kleines Schiff,"
    assert rows(both("a", save("b", table + "de"))[0], *columns) == german
    assert both(save("b", table + "sv"), "a")[1].languages == ["en"]
    with pytest.raises(GlosslinkError, match="its languages: de, en"):
        read("a", lang="sv")


def test_owl(save):
    text = """:keel a owl:Class; rdfs:label "fin_keel"; :IAO_0000115 "a blade";
      :hasExactSynonym "fin"; :hasBroadSynonym "keel";
      rdfs:subClassOf :part, owl:Thing, [a owl:Restriction] .
      :hull a owl:Class; rdfs:label "hull"; rdfs:comment "to do" . :stub a owl:Class .
      :holds a owl:ObjectProperty; rdfs:label "holds" . [] a owl:Class ."""
    lexicon = read(save("a", PREFIXES + text))
    assert rows(lexicon, "headword", "variants", "definition") == [
        ("fin keel", ["fin"], "a blade"),
        ("hull", [], ""),
    ]
    assert lexicon.relations["relation", "target"].rows() == [
        ("broad_synonym", "keel"),
        ("hypernym", "urn:x:part"),
    ]
    assert kinds(lexicon) == {"no label": 1, "empty definition": 1}


@pytest.mark.parametrize(
    "comments", ['"a small boat"', '"Definition: a small boat", "Examples: a gig", "to do"']
)
def test_an_ontology_with_only_iris_and_comments(save, comments):
    name = save("a", f"{PREFIXES} :RowingBoat a owl:Class; rdfs:comment {comments} .")
    assert rows(name, "headword", "definition") == [("Rowing Boat", "a small boat")]


@pytest.mark.parametrize(
    "text",
    [
        "Prefix(:=<urn:x:>)\nOntology(<urn:x>)",
        "Prefix: : <urn:x:>\nOntology: <urn:x>",
        '<Ontology xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><Prefix/></Ontology>',
    ],
)
def test_owl_that_is_no_rdf_is_refused_by_name(save, text):
    with pytest.raises(GlosslinkError, match="OWL is read in RDF only"):
        read(save("a", text))


def test_obo(save):
    lexicon = read(save("a", OBO))
    assert rows(lexicon, "id", "headword", "variants", "definition") == [
        ("B:1", "mast", ["mst", "pole", "stick"], 'A "spar"! It is upright.')
    ]
    assert lexicon.relations["relation", "target"].rows() == [
        *(("holo_part", "B:9"), ("hypernym", "B:0"), ("related_synonym", "spar"))
    ]
    assert (lexicon.problems[0].place, lexicon.problems[0].kind) == ("line 21", "deprecated term")
    assert rows("a", "headword", "variants", lang="es") == [("palo", [])]
    assert resolve(pl.Series(["http://purl.obolibrary.org/obo/B_1"]), lexicon).item() == "B:1"


def test_tbx(save):
    lexicon = read(save("a", TBX))
    assert rows(
        lexicon, "id", "headword", "variants", "pos", "definition", "example", "labels"
    ) == [("a", "sheet", ["line"], "noun", "a rope that trims a sail", "ease the sheet", "sailing")]
    assert lexicon.relations.rows() == [("a", "hypernym", "b")]
    assert kinds(lexicon) == {"deprecated term": 1, "language assumed": 1}
    assert rows("a", "headword", "variants", lang="da") == [("skøde", [])]


def test_tbx_with_categories_as_elements(save):
    text = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:b="urn:basic" style="dct"><conceptEntry>
      <langSec xml:lang="fr"><termSec><term>quille</term><b:partOfSpeech>nom</b:partOfSpeech>
      <b:definition>base de la coque</b:definition></termSec></langSec></conceptEntry></tbx>"""
    assert rows(save("a", text), "headword", "pos", "definition", "language") == [
        ("quille", "noun", "base de la coque", "fr")
    ]


def test_toolbox(save):
    lexicon = read(save("a", TOOLBOX))
    assert rows(lexicon, "headword", "pos", "definition", "example") == [
        ("ku", "", "weight", ""),
        ("ku", "noun", "stone", ""),
        ("tala", "noun", "a twisted cord", "tala mi"),
        ("tala", "noun", "belt", ""),
        ("tala", "noun", "thin cord", ""),
        ("tala", "verb", "tie", ""),
        ("tala ku", "", "anchor line", ""),
    ]
    cord, thin = lexicon.senses.filter(pl.col("definition").str.ends_with("cord")).rows(named=True)
    assert (cord["variants"], thin["parent"]) == (["tal", "tall", "thal"], cord["id"])
    assert lexicon.relations.rows() == [(cord["id"], "synonym", "rib")]
    assert (lexicon.entries, kinds(lexicon)) == (3, {"entry without sense": 2})


def test_omw(save):
    shared = "adjective", '"als" bloed; vurig', "een rood zeil", "00000010-a", "nl"
    assert rows(save("a", OMW), "id", "pos", "definition", "example", "concept", "language") == [
        ("00000010-a-bloed_rood", *shared),
        ("00000010-a-rood", *shared),
    ]
    assert kinds(read("a")) == {"lexical gap": 1}
    with Path("b").open("w") as file:  # as a spreadsheet saves it
        cells = [[*line.split("\t"), ""][:4] for line in OMW.splitlines()]
        csv.writer(file, delimiter="\t", quoting=csv.QUOTE_ALL).writerows(cells)
    assert read("b").senses.equals(read("a").senses)


def wordnet(**changed):
    with zipfile.ZipFile("a", "w") as archive:
        for name, text in (YAML | changed).items():
            archive.writestr(f"src/yaml/{name}", text)
    return "a"


def test_the_open_english_wordnets_source(save):
    assert rows(wordnet(), "id", "headword", "pos", "definition", "example", "labels") == [
        (
            "no%1:10:00::",
            "no",
            "noun",
            "a word that refuses",
            "a flat no; no!",
            "noun.communication",
        )
    ]
    assert read("a").relations.rows() == [
        ("no%1:10:00::", "antonym", "yes%1:10:00::"),
        ("00000010-n", "hypernym", "00000020-n"),
    ]
    with pytest.raises(GlosslinkError, match="give the folder"):
        read(save("b", YAML["entries-n.yaml"]))


@pytest.mark.parametrize(
    "text", ["a: &x [b]\nc: *x", "a: " + "[" * 5000 + "]" * 5000, "a: 'b", "- a", "a: b", "a: \x01"]
)
def test_faulty_yaml_is_refused(folder, text):
    with pytest.raises(GlosslinkError, match=r"entries-n\.yaml"):
        read(wordnet(**{"entries-n.yaml": text}))


def test_wordnets_senses_can_be_named_by_their_keys(folder):
    lines = {
        "noun": "00000010 17 n 02 Bank 1 river_bank a 000 | sloping land",
        "verb": "00000010 38 v 01 bank 0 000 | tip sideways",
        "adj": "00000010 00 a 01 asleep(p) 2 001 & 00000020 a 0000 | sleeping\n"
        "00000020 00 s 01 dozing(ip) 0 001 & 00000010 a 0000 | half asleep",
        "adv": "00000010 02 r 01 aft 0 000 | at the stern",
    }
    (folder / "wn").mkdir()
    for name, text in lines.items():
        (folder / f"wn/data.{name}").write_text(text)
    keyed = read("wn", columns={"id": "sense_key"})
    assert rows(keyed, "id", "headword") == [
        ("aft%4:02:00::", "aft"),
        ("asleep%3:00:02::", "asleep"),
        ("bank%1:17:01::", "Bank"),
        ("bank%2:38:00::", "bank"),
        ("dozing%5:00:00:asleep:02", "dozing"),
        ("river_bank%1:17:10::", "river bank"),
    ]
    names = ["00000010-n-1", "bank%1:17:01::"]
    for lexicon, own in zip((read("wn"), keyed), names, strict=True):
        assert resolve(pl.Series(names), lexicon).to_list() == [own, own]


@pytest.mark.parametrize("text", [THESAURUS, OBO, TBX, TOOLBOX, OMW], ids=range(5))
def test_files_as_windows_saves_them(save, text):
    clean = read(save("a", text)).senses
    for encoding in ("utf-8-sig", "utf-16"):
        assert read(save("b", text.replace("\n", " \r\n").encode(encoding))).senses.equals(clean)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (OBO[: OBO.index("upright")], "line 7: expected a text between quotes"),
        (OBO.replace("id: B:2\n", ""), "line 21: a term without an id"),
        (OBO + "and so on", "line 25: expected 'tag: value'"),
        (OMW + "0000", "line 9: expected a synset"),
        (TBX[:-30], "cut off"),
    ],
    ids=range(5),
)
def test_damage_is_refused_with_its_place(save, text, message):
    with pytest.raises(GlosslinkError, match=message):
        read(save("a", text))


@pytest.mark.parametrize("text", [THESAURUS, OBO, TBX, TOOLBOX, OMW, *[*YAML][:2]], ids=range(7))
def test_fuzzed_files_are_read_or_refused(save, text):
    for data in mutants(YAML.get(text, text).encode(), text, 20):
        try:
            lexicon = read(wordnet(**{text: data}) if text in YAML else save("a", data))
            assert lexicon.senses["id"].is_unique().all()
        except GlosslinkError as error:
            assert str(error).startswith("a")


def test_the_manuals_example_runs(cli, save):
    page = (ROOT / "docs/reference/terminologies.md").read_text("utf-8")
    (_, thesaurus), (_, command) = re.findall(r"```(\w+)\n(.*?)```", page, re.S)
    save("boats.ttl", thesaurus)
    assert re.search(r"languages\s+de\n", cli(command.removeprefix("glosslink")).stdout)
