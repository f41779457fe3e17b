"""Delimited text as a table of cells, before anything is known of its layout."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from costsim.data.rows import BATCH, Collector, Ints, Rows, recode
from costsim.data.text import tidy
from costsim.errors import InputError

EMPTY = 0  # the code of an empty cell
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas"}  # a tie goes to the first
TITLE_ROWS = 10  # how far down a header may be

_QUOTED = re.compile(r'"[^"]*"')
_PREAMBLE = re.compile(r"(?:# [^\t;,\n]*[\t;,]*\n|\n)*")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n')


class Table:
    """Row `r` has the cells `codes[starts[r]:starts[r + 1]]`, each an index into `texts`."""

    def __init__(self, name: str, rows: Rows, separator: str) -> None:
        self.name, self.separator = name, separator
        self.codes, self.starts = rows.codes, rows.starts
        known = {"": EMPTY}
        merged = [known.setdefault(tidy(text), len(known)) for text in rows.values]
        recode(self.codes, np.array(merged, np.int32))
        self.texts = list(known)
        self.widths = np.diff(self.starts)
        self.filled: Ints = np.flatnonzero(self.rows_with(self.codes != EMPTY))  # rows that are not blank

    @cached_property
    def totals(self) -> Ints:
        """How many cells hold each text."""
        totals = np.zeros(len(self.texts), np.int64)
        np.add.at(totals, self.codes, 1)  # bincount would copy the codes at twice their size
        return totals

    def rows_with(self, marks: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Which rows have a marked cell."""
        found = np.zeros(len(self.widths), bool)
        found[self.widths > 0] = np.logical_or.reduceat(marks, self.starts[:-1][self.widths > 0])
        return found

    def cells(self, row: int) -> Ints:
        """A row's codes, without the empty cells that pad it."""
        return np.trim_zeros(self.codes[self.starts[row] : self.starts[row + 1]], "b")

    def text(self, row: int) -> list[str]:
        return [self.texts[code] for code in self.cells(row)]

    def below(self, row: int) -> Ints:
        return self.filled[self.filled > row]

    def column(self, rows: Ints, index: int) -> Ints:
        cells = self.codes.take(self.starts[rows] + index, mode="clip")
        return np.where(self.widths[rows] > index, cells, EMPTY)

    def locate(self, cells: Ints) -> tuple[Ints, Ints]:
        """The row and the column of each of these places in `codes`."""
        rows = np.searchsorted(self.starts, cells, side="right") - 1
        return rows, cells - self.starts[rows]

    def top(self) -> int:
        """The row that would be the header: the first of the usual width, as a title is narrower."""
        widths = sorted(len(self.cells(row)) for row in self.filled[: 5 * TITLE_ROWS])
        usual = max(widths[3 * (len(widths) - 1) // 4], min(2, widths[-1]))
        wide = (row for row in self.filled[:TITLE_ROWS] if len(self.cells(row)) >= usual)
        return int(next(wide, self.filled[0]))

    def copies(self, row: int, rows: Ints) -> Ints:
        """Those of `rows` that repeat `row`, as a header does where files were joined."""
        for index, code in enumerate(self.cells(row)):
            rows = rows[self.column(rows, index) == code]
        return rows

    def quote(self, row: int) -> str:
        return f"row {row + 1} ({listing(self.text(row))})"


def listing(names: Sequence[object]) -> str:
    return ", ".join(f"{name!r:.40}" for name in names[:8]) + (", ..." if len(names) > 8 else "")


def read_table(name: str, chunks: Iterator[str], separator: str | None) -> Table:
    head = "".join(islice(chunks, 4))
    if hint := _EXCEL_HINT.match(head):
        separator, head = separator or hint[1], head[hint.end() - 1 :]
    if preamble := _PREAMBLE.match(head):  # blanked, not removed, so that rows keep their numbers
        head = "\n" * preamble[0].count("\n") + head[preamble.end() :]
    separator = separator or _find_separator(head)
    reader = csv.reader(
        _lines(chain([head], chunks), separator), delimiter=separator, skipinitialspace=True, strict=True
    )
    collector = Collector()
    batch: list[list[str]] = []
    try:
        while True:
            batch.extend(islice(reader, BATCH))
            if not batch:
                break
            collector.add(batch)
            batch.clear()
    except csv.Error as error:
        raise InputError(
            f"{name}, row {len(collector) + len(batch) + 1}: a quote is left open, or a cell is too long "
            f'({error}). Write a cell that holds quotes as "12"" pizza"'
        ) from None
    return Table(name, collector.rows(), separator)


def _find_separator(text: str) -> str:
    lines = _QUOTED.sub("", text).split("\n")
    counts = {separator: sum(separator in line for line in lines) for separator in SEPARATORS}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else ","


def _lines(chunks: Iterable[str], separator: str) -> Iterator[str]:
    # A strict reader finds unclosed quotes, but would also refuse a space after a closing one.
    padding = re.compile(f'" +(?=[{re.escape(separator)}\n])')
    return chain.from_iterable(io.StringIO(padding.sub('"', chunk)) for chunk in chunks)
