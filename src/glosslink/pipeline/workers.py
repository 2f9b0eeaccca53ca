"""Where a run's heavy work is done: in this process, or on a cluster."""

from dataclasses import dataclass

from glosslink.base.parallel import Blocks, Distribute
from glosslink.formats import ReadFile
from glosslink.formats.dictionaries.reader import Reader


@dataclass(frozen=True)
class Workers:
    read: ReadFile
    distribute: Distribute


LOCAL = Workers(Reader.read, Blocks)
