"""A project's inventory, with the ids that its meanings had when it was last exported."""

from dataclasses import replace

import polars as pl

from glosslink.formats import inventories
from glosslink.formats.frames import Input, named
from glosslink.formats.projects import contents, store
from glosslink.formats.projects.tables import parquet
from glosslink.pipeline.inventory import Inventory, reviewed
from glosslink.project.log import Conflict


def publish(path: store.File, previous: Input | None) -> Inventory:
    """The inventory, whose ids the project keeps from now on. They come from a `previous` table,
    if one is given. `retired` has every id that the project has ever retired."""
    edition, last, retired = contents.published(path)
    earlier = last if previous is None else inventories.previous(named(previous, "previous"))
    found = reviewed.inventory(path, earlier, [previous])
    if retired is not None:
        successors = found.retired["meaning"], found.retired["successor"]
        retired = retired.with_columns(pl.col("successor").replace(*successors))
        retired = retired.join(found.to_polars(), "meaning", "anti", maintain_order="left")
        retired = pl.concat([retired, found.retired]).unique("meaning", keep="last")
        found = replace(found, retired=retired.sort("headword", "meaning"))
    senses = found.to_polars().drop("confidence")
    if last is None or not senses[last.columns].equals(last):
        with store.transaction(path, write=True) as db:
            if store.value(db, "SELECT edition FROM published") != edition:
                raise Conflict(f"{path}: another export finished first; run this one again")
            db.execute("DELETE FROM published")
            row = (edition or 0) + 1, parquet(senses), parquet(found.retired)
            db.execute("INSERT INTO published VALUES (?, ?, ?)", row)
    return found
