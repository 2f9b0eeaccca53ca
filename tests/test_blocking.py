"""Which senses are compared."""

import random

import langcodes
import polars as pl
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import glosslink
from glosslink import GlosslinkError, api
from glosslink.blocking.forms import Forms, sense_pairs
from glosslink.data import headwords, spellings
from glosslink.data.normalising import USUAL_CODES, part_of_speech, tidied, tidy
from glosslink.pipeline import run as pipeline


def words(*headwords, **columns):
    frame = pl.DataFrame({"id": headwords, "headword": headwords, **columns})
    return frame.with_columns(definition=pl.lit("a meaning"))


def paired(left, right, lang=None, **options):
    sides = [words(*side) if isinstance(side, list) else side for side in (left, right)]
    own, other = (pl.concat([side, words("both")], how="diagonal") for side in sides)
    found = set(
        pipeline.prepare(own, other, api.configure(**options).config, lang=lang)
        .pairs["left_id", "right_id"]
        .rows()
    )
    swapped = pipeline.prepare(other, own, api.configure(**options).config, lang=lang).pairs
    assert found == set(swapped["right_id", "left_id"].rows())
    return found - {("both", "both")}


@pytest.mark.parametrize(
    ("left", "right", "lang"),
    [
        ("cafe\u0301", "CAFÉ", None),
        ("Straße", "STRASSE", None),
        ("οδός", "ΟΔΌΣ", None),
        ("IŞIK", "ışık", "tr"),
        ("IŞIK", "ışık", None),
        ("İstanbul", "istanbul", None),
        ("за\u0301мок", "замок", None),
        ("kȍsa", "kosa", "hr"),
        ("neu·ral", "ˈneural", None),
        *(
            (numbered, "bank", None)
            for numbered in ("bank1", "bank²", "¹bank", "bank_2", "bank (2)", "bank 2")
        ),
        ("bank 3", "bank", None),
        ("бабка2", "бабка", None),
        *(
            (spaced, "ice cream", None)
            for spaced in ("ice\u00a0 cream", "ice_cream", "ice-cream", "icecream")
        ),
        ("o’clock", "o'clock", None),
        ("sha1", "SHA-1", None),
        ("cœur", "coeur", "fr"),
        ("Cæsar", "Caesar", None),
        ("ёлка", "елка", "ru"),
        ("ştiinţă", "știință", "ro"),
        ("كيك", "کیک", "fa"),
        ("Hawaiʻi", "Hawai`i", None),
        ("o´clock", "o‘clock", None),
        ("می\u200cروم", "می روم", "fa"),
        ("美丽+的", "美丽的", "zh"),
        ("lŭpŭs", "lupus", "la"),
        ("νῑ́κη", "νίκη", "grc"),
        ("stān", "stan", "ang"),
        ("to row", "row", None),
        ("TO ROW (A BOAT)", "row", "en"),
        ("(to) row", "to row", "en"),
        ("sich freuen", "freuen (sich)", "de"),
        ("freuen, sich", "freuen", "de"),
        ("s’asseoir", "asseoir (s')", "fr"),
        ("a se mira", "mira", "ro"),
        ("att skynda sig", "skynda", "sv"),
        ("bać się", "bać", None),
        ("smát (se)", "smát se", "cs"),
        ("colo(u)r", "colour", None),
        ("colo(u)r", "color", None),
        ("row (v.)", "row [verb]", None),
        ("galore(ip)", "galore", None),
        ("random-access memory (RAM)", "RAM", None),
        ("XML (Extensible Markup Language)", "extensible markup language", None),
        ("Internet Protocol version 6 (IPv6)", "Internet Protocol version 6", None),
        ("grey, gray", "gray", None),
        ("ax/axe", "axe", None),
        ("gaol / jail", "gaol", None),
    ],
)
def test_spellings_of_one_word_pair_up(left, right, lang):
    assert len(paired([left], [right], lang)) == 1
    own, other = (set(spellings.hashes(pl.Series([name]))["hash"]) for name in (left, right))
    assert own & other


@pytest.mark.parametrize(
    ("left", "right", "lang"),
    [
        ("côte", "côté", None),
        ("año", "ano", "es"),
        ("мой", "мои", "ru"),
        ("kāzas", "kazas", "lv"),
        ("md4", "md5", None),
        ("sha1", "sha3", None),
        ("cm²", "cm³", None),
        ("Phase 1", "Phase 2", None),
        ("Phase 1", "Phase 3", None),
        ("dose_1", "dose_2", None),
        ("copper(I) oxide", "copper(II) oxide", None),
        ("at home", "home", None),
        ("at home", "home", "en"),
        ("lift (UK)", "UK", None),
        ("row (v.)", "v.", None),
        ("AC/DC", "DC", None),
        ("CAD/CAM", "cam", None),
        ("coder/decoder", "coder", None),
        ("(c)", "c", None),
        ("Paris, Texas", "Texas", None),
        ("C++", "C", None),
        ("KIR", "kir", "tr"),
        ("MP3", "MP4", None),
        ("B12", "B", None),
        ("omega 3", "omega 6", None),
        ("-ship", "ship", None),
        ("colour", "color", None),
    ],
)
def test_different_words_stay_apart(left, right, lang):
    assert not paired([left], [right], lang)


