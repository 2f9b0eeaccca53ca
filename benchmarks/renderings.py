"""One dictionary, written in every format that glosslink reads.

An entry is (id, headword, part of speech, senses), and a sense (id, definition, example).
"""

import gzip
import json
import shutil
import zipfile
from functools import partial
from itertools import groupby
from xml.sax.saxutils import escape, quoteattr

import polars as pl

from glosslink.formats.syntax import sheets

HEADER = ["id", "headword", "pos", "definition", "example"]
LEMON = "http://www.w3.org/ns/lemon/ontolex#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
LEXINFO = "http://www.lexinfo.net/ontology/3.0/lexinfo#"
BASE = "https://example.org/"
CATEGORIES = {"noun": "Q1084", "verb": "Q24905", "adjective": "Q34698", "adverb": "Q380057"}
dumps = json.JSONEncoder(ensure_ascii=False).encode


class Entries:
    """The entries of a table with the columns in HEADER, as often as they are asked for."""

    def __init__(self, table):
        self.table = table.select(HEADER).fill_null("").sort("headword", "pos", "id")

    def __iter__(self):
        groups = groupby(self.table.iter_rows(), lambda row: row[1:3])
        for number, ((word, pos), rows) in enumerate(groups):
            yield f"e{number}", word, pos, [(id, text, example) for id, _, _, text, example in rows]


def array(items):
    for number, item in enumerate(items):
        yield f"{',' if number else ''}\n{dumps(item)}"


def n_triples(entries):
    for entry, word, pos, senses in entries:
        yield f"<{BASE}{entry}> <{LEMON}canonicalForm> <{BASE}{entry}-form> .\n"
        yield f"<{BASE}{entry}-form> <{LEMON}writtenRep> {dumps(word)}@en .\n"
        yield f"<{BASE}{entry}> <{LEXINFO}partOfSpeech> <{LEXINFO}{pos}> .\n"
        for id, text, _ in senses:
            yield f"<{BASE}{entry}> <{LEMON}sense> <{BASE}{id}> .\n"
            yield f"<{BASE}{id}> <{SKOS}definition> {dumps(text)}@en .\n"


def turtle(entries):
    yield f"@base <{BASE}> . @prefix : <{LEMON}> . @prefix s: <{SKOS}> . @prefix l: <{LEXINFO}> .\n"
    for entry, word, pos, senses in entries:
        yield f"<{entry}> :canonicalForm [:writtenRep {dumps(word)}@en]; l:partOfSpeech l:{pos} .\n"
        for id, text, _ in senses:
            yield f"<{entry}> :sense <{id}> . <{id}> s:definition {dumps(text)}@en .\n"


def rdf_xml(entries):
    yield (
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" '
        f'xmlns="{LEMON}" xmlns:s="{SKOS}" xmlns:l="{LEXINFO}" xml:base="{BASE}" xml:lang="en">\n'
    )
    for entry, word, pos, senses in entries:
        yield f'<LexicalEntry rdf:about="{entry}"><l:partOfSpeech rdf:resource="{LEXINFO}{pos}"/>'
        yield f"<canonicalForm><Form><writtenRep>{escape(word)}</writtenRep></Form></canonicalForm>"
        for id, text, _ in senses:
            yield f'<sense><LexicalSense rdf:about="{id}">'
            yield f"<s:definition>{escape(text)}</s:definition></LexicalSense></sense>"
        yield "</LexicalEntry>\n"
    yield "</rdf:RDF>\n"


def json_ld(entries):
    context = {"@vocab": LEMON, "@base": BASE, "@language": "en", "s": SKOS, "l": LEXINFO}
    yield f'{{"@context": {dumps(context)}, "@graph": ['
    yield from array(
        {
            "@id": entry,
            "canonicalForm": {"writtenRep": word},
            "l:partOfSpeech": {"@id": f"l:{pos}"},
            "sense": [{"@id": id, "s:definition": text} for id, text, _ in senses],
        }
        for entry, word, pos, senses in entries
    )
    yield "]}\n"


