"""Reasons are few, true of the two senses, and in the dictionaries' own spelling."""

import random
import re

import polars as pl
import pytest
from browsing import chromium, click, press, visits  # noqa: F401
from conftest import ROOT
from playwright.sync_api import expect
from reviewing import copy_of, create, dictionary, servers  # noqa: F401

import glosslink
from glosslink.data.lexicon import Lexicon
from glosslink.pipeline.explaining import reasons
from glosslink.pipeline.explaining.evidence import Dictionaries

WORDS = "the of Ship ships rope İstanbul йод ёж 海 水 𠮷 😀 नदी בַּיִת 1.5 l'eau e\u0301te ß , ("
ALONE = "Neither sense has another candidate in this entry."


def lexicon(first, *others, relations=None):
    """Its first sense is `1`, of the headword `word`."""
    first = {"definition": first} if isinstance(first, str) else first
    senses = pl.DataFrame([{"id": "1", "headword": "word", **first}, *others])
    return Lexicon.of("own", "csv", senses.with_columns(place=pl.lit("")), relations=relations)


def told(left, right):
    sides = [lexicon(side) if isinstance(side, str | dict) else side for side in (left, right)]
    dictionaries = Dictionaries(*sides)
    senses = (
        dictionaries.senses(side, it.senses["id", "headword", "definition", "labels"].rows())["1"]
        for side, it in zip(("left", "right"), sides, strict=True)
    )
    return reasons.for_entry([reasons.Scored(*senses, 0.5, {}, None)], dictionaries)[0]


def marks(text, spans):
    return [text[start:end] for start, end in spans]


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        (
            "food for a man who is on a tree",
            "a woman who is free, on wood",
            ["The definitions share only common words."],
        ),
        ("allowed; large", "forbidden loads", ["The definitions share no word."]),
        (
            "a mesh for dividing a tennis court",
            "The net that divides a Tennis court.",
            [
                "Both definitions have “tennis court”.",
                "Words with one stem: “dividing” and “divides”.",
            ],
        ),
        ("not fit to eat", "Fit to eat.", ["The words are the same, but for “not” on the left."]),
        (
            "cooled to -5 degrees",
            "cooled to 5 degrees",
            ["The words are the same, but for “-5” on the left and “5” on the right."],
        ),
        ("In a frothy manner.", "in a frothy manner", ["The words are the same."]),
        (
            "но́тный знак, который ставится в начале строки",
            "нотный знак для указания высоты и названия нот на строке",
            [
                "Both definitions have “но́тный знак”.",
                "Words with one stem: “строки” and “строке”.",
            ],
        ),
        (
            "经营存款、贷款等业务的金融机构",
            "办理存款和汇兑的一种金融机构",
            ["Both definitions have “金融机构” and “存款”."],
        ),
        (
            "Ce que l'on dit à quelqu'un pour l'égayer",
            "Propos destiné à égayer quelqu’un dans une fête",
            ["Both definitions have “égayer”."],
        ),
        ("een fervent theedrinker", "iemand die veel thee drinkt", []),
        ("그 물고기를 잡는 도구", "그 물고기가 걸리는 그물", []),
        ("?", "…", ["The names are the same."]),
    ],
)
def test_wording(left, right, expected):
    assert told(left, right).reasons == [*expected, ALONE]


def test_a_stop_word_counts_where_it_is_a_rare_noun():
    others = [{"headword": f"w{n}", "definition": f"the {n}th of a kind"} for n in range(300)]
    nouns = [{"headword": word, "pos": "noun", "definition": "it"} for word in ("fire", "kind")]
    left = lexicon("a kind of fire among trees", *nouns, *others)
    found = told(left, "fire, among the kind that glows")
    assert found.reasons[0] == "Both definitions have “fire”."


def test_a_synonym_is_one_that_a_dictionary_lists_for_that_sense():
    sense, other = {"definition": "of the eye", "concept": "c"}, "Ocular; visual."
    mates = {"headword": "ocular", "concept": "c"}, {"headword": "visual", "concept": "d"}
    synset = lexicon(sense, *mates)
    found = told(synset, other)
    assert found.reasons[0] == "The right definition has the left sense's synonym “ocular”."
    assert marks(other, found.shared["right"]) == ["Ocular"]

    def related(relation, target):
        relations = pl.DataFrame({"source": "1", "relation": relation, "target": target})
        return lexicon("seen", {"id": "2", "headword": "ocular"}, relations=relations)

    for target in ("ocular", "2"):
        found = told(synset, related("synonym", target))
        assert found.reasons[0] == "Both dictionaries list the synonym “ocular”."
    assert "synonym" not in " ".join(told(synset, related("antonym", "2")).reasons)
    term = {"headword": "optic", "definition": "seen", "concept": "1", "variants": ["word"]}
    assert told(other, term).reasons[0] == "The right dictionary lists the synonym “word”."