@pytest.mark.parametrize(
    "twins",
    [
        *(["Maße", "Masse"], ["polish", "Polish"], ["за́мок", "замо́к"], ["re-cover", "recover"]),
        *(["все", "всё"], ["učit", "učit se"], ["to do", "do"], ["mole (spy)", "mole"]),
        *(["mole (spy)", "mole (unit)"], ["cm²", "cm³"]),
    ],
)
def test_an_exact_spelling_is_preferred(twins):
    assert paired(twins, twins) == {(word, word) for word in twins}
    assert paired(twins[:1], twins) == {(twins[0], twins[0])}


def test_homograph_numbers_and_house_capitals_say_nothing():
    assert len(paired(["bank1", "bank2"], ["bank1", "bank2"])) == 4
    capitals = [f"Word {letter}" for letter in "abcdefghijkl"]
    assert ("Turkey", "turkey") in paired(["Turkey", *capitals], ["turkey", "Turkey", *capitals])


def test_the_context_tells_whether_a_number_is_a_homographs():
    assert len(paired(["bank²"], ["bank", "bank³"])) == 2
    assert paired(["Type 1", "Type 2"], ["Type 2"]) == {("Type 2", "Type 2")}
    assert not paired(["sha1", "sha2"], ["sha3"])
    assert paired(words("web page", variants=["HTML5"]), ["HTML4", "HTML5"]) == {
        ("web page", "HTML5")
    }


def test_a_qualified_headword_joins_the_plain_one():
    assert len(paired(["mole", "mole (spy)"], ["mole"])) == 2


def test_a_sifted_file_keeps_every_spelling(save, monkeypatch):
    pairs = [("to row", "row"), ("RAM", "random-access memory (RAM)"), ("cœur", "coeur")]
    for name, side in zip(("a.csv", "b.csv"), zip(*pairs, strict=True), strict=True):
        words(*side).write_csv(save(name, ""))
    monkeypatch.setattr(glosslink.formats, "LARGE", 0)
    links = glosslink.link("a.csv", "b.csv", threshold=0)
    assert links.right.sifted
    assert {(link.left_id, link.right_id) for link in links} == set(pairs)


def test_only_a_verb_has_a_marker():
    assert not paired(words("to date", pos=["adverb"]), ["date"])
    assert not paired(["to date"], words("date", pos=["noun"]))
    assert paired(words("at ro", pos=["verb"]), ["ro"])


@pytest.mark.parametrize(
    ("own", "other", "agree"),
    [("sh", "hr", True), ("nb", "no", True), ("cmn", "zh", True), ("sr", "hr", False)],
)
def test_a_macrolanguage_agrees_with_its_members(own, other, agree):
    left, right = (words("x", "y", language=[code, "fi"]) for code in (own, other))
    assert (("x", "x") in paired(left, right)) == agree
    assert (("x", "x") in paired(left, right, lang=other)) == agree


def test_serbo_croatian_senses_keep_their_ids():
    ids = [
        glosslink.read(words("kosa", language=[code]).drop("id")).senses["id"][0]
        for code in ("sh", "sr")
    ]
    assert ids[0] == ids[1]


def test_listed_variants_are_a_fallback():
    left = words("colour", "color", "grey", variants=["color", None, "gray; graye"])
    assert paired(left, ["colour", "color", "gray"]) == {
        ("colour", "colour"),
        ("color", "color"),
        ("grey", "gray"),
    }


def test_approximate_blocking_finds_variants_among_the_leftovers():
    left = ["colour", "centre", "realise", "naïve", "horse", "house", "cat", "bread", "type 10"]
    right = ["color", "center", "realize", "naive", "house", "cut", "dread", "type 11"]
    assert paired(left, right, blocking="approximate") == {
        *zip(left[:4], right[:4], strict=True),
        ("house", "house"),
    }


def test_a_guessed_spelling_is_linked_only_if_the_definitions_agree():
    left = pl.DataFrame(
        {
            "headword": ["harbour", "horse"],
            "definition": ["a sheltered place for ships", "a large animal for riding"],
        }
    )
    right = pl.DataFrame(
        {
            "headword": ["harbor", "house"],
            "definition": ["a place where ships are sheltered", "a building for living in"],
        }
    )
    assert [link.headword for link in glosslink.link(left, right, blocking="approximate")] == [
        "harbour"
    ]


