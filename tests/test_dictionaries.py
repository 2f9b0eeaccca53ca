"""What each format's reader takes from where."""

import bz2
import csv
import gzip
import json
import lzma
import re
import zipfile
from pathlib import Path

import polars as pl
import pyoxigraph as ox
import pytest
import xlsxwriter
from renderings import BASE, RENDERINGS, Entries

import glosslink
from glosslink import GlosslinkError, read

# Where our counts differ from the independent ones, and why ours are right.
OURS = {
    "tei/p5-guideline-samples.xml": [90, 93, 80],  # a bare `def` or translation is a sense
    "tei/lex0-guideline-examples.xml": [89, 83, 68],  # translations stand in for a definition
    "lexonomy/glossary-no-senses.nvh": [3, 3, 3],  # a definition on the entry is its one sense
    "lift/flex-resembli.lift": [255, 257, 254],  # a gloss stands in for a definition
    "lift/flex-rwc-glosses-only.lift": [132, 183, 183],
    "csv/icasa-glossary.csv": [55, 70, 70],  # Code_Display and Code_display are one headword
}


def rows(name, *columns, **options):
    return sorted(read(name, **options).senses.select(columns).rows())


def test_real_files_give_their_independent_counts(shared):
    with (shared / "formats/SOURCES.tsv").open(encoding="utf-8") as table:
        sources = [row for row in csv.DictReader(table, delimiter="\t") if row["entries"] != "-"]
    assert len(sources) > 30
    for source in sources:
        lexicon = read(shared / "formats" / source["file"])
        counted = [int(source[n]) for n in ("entries", "senses", "senses_with_definition")]
        found = [lexicon.entries, len(lexicon.senses), lexicon.senses_with_definition]
        assert found == OURS.get(source["file"], counted), source["file"]


@pytest.mark.parametrize("format", RENDERINGS)
def test_every_format_gives_the_same_senses(folder, format):
    table = pl.read_csv("harbour.csv").with_columns(pl.col("definition") + ' <"é" & ь>')
    RENDERINGS[format](Entries(table), folder / f"words.{format}")
    Path(f"words.{format}").rename("nameless")
    columns = ["id", "headword", "definition", *(["pos"] * (format != "items.json"))]
    senses = read("nameless").senses.with_columns(pl.col("id").str.strip_prefix(BASE))
    assert senses.select(columns).sort("id").equals(read(table).senses.select(columns).sort("id"))


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("format", ["ttl", "tei.xml", "dmlex.json", "xlsx", "parquet"])
def test_packed_files(folder, save, pack, format):
    RENDERINGS[format](Entries(pl.read_csv("harbour.csv")), folder / "plain")
    assert read(save("packed", pack(Path("plain").read_bytes()))).senses.equals(
        read("plain").senses
    )


def test_an_archive_gives_its_one_dictionary_or_a_choice(folder):
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.write("pocket.ttl", "export/pocket.ttl")
        for name in ("README.md", "__MACOSX/._pocket.ttl", "notes.txt"):
            archive.writestr(name, "Dear editor" * name.endswith("md"))
    assert read("a.zip").senses.equals(read("pocket.ttl").senses)
    with zipfile.ZipFile("a.zip", "a") as archive:
        archive.write("harbour.csv")
    with pytest.raises(GlosslinkError, match=r"a\.zip#FILE: export/pocket\.ttl, harbour\.csv"):
        read("a.zip")
    assert len(glosslink.link("a.zip#harbour.csv", "a.zip#export/pocket.ttl")) > 10


@pytest.mark.parametrize("syntax", [ox.RdfFormat.TRIG, ox.RdfFormat.N_QUADS, ox.RdfFormat.JSON_LD])
def test_named_graphs(save, syntax):
    quads = (ox.Quad(*quad.triple, ox.NamedNode("urn:g")) for quad in ox.parse(path="pocket.ttl"))
    assert read(save("a", ox.serialize(quads, format=syntax))).senses.equals(
        read("pocket.ttl").senses
    )


def test_json_ld_does_without_its_remote_context(save):
    entry = {"id": "urn:e", "canonicalForm": {"writtenRep": "cat"}, "sense": "urn:s"}
    document = {"@graph": [entry, {"id": "urn:s", "definition": "a pet"}], "@context": "urn:far"}
    assert rows(save("a", json.dumps(document)), "id", "headword", "definition") == [
        ("urn:s", "cat", "a pet")
    ]


