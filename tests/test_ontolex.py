import io
import json
from pathlib import Path
from random import Random

import pyoxigraph as ox
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glosslink import GlosslinkError, read
from glosslink.formats.source import Source
from glosslink.formats.syntax import jsonld, nquads
from glosslink.formats.syntax.rdf import statements

PREFIXES = """@prefix : <https://example.org/> . @prefix o: <http://www.w3.org/ns/lemon/ontolex#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""


def converted(syntax):
    return ox.serialize(ox.parse(path="pocket.ttl"), format=syntax).decode()


@pytest.mark.parametrize(
    ("syntax", "name"), [(ox.RdfFormat.N_TRIPLES, "n-triples"), (ox.RdfFormat.RDF_XML, "rdf/xml")]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_every_syntax_gives_the_same_senses(save, syntax, name, encoding):
    lexicon = read(save("data", converted(syntax).encode(encoding)))
    assert lexicon.format == name
    assert lexicon.senses.equals(read("pocket.ttl").senses)


@pytest.mark.parametrize(
    "syntax", [ox.RdfFormat.N_TRIPLES, ox.RdfFormat.TURTLE, ox.RdfFormat.RDF_XML]
)
def test_a_truncated_file_is_refused(save, syntax):
    whole = converted(syntax)
    for end in (whole.index("relay team"), whole.rindex("<")):
        with pytest.raises(GlosslinkError, match="cut off"):
            read(save("cut", whole[:end]))


def test_the_loose_shape_has_labels_and_tags_in_its_iris(save):
    entry = ':run_verb rdfs:label "run"@en-GB; o:sense :s. :s skos:definition "move fast".'
    senses = read(save("a.ttl", PREFIXES + entry)).senses
    assert senses["id", "headword", "pos", "language", "definition"].rows() == [
        ("https://example.org/s", "run", "verb", "en", "move fast")
    ]


def test_languages(save):
    name = save(
        "a.ttl",
        PREFIXES + ':a rdfs:label "gift"@en; o:sense [skos:definition "Gabe"@de, "present"@eng].'
        ':b rdfs:label "Gift"@de; o:sense [skos:definition "poison"@en].',
    )
    assert read(name).languages == ["de", "en"]
    assert read(name, lang="eng").senses["definition"].to_list() == ["present"]
    with pytest.raises(GlosslinkError, match="its languages: de, en"):
        read(name, lang="fr")


def test_a_sense_without_an_entry_is_reported(save):
    name = save("a.ttl", Path("pocket.ttl").read_text() + ":stray a ontolex:LexicalSense .")
    assert [problem.place for problem in read(name).problems] == [
        "https://example.org/pocket/stray"
    ]


def test_other_rdf_is_no_dictionary(save):
    with pytest.raises(GlosslinkError, match="no OntoLex"):
        read(save("a.ttl", PREFIXES + ':a rdfs:label "a".'))


def test_entities_neither_explode_nor_read_files(save, folder):
    save("secret", "hidden")
    growth = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    body = converted(ox.RdfFormat.RDF_XML).partition("?>")[2].replace("relay", "&e10;")
    for entities in (f'<!ENTITY e0 "ha">{growth}', f'<!ENTITY e10 SYSTEM "{folder}/secret">'):
        with pytest.raises(GlosslinkError, match=r"^a\.rdf"):
            read(save("a.rdf", f"<!DOCTYPE rdf:RDF [{entities}]>{body}"))


@given(
    st.text(st.characters(codec="utf-8") | st.sampled_from('"\\<> .\n@^')),
    st.sampled_from([None, "en"]),
)
def test_any_literal_is_read_as_written(text, language):
    line = f"<a:s> <a:b/value> {ox.Literal(text, language=language)} ."
    assert read_statements(line, "turtle") == {("<a:s>", "value", text, language or "")}


def read_statements(text, format):
    source = Source("a", lambda: io.BytesIO(text.encode()))
    return set(statements(source, format, {"value"}).as_text().rows())


def parsed_statements(text, syntax):
    """Oxigraph's reading, one statement at a time."""
    return {
        (str(s), "value", o.value, o.language or "")
        if isinstance(o, ox.Literal)
        else (str(s), "value", str(o), None)
        for s, p, o, _ in ox.parse(text, syntax, base_iri="file:///", lenient=True)
        if p.value.endswith("value")
    }


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("format", ["n-triples", "n-quads"])
def test_lines_are_read_as_a_parser_reads_them(monkeypatch, format, seed):
    monkeypatch.setattr(nquads, "BLOCK", 1000)
    choose = Random(seed).choice
    nodes = ["<a:s>", "<a:é>", "<a:\\u00e9>", "<a:b c>", "_:b.1", "_:é"]
    pieces = ["a", "é", " .", "<a:b> ", "@", "\t", r"\"", r"\\", r"\n", r"\'", r"\u00E9"]
    pieces += [r"\U0001F600", r"\ud83d\ude00"]

    def line():
        text = f'"{choose(pieces)}{choose(pieces)}"{choose(["", "@en", "@en-GB", "^^<a:t>"])}'
        terms = [choose(nodes), choose(["<a:b/value>", "<a:other>"]), choose([text, choose(nodes)])]
        graph = choose([[], ["<a:g>"], ["_:g"]]) if format == "n-quads" else []
        end = choose([".\n", ".\n", ".\r\n", ".\r", ". # so\n\n"])
        return choose("   \t").join([*terms, *graph, end])

    text = "".join(line() for _ in range(60))
    assert read_statements(text, format) == parsed_statements(text, nquads.SYNTAXES[format])