@pytest.mark.parametrize(
    ("pos", "tags"),
    [
        ("noun", "NOUN;commonNoun;n-masc;n. f.;nom;名詞;сущ.;PROPN;Substantiv"),
        ("verb", "v.a.;v. tr.;VERB;vt;動詞;mainVerb"),
        ("adjective", "adj.;ADJ;adjectif;a"),
        ("pronoun", "personalPronoun;poss.pron"),
    ],
)
def test_tags_map_to_one_set(pos, tags):
    assert {part_of_speech(tag) for tag in tags.split(";")} == {pos}


def test_a_list_of_candidates_limits_the_links_but_not_their_context(save):
    def confidences(**options):
        table = glosslink.link("harbour.csv", "pocket.ttl", **options).to_polars(with_none=True)
        return {
            (left, right.rpartition("/")[2]): p
            for left, right, p in table["left_id", "right_id", "confidence"].rows()
        }

    rows = [("bank-1", "bank-n1"), ("bank-2", "bank-n1"), ("quay-1", "dock-n1")]
    lines = "".join(f"{left};https://example.org/pocket/{right}\n" for left, right in rows)
    found = confidences(candidates=save("a.csv", "Left ID;Right ID\n" + lines))
    assert set(found) == set(rows)
    assert found["bank-1", "bank-n1"] < 0.3 < found["bank-2", "bank-n1"]
    by_word = confidences(candidates=save("b.csv", "left_headword,right_headword\nQuay,dock\n"))
    assert {left for left, _ in by_word} == {"quay-1"} and ("quay-1", "dock-n1") in by_word
    with pytest.raises(GlosslinkError, match="expected the columns"):
        confidences(candidates="harbour.csv")


def test_few_shared_headwords_get_a_warning(caplog):
    paired([f"left{n}x" for n in range(20)], [f"right{n}x" for n in range(30)], blocking="exact")
    assert "Few headwords are shared: 4.8%" in caplog.text


@pytest.mark.parametrize("sizes", [(317, 317), (2001, 1)])
def test_an_oversized_entry_is_left_out_by_name(sizes, caplog):
    sides = [
        pl.DataFrame({"headword": ["oar", *["set"] * size]}).with_columns(
            id=pl.row_index(), definition=pl.row_index()
        )
        for size in sizes
    ]
    found = pipeline.prepare(*sides, api.configure().config)
    assert found.pairs["headword"].to_list() == ["oar"]
    assert found.oversized.group_by("headword", "side").len().sort("side").rows() == [
        ("set", "left", sizes[0]),
        ("set", "right", sizes[1]),
    ]
    assert "Left out as too large: 'set'" in caplog.text


@pytest.mark.parametrize("letters", ["ab", "ab AI2)²_-é\u0301ßё’\t", "éё"])
def test_passing_over_plain_text_changes_no_spelling(letters):
    chance = random.Random(0)
    given = ["".join(chance.choices(letters, k=chance.randrange(1, 6))) for _ in range(2000)]
    languages = chance.choices(["", "tr", "la", "hr"], k=len(given) + 1)
    table = pl.DataFrame({"headword": [*given, None], "language": languages})
    language = pl.col("language")
    expected = (
        table.with_columns(tidy(pl.col("headword")))
        .with_columns(key=headwords.key(headwords.written(pl.col("headword")), language))
        .with_columns(loose=headwords.loose(pl.col("key")))
        .with_columns(folded=headwords.folded(pl.col("loose"), language))
    )
    keyed = headwords.sense_keys(pl.DataFrame(tidied(table)))
    assert headwords.with_loose_and_folded(keyed, keyed["key"]).equals(expected)
    assert table["headword"].to_list() == [*given, None]


@pytest.mark.parametrize("seed", range(5))
def test_an_entry_is_the_matches_that_shared_forms_connect(seed):
    chance = random.Random(seed)
    lexicons = (glosslink.read(words(*(f"{n}{side}" for n in range(60)))) for side in "lr")
    ends = sorted({(chance.randrange(60), chance.randrange(60)) for _ in range(70)})
    matches = pl.DataFrame(ends, dict.fromkeys(["form", "form_right"], pl.UInt32), orient="row")
    forms = Forms.both(*lexicons, undefined=False)
    pairs = sense_pairs(matches.with_columns(spelling=pl.lit("w")), *forms)
    left, right = (pairs[f"{s}_id"].str.head(-1).cast(int).to_numpy() for s in ("left", "right"))
    graph = coo_array(([1] * len(ends), (left, right + 60)), (120, 120))
    components = connected_components(graph)[1][left]
    both = set(zip(pairs["entry"], components, strict=True))
    assert len(both) == pairs["entry"].n_unique() == len(set(components)) > 1


def test_the_usual_language_codes_are_those_of_langcodes():
    assert tuple(langcodes.Language.get(code).language for code in USUAL_CODES) == USUAL_CODES
