"""Markup, encodings, quotes and numbered senses, in any table."""

import html
import json

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glosslink import GlosslinkError, read
from glosslink.data import markup
from glosslink.formats.dictionaries import articles
from glosslink.formats.dictionaries.sieve import Sieve

TEXTS = {
    "na&iuml;ve &#8211; &#x41; &amp; B": "naïve – A & B",
    "a pole<br>for rowing<BR/>a boat": "a pole for rowing a boat",
    "<ul><li>wet </li> <li>damp.<li>moist</ul>": "wet; damp. moist",
    "<b>un</b>tidy <p>person": "untidy person",
    f'<span title="a > b" style="{"margin: 0; " * 99}">a rope</span>': "a rope",
    "<style>p {color: red}</style><!-- old -->a <def>knot</def>": "a knot",
    "<i>10<sup>3</sup></i> litres of H<sub>2</sub>O": "10³ litres of H2O",
    "<of water> to <i>flow</i>, if x < y &c; R&D": "<of water> to flow, if x < y &c; R&D",
    "<body> a <b>society</b> <title>": "<body> a society <title>",
    "the tag &lt;br&gt;": "the tag <br>",
    "<font size=1>" * 3000 + "deep": "deep",
    "<b>" * 5000 + "deep" + "</i>" * 5000 + "<br>down": "deep down",
    "<i>x</i> <a b=" + '"' * 99: "x <a b=" + '"' * 99,
}
PLAIN = ["<of water> to flow", "<programming> a loop", "x < y > z", "a<b and c>d", "?a=1&copy=2"]
TOKENS = "<b> </b> <ol> <li> </ol> <!-- --> &#0; &#xD800; <html> </html> <script> </script> <sup>"
FRAGMENTS = st.sampled_from([*"<>&/=\"' \n;a2\0é", *TOKENS.split(), "1. ", "2. ", "(1)", "(2)"])


def glossary(definitions, **options):
    return read(pl.DataFrame({"headword": "word", "definition": definitions}), **options)


def test_markup_becomes_text_and_other_brackets_stay():
    assert glossary([*TEXTS, *PLAIN]).senses["definition"].to_list() == [*TEXTS.values(), *PLAIN]


def test_every_text_field_is_read_for_markup():
    row = {"headword": "<b>caf&eacute;</b>", "variants": "caff&egrave;; bar", "example": "<i>x</i>"}
    frame = pl.DataFrame([row | {"definition": "a bar"}])
    found = read(frame).senses.select("headword", "key", "variants", "example").row(0)
    assert found == ("café", "café", ["caffè", "bar"], "x")
    sieve = Sieve.of(read(frame.with_columns(headword=pl.lit("café"), variants=None)))
    assert sieve._wanted(frame.select("headword")).all()


@given(st.text(st.characters(categories=["L", "P", "S", "N", "Zs"])))
def test_escaped_text_comes_back(text):
    assert markup.lines(f"<p>{html.escape(text)}</p>").split() == text.split()


@settings(max_examples=150)
@given(st.lists(FRAGMENTS, max_size=14).map("".join))
def test_no_text_before_any_markup_is_lost(rest):
    article = f"start {rest}"
    assert markup.lines(article).startswith("start")
    parts, _ = articles.split(pl.DataFrame({"definition": [article], "labels": ""}))
    assert all("start" in "".join(row) for row in parts["labels", "definition"].rows())


@given(st.lists(st.lists(FRAGMENTS, max_size=10).map("".join), min_size=2, max_size=5))
def test_markup_left_open_does_not_reach_the_next_text(texts):
    texts = pl.Series([f"<i>start</i>{text}" for text in texts])
    alone = [markup.as_text(texts[row : row + 1]).item() for row in range(len(texts))]
    assert markup.as_text(texts).to_list() == alone


@pytest.mark.parametrize(
    "article",
    [
        "1. a pole of 2.5 m 2. a rower",
        "n. 1) a pole of 2.5 m; 2) a rower",
        "(1) a pole of 2.5 m (2) a rower",
        "I. a pole of 2.5 m II. a rower",
        "①a pole of 2.5 m②a rower",
        "<b>1</b> a pole of 2.5 m<br><b>2</b> a rower",
        "<i>noun</i><ol><li>a pole <ol><li>of 2.5 m</ol><li><div>a rower</div></ol>",
    ],
)
def test_numbered_senses_are_noted_or_split(article):
    assert [problem.kind for problem in glossary([article]).problems] == ["numbered senses"]
    lexicon = glossary([article], split_senses=True)
    found = lexicon.senses["definition"].str.replace(";", "").to_list()
    assert (found, lexicon.problems) == (["a pole of 2.5 m", "a rower"], ())