def tei(entries):
    yield '<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body xml:lang="en">\n'
    for entry, word, pos, senses in entries:
        yield f'<entry xml:id="{entry}"><form type="lemma"><orth>{escape(word)}</orth></form>'
        yield f'<gramGrp><gram type="pos">{pos}</gram></gramGrp>'
        for id, text, example in senses:
            cited = example and f'<cit type="example"><quote>{escape(example)}</quote></cit>'
            yield f'<sense xml:id="{id}"><def>{escape(text)}</def>{cited}</sense>'
        yield "</entry>\n"
    yield "</body></text></TEI>\n"


def wn_lmf(entries):
    yield '<LexicalResource><Lexicon id="words" language="en">\n'
    for entry, word, pos, senses in entries:
        yield f'<LexicalEntry id="{entry}">'
        yield f'<Lemma writtenForm={quoteattr(word)} partOfSpeech="{letter(pos)}"/>'
        yield "".join(f'<Sense id="{id}" synset="s-{id}"/>' for id, _, _ in senses)
        yield "</LexicalEntry>\n"
    for *_, senses in entries:
        for id, text, example in senses:
            cited = example and f"<Example>{escape(example)}</Example>"
            yield f'<Synset id="s-{id}"><Definition>{escape(text)}</Definition>{cited}</Synset>\n'
    yield "</Lexicon></LexicalResource>\n"


def wn_json(entries):
    yield '{"@context": "https://example.org/context.json", "@graph": [{"entry": ['
    yield from array(
        {
            "@id": entry,
            "lemma": {"writtenForm": word},
            "partOfSpeech": pos,
            "sense": [{"@id": id, "synsetRef": f"s-{id}"} for id, _, _ in senses],
        }
        for entry, word, pos, senses in entries
    )
    yield '], "synset": ['
    yield from array(
        {"@id": f"s-{id}", "definition": [{"gloss": text}], "example": [{"value": example}]}
        for *_, senses in entries
        for id, text, example in senses
    )
    yield '], "@id": "words", "language": "en"}]}\n'


def dmlex_xml(entries):
    yield '<lexicographicResource xmlns="http://docs.oasis-open.org/lexidma/ns/dmlex-1.0" '
    yield 'langCode="en">\n'
    for entry, word, pos, senses in entries:
        yield f'<entry id="{entry}"><headword>{escape(word)}</headword><partOfSpeech tag="{pos}"/>'
        for id, text, example in senses:
            yield f'<sense id="{id}"><definition><text>{escape(text)}</text></definition>'
            yield (example and f"<example><text>{escape(example)}</text></example>") + "</sense>"
        yield "</entry>\n"
    yield "</lexicographicResource>\n"


def dmlex_json(entries):
    yield '{"entries": ['
    yield from array(
        {
            "id": entry,
            "headword": word,
            "partsOfSpeech": [pos],
            "senses": [
                {"id": id, "definitions": [{"text": text}], "examples": [{"text": example}]}
                for id, text, example in senses
            ],
        }
        for entry, word, pos, senses in entries
    )
    yield '], "langCode": "en"}\n'


def kaikki(entries):
    for _, word, pos, senses in entries:
        listed = [
            {"id": id, "glosses": [text], "examples": [{"text": e}]} for id, text, e in senses
        ]
        yield dumps({"word": word, "pos": pos, "lang_code": "en", "senses": listed}) + "\n"


def lift(entries):
    def form(holder, text):
        return text and f'<{holder}><form lang="en"><text>{escape(text)}</text></form></{holder}>'

    yield '<lift version="0.13">\n'
    for entry, word, pos, senses in entries:
        yield f'<entry id="{entry}">{form("lexical-unit", word)}'
        for id, text, example in senses:
            yield f'<sense id="{id}"><grammatical-info value="{pos}"/>'
            yield f"{form('definition', text)}{form('example', example)}</sense>"
        yield "</entry>\n"
    yield "</lift>\n"


def term(text):
    return {"en": {"language": "en", "value": text}}


def wikidata_lexemes(entries):
    yield "["
    yield from array(
        {
            "type": "lexeme",
            "id": entry,
            "lemmas": term(word),
            "lexicalCategory": CATEGORIES.get(pos),
            "senses": [{"id": id, "glosses": term(text), "claims": []} for id, text, _ in senses],
        }
        for entry, word, pos, senses in entries
    )
    yield "\n]\n"


