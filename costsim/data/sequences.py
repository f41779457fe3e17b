"""Sequences of transactions: from SPMF text, from long tables with a time, and from nested lists."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any

import numpy as np

from costsim.data.dataset import Dataset, Sequences
from costsim.data.rows import Ints, Rows, group, starts_of, without_unused
from costsim.errors import InputError

END_OF_ITEMSET, END_OF_SEQUENCE = "-1", "-2"
_ANNOTATED = re.compile(r"<[0-9]+>|[0-9]+[\[(].*[\])]")
_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]*)?([eE][+-]?[0-9]{1,3})?")


def as_sequences(data: Dataset, bounds: Ints | None) -> Dataset:
    """Give the transactions from `bounds[c]` to `bounds[c + 1]` to customer `c`, leaving out the empty ones."""
    if bounds is None:
        return data
    filled = np.diff(data.starts) > 0
    starts = np.append(data.starts[:-1][filled], data.starts[-1])
    return Sequences(
        data.name, data.items, starts, data.labels, data.notes, bounds=starts_of(filled.view(np.uint8))[bounds]
    )


def split_spmf(name: str, lines: Rows) -> tuple[Rows, Ints]:
    """Cut lines of words at their marks. Returns the transactions, and the customers' bounds among them."""
    closes = np.array([value == END_OF_SEQUENCE for value in lines.values], bool)[lines.codes]
    marks = closes | np.array([value == END_OF_ITEMSET for value in lines.values], bool)[lines.codes]
    if not (closed := closes[lines.starts[1:] - 1]).all():
        raise InputError(
            f"{name}: line {closed.argmin() + 1:,} of the sequences does not end in -2. In an SPMF file of sequences "
            "-1 ends an itemset and -2 a sequence; if each line is a transaction, add --format fimi"
        )
    if odd := next((value for value in lines.values if _ANNOTATED.fullmatch(str(value))), None):
        raise InputError(f"{name} has times or utilities, such as {odd!r:.40}: remove them, to leave only the items")
    ends = np.flatnonzero(marks)
    starts = np.append(0, ends - np.arange(len(ends)))
    bounds = np.append(0, np.flatnonzero(closes[ends]) + 1)
    return without_unused(Rows(lines.codes[~marks], starts, lines.values)), bounds


def flatten(customers: Iterable[Any]) -> tuple[list[Any], Ints]:
    """The baskets of all the customers, and their bounds."""
    baskets: list[Any] = []
    bounds = [0]
    for number, history in enumerate(customers):
        if isinstance(history, str | bytes | Mapping | set | frozenset) or not isinstance(history, Iterable):
            raise InputError(
                f"sequence {number} is the {type(history).__name__} {history!r:.40}, not a list of baskets. "
                "Pass sequences such as [[['tent'], ['stove', 'gas']], [['tent']]]"
            )
        baskets.extend(history)
        bounds.append(len(baskets))
    return baskets or [[]] * (len(bounds) > 1), np.array(bounds, np.int64)


def by_time(owners: Ints, moments: Ints, items: Ints, values: Sequence[Any]) -> tuple[Rows, Ints]:
    """Gather the items of one customer and moment into transactions, in order. Also returns the bounds."""
    visits, tids = np.unique(owners.astype(np.int64) << 32 | moments, return_inverse=True)
    return group(tids, items, len(visits), values), starts_of(np.bincount(visits >> 32))


def rank_times(source: str, codes: Ints, values: Sequence[Any], pattern: str | None) -> Ints:
    """For each row, the rank of its time among the distinct ones."""
    used, places = np.unique(codes, return_inverse=True)
    times = [_time(source, values[code], pattern) for code in used.tolist()]
    try:
        ranks = {time: rank for rank, time in enumerate(sorted(set(times)))}
    except TypeError:
        raise InputError(
            f"{source} mixes numbers and dates, or times with and without a zone: write all the times alike"
        ) from None
    return np.array([ranks[time] for time in times], np.int64)[places]


def _time(source: str, value: Any, pattern: str | None) -> Any:
    if value is None or value == "":
        raise InputError(f"{source} has a row with no time, so it is in no transaction. Fill it in, or remove the row")
    if not isinstance(value, str):
        return value
    try:
        if pattern is not None:
            return datetime.strptime(value, pattern)
        return Decimal(value) if _NUMBER.fullmatch(value) else datetime.fromisoformat(value)
    except (ValueError, re.error):
        fault = f"does not match {pattern!r}" if pattern else "is neither a number nor a date such as 2024-01-31"
        raise InputError(
            f"{source}: the time {value!r:.40} {fault}. Say how times are written, as in --time-format '%d/%m/%Y %H:%M'"
        ) from None
