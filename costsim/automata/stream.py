"""Transactions as the stream of bytes that a board reads."""

from typing import NamedTuple

import numpy as np

from costsim.automata.network import MAX_TARGET
from costsim.errors import LimitError
from costsim.mining.database import Array, Lists
from costsim.trace.kernel import kernel

DIGITS = 254  # the bytes that spell items
END = 254
SEPARATOR = 255


class Threshold(NamedTuple):
    """Two chained counters reach `low` × `high`. Leading transactions with every item make up the difference."""

    low: int
    high: int
    padding: int


def threshold(support: int) -> Threshold:
    """The counters' targets that need the least padding."""
    if not 1 <= support <= MAX_TARGET**2:
        raise LimitError(f"two 12-bit counters reach supports from 1 to {MAX_TARGET**2:,}, not {support:,}")
    low = min(range(-(-support // MAX_TARGET), MAX_TARGET + 1), key=lambda low: -support % low)
    return Threshold(low, -(-support // low), -support % low)


def symbol_width(item_count: int) -> int:
    """The bytes that spell one item."""
    if item_count > DIGITS**2:
        raise LimitError(
            f"{item_count:,} items are frequent, and the board's 16-bit symbols spell at most {DIGITS**2:,}: "
            "raise the support"
        )
    return 1 if item_count <= DIGITS else 2


def spell(item: int, width: int) -> tuple[int, ...]:
    return (item,) if width == 1 else divmod(item, DIGITS)


@kernel(inline=True, checked=False)
def _append(stream: Array, size: int, items: Array, width: int) -> int:
    if width == 1:
        for item in items:
            stream[size] = item
            size += 1
    else:
        for item in items:
            high = item // DIGITS
            stream[size], stream[size + 1] = high, item - high * DIGITS
            size += 2
    stream[size] = SEPARATOR
    return size + 1


@kernel(phase="build", checked=False)
def encode(transactions: Lists, item_count: int, width: int, padding: int) -> Array:
    """A separator, the padding and the transactions with a separator after each, one more, and the end symbol."""
    items = len(transactions.values) + padding * item_count
    stream = np.empty(items * width + transactions.length() + padding + 3, np.uint8)
    stream[0], size = SEPARATOR, 1
    everything = np.arange(item_count)
    for _ in range(padding):
        size = _append(stream, size, everything, width)
    for tid in range(transactions.length()):
        size = _append(stream, size, transactions.row(tid), width)
    # The last count takes a cycle to pass from the first counter to the second.
    stream[size], stream[size + 1] = SEPARATOR, END
    return stream
