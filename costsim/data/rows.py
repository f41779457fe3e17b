"""Rows of coded values: what readers collect, and how it becomes a Dataset."""

import re
from array import array
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from costsim.data.dataset import Dataset, Label
from costsim.errors import InputError, LimitError

Ints = NDArray[np.integer[Any]]

MAX_SIZE = 2**31 - 1  # of transactions, and of items in all: miners index both with 32 bits
OWN_CODES = 1 << 24  # a number below this is its own code, which saves looking it up
BLOCK = 1 << 17  # values handled at a time, so that temporary arrays stay in the cache
BATCH = 1 << 9  # rows held as Python lists at a time: many more would keep the garbage collector busy

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,99}")


class Rows(NamedTuple):
    """Row `r` holds `values[code]` for each code in `codes[starts[r]:starts[r + 1]]`. None is no item."""

    codes: NDArray[np.int32]
    starts: NDArray[np.int64]
    values: Sequence[Any]


class Collector:
    """Gathers rows, a batch at a time, in four bytes a value."""

    def __init__(self) -> None:
        # These grow in place, where joining a list of arrays would need twice the memory.
        self._codes = array("i")
        self._starts = array("q", [0])
        self._named: defaultdict[Hashable, int] = defaultdict(count(-1, -1).__next__)
        self._top = -1

    def __len__(self) -> int:
        return len(self._starts) - 1

    def add(self, rows: Sequence[Collection[Hashable]]) -> None:
        codes = np.fromiter(map(self._named.__getitem__, chain.from_iterable(rows)), np.int32)
        self._extend(codes, np.fromiter(map(len, rows), np.int64, len(rows)).cumsum())

    def add_numbers(self, numbers: Ints, ends: Ints) -> None:
        """Add rows of non-negative numbers, laid end to end."""
        top = int(numbers.max(initial=-1))
        if top < OWN_CODES:
            self._top = max(self._top, top)
            codes = numbers.astype(np.int32, copy=False)
        else:
            distinct, places = np.unique(numbers, return_inverse=True)
            codes = np.fromiter(map(self._named.__getitem__, distinct.tolist()), np.int32)[places]
        self._extend(codes, ends)

    def _extend(self, codes: Ints, ends: Ints) -> None:
        check_size(len(self) + len(ends), len(self._codes) + len(codes))
        self._starts.frombytes((ends.astype(np.int64) + len(self._codes)).tobytes())
        self._codes.frombytes(codes.view(np.uint8).data)

    def rows(self) -> Rows:
        """All that was added, with codes counting from 0. The collector cannot be used afterwards."""
        codes = np.frombuffer(self._codes, np.int32)
        # The codes of named values are negative, so they count from the end, as indices do.
        numbers = _renumber(codes, self._top + 1 + len(self._named))
        del numbers[len(numbers) - len(self._named) :]
        return Rows(codes, np.frombuffer(self._starts, np.int64), [*numbers, *reversed(self._named)])


def check_size(transactions: int, items: int) -> None:
    if max(transactions, items) > MAX_SIZE:
        raise LimitError(
            f"a dataset holds at most {MAX_SIZE:,} transactions, and as many items in all: use a part of it"
        )


def blocks(codes: Ints) -> Iterator[Ints]:
    return (codes[start : start + BLOCK] for start in range(0, len(codes), BLOCK))


def recode(codes: Ints, table: Ints) -> None:
    """Replace each code by its entry in `table`."""
    for block in blocks(codes):
        block[:] = table.take(block)


def _renumber(codes: Ints, size: int) -> list[int]:
    """Close the gaps between the codes in use, in place, and return those codes as they were."""
    used = np.zeros(size, bool)
    for block in blocks(codes):
        used[block.astype(np.intp)] = True
    if not used.all() or codes.min(initial=0) < 0:
        recode(codes, used.cumsum(dtype=np.int32) - 1)
    return np.flatnonzero(used).tolist()


def without_unused(rows: Rows) -> Rows:
    return rows._replace(values=[rows.values[code] for code in _renumber(rows.codes, len(rows.values))])


def split_values(rows: Rows, mark: str | None) -> Rows:
    """Replace each text by its parts between marks."""
    if mark is None:
        return rows
    collector = Collector()
    collector.add([list(map(str.strip, v.split(mark))) if isinstance(v, str) else [v] for v in rows.values])
    parts = collector.rows()
    lengths = np.diff(parts.starts)[rows.codes]
    starts = starts_of(lengths)
    check_size(len(rows.starts) - 1, starts[-1])
    places = np.repeat(parts.starts[rows.codes] - starts[:-1], lengths) + np.arange(starts[-1])
    return Rows(parts.codes[places], starts[rows.starts], parts.values)


def starts_of(lengths: Ints) -> NDArray[np.int64]:
    return np.concatenate([[0], lengths.cumsum()], dtype=np.int64)


def group(owners: Ints, codes: Ints, size: int, values: Sequence[Any]) -> Rows:
    """Make `size` rows from pairs, in any order, of a row and a code."""
    check_size(size, len(codes))
    ordered = codes[np.argsort(owners, kind="stable")].astype(np.int32, copy=False)
    return Rows(ordered, starts_of(np.bincount(owners, minlength=size)), values)


def typed(values: Sequence[Label | None]) -> Sequence[Label | None]:
    """A file's labels: ints if every one is written as an int would be, so `007` and `+7` stay text."""
    if str in set(map(type, values)) and all(_INTEGER.fullmatch(v) for v in values if isinstance(v, str)):
        return [value if value is None else int(value) for value in values]
    return values


def to_dataset(name: str, rows: Rows, notes: Sequence[str]) -> Dataset:
    """Number the items in the order of their labels, and make each row a sorted set. Overwrites `rows`."""
    if len(rows.starts) == 1:
        raise InputError(f"{name} holds no transactions")
    values = rows.values
    if str in set(map(type, values)):
        values = [value if value is None else str(value) for value in values]
    labels = sorted([value for value in dict.fromkeys(values) if value is not None])
    if labels != values:
        ids = dict(zip(labels, count()))
        recode(rows.codes, np.array([ids.get(value, -1) for value in values], np.int32))
    size = _make_sets(rows.codes, rows.starts)
    return Dataset(name, rows.codes[:size], rows.starts, tuple(labels), tuple(notes))


def _make_sets(items: Ints, starts: Ints) -> int:
    """Sort each row and drop its repeats and negative ids, in place. Returns how many items are left."""
    row = read = size = 0
    while row < len(starts) - 1:
        ends = starts[row + 1 : row + 1 + BLOCK]
        ends = ends[: np.searchsorted(ends, read + BLOCK) + 1]
        block, bounds = items[read : ends[-1]], ends - read
        read += len(block)
        if not _are_sets(block, bounds):
            owners = np.repeat(np.arange(len(ends)) << 32, np.diff(bounds, prepend=0))
            keys = np.sort((owners | block)[block >= 0])
            keys = keys[np.diff(keys, prepend=-1) != 0]
            block, bounds = keys.astype(np.int32), np.searchsorted(keys, np.arange(1, len(ends) + 1) << 32)
        items[size : size + len(block)] = block
        ends[:] = bounds + size
        size += len(block)
        row += len(ends)
    return size


def _are_sets(items: Ints, ends: Ints) -> bool:
    rises = np.ones(len(items) + 1, bool)
    np.greater(items[1:], items[:-1], out=rises[1:-1])
    rises[ends] = True
    return bool(rises.all() and items.min(initial=0) >= 0)
