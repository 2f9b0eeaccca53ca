"""A reader reads what a file holds, or counts it as a problem."""

import json
from collections import Counter

import pytest

from glosslink import read

TURTLE = """@prefix : <urn:x:> . @prefix s: <http://www.w3.org/2004/02/skos/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix r: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix o: <http://www.w3.org/ns/lemon/ontolex#> .
"""
CONCEPTS = "".join(f':{w} a s:Concept; s:prefLabel "{w}" .\n' for w in ("net", "rod", "weir"))
CLASSES = "".join(f':{w} a owl:Class; r:label "{w}" .\n' for w in ("net", "rod", "weir"))


def rows(name, *columns, **options):
    return sorted(read(name, **options).senses[columns or ("headword", "definition")].rows())


def kinds(name, **options):
    found = Counter(problem.kind for problem in read(name, **options).problems)
    return {kind: count for kind, count in found.items() if kind != "empty definition"}


@pytest.mark.parametrize("most", [CONCEPTS, CLASSES])
@pytest.mark.parametrize(
    "odd",
    [
        's:prefLabel "gaff"',
        'r:label "gaff"; s:definition "a hook"',
        'a :Tool; s:prefLabel "gaff"; s:broader :rod',
        'a s:Concept; s:prefLabel "gaff"',
        'a owl:Class; r:label "gaff"; s:definition "a hook"',
    ],
)
def test_a_concept_is_read_whatever_type_the_others_have(save, most, odd):
    name = save("a", f"{TURTLE}{most}:gaff {odd} .")
    assert (rows(name, "headword"), kinds(name)) == ([("gaff",), ("net",), ("rod",), ("weir",)], {})


def test_what_describes_a_thesaurus_is_no_concept(save):
    text = """:gear a s:ConceptScheme; s:prefLabel "Gear" .
    s:Concept a owl:Class; r:label "Concept"; s:definition "an idea" .
    :uses a owl:ObjectProperty; s:prefLabel "uses"; s:inScheme :gear .
    :Body a owl:Class; r:label "body"; s:definition "a publisher" .
    :us a :Body; s:prefLabel "We" ."""
    lexicon = read(save("a", TURTLE + CONCEPTS + text))
    assert len(lexicon.senses) == 3
    assert [p.place for p in lexicon.problems if p.kind == "no concept"] == ["urn:x:us"]


@pytest.mark.parametrize(
    ("clause", "text", "mended"),
    [
        ('"a 2" hook" []', 'a 2" hook', True),
        ('"a "sharp" [sic] hook" [B:1 "a "book""] {a="b"} ! "c"', 'a "sharp" [sic] hook', True),
        ('""gaff" is a hook" [http://example.org/?a[1]]', '"gaff" is a hook', True),
        ('"a hook of 2" or more [B:1]', 'a hook of 2" or more', True),
        ('"a hook of 2"" []', 'a hook of 2"', True),
        ('"a \\"hook\\"" [B:1 "a book"] {a="b"} ! "c"', 'a "hook"', False),
        ('"a hook" [http://example.org/?a[1] "a book"]', "a hook", False),
        ('"a hook"', "a hook", False),
    ],
)
def test_an_obo_text_is_read_to_its_end(save, clause, text, mended):
    name = save("a", f"[Term]\nid: G:1\nname: gaff\ndef: {clause}\n")
    assert rows(name) == [("gaff", text)]
    assert [(p.place, p.kind) for p in read(name).problems] == [
        ("line 4", "unescaped quote")
    ] * mended


def test_obo_synonyms_and_instances(save):
    text = '[Term]\nid: G_X2:1\nname: gaff\nsynonym: "2" hook" EXACT []\n[Instance]\nid: G:2\n'
    assert rows(save("a", text), "variants") == [(['2" hook'],)]
    assert kinds("a") == {"unescaped quote": 1, "no concept": 1}
    assert read("a").origins["alias"].item() == "http://purl.obolibrary.org/obo/G_X2_1"


BASE = """<Lexicon id="b" language="en">
<LexicalEntry id="e"><Lemma writtenForm="gaff" partOfSpeech="n"/>
<Sense id="e1" synset="s1"/><Sense id="e2" synset="s2"/></LexicalEntry>
<Synset id="s1"/><Synset id="s2"><Definition>a spar</Definition></Synset></Lexicon>"""
EXTENSION = """<LexiconExtension id="x" language="en"><Extends id="b"/>
<ExternalLexicalEntry id="e"><Form writtenForm="гафф" script="Cyrl"/><Sense id="e3" synset="s3"/>
<ExternalSense id="e1"><Example>use the gaff</Example></ExternalSense></ExternalLexicalEntry>
<ExternalSynset id="s1"><Definition>a hook</Definition></ExternalSynset>
<ExternalSynset id="s2"><Definition>it holds a sail</Definition>
<Definition language="de">eine Stange</Definition></ExternalSynset>
<Synset id="s3"><Definition>a spur</Definition></Synset></LexiconExtension>"""


@pytest.mark.parametrize("parts", [BASE + EXTENSION, EXTENSION + BASE])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_extension_adds_to_its_lexicon(save, parts, encoding):
    name = save("a", f"<LexicalResource>{parts}</LexicalResource>".encode(encoding))
    assert rows(name, "id", "headword", "pos", "definition", "example", "variants") == [
        ("e1", "gaff", "noun", "a hook", "use the gaff", ["гафф"]),
        ("e2", "gaff", "noun", "a spar; it holds a sail", "", ["гафф"]),
        ("e3", "gaff", "noun", "a spur", "", ["гафф"]),
    ]
    assert (read(name).entries, read(name).problems) == (1, ())


