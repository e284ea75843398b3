"""`index`, `save` and `load`: count once, and search at once ever after."""

import os
from dataclasses import replace
from typing import Unpack

import pandas as pd

from textkin.core.door import door
from textkin.core.errors import TextkinError
from textkin.core.keywords import FilePath, Keywords
from textkin.core.notices import noticed
from textkin.core.settings import Stage
from textkin.counting.count import Texts, Weighed
from textkin.counting.counts import Counts
from textkin.counting.renewal import renewed
from textkin.counting.stored import open_index, write_index
from textkin.nearness.prepared import prepared_for_search


@door(Stage.MEASURING)
def index(source: Texts, path: FilePath, **settings: Unpack[Keywords]) -> Counts:
    """Count the source and save it. If an index is there, only new and changed texts are counted.

    Settings of later steps are kept in the index, for the runs that use it.

    Args:
        source: Anything that `count` takes.
        path: The file to write, usually ending in .textkin.

    Example:
        >>> counts = tk.index("examples/letters", "letters.textkin")
        >>> tk.neighbors("letters.textkin", "storm", k=1)["neighbor"].tolist()
        ['wreck']
    """
    path = os.path.expanduser(path)
    counts, prints = renewed(source, path, settings)
    write_index(counts, path, prints, prepared_for_search(counts))
    return replace(counts, notices=noticed())


def save(counts: Counts | Weighed, path: FilePath) -> None:
    """Store counts with their metadata, their recipe and where the texts came from.

    Args:
        counts: Counts, or a Space, whose counts are stored.
        path: The file to write, usually ending in .textkin.

    Example:
        >>> tk.save(tk.count("examples/letters"), "letters.textkin")
    """
    if isinstance(counts, pd.DataFrame) or not isinstance(counts, Counts | Weighed):
        raise TextkinError("save stores Counts. Make them with tk.count, or use tk.index.")
    index(counts, path)


@door(Stage.MEASURING)
def load(path: FilePath, **settings: Unpack[Keywords]) -> Counts:
    """Open an index, memory-mapped except on Windows. Any command or function also takes the path itself.

    Args:
        path: A file that `index` or `save` wrote.

    Example:
        >>> tk.save(tk.count("examples/letters"), "letters.textkin")
        >>> len(tk.load("letters.textkin", metadata="examples/letters.csv", where="subject=sky"))
        3
    """
    return replace(open_index(os.fspath(path), settings), notices=noticed())
