"""Transactions in the one form that every reader gives and every miner takes."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Label = int | str


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Transaction `t` is `items[starts[t]:starts[t + 1]]`: item ids, ascending and without repeats.

    `labels[id]` is the user's name for an item. Labels are sorted, and are all ints or all strings.
    `notes` tell how the source was read.
    """

    name: str
    items: NDArray[np.int32]
    starts: NDArray[np.int64]
    labels: Sequence[Label]
    notes: tuple[str, ...] = ()

    @property
    def transactions(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def sha256(self) -> str:
        """A hash of the content: the same transactions in the same order have the same one, however saved."""
        digest = hashlib.sha256(json.dumps([self.transactions, list(self.labels)]).encode())
        digest.update(np.ascontiguousarray(self.starts, "<i8").data)
        digest.update(np.ascontiguousarray(self.items, "<i4").data)
        return digest.hexdigest()

    def __len__(self) -> int:
        return self.transactions

    def __iter__(self) -> Iterator[list[Label]]:
        """Each transaction as a list of labels."""
        for start, end in pairwise(self.starts):
            yield [self.labels[item] for item in self.items[start:end].tolist()]

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {self.transactions:,} transactions, {len(self.labels):,} items>"