def test_further_reasons_are_details():
    left = {"definition": "ropes that moor a ship", "labels": "Naut.; old"}
    found = told(left, {"definition": "a ship's rope", "labels": "Naut."})
    assert (len(found.reasons), found.details) == (3, ["Both are labelled “Naut.”."])


@pytest.mark.parametrize("seed", range(3))
def test_quotations_and_marks_are_the_dictionaries_own_text(seed):
    chance = random.Random(seed)
    words = WORDS.split()
    texts = [
        "".join(w + chance.choice(["", " ", " "]) for w in chance.choices(words, k=7))
        for _ in range(20)
    ]
    dictionaries = Dictionaries(lexicon("the ship"), lexicon("the rope"))
    senses = dictionaries.senses("left", [(text, "word", text, "") for text in texts]).values()
    for left in senses:
        for right in senses:
            (found,) = reasons.for_entry([reasons.Scored(left, right, 0.5, {}, None)], dictionaries)
            assert len(found.reasons) <= 3
            for reason in found.reasons:
                within = all if reason.startswith("Both") else any
                for quote in re.findall("“(.*?)…?”", reason):
                    assert within(quote.lower() in it.definition.lower() for it in (left, right))
            assert len(found.shared["left"]) == len(found.shared["right"])


def test_a_pair_is_set_against_its_rivals():
    sides = lexicon("cliff", {"id": "2", "definition": "fog"}), lexicon("slope")
    dictionaries = Dictionaries(*sides)
    rows = (it.senses["id", "headword", "definition", "labels"].rows() for it in sides)
    left, right = map(dictionaries.senses, ("left", "right"), rows)

    def standing(*scores):
        pairs = [
            reasons.Scored(left[id], right["1"], score, {}, None)
            for id, score in zip("12", scores, strict=True)
        ]
        return [it.reasons[-1] for it in reasons.for_entry(pairs, dictionaries)]

    assert standing(0.9, 0.2) == [
        "In this entry, each scores highest with the other (next: 20%).",
        "The right sense scores higher with “cliff” (90%).",
    ]
    assert standing(0.401, 0.399)[0] == "The right sense scores as high with “fog” (40%)."


def test_explain_says_what_moved_a_score_also_where_there_is_no_link(cli):
    pairs = glosslink.explain("harbour.csv", "pocket.ttl", "dock").pairs
    details = {
        (a, b[-2:]): " ".join(it) for a, b, it in pairs["left_id", "right_id", "details"].rows()
    }
    assert re.search(r"What raised [^.]*: .*meaning \+\d", details["dock-1", "n1"])
    assert re.search(r"What lowered [^.]*: .*meaning -\d", details["dock-2", "n2"])
    brief, full = (
        cli(f"explain harbour.csv pocket.ttl dock {more}").stdout for more in ("", "--details")
    )
    assert "and R2: not linked" in brief
    assert "log-odds" in full
    assert "log-odds" not in brief


def test_a_project_tells_what_explain_does(folder):
    project = glosslink.Project.create("own.glosslink", "harbour.csv", "pocket.ttl")
    explained = glosslink.explain("harbour.csv", "pocket.ttl", "bank").pairs
    shown = {(it.left_id, it.right_id): it.reasons for it in project.entry("bank").pairs}
    assert shown == {(a, b): it for a, b, it in explained["left_id", "right_id", "evidence"].rows()}


def test_reasons_follow_a_new_edition(folder):
    left = pl.DataFrame({"headword": ["optic", "ocular"], "definition": "of the eye"})
    project = create(left, dictionary("r optic: Ocular."))
    assert "synonym" not in project.entry("optic").pairs[0].reasons[0]
    project.update(left=left.with_columns(concept_id=pl.lit("c")))
    assert "synonym “ocular”" in project.entry("optic").pairs[0].reasons[0]


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/stored/project-*/*.glosslink")))
def test_a_stored_project_shows_its_evidence(path, tmp_path):
    entry = copy_of(path, tmp_path).entry("net")
    assert entry.pairs[0].reasons[0] == "Both definitions have “catching fish” and “mesh”."
    assert marks(entry.left[0].definition, entry.pairs[0].shared["left"]) == [
        "mesh",
        "catching fish",
    ]


def test_the_page_marks_what_is_shared_and_folds_the_details(folder, visit):
    left = dictionary("l net: 😀 a mesh on poles, for one who catches fish")
    project = create(left, dictionary("r net: 𠮷 Mesh on a frame, for those who catch fish"))
    page = visit(project, "net")
    expect(page.locator("#left mark")).to_have_text(["mesh", "catches", "fish"])
    expect(page.locator("#right mark")).to_have_text(["Mesh", "catch", "fish"])
    (pair,), lines = project.entry("net").pairs, page.locator(".reasons li")
    expect(lines).to_have_text(pair.reasons)
    click(page, "Details")
    expect(lines).to_have_text(pair.reasons + pair.details)
    page.get_by_role("button", name="Details").focus()
    press(page, "Enter")
    expect(lines).to_have_text(pair.reasons)
    assert project.entry("net").state == "open"
