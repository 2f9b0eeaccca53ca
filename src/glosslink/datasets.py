"""Labelled pairs to train on and to score against."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from glosslink import formats
from glosslink.blocking.headwords import check_pairs
from glosslink.candidates import IDS, Candidates
from glosslink.config import Config
from glosslink.errors import GlosslinkError
from glosslink.formats import links as link_files
from glosslink.formats.files import PathLike, read_text
from glosslink.formats.shared_task import PairFile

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
    """The files named; a folder stands for its `.tsv` files."""
    found = []
    for path in map(Path, [data] if isinstance(data, str | os.PathLike) else data):
        files = sorted(path.glob("*.[tT][sS][vV]")) if path.is_dir() else [path]
        if not files:
            raise GlosslinkError(f"{path}: there are no .tsv files in this folder")
        found += files
    return list(dict.fromkeys(found))


def load(data: Data, lang: str | None = None, config: Config | None = None) -> list[Dataset]:
    """Files of labelled pairs, or two dictionaries followed by a file of their links."""
    files = paths(data)
    if not files:
        raise GlosslinkError("no data was given")
    texts = {path: read_text(path) for path in files}
    link_paths = [path for path, text in texts.items() if link_files.recognise(text)]
    if not link_paths:
        return [_from_pairs(PairFile.read(text, str(path))) for path, text in texts.items()]
    *dictionaries, last = files
    if link_paths != [last] or len(dictionaries) != 2:
        raise GlosslinkError(
            f"{link_paths[0]}: a file of links follows its two dictionaries: LEFT RIGHT LINKS"
        )
    lexicons = formats.read_both(dictionaries[0], dictionaries[1], lang)
    found = Candidates((config or Config()).blocking.pairs(*lexicons), *lexicons)
    return [_from_links(str(last), found, link_files.read(texts[last], str(last)))]


def _from_pairs(file: PairFile) -> Dataset:
    found = file.candidates()
    pairs = found.pairs.with_columns(file.labels())
    check_pairs(pairs)
    return Dataset(
        pairs, found.left, found.right, file.name, pairs.select(*IDS, "label").clear(), by_id=False
    )


def _from_links(name: str, found: Candidates, gold: pl.DataFrame) -> Dataset:
    """An entry that the links mention counts as reviewed: its other pairs are `none`."""
    gold = gold.select(*IDS, "label")
    pairs = found.pairs.join(gold, on=IDS, how="left")
    if pairs["label"].is_null().all():
        raise GlosslinkError(
            f"{name}: none of its links joins two senses of a shared entry; "
            "check the ids, and that the left dictionary is given first"
        )
    reviewed = pl.col("label").is_not_null().any().over("entry")
    pairs = pairs.with_columns(label=pl.when(reviewed).then(pl.col("label").fill_null("none")))
    outside = gold.filter(pl.col("label") != "none").join(pairs, on=IDS, how="anti")
    return Dataset(pairs.sort("entry", *IDS), found.left, found.right, name, outside, by_id=True)
