"""Transactions in the one form that every reader gives and every miner takes."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, pairwise
from typing import Any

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
        for offsets in self._offsets():
            digest.update(np.ascontiguousarray(offsets, "<i8").data)
        digest.update(np.ascontiguousarray(self.items, "<i4").data)
        return digest.hexdigest()

    def _offsets(self) -> list[NDArray[np.int64]]:
        return [self.starts]

    def __len__(self) -> int:
        return self.transactions

    def __iter__(self) -> Iterator[list[Any]]:
        """Each transaction as a list of labels."""
        for start, end in pairwise(self.starts):
            yield [self.labels[item] for item in self.items[start:end].tolist()]

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {self.transactions:,} transactions, {len(self.labels):,} items>"


@dataclass(frozen=True, eq=False, repr=False)
class Sequences(Dataset):
    """Customer `c` made the transactions from `bounds[c]` to `bounds[c + 1]`, in that order. None is empty."""

    bounds: NDArray[np.int64] = field(kw_only=True)

    @property
    def transactions(self) -> int:
        """What a support counts: here, the customers."""
        return len(self.bounds) - 1

    def _offsets(self) -> list[NDArray[np.int64]]:
        return [self.bounds, self.starts]

    def __iter__(self) -> Iterator[list[Any]]:
        """Each customer as a list of transactions."""
        baskets = super().__iter__()
        return (list(islice(baskets, count)) for count in np.diff(self.bounds).tolist())

    def __repr__(self) -> str:
        return f"<Sequences {self.name!r}: {self.transactions:,} customers, {len(self.labels):,} items>"