@pytest.mark.parametrize(
    "fault", ['"a\\/"', '"a" "b"', '"a"@', "<a:o", "<a:o>>", '"\\ud83d"', "_:"]
)
@pytest.mark.parametrize("format", ["n-triples", "n-quads"])
def test_a_bad_line_is_named_by_its_place_in_the_file(format, fault):
    good = "<a:s> <a:other> <a:o> .\n"
    with pytest.raises(GlosslinkError, match=r"line [45]"):
        read_statements(f"{good * 3}<a:s> <a:other> {fault} .\n{good}", format)


def test_a_batch_that_starts_as_an_archive_does_is_a_bad_line(monkeypatch):
    monkeypatch.setattr(nquads, "BLOCK", 20)
    with pytest.raises(GlosslinkError, match="line 2"):
        read_statements("<a:s> <a:other> <a:o> .\nx^ and so on\n", "n-triples")


def test_an_iri_may_be_broken_over_lines():
    assert read_statements("<a:s\nt> <a:b/value> <a:o> .", "turtle") == {
        ("<a:s t>", "value", "<a:o>", None)
    }


@pytest.mark.parametrize("seed", range(20))
def test_json_ld_is_read_whatever_the_order_of_its_keys(seed):
    random = Random(seed)

    def shuffled(pairs):
        return dict(random.sample(pairs, len(pairs)) if seed % 2 else pairs)

    def node(depth):
        inner = [node(depth - 1) for _ in range(depth)]
        text = "".join(random.choices('a"\\[{', k=5))
        name, kind = f"n{random.randrange(99)}", random.choice(["Plain", "German"])
        return shuffled([("@id", name), ("@type", kind), ("value", [text, *inner])])

    context = {"@vocab": "a:b/", "German": {"@context": {"@language": "de"}}}
    text = json.dumps(shuffled([("@context", context), ("@graph", [node(2), node(3)])]))
    assert read_statements(text, "json-ld") == parsed_statements(text, ox.RdfFormat.JSON_LD)


@pytest.mark.parametrize("text", ["]" * 200, '"' + "]" * 200, "\\"])
def test_strings_do_not_hide_how_deep_json_ld_nests(monkeypatch, text):
    monkeypatch.setattr(jsonld, "CHUNK", 7)
    nested = '{"a:a": ' * 150 + "1" + "}" * 150
    with pytest.raises(GlosslinkError, match="nested"):
        read_statements(f'{{"a:b": {json.dumps(text)}, "a:a": {nested}}}', "json-ld")


def test_anonymous_nodes_read_the_same_each_time(save):
    meanings = ", ".join(f'[skos:definition "meaning {n}"]' for n in range(6))
    examples = ", ".join(f'[skos:definition "a pole"; skos:example "use {n}"]' for n in range(6))
    text = f"""{PREFIXES}
    :crane rdfs:label "crane"; o:denotes {meanings},
        [skos:definition "a bird"; skos:broader :animal] .
    :oar rdfs:label "oar"; o:sense {examples} ."""
    first, second = (read(save(name, text)) for name in "ab")
    assert first.senses.equals(second.senses)
    bird = first.senses.filter(definition="a bird").row(0, named=True)
    assert bird["concept"] == f"{bird['id']}-concept"
    assert first.relations.rows() == [(bird["concept"], "broader", "https://example.org/animal")]
