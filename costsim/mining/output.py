"""Where a miner reports its patterns: a stack of items that counts them, limits them and writes them."""

from typing import Any, NamedTuple

import numpy as np

from costsim.errors import InputError
from costsim.mining.database import Array
from costsim.mining.writers import Style, Writer, open_writer
from costsim.trace.kernel import Callback, kernel

_TALLY = np.dtype([(name, np.int64) for name in ("depth", "patterns", "sum_support", "sum_length", "checksum")])
# Sums are taken modulo 2^63, where wrapping machine words and Python's integers agree.
MODULUS_MASK = (1 << 63) - 1


class Limit(NamedTuple):
    patterns: int
    length: int  # a longer pattern proves that there are too many
    refuse: Callback  # takes the length of the last pattern, and raises


class Output(NamedTuple):
    """The pattern at hand, as a stack of distinct items.

    The checksum is the sum over patterns of the support times the product of the items' keys. It depends on
    no order, and has a closed form over all subsets of a set.
    """

    target: str
    limit: Limit
    keys: Array
    products: Array  # of the keys of each prefix of the stack
    tally: Any
    writer: Writer | None

    @kernel(phase="output")
    def push(self, item: int) -> None:
        """Add an item to the pattern."""
        depth = self.tally["depth"]
        if (int(item) | depth) < 0:  # the writer checks no index
            raise InputError("the miner pushed a negative item, or popped more items than it had pushed")
        self.products[depth + 1] = int(self.products[depth]) * int(self.keys[item]) & MODULUS_MASK
        self.tally["depth"] = depth + 1
        if self.writer is not None:
            self.writer.place(depth, item)

    @kernel(inline=True)
    def pop(self, count: int = 1) -> None:
        """Remove the last `count` items."""
        self.tally["depth"] -= count

    @kernel(phase="output")
    def report(self, support: int) -> None:
        """Report the pattern, unless it is empty."""
        depth = self.tally["depth"]
        if depth > 0:
            self.record(1, depth, depth, self.products[depth], support)
            if self.writer is not None:
                self.writer.write(depth, support)

    @kernel(phase="output")
    def report_subsets(self, items: Array, support: int) -> None:
        """Report the pattern joined with each subset of `items`, all with one support."""
        depth = int(self.tally["depth"])
        longest = depth + len(items)
        if longest > self.limit.length:
            self.limit.refuse(longest)
        if self.writer is not None:
            self.report(support)
            for i in range(len(items)):
                self.push(items[i])
                self.report_subsets(items[:i], support)
                self.pop()
        else:
            product = int(self.products[depth])
            for item in items:
                product = product * (int(self.keys[item]) + 1) & MODULUS_MASK
            count, empty = 1 << len(items), int(depth == 0)
            self.record(count - empty, depth * count + len(items) * (count >> 1), 0, product - empty, support)

    @kernel(inline=True)
    def record(self, count: int, total_length: int, longest: int, product: int, support: int) -> None:
        tally = self.tally
        patterns = tally["patterns"] + count
        if patterns > self.limit.patterns or longest > self.limit.length:
            self.limit.refuse(longest)
        tally["patterns"] = patterns
        tally["sum_support"] = int(tally["sum_support"]) + count * int(support) & MODULUS_MASK
        tally["sum_length"] = int(tally["sum_length"]) + int(total_length) & MODULUS_MASK
        tally["checksum"] = int(tally["checksum"]) + int(product) * int(support) & MODULUS_MASK


@kernel(inline=True)
def scramble(original: int) -> int:
    """A scrambled id. It is 1 modulo 4, so products of keys lose no bits, and of `key + 1` only one each."""
    bits = (int(original) + 1) * 0x1E3779B97F4A7C15 & MODULUS_MASK
    bits = (bits ^ bits >> 31) * 0x3F58476D1CE4E5B9 & MODULUS_MASK
    return (bits ^ bits >> 29) & ~3 | 1


@kernel(phase="output")
def open_output(target: str, limit: Limit, style: Style | None, originals: Array) -> Output:
    keys = np.empty(len(originals), np.int64)
    for item, original in enumerate(originals):
        keys[item] = scramble(original)
    products = np.empty(len(originals) + 1, np.int64)
    products[0] = 1
    tally = np.zeros(1, _TALLY)[0]
    if style is None:
        return Output(target, limit, keys, products, tally, None)
    else:
        return Output(target, limit, keys, products, tally, open_writer(style, originals))


@kernel(phase="output")
def close_output(out: Output) -> tuple[int, int, int, int]:
    if out.writer is not None:
        out.writer.flush()
    tally = out.tally
    return tally["patterns"], tally["sum_support"], tally["sum_length"], tally["checksum"]
