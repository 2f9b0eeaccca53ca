"""Labelled pairs to train on and to score against."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from glosslink.blocking.forms import check_pairs
from glosslink.data.candidates import IDS, Candidates
from glosslink.data.rulings import labelled
from glosslink.errors import GlosslinkError
from glosslink.formats import links as link_files
from glosslink.formats.links.ids import resolved
from glosslink.formats.projects import contents, store
from glosslink.formats.shared_task import PairFile
from glosslink.formats.source import PathLike
from glosslink.models.config import Config
from glosslink.pipeline.run import prepare

Data = PathLike | Sequence[PathLike]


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


def paths(data: Data) -> list[Path]:
    """The files named; a folder stands for its `.tsv` and `.json` files."""
    found = []
    for path in map(Path, listed(data)):
        files = [path]
        if path.is_dir():
            files = [f for f in sorted(path.iterdir()) if f.suffix.lower() in (".tsv", ".json")]
        if not files:
            raise GlosslinkError(f"{path}: there are no .tsv or .json files in this folder")
        found += files
    return list(dict.fromkeys(found))


def load(data: Data, lang: str | None = None, config: Config | None = None) -> list[Dataset]:
    """Labelled pairs and review projects, or two dictionaries and then a file of their links."""
    items, config = listed(data), config or Config()
    if not items:
        raise GlosslinkError("no data was given")
    if len(items) == 3 and link_files.is_links(items[2]):
        return [_from_links(items[2], prepare(items[0], items[1], config, lang=lang))]
    return [
        _from_project(p, config) if store.recognise(p) else _from_pairs(p) for p in paths(items)
    ]


def listed(data: Data) -> list[PathLike]:
    return [data] if isinstance(data, str | os.PathLike) else list(data)


def _from_project(path: Path, config: Config) -> Dataset:
    """Only the pairs that reviewers decided one by one have labels."""
    found = config.blocking.candidates(*contents.lexicons(path))
    gold = contents.decisions(path).filter(~pl.col("bulk"))
    pairs = labelled(found.pairs, gold, covers="pairs")
    if pairs["label"].is_null().all():
        raise GlosslinkError(f"{path}: nothing in it has been reviewed yet")
    return _by_id(str(path), replace(found, pairs=pairs), gold)


def _from_pairs(path: Path) -> Dataset:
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


def _from_links(path: PathLike, found: Candidates) -> Dataset:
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
    return Dataset(
        found.pairs.sort("entry", *IDS), found.left, found.right, name, outside, by_id=True
    )
