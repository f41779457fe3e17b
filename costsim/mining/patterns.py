"""Patterns as Python objects, read back from a job's output."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from costsim.data.dataset import Label
from costsim.mining.formats import Format, listing_format

# Lines of item ids and a support, which a JSON parser reads a whole buffer at a time.
ID_LINES = Format(str, b"[", b",", b",", b"],")


class Pattern(NamedTuple):
    items: tuple[Label, ...]  # sorted
    support: int


class SequencePattern(NamedTuple):
    sequence: tuple[tuple[Label, ...], ...]  # each itemset sorted
    support: int


class ItemPattern(NamedTuple):
    item: Label  # in whose list the set is
    items: tuple[Label, ...]  # sorted
    support: int


def _lines(chunks: Iterable[bytes]) -> Iterator[list[Any]]:
    for chunk in chunks:
        yield from json.loads(b"[" + chunk[:-1] + b"]")


def _named(ids: list[int], labels: Sequence[Label]) -> tuple[Label, ...]:
    return tuple([labels[item] for item in sorted(ids)])


def read_patterns(chunks: Iterable[bytes], labels: Sequence[Label]) -> Iterator[Pattern]:
    """The patterns in output of the format ID_LINES."""
    label = labels.__getitem__
    for ids in _lines(chunks):  # this runs for millions of patterns, so it calls no Python function
        support = ids.pop()
        ids.sort()
        yield tuple.__new__(Pattern, (tuple(map(label, ids)), support))


def _read_sequences(chunks: Iterable[bytes], labels: Sequence[Label]) -> Iterator[SequencePattern]:
    for *itemsets, support in _lines(chunks):
        yield SequencePattern(tuple([_named(ids, labels) for ids in itemsets]), support)


def _read_lists(chunks: Iterable[bytes], labels: Sequence[Label]) -> Iterator[ItemPattern]:
    return (ItemPattern(labels[item], _named(ids, labels), support) for item, *ids, support in _lines(chunks))


class Reader(NamedTuple):
    lines: Format
    read: Callable[[Iterable[bytes], Sequence[Label]], Iterator[Any]]
    fields: tuple[str, ...]


READERS = {
    "itemsets": Reader(ID_LINES, read_patterns, Pattern._fields),
    "sequences": Reader(
        listing_format(str, ("[[%s", ",%s", "],[%s", "%s"), b"],", b"],"), _read_sequences, SequencePattern._fields
    ),
    "per-item": Reader(listing_format(str, (",%s", ",%s", "%s", "[%s"), b",", b"],"), _read_lists, ItemPattern._fields),
}
