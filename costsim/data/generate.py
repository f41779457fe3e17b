"""Synthetic baskets, by the method of Agrawal and Srikant (VLDB 1994) known as IBM Quest.

Every random choice is an integer drawn from a table, and tables are made with the four exactly rounded
operations alone, so a seed gives the same baskets on any host.
"""

import hashlib
import math
from collections.abc import Sequence
from itertools import accumulate
from numbers import Integral, Real
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from costsim.data.dataset import Dataset
from costsim.data.rows import BLOCK, MAX_SIZE, OWN_CODES, Collector, check_size, to_dataset
from costsim.errors import InputError
from costsim.trace.kernel import kernel
from costsim.trace.primitives import select

Array = NDArray[np.int64]

MAX_LENGTH = 100_000
MAX_POOL = 10**8  # items in all patterns together
MULTIPLIER = 2083801278  # times 2**32, less 1, it is a safe prime: the period is about 2**62
WORD = (1 << 32) - 1
UNIT = 64  # shares are counted in 64ths
PATIENCE = 100  # a transaction ends short after this many patterns in a row that add nothing


class Pool(NamedTuple):
    """The patterns that transactions are made of."""

    items: Array
    starts: Array
    weights: Array  # cumulative
    corruption: Array  # the chance, in UNITs, of losing one more item


def generate(
    transactions: int = 100_000,
    length: float = 10,
    pattern_length: float = 4,
    items: int = 1000,
    patterns: int = 2000,
    seed: int = 0,
) -> Dataset:
    """Make baskets of mean `length` from a pool of `patterns` overlapping sets of mean `pattern_length`."""
    check("transactions", transactions, Integral, 1, MAX_SIZE)
    check("items", items, Integral, 1, OWN_CODES)
    check("length", length, Real, 1, min(items, MAX_LENGTH))
    check("pattern length", pattern_length, Real, 1, min(items, MAX_LENGTH))
    check("patterns", patterns, Integral, 1, int(MAX_POOL / pattern_length))
    check_size(transactions, int(transactions * length))

    state = seeded(seed)
    pool = pool_of(state, patterns, items, pattern_length)
    sizes = size_table(length)
    longest = len(sizes) + int(np.diff(pool.starts).max())
    out, ends = np.empty(BLOCK + longest, np.int64), np.empty(BLOCK, np.int64)
    held = np.zeros(items, np.uint8)
    collector = Collector()
    while left := transactions - len(collector):
        made = fill(state, pool, sizes, held, out, ends[:left], BLOCK)
        collector.add_numbers(out[: ends[made - 1]], ends[:made])
    note = f"generated from {patterns:,} patterns over {items:,} items, seed {seed}"
    return to_dataset(f"T{length:g}I{pattern_length:g}D{thousands(transactions)}", collector.rows(), [note])


def seeded(seed: int) -> Array:
    check("seed", seed, Integral, 0, 2**64 - 1)
    return np.array([int.from_bytes(hashlib.sha256(b"%d" % seed).digest()[:7]) + 1], np.int64)


def pool_of(state: Array, patterns: int, items: int, mean_length: float) -> Pool:
    return make_pool(state, patterns, items, size_table(mean_length), _exponential(), _bell())


def thousands(count: int) -> str:
    return f"{count // 1000}K" if count % 1000 == 0 else str(count)


def check(name: str, value: float, kind: type, low: int, high: int) -> None:
    if not (isinstance(value, kind) and low <= value <= high):
        number = "a whole number" if kind is Integral else "a number"
        why = " (the number of items)" if kind is Real and high < MAX_LENGTH else ""
        raise InputError(f"{name} must be {number} from {low} to {high:,}{why}, not {value!r}")


def _table(weights: Sequence[float]) -> Array:
    """Cumulative integer weights, for `pick`."""
    sums = list(accumulate(weights))
    return np.array([int(part / sums[-1] * 2**30) for part in sums], np.int64)


def size_table(mean: float) -> Array:
    """One more than a Poisson variable, so that nothing is empty."""
    rate = float(mean) - 1
    mode = int(rate)
    weights = [0.0] * (mode + 8 * math.isqrt(mode) + 16)
    weights[mode] = 1.0
    for k in range(mode + 1, len(weights)):
        weights[k] = weights[k - 1] * rate / k
    for k in range(mode, 0, -1):
        weights[k - 1] = weights[k] * k / rate
    return _table([0.0, *weights])


