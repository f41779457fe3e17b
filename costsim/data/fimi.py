"""FIMI text, and SPMF's form of it: one transaction a line, or one sequence."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from costsim.data.dataset import Dataset, Label
from costsim.data.lookalikes import are_sequences, refuse_lookalikes
from costsim.data.rows import BATCH, Collector, to_dataset, typed
from costsim.data.sequences import as_sequences, split_spmf
from costsim.data.text import skipped, tidy
from costsim.errors import InputError
from costsim.trace.kernel import kernel
from costsim.trace.primitives import select

SMALL = 1 << 17  # a shorter file is split in Python sooner than compiled code can be loaded
ZERO = ord("0")
NEWLINE = (ord("\n") - ZERO) % 256
MAX_INT = 2**63 - 1

_COMMENT = re.compile(r"\n[ \t]*([#%@].*)")
_ITEM_NAME = re.compile(r"@ITEM=([0-9]+)=(.*\S)\s*")
_WORD = re.compile(r'"((?:[^"]|"")*)"(?![^\s,;])|([^\s,;]+)')


def read_fimi(name: str, chunks: Iterable[str], format: str | None) -> Dataset:
    """Read FIMI text. Without a `format`, notice sequences, and refuse what only looks like either."""
    collector = Collector()
    comments = blanks = size = 0
    names: dict[str, str] = {}
    for chunk in chunks:
        size += len(chunk)
        if "#" in chunk or "%" in chunk or "@" in chunk:
            parts = _COMMENT.split("\n" + chunk)
            chunk = "".join(parts[::2])[1:]
            comments += len(parts) // 2
            names.update((m[1], m[2].strip()) for m in map(_ITEM_NAME.fullmatch, parts[1::2]) if m)
        if format is None and not collector and are_sequences(chunk):
            format = "sequences"
        if format is None and not collector:
            refuse_lookalikes(name, chunk)
        before = len(collector)
        lines = _add_numbers(collector, chunk) if size >= SMALL else None
        if lines is None:
            lines = _add_words(collector, chunk)
        blanks += lines - (len(collector) - before)
    rows, bounds = collector.rows(), None
    notes = ["read as FIMI text, one transaction a line"]
    if format == "sequences":
        rows, bounds = split_spmf(name, rows)
        notes = ["read as SPMF text, one sequence a line"]
    if names:
        rows = rows._replace(values=_rename(name, rows.values, names))
        notes.append("items are named by the @ITEM lines")
    notes += skipped(comments, "comment line") + skipped(blanks, "blank line")
    labels = typed([tidy(value) if isinstance(value, str) else value for value in rows.values])
    return as_sequences(to_dataset(name, rows._replace(values=labels), notes), bounds)


def _rename(name: str, values: Sequence[Label], names: dict[str, str]) -> list[str]:
    owners: dict[str, str] = {}
    renamed = [names.get(str(value), str(value)) for value in values]
    for value, label in zip(map(str, values), renamed, strict=True):
        if owners.setdefault(label, value) != value:
            raise InputError(f"{name} calls both item {owners[label]} and item {value} {label!r}: rename one")
    return renamed


def _add_words(collector: Collector, chunk: str) -> int:
    """Add lines of any items, and return how many lines there were."""
    quoted = '"' in chunk
    lines = (chunk if quoted else chunk.replace(",", " ").replace(";", " ")).split("\n")
    rows = filter(None, map(_quoted_words if quoted else str.split, lines))
    while batch := list(islice(rows, BATCH)):
        collector.add(batch)
    return len(lines) - 1


def _quoted_words(line: str) -> list[str]:
    words = (bare or quoted.replace('""', '"').strip() for quoted, bare in _WORD.findall(line))
    return [word for word in words if word]


def _add_numbers(collector: Collector, chunk: str) -> int | None:
    """As `_add_words`, many times faster, if every item is a plain number. If not, add nothing."""
    text = np.frombuffer(bytearray("\n" + chunk, "utf-8"), np.uint8)
    digits = text - ZERO
    is_digit = digits < 10
    separators = [np.count_nonzero(text == byte) for byte in b"\n \t,;"]
    if sum(separators) + np.count_nonzero(is_digit) < len(text):
        return None
    if (~is_digit[:-2] & (digits[1:-1] == 0) & is_digit[2:]).any():  # `007` is a name
        return None
    numbers = np.empty(sum(separators), np.int64)
    ends = np.empty(separators[0], np.int64)
    if not scan_numbers(digits[1:], numbers, ends):
        return None
    ends = ends[:-1]
    collector.add_numbers(numbers[: ends.max(initial=0)], ends[np.diff(ends, prepend=0) > 0])
    return len(ends)


@kernel(checked=False)
def scan_numbers(digits: NDArray[np.uint8], numbers: NDArray[np.int64], ends: NDArray[np.int64]) -> bool:
    """Parse text less `ZERO` into `numbers`, and note where each line ends. False if a number is too long.

    Both outputs need a spare element. There is no branch, since one on the end of a number would be
    mispredicted at almost every number.
    """
    size = lines = value = bits = inside = 0
    for byte in digits:
        digit = int(byte < 10)
        numbers[size] = value
        size += int(inside > digit)
        ends[lines] = size
        lines += int(byte == NEWLINE)
        value = (value * 10 + int(byte)) & select(byte < 10, MAX_INT, 0)
        bits |= value
        inside = digit
    return bits <= MAX_INT >> 4  # a number passes this on its way to overflowing