def test_an_extension_without_its_lexicon_is_counted(save):
    own = '<LexicalEntry id="f"><Lemma writtenForm="hook"/></LexicalEntry></Lex'
    name = save("a", f"<LexicalResource>{EXTENSION.replace('</Lex', own)}</LexicalResource>")
    assert kinds(name) == {
        **{"extension without base": 3, "concept without word": 2},
        **{"entry without sense": 1, "missing headword": 1},
    }


@pytest.mark.parametrize(
    ("fields", "senses"),
    [
        ("ge net; ps v; ge to fish", [("", "net"), ("verb", "to fish")]),
        ("ge net; ps n; ge to fish; ps v", [("noun", "net"), ("verb", "to fish")]),
        ("ps n; ge net; ps v; ge to fish", [("noun", "net"), ("verb", "to fish")]),
        ("ge net; ps n; de a mesh", [("noun", "a mesh")]),
        ("ge net; ge mesh; ps n", [("noun", "net; mesh")]),
    ],
)
@pytest.mark.parametrize("start", ["lx jala", "lx ja; ge water; se jala"])
def test_a_part_of_speech_divides_toolbox_senses(save, start, fields, senses):
    text = "".join(f"\\{field}\n" for field in f"{start}; {fields}".split("; "))
    assert (
        read(save("a", text)).senses.filter(headword="jala")["pos", "definition"].rows() == senses
    )


def termbase(*entries):
    body = "".join(f"<termEntry>{entry}</termEntry>" for entry in entries)
    return f'<martif xml:lang="en-US"><text><body>{body}</body></text></martif>'


def section(tag, term, more=""):
    return f'<langSet xml:lang="{tag}">{more}<tig><term>{term}</term></tig></langSet>'


def test_an_untyped_description_stands_in_for_a_definition(save):
    untyped, typed = "<descrip>a hook</descrip>", '<descrip type="Definition">a mesh</descrip>'
    text = termbase(section("en", "gaff", untyped), untyped + typed + section("en", "net"))
    assert rows(save("a", text)) == [("gaff", "a hook"), ("net", "a mesh")]


WORDS = {"zh-CN": "软件", "zh-TW": "軟體", "pt-BR": "trem", "pt-PT": "comboio"}
TEXTS = [(tag, word, f"as said in {tag}") for tag, word in WORDS.items()]
VARIETIES = {
    "tbx": termbase(
        "".join(section(t, w, f'<descrip type="definition">{d}</descrip>') for t, w, d in TEXTS)
    ),
    "skos": TURTLE
    + "".join(f':a s:prefLabel "{w}"@{t}; s:definition "{d}"@{t} .' for t, w, d in TEXTS),
    "table": "language,headword,definition\n" + "".join(",".join(row) + "\n" for row in TEXTS),
    "wn-lmf": "<LexicalResource>{}</LexicalResource>".format(
        "".join(
            f'<Lexicon language="{t}"><LexicalEntry><Lemma writtenForm="{w}"/><Sense synset="{t}"/>'
            f'</LexicalEntry><Synset id="{t}"><Definition>{d}</Definition></Synset></Lexicon>'
            for t, w, d in TEXTS
        )
    ),
    "wikidata": json.dumps(
        {
            **{"type": "item", "id": "Q1"},
            "labels": {t.lower(): {"value": w} for t, w, _ in TEXTS},
            "descriptions": {t.lower(): {"value": d} for t, _, d in TEXTS},
        }
    ),
}


@pytest.mark.parametrize("format", VARIETIES)
def test_the_variety_that_is_asked_for_is_read(save, format):
    name = save("a", VARIETIES[format])
    nearest = {"zh-Hant": "zh-TW", "zh_HK": "zh-TW", "zh-Hans": "zh-CN", "pt-br": "pt-BR"}
    for asked, tag in (nearest | {tag: tag for tag in WORDS}).items():
        assert rows(name, lang=asked) == [(WORDS[tag], f"as said in {tag}")]


def test_an_entry_has_the_spelling_of_the_variety(save):
    text = """:e o:canonicalForm [o:writtenRep "harbor"@en-US, "harbour"@en-GB];
    o:sense [s:definition "a haven"] . :f a o:LexicalEntry ."""
    name = save("a", TURTLE + text)
    assert rows(name, "headword", "variants", lang="en-GB") == [("harbour", ["harbor"])]
    assert kinds(name) == {"entry without sense": 1}


def test_senses_of_other_languages_are_counted(save):
    name = save("a", VARIETIES["table"] + "pt,rede,a net\n")
    assert rows(name, "headword", lang="pt") == [("comboio",), ("rede",), ("trem",)]
    assert rows(name, "headword", lang="pt-BR") == [("rede",), ("trem",)]
    assert kinds(name, lang="pt-BR") == {"other language": 3}
    text = termbase(section("en", "gaff"), section("en", "net") + section("de", "Netz"))
    assert kinds(save("b", text), lang="de") == {"other language": 1}


@pytest.mark.parametrize(
    ("gloss", "tags", "definition"),
    [
        ("Acronym of fish aggregating device.", ["acronym"], "fish aggregating device."),
        ("Initialism of fish aggregating device", [], "fish aggregating device"),
        ("Sigle de fish aggregating device.", ["abbreviation"], "fish aggregating device."),
        ("Alternative form of fish aggregating device.", [], None),
    ],
)
def test_an_abbreviation_is_defined_by_what_it_stands_for(save, gloss, tags, definition):
    sense = {"glosses": [gloss], "tags": ["alt-of", *tags]}
    sense["alt_of"] = [{"word": "fish aggregating device"}]
    name = save("a", json.dumps({"word": "FAD", "lang_code": "en", "senses": [sense]}))
    see = "" if definition else "fish aggregating device"
    assert rows(name, "definition", "see") == [(definition or gloss, see)]
    assert read(name).as_filed().senses["definition"].item() == gloss
