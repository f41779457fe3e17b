"""Patterns as Python objects, read back from a job's output."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from costsim.data.dataset import Label
from costsim.mining.formats import Format

# Lines of item ids and a support, which a JSON parser reads a whole buffer at a time.
ID_LINES = Format(str, b"[", b",", b",", b"],")


class Pattern(NamedTuple):
    items: tuple[Label, ...]  # sorted
    support: int


def read_patterns(chunks: Iterable[bytes], labels: Sequence[Label]) -> Iterator[Pattern]:
    """The patterns in output of the format ID_LINES."""
    for chunk in chunks:
        for *ids, support in json.loads(b"[" + chunk[:-1] + b"]"):
            yield Pattern(tuple([labels[item] for item in sorted(ids)]), support)
