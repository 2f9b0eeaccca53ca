"""Which senses are compared."""

import polars as pl
import pytest

import glosslink
from glosslink import GlosslinkError, api
from glosslink.data import headwords
from glosslink.data.normalising import part_of_speech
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
    ],
)
def test_spellings_of_one_word_pair_up(left, right, lang):
    assert len(paired([left], [right], lang)) == 1
    outlines = pl.DataFrame({"word": [left, right]}).select(headwords.outline(pl.col("word")))
    assert outlines.n_unique() == 1


@pytest.mark.parametrize(
    ("left", "right", "lang"),
    [
        ("côte", "côté", None),
        ("año", "ano", "es"),
        ("мой", "мои", "ru"),
        ("все", "всё", "ru"),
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
    "twins", [["Maße", "Masse"], ["polish", "Polish"], ["за́мок", "замо́к"], ["re-cover", "recover"]]
)
def test_an_exact_spelling_is_preferred(twins):
    assert paired(twins, twins) == {(word, word) for word in twins}
    assert paired(twins[:1], twins) == {(twins[0], twins[0])}


def test_homograph_numbers_and_house_capitals_say_nothing():
    assert len(paired(["bank1", "bank2"], ["bank1", "bank2"])) == 4
    capitals = [f"Word {letter}" for letter in "abcdefghijkl"]
    assert ("Turkey", "turkey") in paired(["Turkey", *capitals], ["turkey", "Turkey", *capitals])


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
    paired([f"left{n}x" for n in range(20)], [f"right{n}x" for n in range(30)])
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