def wikidata_items(entries):
    yield "["
    yield from array(
        {"type": "item", "id": id, "labels": term(word), "descriptions": term(text), "claims": {}}
        for _, word, _, senses in entries
        for id, text, _ in senses
    )
    yield "\n]\n"


def nvh(entries):
    for _, word, pos, senses in entries:
        yield f"entry: {word}\n  pos: {pos}\n"
        for id, text, example in senses:
            yield f"  sense:\n    id: {id}\n    definition: {text}\n    example: {example}\n"


def elexis(entries):
    yield '{"words": {"meta": {"sourceLanguage": "en"}, "entries": ['
    yield from array(
        {
            "@id": entry,
            "partOfSpeech": pos,
            "canonicalForm": {"writtenRep": word},
            "senses": [{"@id": id, "definition": text} for id, text, _ in senses],
        }
        for entry, word, pos, senses in entries
    )
    yield "]}}\n"


def senses_of(entries):
    """A concept for each sense: its number, headword, part of speech, definition and example."""
    senses = ((word, pos, *sense[1:]) for _, word, pos, senses in entries for sense in senses)
    return ((f"{number:08}", *sense) for number, sense in enumerate(senses))


def letter(pos):
    return "r" if pos == "adverb" else pos[:1] or "x"


def skos(entries):
    yield f"@base <{BASE}> . @prefix : <{SKOS}> .\n"
    for number, word, _, text, _ in senses_of(entries):
        yield f"<{number}> a :Concept; :prefLabel {dumps(word)}@en; :definition {dumps(text)}@en.\n"


def owl(entries):
    yield (
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" '
        'xmlns="http://www.w3.org/2002/07/owl#" xmlns:s="http://www.w3.org/2000/01/rdf-schema#" '
        'xmlns:obo="http://purl.obolibrary.org/obo/">\n'
    )
    for number, word, _, text, _ in senses_of(entries):
        yield f'<Class rdf:about="{BASE}{number}"><s:label>{escape(word)}</s:label>'
        yield f"<obo:IAO_0000115>{escape(text)}</obo:IAO_0000115></Class>\n"
    yield "</rdf:RDF>\n"


def obo(entries):
    yield "format-version: 1.4\n"
    for number, word, _, text, _ in senses_of(entries):
        yield f"\n[Term]\nid: W:{number}\nname: {word}\ndef: {dumps(text)} []\n"


def tbx(entries):
    yield '<tbx xmlns="urn:iso:std:iso:30042:ed-2" xml:lang="en"><text><body>\n'
    for number, word, pos, text, _ in senses_of(entries):
        yield f'<conceptEntry id="c{number}"><langSec xml:lang="en">'
        yield f'<descrip type="definition">{escape(text)}</descrip><termSec>'
        yield f'<term>{escape(word)}</term><termNote type="partOfSpeech">{pos}</termNote>'
        yield "</termSec></langSec></conceptEntry>\n"
    yield "</body></text></tbx>\n"


def toolbox(entries):
    for _, word, pos, senses in entries:
        yield f"\\lx {word}\n\\ps {pos}\n"
        for number, (_, text, example) in enumerate(senses, 1):
            yield f"\\sn {number}\n\\de {text}\n\\xv {example}\n"


def omw(entries):
    yield f"# Words\teng\t{BASE}\tCC0\n"
    for number, word, pos, text, _ in senses_of(entries):
        synset = f"{number}-{letter(pos)}"
        yield f"{synset}\teng:lemma\t{word}\n{synset}\teng:def\t0\t{text}\n"


def tabfile(entries):
    yield "##name\tWords\n"
    yield from (f"{word}\t{text}\n" for _, word, _, text, _ in senses_of(entries))


def articles(entries):
    """PyGlossary's JSON, with HTML as its converted dictionaries have."""
    yield '{"##name": "Words"'
    for number, word, _, text, _ in senses_of(entries):
        article = f'<div><font color="green">{escape(text)}</font><br></div>'
        yield f",\n{dumps(f'{word} ({int(number)})')}: {dumps(article)}"
    yield "}\n"


