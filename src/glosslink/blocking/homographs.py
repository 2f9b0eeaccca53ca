"""Telling a homograph's number from one that belongs to the word: bank², but m² and Type 2."""

import polars as pl

from glosslink.data import headwords
from glosslink.data.normalising import where

NUMBER = r"[\d¹²³⁴-⁹]+$"


def without_numbers(*sides: pl.DataFrame) -> list[pl.DataFrame]:
    """Two dictionaries' senses, with each headword as `written`: without a homograph's number.

    A last number is a homograph's if either dictionary has the bare word, or if each that has
    the word counts its homographs from 1. But it is not if either writes it in Roman numerals.
    """
    headword, number = pl.col("headword"), pl.col("number")
    named = [side.with_columns(written=headwords.as_written(side["headword"])) for side in sides]
    if all(side["written"].equals(side["headword"]) for side in named):
        return named
    named = _with_roman_numbers(named)
    numbered = [
        side["headword", "key", "written"]
        .filter(pl.col("written") != headword)
        .with_columns(number=headword.str.extract(NUMBER, 0).str.normalize("NFKC"))
        .drop_nulls("number")
        .with_columns(word=headwords.loose(pl.col("key")))
        for side in named
    ]
    counted = ((number == "1").any() & (number != "1").any()).over("word")
    doubtful = pl.concat(own.filter(~counted)["word"] for own in numbered)
    if doubtful.is_empty():
        return named
    every = pl.concat(own["headword", "key", "word"] for own in numbered)
    every = every.filter(pl.col("word").is_in(doubtful.implode()))
    kept_as_is = every.join(pl.concat(_bare(side, every) for side in named), "word", "anti")
    return _as_they_are(named, kept_as_is["headword"])


def _with_roman_numbers(named: list[pl.DataFrame]) -> list[pl.DataFrame]:
    """The senses, in which `type 2` keeps its number if either dictionary has `type II`."""
    names = pl.concat(side["headword"] for side in named)
    ending = names.filter(names.str.contains(" (?:[12]|[Ii][Ii]?)$")).unique().to_frame()
    ending = ending.with_columns(
        roman=~pl.first().str.contains("[12]$"),
        word=pl.first().str.to_lowercase().str.replace("ii$", "2").str.replace("i$", "1"),
    )
    kept = ending.filter(~pl.col("roman"), pl.col("roman").any().over("word"))["headword"]
    return _as_they_are(named, kept) if len(kept) else named


def _as_they_are(named: list[pl.DataFrame], names: pl.Series) -> list[pl.DataFrame]:
    """The senses, with these headwords `written` with their numbers."""
    headword, kept = pl.col("headword"), names.implode()
    return [
        side.with_columns(
            where(side["headword"].is_in(kept), side["headword",], headword, side["written"])
        )
        for side in named
    ]


def _bare(senses: pl.DataFrame, numbered: pl.DataFrame) -> pl.DataFrame:
    """As its `word`, the loose spelling of each other name that ends like one of the `numbered`."""
    ends = numbered["key"].str.tail(2).implode()
    near = senses["headword", "key"].filter(pl.col("key").str.tail(2).is_in(ends))
    keys = near.join(numbered, "headword", "anti")["key"]
    variants = senses["variants"].explode().drop_nulls().str.to_lowercase()
    return pl.concat([keys, variants]).to_frame().select(word=headwords.loose(pl.first()))