def test_numbers_in_a_sentence_divide_nothing():
    texts = ["a person who is either (1) old or (2) ill", "1. alone", "from 1.5 to 2.5", "1 or 2 m"]
    assert glossary(texts, split_senses=True).senses["definition"].to_list() == texts
    assert not glossary(texts).problems


@pytest.mark.parametrize(
    ("article", "senses"),
    [
        ("1. pole 2. rower 5. blade 6. stroke", "pole|rower|blade|stroke"),
        ("1. pole 3. rower 4. blade", "pole|rower|blade"),
        ("1) Pole; 2) Rower; 4) Blade", "Pole|Rower|Blade"),
        ("1. pole 2. rower 4. blade", "pole|rower|blade"),
        ("1. Pole 2. Crew of 4. They row", "Pole|Crew of 4. They row"),
        ("1. pole 2. crew of 4. rowers 3. blade", "pole|crew of 4. rowers|blade"),
        ("1. pole (see 2) of ash 2. rower", "pole (see 2) of ash|rower"),
        ("1. seat 2. 2. rower", "seat 2.|rower"),
        ("1. pole: (1) long; (2) short 2. rower", "pole: (1) long; (2) short|rower"),
        ("I. n. 1. pole 2. rower II. v. 1. row III. stroke", "pole|rower|row|stroke"),
        ("A. n. 1) pole 2) rower B. v. 1) row 2) steer", "pole|rower|row|steer"),
    ],
)
def test_numbers_may_have_gaps_and_sections(article, senses):
    assert "|".join(glossary([article], split_senses=True).senses["definition"]) == senses


def test_a_section_labels_its_own_senses():
    found = glossary(["oar I. n. 1. pole 2. rower II. v. 1. row 2. steer"], split_senses=True)
    assert found.senses["labels"].to_list() == ["oar; n."] * 2 + ["oar; v."] * 2


@pytest.mark.parametrize("column", ["definition", "headword", "example"])
def test_a_long_text_is_not_repeated_for_thousands_of_senses(column):
    row = {"headword": "oar", "example": "", "definition": "1. x 2. y " * 1000}
    lexicon = read(
        pl.DataFrame([row | {column: f"{'w' * 20_000} {row[column]}"}]), split_senses=True
    )
    assert (len(lexicon.senses), [p.kind for p in lexicon.problems]) == (1, ["undivided article"])


def test_a_split_sense_keeps_its_id_when_renumbered():
    texts = ("1. a pole 2. a rower", "1. a blade 2. a rower 3. a pole")
    before, after = ({*glossary([text], split_senses=True).senses["id"]} for text in texts)
    assert before < after


def test_the_summary_advises_splitting(save, cli):
    save("a.csv", "id,headword,definition\nx,oar,1. a pole for rowing 2. a rower\n")
    assert "--split-senses" in cli("link a.csv a.csv").stderr
    assert "Pairs:    4 compared" in cli("link a.csv a.csv --split-senses").stderr


@pytest.mark.parametrize("word", ["mañana", "слово", "辞書"])
@pytest.mark.parametrize("rows", [1, 300])
def test_a_row_in_another_encoding_is_named(save, word, rows):
    data = ("headword,definition\n" + f"{word},a word\n" * rows).encode() + b"se\xf1al,a sign\n"
    with pytest.raises(GlosslinkError, match=f"line {rows + 2}: .*utf-8, as line 2 is"):
        read(save("a.csv", data))


def test_one_row_of_utf8_in_a_code_page_is_named(save):
    data = b"headword,definition\n" + "señal,aviso en el camión\n".encode("cp1252") * 20
    with pytest.raises(GlosslinkError, match="as line 22 is"):
        read(save("a.csv", data + "cañón,un río\n".encode()))


def test_inspect_shows_the_encoding(save, cli):
    save("a.csv", "headword,definition\nслово,единица языка и речи\n".encode("cp1251"))
    assert "1251" in json.loads(cli("inspect a.csv --json").stdout)["encoding"]


@pytest.mark.parametrize("separator", ",;")
def test_a_stray_quote_swallows_no_rows(save, separator):
    rows = 'headword,definition,pos\noar,"a pole,n\nkeel,a beam,\nnail,a pin of 2",n\n'
    with pytest.raises(GlosslinkError, match=r"line 2: a quoted field .* down to line 4"):
        read(save("a.csv", rows.replace(",", separator)))


def test_a_definition_may_have_lines_and_commas(save):
    rows = 'headword,definition\noar,"a pole, flat,\nlong, and thin\nof 1,000 g"\nkeel,a beam\n'
    assert len(read(save("a.csv", rows)).senses) == 2