def cldf(entries, path):
    words = pl.DataFrame(
        [(entry, word, pos, "en") for entry, word, pos, _ in entries],
        ["ID", "Headword", "Part_Of_Speech", "Language_ID"],
        orient="row",
    )
    senses = pl.DataFrame(
        [(id, entry, text) for entry, _, _, senses in entries for id, text, _ in senses],
        ["ID", "Entry_ID", "Description"],
        orient="row",
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("entries.csv", words.write_csv())
        archive.writestr("senses.csv", senses.write_csv())


def wndb(entries, path):
    """A folder, in which every sense is a noun with a hypernym."""
    path.mkdir()
    for name in ("verb", "adj", "adv"):
        (path / f"data.{name}").write_text("  1 Words\n")
    lines = (
        f"{number} 03 n 01 {word.replace(' ', '_')} 0 001 @ 00000000 n 0000 | {text}\n"
        for number, word, _, text, _ in senses_of(entries)
    )
    text_file(iter, lines, path / "data.noun")


def oewn(entries, path):
    """The folder, as an archive that is not compressed."""
    words, synsets = [], []
    for word, senses in groupby(senses_of(entries), lambda sense: sense[1]):
        words.append(f"{dumps(word)}:\n")
        for tag, alike in groupby(senses, lambda sense: letter(sense[2])):
            words.append(f"  {tag}:\n    sense:\n")
            for number, _, _, text, _ in alike:
                words.append(f"    - id: s{number}\n      synset: {number}-{tag}\n")
                synsets.append(f"{number}-{tag}:\n  definition:\n  - {dumps(text)}\n")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("entries-a.yaml", "".join(words))
        archive.writestr("noun.all.yaml", "".join(synsets))


def text_file(render, entries, path):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(render(entries))


def padded(entries, path):
    """Kaikki's records are mostly translations and templates, which a linker does not keep."""
    filler = dumps([{"lang": "Latin", "word": f"verbum {n}", "sense": "x" * 200} for n in range(8)])
    lines = (f'{line[:-2]}, "translations": {filler}}}\n' for line in kaikki(entries))
    text_file(iter, lines, path)


def packed(entries, path):
    plain = path.with_name("words.tsv")
    RENDERINGS["tsv"](entries, plain)
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(plain, plain.name)
    else:
        with plain.open("rb") as source, gzip.open(path, "wb", 1) as target:
            shutil.copyfileobj(source, target)
    plain.unlink()


def read_pair_table(path):
    """A table of the scale pair, which is never quoted."""
    return pl.read_csv(path, separator="\t", quote_char=None, infer_schema=False)


# By the ending of the file's name.
RENDERINGS = {
    "tsv": lambda e, path: e.table.write_csv(path, separator="\t", quote_style="never"),
    "csv": lambda e, path: e.table.write_csv(path),
    "tsv.gz": packed,
    "tsv.zip": packed,
    "jsonl": lambda e, path: e.table.write_ndjson(path),
    "parquet": lambda e, path: e.table.write_parquet(path),
    "xlsx": lambda e, path: sheets.write({"": e.table}, path, ""),
    **{
        name: partial(text_file, render)
        for name, render in {
            **{"nt": n_triples, "ttl": turtle, "rdf": rdf_xml, "jsonld": json_ld, "tei.xml": tei},
            **{"wn-lmf.xml": wn_lmf, "wn.json": wn_json, "lift": lift, "nvh": nvh},
            **{"dmlex.xml": dmlex_xml, "dmlex.json": dmlex_json, "elexis.json": elexis},
            **{"lexemes.json": wikidata_lexemes, "items.json": wikidata_items},
            "kaikki.jsonl": kaikki,
        }.items()
    },
    "padded-kaikki.jsonl": padded,
}
# These have ids of their own kind, and some have no part of speech.
OWN_IDS = {
    **{
        name: partial(text_file, render)
        for name, render in {
            **{"skos.ttl": skos, "owl": owl, "obo": obo, "tbx": tbx},
            **{"sfm": toolbox, "omw.tab": omw, "tabfile.txt": tabfile, "html.json": articles},
        }.items()
    },
    "oewn.zip": oewn,
    "cldf.zip": cldf,
    "wndb": wndb,
}
