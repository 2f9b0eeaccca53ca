import io
from pathlib import Path

import pyoxigraph as ox
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glosslink import GlosslinkError, read
from glosslink.formats.source import Source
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
    assert statements(
        Source("a", lambda: io.BytesIO(line.encode())), "turtle", {"value"}
    ).rows() == [("<a:s>", "value", text, language or "")]