def _exponential() -> Array:
    """An exponential variable with a mean of one UNIT."""
    return _table(list(accumulate(range(16 * UNIT), lambda last, _: last * UNIT / (UNIT + 1), initial=1.0)))


def _bell() -> Array:
    """A near-normal variable with a mean of half a UNIT and a deviation of a tenth, always below one UNIT."""
    trials = 164
    return _table([float(math.comb(trials, (trials - UNIT) // 2 + k)) for k in range(UNIT)])


@kernel(inline=True, checked=False)
def below(state: Array, bound: int) -> int:
    """A random integer under `bound`, at most 2**31, from Marsaglia's multiply-with-carry generator."""
    x = int(state[0])
    x = MULTIPLIER * (x & WORD) + (x >> 32)
    state[0] = x
    return ((x & WORD) * int(bound)) >> 32


@kernel(checked=False)
def pick(state: Array, cumulative: Array) -> int:
    """A random index, in proportion to its weight."""
    target = below(state, cumulative[len(cumulative) - 1])
    low, span = 0, len(cumulative)
    while span > 1:
        half = span >> 1
        low += select(cumulative[low + half - 1] <= target, half, 0)
        span -= half
    return low


@kernel
def make_pool(state: Array, patterns: int, items: int, sizes: Array, exponential: Array, bell: Array) -> Pool:
    """Each pattern takes some items, half on average, from the one before it, and the rest at random."""
    starts = np.zeros(patterns + 1, np.int64)
    for pattern in range(patterns):
        starts[pattern + 1] = starts[pattern] + min(pick(state, sizes), items)
    members = np.empty(starts[patterns], np.int64)
    weights, corruption = np.empty(patterns, np.int64), np.empty(patterns, np.int64)
    owner = np.full(items, -1, np.int64)
    previous, total = 0, 0
    for pattern in range(patterns):
        start, end = int(starts[pattern]), int(starts[pattern + 1])
        shared = min(((end - start) * pick(state, exponential) + UNIT) // (2 * UNIT), start - previous)
        for place in range(start, end):
            item = -1
            while item < 0 or owner[item] == pattern:
                if place - start < shared:
                    item = int(members[previous + below(state, start - previous)])
                else:
                    item = below(state, items)
            owner[item] = pattern
            members[place] = item
        total += 1 + pick(state, exponential)
        weights[pattern] = total
        corruption[pattern] = pick(state, bell)
        previous = start
    for pattern in range(patterns):
        weights[pattern] //= 1 + (total >> 30)  # within the range of `below`
    return Pool(members, starts, weights, corruption)


@kernel(checked=False)
def add_pattern(state: Array, pool: Pool, pattern: int, held: NDArray[np.uint8], out: Array, size: int) -> int:
    """Append what is new in a corrupted copy of a pattern to `out[:size]`, and return the new size."""
    start, end = int(pool.starts[pattern]), int(pool.starts[pattern + 1])
    keep = end - start
    while keep > 1 and below(state, UNIT) < pool.corruption[pattern]:
        keep -= 1
    for place in range(start, end):
        item = pool.items[place]
        kept = int(below(state, end - place) < keep)
        keep -= kept
        out[size] = item
        size += kept & (1 - int(held[item]))
        held[item] |= kept
    return size


@kernel
def fill(state: Array, pool: Pool, sizes: Array, held: NDArray[np.uint8], out: Array, ends: Array, enough: int) -> int:
    """Make transactions until `ends` is full or `out` has `enough` items, and return how many."""
    made = size = 0
    pattern = pick(state, pool.weights)
    while made < len(ends) and size < enough:
        start, idle = size, 0
        goal = start + pick(state, sizes)
        end = size
        while end < goal and idle < PATIENCE:
            end = add_pattern(state, pool, pattern, held, out, size)
            # Half of the patterns that do not fit are put off to the next transaction.
            if end <= goal or size == start or below(state, 2) == 0:
                idle = idle + 1 if end == size else 0
                size = end
                pattern = pick(state, pool.weights)
        for place in range(start, end):
            held[out[place]] = 0
        ends[made] = size
        made += 1
    return made
