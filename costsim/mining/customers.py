"""Sequences as a miner sees them."""

from typing import NamedTuple

import numpy as np

from costsim.mining.database import Array, Lists
from costsim.trace.kernel import kernel


class Customers(NamedTuple):
    """Customer `c` made the transactions from `bounds[c]` to `bounds[c + 1]`, in that order."""

    transactions: Lists
    bounds: Array
    width: int  # every item is below it

    @kernel(inline=True)
    def length(self) -> int:
        return len(self.bounds) - 1

    @kernel(inline=True, checked=False)
    def entries(self, customer: int) -> tuple[int, int]:
        """Where a customer's items begin and end in `transactions.values`."""
        starts = self.transactions.starts
        return starts[self.bounds[customer]], starts[self.bounds[customer + 1]]

    @kernel(phase="prepare")
    def part(self, low: int, high: int) -> "Customers":
        """The customers from `low` to `high`, numbered afresh."""
        values, starts = self.transactions
        first, last = self.bounds[low], self.bounds[high]
        transactions = Lists(values[starts[first] : starts[last]], _from_zero(starts[first : last + 1]))
        return Customers(transactions, _from_zero(self.bounds[low : high + 1]), self.width)


@kernel(checked=False)
def _from_zero(offsets: Array) -> Array:
    shifted = np.empty(len(offsets), np.int64)
    for i in range(len(offsets)):
        shifted[i] = offsets[i] - offsets[0]
    return shifted
