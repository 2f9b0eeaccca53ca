"""Carrying a judge's opinions over to a new edition."""

from dataclasses import replace

import polars as pl

from glosslink.data.candidates import IDS, Candidates, Marks
from glosslink.formats.projects import store
from glosslink.formats.projects.tables import scan
from glosslink.project.filing import ENDS
from glosslink.project.installing import Edition


def with_opinions(path: store.File, found: Candidates) -> Candidates:
    """Give the project's `opinion` and `judge` to the pairs of entries that have the same senses
    as before. The judge read an entry whole, so one changed sense may alter all its answers."""
    place = [*ENDS, "entry"]
    with store.transaction(path) as db:
        if not store.value(db, "SELECT max(judge) FROM pairs"):
            return found
        columns = dict.fromkeys(place, pl.Int64) | dict.fromkeys(("opinion", "judge"), pl.String)
        old, new = scan(db, "pairs", **columns), Edition(db, found).pairs
    ids = found.pairs.filter(~Marks(found.pairs).context)[IDS][new["row"]]
    both = new[place].hstack(ids).with_columns(is_new=True)
    both = both.join(old.with_columns(is_old=True), place, "full", coalesce=True)
    same = (pl.col("is_new") & pl.col("is_old")).fill_null(False).all().over("entry")
    kept = both.filter(same).select(*IDS, "opinion", "judge")
    return replace(found, pairs=found.pairs.join(kept, IDS, "left", maintain_order="left"))
