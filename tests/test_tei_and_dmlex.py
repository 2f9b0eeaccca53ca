"""Edited text, translations, and the looser shapes of OntoLex and DMLex."""

import json

import pytest
from test_dictionaries import rows

from glosslink import read

TEI = '<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:lang="en"><entry>{}</entry></TEI>'
EDITED = TEI.format(
    """<form><orth><choice> <orig>ſayle</orig> <reg>sail</reg> </choice></orth></form>
    <sense><def>a sheet of can-
      <lb break="no"/>vas<lb/>on a <choice><abbr>m.</abbr><expan>mast</expan></choice></def></sense>
    <re><form><orth>~ boat</orth></form>
    <sense><cit type="trans"><quote>voilier</quote></cit></sense></re>"""
)
LINES = "\n".join(
    json.dumps({"langCode": code, "entries": [{"headword": "rat", "senses": [sense]}]})
    for code, sense in (
        ("en", {"definitions": [{"text": "a rodent"}]}),
        ("de", {"indicator": "Hilfe", "headwordTranslations": [{"text": "advice"}]}),
    )
)
BACKWARDS = """@prefix : <urn:x:> . :e :label "oar"; :sense _:s .
:c :isReferenceOf _:s; :definition "a pole" ."""


@pytest.mark.parametrize(
    ("text", "senses"),
    [
        (
            EDITED,
            [
                ("sayle_sail-47b03505ba", "sail", "a sheet of canvas on a mast", "en"),
                ("sayle_sail_boat-92e6a0379f", "sail boat", "voilier", "en"),
            ],
        ),
        (
            LINES,
            [
                ("rat-b050179c2f", "rat", "Hilfe; advice", "de"),
                ("rat-0c38239f04", "rat", "a rodent", "en"),
            ],
        ),
        (BACKWARDS, [("oar-f0bcd7fc66", "oar", "a pole", "")]),
    ],
    ids=range(3),
)
def test_mended_senses_keep_the_ids_that_version_0_1_gave_them(save, text, senses):
    assert rows(save("a", text), "id", "headword", "definition", "language") == sorted(senses)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ('row<pc force="weak">-</pc> <pb break="no"/><fw>12</fw><lb break="no"/>boat', "rowboat"),
        ('half<pc force="strong">-</pc><lb break="no"/>mast', "half-mast"),
        ("<subst><del>b</del><add>k</add></subst>eel", "keel"),
        ("<choice><corr>jib<lb/>boom</corr><sic>gib</sic></choice>", "jib boom"),
        ("<choice><seg>grey</seg><seg>gray</seg></choice>", "grey"),
    ],
)
def test_tei_text_is_read_as_edited(save, written, meant):
    entry = f"<form><orth>{written}</orth></form><def>{written}</def>"
    assert rows(save("a", TEI.format(entry)), "headword", "definition") == [(meant, meant)]


@pytest.mark.parametrize(
    "form",
    [
        '<form type="infl"><orth>hove</orth></form>',
        '<orth type="past">hove</orth>',
        "<form><gramGrp><tns>past</tns></gramGrp><orth>hove</orth></form>",
    ],
)
def test_an_inflection_is_no_variant(save, form):
    entry = f"<form><orth>heave</orth>{form}<orth>heeve</orth></form><def>to lift</def>"
    assert rows(save("a", TEI.format(entry)), "headword", "variants") == [("heave", ["heeve"])]


def test_translations_stand_in_whatever_their_order(save):
    senses = [
        """<sense><cit type="trans"><quote>Heck</quote><quote>Achterschiff</quote></cit>
        <cit type="example"><cit type="trans"><quote>am Heck</quote></cit></cit></sense>""",
        '<sense><cit type="translationEquivalent"><form><orth>Schwanz</orth></form></cit></sense>',
        '<sense><cit type="trans"><q>streng</q></cit><sense><def>harsh</def></sense></sense>',
    ]
    for name, order in (("a", senses), ("b", senses[::-1])):
        save(name, TEI.format("<form><orth>stern</orth></form>" + "".join(order)))
    assert rows("a", "definition") == [("Heck; Achterschiff",), ("Schwanz",), ("harsh",)]
    assert rows("a", "id", "definition") == rows("b", "id", "definition")


def test_dmlex_xml_with_translations(save):
    text = """<entry><headword>oar</headword><sense><headwordTranslation><text>rame</text>
    <partOfSpeech tag="n"/></headwordTranslation></sense></entry>"""
    assert rows(save("a", text), "definition", "indicator") == [("rame", "")]


def test_dmlex_lines_that_start_with_a_bare_entry(save):
    entry = {"headword": "oar", "senses": [{"definitions": [{"text": "a pole"}]}]}
    assert read(save("a", f"{json.dumps(entry)}\n{LINES}")).entries == 3


def test_dmlex_rdf(save):
    text = """@prefix : <https://docs.oasis-open.org/lexidma/dmlex/v1.0/schemas/RDF/dmlex.ttl#> .
    <urn:r> :langCode "en"; :entry <urn:e>; :relation [:type "subsensing";
      :member [:ref <urn:b>; :role "sub"; :listingOrder 2],
      [:ref <urn:a>; :role "super"; :listingOrder 1]] .
    <urn:e> :headword "oar"; :partOfSpeech [:tag "n"]; :sense <urn:a>, <urn:b> .
    <urn:a> :label [:tag "nautical"];
      :definition [:text "a blade"; :listingOrder 2], [:text "a pole"; :listingOrder 1] .
    <urn:b> :indicator "person"; :headwordTranslation [:text "rameur"] ."""
    assert rows(save("a", text), "id", "pos", "definition", "labels", "parent", "language") == [
        ("urn:a", "noun", "a pole; a blade", "nautical", "", "en"),
        ("urn:b", "noun", "person; rameur", "", "urn:a", "en"),
    ]
    assert read("a").relations.rows() == [("urn:a", "sub", "urn:b")]


@pytest.mark.parametrize(
    "link",
    [
        ":e :denotes :c",
        ":e :evokes :c",
        ":c :isEvokedBy :e",
        ":e :evokes :c; :sense [:reference :c]",
    ],
)
def test_ontolex_without_sense_nodes(save, link):
    text = f"""@prefix : <urn:x:> . :e :lemma "oar"; :lexicalCategory :Q1084 .
    :c :definition "a pole" . {link} ."""
    assert rows(save("a", text), "headword", "pos", "definition", "concept") == [
        ("oar", "noun", "a pole", "urn:x:c")
    ]


@pytest.mark.parametrize("inner", ["entry", "re"])
def test_an_entry_inside_a_form_is_no_variant(save, inner):
    nested = f"<{inner}><form><orth>sailor</orth></form><def>one who sails</def></{inner}>"
    text = TEI.format(f"<form>{nested}<orth>sail</orth></form><def>a canvas sheet</def>")
    lexicon = read(save("a.xml", text))
    assert lexicon.senses["headword", "variants"].rows() == [("sail", [])]
    assert [problem.kind for problem in lexicon.problems] == ["misplaced"]
