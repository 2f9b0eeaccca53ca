"""Labelled pairs to train on and to score against."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any

import polars as pl

from glosslink.blocking.forms import check_pairs
from glosslink.data.candidates import IDS, Candidates
from glosslink.data.rulings import labelled
from glosslink.errors import GlosslinkError
from glosslink.formats import Dictionary
from glosslink.formats import links as link_files
from glosslink.formats.frames import Input, Table, named
from glosslink.formats.links.ids import resolved
from glosslink.formats.projects import contents, store
from glosslink.formats.shared_task import PairFile
from glosslink.formats.source import PathLike
from glosslink.models.config import Config
from glosslink.pipeline.run import prepare

Data = Input | Sequence[Dictionary | Input]


@dataclass(frozen=True)
class Dataset(Candidates):
    """The candidate pairs of two dictionaries. A pair's `label` is null where none was given."""

    name: str
    never_candidates: pl.DataFrame  # gold links outside `pairs`: their ids and `label`
    by_id: bool  # whether senses have ids of their own, or are known by their definitions

    @property
    def language(self) -> str:
        """`english_kd.tsv` and `english.tsv` are of one language."""
        return Path(self.name).stem.partition("_")[0].lower()


def load(data: Data, lang: str | None = None, config: Config | None = None) -> list[Dataset]:
    """Labelled pairs and review projects, or two dictionaries and then their links."""
    items, config = listed(data), config or Config()
    if not items:
        raise GlosslinkError("no data was given")
    if len(items) == 3 and link_files.is_links(gold := named(items[2], "the gold links")):
        return [_from_links(gold, prepare(items[0], items[1], config, lang=lang))]
    given = (named(item, f"data frame {number}") for number, item in enumerate(items, 1))
    files = dict.fromkeys(file for one in given for file in _files(one))
    sets = (_from_project(f, config) if store.recognise(f) else [_from_pairs(f)] for f in files)
    return [one for some in sets for one in some]


def listed(data: Data) -> list[Any]:
    return list(data) if isinstance(data, Sequence) and not isinstance(data, str) else [data]


def _files(source: PathLike | Table) -> Sequence[Path | Table]:
    """A folder stands for its `.tsv` and `.json` files."""
    if isinstance(source, Table):
        return [source]
    if not (path := Path(source)).is_dir():
        return [path]
    if files := [f for f in sorted(path.iterdir()) if f.suffix.lower() in (".tsv", ".json")]:
        return files
    raise GlosslinkError(f"{path}: there are no .tsv or .json files in this folder")


def _from_project(path: PathLike, config: Config) -> list[Dataset]:
    """A set for each two dictionaries. Only the pairs that were decided one by one have labels."""
    lexicons, sets = contents.lexicons(path), []
    decided = contents.all_decisions(path, dict.fromkeys(lexicons)).filter(~pl.col("bulk"))
    for left, right in combinations(lexicons, 2):
        gold = contents.between(decided, left, right)[*IDS, "relation", "bulk"]
        if len(lexicons) > 2 and gold.drop_nulls(IDS).is_empty():
            continue
        found = config.blocking.candidates(lexicons[left], lexicons[right])
        pairs = labelled(found.pairs, gold, covers="pairs")
        if pairs["label"].count():
            name = f"{path} ({left}, {right})" if len(lexicons) > 2 else str(path)
            sets.append(_by_id(name, replace(found, pairs=pairs), gold))
    if not sets:
        raise GlosslinkError(f"{path}: nothing in it has been reviewed yet")
    return sets


def _from_pairs(path: Path | Table) -> Dataset:
    if link_files.is_links(path):
        raise GlosslinkError(
            f"{path}: a file of links follows its two dictionaries: LEFT RIGHT LINKS"
        )
    file = PairFile.read(path)
    found = file.candidates()
    pairs = found.pairs.with_columns(file.labels())
    check_pairs(pairs)
    return Dataset(
        pairs, found.left, found.right, file.name, pairs.select(*IDS, "label").clear(), by_id=False
    )


def _from_links(path: PathLike | Table, found: Candidates) -> Dataset:
    gold = resolved(link_files.gold(path), found.left, found.right, str(path))
    pairs = labelled(found.pairs, gold, covers="entries")
    if pairs["label"].is_null().all():
        raise GlosslinkError(
            f"{path}: none of its links joins two senses of a shared entry; "
            "check the ids, and that the left dictionary is given first"
        )
    return _by_id(str(path), replace(found, pairs=pairs), gold)


def _by_id(name: str, found: Candidates, gold: pl.DataFrame) -> Dataset:
    links = gold.select(*IDS, label="relation").filter(pl.col("label") != "none")
    outside = links.unique(IDS, keep="first").join(found.pairs, on=IDS, how="anti")
    pairs = found.pairs.sort("entry", *IDS)
    both, learned = (found.left, found.right), found.vectors
    return Dataset(
        pairs, *both, name, outside, by_id=True, vectors=learned, meanings=found.meanings
    )
