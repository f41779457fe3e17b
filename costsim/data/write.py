"""Saving generated transactions as text."""

import numpy as np

from costsim.data.dataset import Dataset, Sequences
from costsim.data.rows import BLOCK
from costsim.data.text import suffixes, writing
from costsim.errors import InputError


def write_numbers(data: Dataset, path: str) -> None:
    """Write transactions or sequences of ints, none of them empty, to a file or to standard output for `-`."""
    suffix = suffixes(path)[0]
    separator = {".csv": ",", ".tsv": "\t"}.get(suffix, " ")
    # What follows an item within a transaction, at its end, and at the end of a sequence.
    afters, ends = [separator, "\n"], [data.starts]
    if isinstance(data, Sequences):
        if separator != " ":
            raise InputError(f"sequences are written as SPMF text, not as a table: name the file .spmf, not {suffix}")
        afters, ends = [" ", " -1 ", " -1 -2\n"], [data.starts, data.starts[data.bounds]]
    # Each label with each of those, in cells of one width, padded with zeros.
    cells = np.array([f"{label}{after}" for after in afters for label in data.labels], "S")
    with writing(path) as stream:
        for start in range(0, len(data.items), BLOCK):
            block = data.items[start : start + BLOCK].astype(np.intp)
            for offsets in ends:
                first, last = np.searchsorted(offsets, [start, start + BLOCK], side="right")
                block[offsets[first:last] - start - 1] += len(data.labels)
            stream.write(cells.take(block).tobytes().translate(None, b"\0"))
