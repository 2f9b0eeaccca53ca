"""Comparing the words of an entry's definitions, by the usage that a project stores."""

import json
from functools import lru_cache
from hashlib import sha256
from io import BytesIO
from typing import Any

import numpy as np
import polars as pl

from glosslink.features.meaning.vectors import WordVectors
from glosslink.formats.projects.store import Database, value
from glosslink.pipeline.explaining import evidence
from glosslink.pipeline.explaining.evidence import Usage

_loaded: dict[str, Usage] = {}  # the last one, by its digest
_compare = lru_cache(64)(evidence.compare)  # an entry is read again after each decision


def save(db: Database, usage: Usage) -> None:
    facts, file = (
        {name: getattr(usage, name) for name in ("sampled", "counts", "english")},
        BytesIO(),
    )
    if learned := usage.learned:
        facts["learned"] = {"words": learned.words.to_list(), "letters": learned.letters}
        np.savez(file, rows=learned.rows, weight=learned.weight)
    text, vectors = json.dumps(facts), file.getvalue()
    digest = sha256(text.encode() + vectors).hexdigest()
    db.execute("DELETE FROM usage")
    db.execute("INSERT INTO usage VALUES (?, ?, ?)", (digest, text, vectors))


def compare(db: Database, pairs: list[tuple[str, str]]) -> list[dict[str, Any]]:
    digest = value(db, "SELECT digest FROM usage")
    if (usage := _loaded.get(digest)) is None:
        _loaded.clear()
        usage = _loaded[digest] = _load(db)
    return _compare(tuple(pairs), usage)


def _load(db: Database) -> Usage:
    text, vectors = db.execute("SELECT facts, vectors FROM usage").fetchone()
    facts = json.loads(text)
    if learned := facts.pop("learned", None):
        words = pl.Series(learned["words"])
        learned = WordVectors(
            words, trust=1, letters=learned["letters"], **np.load(BytesIO(vectors))
        )
    return Usage(**facts, learned=learned)