def test_ontolex_keeps_labels_parents_concepts_relations_and_asked_properties(save):
    name = save(
        "a",
        """@prefix : <urn:x:> .
        :e :canonicalForm [:writtenRep "color"@en, "colour"@en]; :sense :s, :t; :origin "Latin" .
        :s :reference :c; :usage [:value "art"] . :c :definition "a hue"; :hypernym :d .
        :t :definition "a dye"; :register :informal; :reference <https://example.org/dye> .
        [] :describes :s; :subComponent [:describes :t] .
        [] :source :t; :category :antonym; :target :u .""",
    )
    assert rows(
        name, "id", "labels", "parent", "concept", "variants", "urn:x:origin", keep=["urn:x:origin"]
    ) == [
        ("urn:x:s", "art", "", "urn:x:c", ["colour"], "Latin"),
        ("urn:x:t", "informal", "urn:x:s", "", ["colour"], "Latin"),
    ]
    assert read(name).relations.rows() == [
        ("urn:x:c", "hypernym", "urn:x:d"),
        ("urn:x:t", "antonym", "urn:x:u"),
    ]


def test_tei_nesting(save):
    name = save(
        "a",
        """<!DOCTYPE TEI SYSTEM "absent.dtd"><TEI xmlns="http://www.tei-c.org/ns/1.0" xml:lang="en">
        <entry xml:id="a:b"><form type="inflected"><orth>sailed</orth></form>
          <form type="lemma"><orth>
            sail</orth><form type="variant"><orth>sayle</orth></form></form>
          <hom><gramGrp><pos norm="NOUN">s.</pos></gramGrp>
            <sense xml:lang="ar"><def><usg>Naut.</usg> a <hi>canvas</hi> sheet</def>
              <cit type="example"><quote>hoist it</quote></cit>
              <cit type="translation"><quote>voile</quote></cit>
              <sense xml:id="s2"><def>a ship</def>
                <xr type="synonymy"><ref>vessel</ref></xr></sense>
              <re><form><orth>set <oRef/></orth></form><sense><def>to depart</def></sense></re>
            </sense></hom>
          <sense><gramGrp><gram type="pos">v.n.</gram></gramGrp><def>to travel</def></sense>
          <etym><sense><def>a cut piece</def></sense></etym>
        </entry></TEI>""",
    )
    assert rows(
        name, "headword", "pos", "definition", "example", "labels", "variants", "language"
    ) == [
        ("sail", "noun", "a canvas sheet", "hoist it", "Naut.", ["sayle"], "en"),
        ("sail", "noun", "a ship", "", "", ["sayle"], "en"),
        ("sail", "verb", "to travel", "", "", ["sayle"], "en"),
        ("set sail", "", "to depart", "", "", [], "en"),
    ]
    lexicon = read(name)
    assert [problem.kind for problem in lexicon.problems] == ["misplaced"]
    ids = dict(lexicon.senses["definition", "id"].rows())
    assert lexicon.senses.filter(id="s2")["parent"].item() == ids["a canvas sheet"]
    assert lexicon.relations.rows() == [("s2", "synonymy", "vessel")]


WORDNETS = """<LexicalResource>
<Lexicon id="one" language="en"><LexicalEntry id="e"><Lemma writtenForm="red" partOfSpeech="s"/>
  <Sense id="s" synset="c"/></LexicalEntry>
  <Synset id="c"><Definition language="de">rot</Definition><Definition>like blood</Definition>
  <Example>a red sail</Example><SynsetRelation relType="similar" target="d"/></Synset></Lexicon>
<Lexicon id="two" language="sv"><LexicalEntry id="f"><Lemma writtenForm="röd" partOfSpeech="a"/>
  <Sense id="t" synset="c"/></LexicalEntry></Lexicon></LexicalResource>"""


def test_wordnets_join_their_synsets_and_can_be_chosen(save):
    name = save("a", WORDNETS)
    assert rows(name, "id", "pos", "definition", "example", "concept") == [
        (id, "adjective", "like blood", "a red sail", "c") for id in "st"
    ]
    assert read(name).relations.rows() == [("c", "similar", "d")]
    assert rows("a#two", "id") == rows(name, "id", lang="swe") == [("t",)]
    for source, options, message in [("a#six", {}, "one, two"), ("a", {"lang": "fr"}, "en, sv")]:
        with pytest.raises(GlosslinkError, match=message):
            read(source, **options)


