"""Labelled pairs to train on and to score against."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from glosslink.blocking.forms import check_pairs
from glosslink.data.candidates import IDS, Candidates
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
    for path in map(Path, [data] if isinstance(data, str | os.PathLike) else data):
        listed = sorted(path.iterdir()) if path.is_dir() else []
        files = (
            [f for f in listed if f.suffix.lower() in (".tsv", ".json")]
            if path.is_dir()
            else [path]
        )
        if not files:
            raise GlosslinkError(f"{path}: there are no .tsv or .json files in this folder")
        found += files
    return list(dict.fromkeys(found))


def load(data: Data, lang: str | None = None, config: Config | None = None) -> list[Dataset]:
    """Labelled pairs and review projects, or two dictionaries and then a file of their links."""
    files = paths(data)
    if not files:
        raise GlosslinkError("no data was given")
    config = config or Config()
    if len(files) != 3 or store.recognise(files[2]) or not link_files.is_links(files[2]):
        return [_from_project(p, config) if store.recognise(p) else _from_pairs(p) for p in files]
    found = prepare(files[0], files[1], config, lang=lang)
    return [_from_links(str(files[2]), found, link_files.gold(files[2]))]


def _from_project(path: Path, config: Config) -> Dataset:
    """Only the pairs that reviewers decided one by one have labels."""
    lexicons = contents.lexicons(path)
    pairs = config.blocking.candidates(*lexicons).pairs
    gold = contents.decisions(path).filter(~pl.col("bulk")).select(*IDS, label="relation")
    pairs = pairs.join(gold, on=IDS, how="left")
    alone = pl.when(_without_counterpart(gold)).then(pl.lit("none"))
    pairs = pairs.with_columns(pl.col("label").fill_null(alone))
    if pairs["label"].is_null().all():
        raise GlosslinkError(f"{path}: nothing in it has been reviewed yet")
    return _by_id(str(path), Candidates(pairs, *lexicons), gold)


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


def _from_links(name: str, found: Candidates, gold: pl.DataFrame) -> Dataset:
    """An entry that the links mention counts as reviewed, unless a proposal in it is still open:
    its other pairs are `none`."""
    gold = resolved(gold, found.left, found.right, name)
    gold = gold.select(*IDS, label="relation").unique(IDS, keep="first")
    pairs = found.pairs.join(gold.with_columns(open=pl.col("label").is_null()), on=IDS, how="left")
    mentioned = pl.col("label").is_not_null() | _without_counterpart(gold)
    if pairs.filter(mentioned).is_empty():
        raise GlosslinkError(
            f"{name}: none of its links joins two senses of a shared entry; "
            "check the ids, and that the left dictionary is given first"
        )
    reviewed = mentioned | (mentioned.any() & ~pl.col("open").any()).over("entry")
    pairs = pairs.with_columns(label=pl.when(reviewed).then(pl.col("label").fill_null("none")))
    return _by_id(name, replace(found, pairs=pairs.drop("open")), gold)


def _without_counterpart(gold: pl.DataFrame) -> pl.Expr:
    alone = [gold.filter(pl.col(other).is_null())[side] for side, other in (IDS, IDS[::-1])]
    return pl.any_horizontal(pl.col(ids.name).is_in(ids.implode()) for ids in alone)


def _by_id(name: str, found: Candidates, gold: pl.DataFrame) -> Dataset:
    outside = gold.filter(pl.col("label") != "none").join(found.pairs, on=IDS, how="anti")
    return Dataset(
        found.pairs.sort("entry", *IDS), found.left, found.right, name, outside, by_id=True
    )
