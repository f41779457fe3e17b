"""Saving generated transactions as text."""

import sys
from contextlib import ExitStack

import numpy as np

from costsim.data.dataset import Dataset
from costsim.data.rows import BLOCK
from costsim.data.text import COMPRESSORS, suffixes
from costsim.files import atomic_write


def write_numbers(data: Dataset, path: str) -> None:
    """Write transactions of ints, none of them empty, to a file or to standard output for `-`."""
    suffix, compression = suffixes(path)
    separator = {".csv": ",", ".tsv": "\t"}.get(suffix, " ")
    # Each label in a cell of one width, padded with zeros: once for within a line, and once for its end.
    cells = np.array([f"{label}{after}" for after in (separator, "\n") for label in data.labels], "S")
    with ExitStack() as stack:
        stream = sys.stdout.buffer if path == "-" else stack.enter_context(atomic_write(path))
        if compression:
            stream = stack.enter_context(COMPRESSORS[compression](stream, "wb"))
        for start in range(0, len(data.items), BLOCK):
            block = data.items[start : start + BLOCK].astype(np.intp)
            first, last = np.searchsorted(data.starts, [start, start + BLOCK], side="right")
            block[data.starts[first:last] - start - 1] += len(data.labels)
            stream.write(cells.take(block).tobytes().translate(None, b"\0"))
        stream.flush()