def test_dmlex_has_sub_senses_as_relations_and_indicators_as_a_fallback(save):
    senses = [
        {"id": "a", "definitions": [{"text": "a hue"}], "indicator": "x"},
        {"id": "b", "indicator": "dye"},
    ]
    members = [{"ref": "a", "role": "super"}, {"ref": "b", "role": "sub"}]
    resource = {
        "entries": [{"headword": "colour", "senses": senses}],
        "relations": [{"type": "subsensing", "members": members}],
    }
    name = save("a", json.dumps(resource))
    assert rows(name, "id", "definition", "parent") == [("a", "a hue", ""), ("b", "dye", "a")]
    assert [problem.kind for problem in read(name).problems] == ["indicator only"]


def test_kaikki_has_paths_for_sub_senses_and_pointers_that_are_not_linked(save):
    senses = [
        {"id": "a", "glosses": ["A bird."], "tags": ["dated"], "synonyms": [{"word": "fowl"}]},
        {"id": "b", "glosses": ["A bird.", "A hen."]},
        {"id": "c", "glosses": ["Of a person:", "a coward."]},
        {"id": "d", "glosses": ["plural of chick"], "form_of": [{"word": "chick"}]},
    ]
    name = save(
        "a", json.dumps({"word": "chicken", "pos": "noun", "lang_code": "en", "senses": senses})
    )
    assert rows(name, "id", "definition", "parent", "labels") == [
        ("a", "A bird.", "", "dated"),
        ("b", "A hen.", "a", ""),
        ("c", "Of a person: a coward.", "", ""),
        ("d", "plural of chick", "", ""),
    ]
    assert read(name).relations.rows() == [("a", "synonym", "fowl")]
    assert (
        glosslink.link(name, name).unmatched()["id", "reason"].rows()
        == [("d", "cross-reference")] * 2
    )


def test_lift_prefers_the_citation_form_and_reports_deleted_entries(save):
    name = save(
        "a",
        """<lift><entry id="gone" dateDeleted="2020-01-01"/><entry>
        <lexical-unit><form lang="es"><text>com</text></form></lexical-unit>
        <citation><form lang="es-fonipa"><text>koˈmeɾ</text></form>
        <form lang="es"><text>comer</text></form></citation>
        <sense id="a"><grammatical-info value="Verb"/><gloss lang="fr"><text>manger</text></gloss>
        <gloss lang="en"><text>eat</text></gloss>
        <subsense id="b"><gloss lang="en"><text>dine</text></gloss>
        </subsense></sense></entry></lift>""",
    )
    assert rows(name, "headword", "pos", "definition", "parent") == [
        ("comer", "verb", "dine", "a"),
        ("comer", "verb", "eat", ""),
    ]
    assert [problem.kind for problem in read(name).problems] == ["deleted entry"]


def test_wikidata_items_are_read_in_the_other_dictionarys_language(save, monkeypatch):
    def terms(**values):
        return {tag: {"language": tag, "value": value} for tag, value in values.items()}

    claim = {"mainsnak": {"datavalue": {"value": {"id": "Q2"}}}}
    item = {
        **{"type": "item", "id": "Q1", "labels": terms(en="car", de="Automobil")},
        "aliases": {"de": [{"value": "Wagen"}]},
        "descriptions": terms(en="a road vehicle", de="Fahrzeug mit Motor"),
        "claims": {"P279": [claim], "P31": [claim | {"rank": "deprecated"}]},
    }
    name = save("a", json.dumps({"entities": {"Q1": item}}))
    assert rows(name, "headword", "concept") == [("car", "Q1")]
    assert read(name).relations.rows() == [("Q1", "hypernym", "Q2")]
    german = save("b", "headword,definition,language\nWagen,Fahrzeug mit Motor,de\n")
    assert [link.right_id for link in glosslink.link(german, name)] == ["Q1"]
    monkeypatch.setattr("glosslink.formats.LARGE", 0)
    larger = save("c", "headword,definition,language\nWagen,Fahrzeug mit Motor,de" + "\n" * 999)
    assert [link.right_id for link in glosslink.link(larger, name)] == ["Q1"]


def test_nvh_with_an_id_as_the_entrys_value(save):
    text = "entry: run-v\n\tlemma: run\n\tpos: verb\n\t\tsense: 1\n\t\t\tdefinition: move: fast\n"
    text += "\t\t\tsubsense:\n\t\t\t\tdefinition: race\n\tphrase: run out\n\t\tdefinition: end\n"
    assert rows(save("a", text), "headword", "pos", "definition") == [
        ("run", "verb", "move: fast"),
        ("run", "verb", "race"),
        ("run out", "", "end"),
    ]


def test_elexis_language_maps(save):
    entry = {
        "canonicalForm": {"writtenRep": {"sl": ["miza", "mizica"]}},
        "partOfSpeech": "commonNoun",
        "senses": [{"definition": {"en": "a table", "sl": "kos pohištva"}}],
    }
    assert rows(
        save("a", json.dumps([entry])), "headword", "pos", "definition", "language", "variants"
    ) == [("miza", "noun", "kos pohištva", "sl", ["mizica"])]


def test_cldf_joins_its_two_tables(folder, save):
    (folder / "cldf").mkdir()
    save("cldf/entries.csv", "ID,Language_ID,Headword,Part_Of_Speech\nLX1,eng,oar,n\n")
    save("cldf/senses.csv", "ID,Description,Entry_ID,Gloss\nSN1,a pole for rowing,LX1,oar\n")
    assert rows("cldf", "id", "headword", "pos", "definition") == [
        ("SN1", "oar", "noun", "a pole for rowing")
    ]
    assert [problem.kind for problem in read("cldf/senses.csv").problems] == ["no table of entries"]


def test_a_workbook_with_a_title_numbers_and_several_sheets(folder):
    with xlsxwriter.Workbook("a.xlsx") as book:
        book.add_worksheet("About").write(0, 0, "A glossary")
        for name, top in (("Nouns", 3), ("Verbs", 0)):
            sheet = book.add_worksheet(name)
            sheet.write_row(top, 1, ["ID", "Term", "Meaning"])
            sheet.write_row(top + 2, 1, [top + 1, "oar", None])
    assert rows("a.xlsx", "id", "lexicon") == [("1", "Verbs"), ("4", "Nouns")]
    assert read("a.xlsx").problems[0].place == "sheet Nouns, row 6"
    assert rows("a.xlsx#Verbs", "id") == [("1",)]


def test_unusual_columns_are_named_or_numbered(cli, save):
    save("a.csv", "Vedette;Sens;Word\nrame;longue perche plate;oar\n")
    with pytest.raises(GlosslinkError, match="--column definition=NAME"):
        read("a.csv")
    assert rows("a.csv", "headword", columns={"headword": "vedette", "definition": "Sens"}) == [
        ("rame",)
    ]
    save("b.csv", "x,longue perche plate,rame\ny,petit bateau,barque\n")
    options = "--column headword=Vedette --column definition=Sens"
    options += " --column headword=3 --column definition=2"
    assert re.search(r"\texact\t.*\trame\t", cli(f"link a.csv b.csv {options}").stdout)


def test_an_array_of_records_with_named_languages(save):
    words = [{"Word": "Gift", "Meaning": "poison", "Language": name} for name in ("German", "sv")]
    assert read(save("a", json.dumps(words, indent=2))).languages == ["de", "sv"]


def test_a_bare_glossary_with_unquoted_commas(save):
    name = save(
        "a.csv", "oar,a pole for rowing\nkeel,the base of a hull\nmast,a tall, upright pole\n"
    )
    assert rows(name, "headword", "definition")[1] == ("mast", "a tall, upright pole")
    assert [(p.place, p.kind) for p in read(name).problems] == [
        ("line 1", "no header"),
        ("line 3", "unquoted separator"),
    ]


def test_a_large_table_keeps_its_lines_quotes_and_late_accents(save):
    lines = "".join(f'w{n},"{"a long, long text " * 5}\n{n}"\n' for n in range(50_000))
    ending = "niño,persona pequeña según la región\ncañón,\n"
    lexicon = read(save("a.csv", f"headword,definition\n{lines}{ending}".encode("cp1252")))
    assert len(lexicon.senses) == 50_002
    assert [(p.place, p.message[:7]) for p in lexicon.problems] == [("line 100003", "'cañón'")]
