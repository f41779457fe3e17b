"""Synthetic customers, after the IBM Quest generator of Agrawal and Srikant (ICDE 1995)."""

from numbers import Integral, Real
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from costsim.data import generate as quest
from costsim.data.dataset import Dataset
from costsim.data.generate import Array, Pool, add_pattern, below, pick
from costsim.data.rows import BLOCK, MAX_SIZE, OWN_CODES, check_size, group, to_dataset, without_unused
from costsim.data.sequences import as_sequences
from costsim.errors import InputError
from costsim.trace.kernel import kernel

Flags = NDArray[np.uint8]

MAX_MEAN = 1000
# Of Robertson, Geva and Kelly: visits, length, sequence_length and pattern_length, or their C, T, S and I.
PRESETS = {"DS1": (10, 2.5, 4, 1.25), "DS2": (10, 5, 4, 1.25), "DS3": (10, 5, 4, 2.5), "DS4": (20, 2.5, 4, 1.25)}


class Market(NamedTuple):
    itemsets: Pool
    sequences: Pool  # of itemsets
    visits: Array  # tables for `pick`
    sizes: Array


def generate_sequences(
    preset: str = "DS1",
    customers: int = 100_000,
    visits: float | None = None,
    length: float | None = None,
    sequence_length: float | None = None,
    pattern_length: float | None = None,
    items: int = 10_000,
    patterns: int = 25_000,
    sequences: int = 5000,
    seed: int = 0,
) -> Dataset:
    """Make customers with a mean of `visits` transactions of about `length` items. `preset` gives the four means.

    They are made from a pool of `sequences`, of mean `sequence_length`, over `patterns` sets of mean `pattern_length`.
    """
    if str(preset).upper() not in PRESETS:
        raise InputError(f"there is no preset {preset!r}: choose from {', '.join(PRESETS)}")
    given = {"visits": visits, "length": length, "sequence length": sequence_length, "pattern length": pattern_length}
    means = []
    for (name, mean), usual in zip(given.items(), PRESETS[preset.upper()], strict=True):
        means.append(usual if mean is None else mean)
        if not (isinstance(means[-1], Real) and 1 <= means[-1] <= MAX_MEAN):
            raise InputError(f"{name} must be a number from 1 to {MAX_MEAN:,}, not {mean!r}")
    visits, length, sequence_length, pattern_length = means
    quest.check("customers", customers, Integral, 1, MAX_SIZE)
    quest.check("items", items, Integral, 1, OWN_CODES)
    quest.check("patterns", patterns, Integral, 1, int(quest.MAX_POOL / pattern_length))
    quest.check("sequences", sequences, Integral, 1, int(quest.MAX_POOL / sequence_length))
    check_size(customers, int(customers * visits * length))

    state = quest.seeded(seed)
    market = Market(
        quest.pool_of(state, patterns, items, pattern_length),
        quest.pool_of(state, sequences, patterns, sequence_length),
        quest.size_table(visits),
        quest.size_table(length),
    )
    widest, longest = (int(np.diff(pool.starts).max()) for pool in market[:2])
    room = BLOCK + len(market.visits) * (len(market.sizes) + widest) + longest * widest + 1
    out, tids = np.empty(room, np.int64), np.empty(room, np.int64)
    bounds, held = np.zeros(customers + 1, np.int64), np.zeros(items, np.uint8)
    made, codes, owners = 0, [], []
    while made < customers:
        made, size = shop(state, market, held, out, tids, bounds, made)
        codes.append(out[:size].astype(np.int32))
        owners.append(tids[:size].astype(np.int32))
    rows = without_unused(group(np.concatenate(owners), np.concatenate(codes), int(bounds[-1]), range(items)))
    name = f"C{visits:g}T{length:g}S{sequence_length:g}I{pattern_length:g}D{quest.thousands(customers)}"
    note = f"generated from {sequences:,} sequences of {patterns:,} itemsets over {items:,} items, seed {seed}"
    return as_sequences(to_dataset(name, rows, [note]), bounds)


@kernel
def buy(state: Array, market: Market, itemset: int, tid: int, held: Flags, out: Array, tids: Array, size: int) -> int:
    """Append a corrupted copy of an itemset, bought in transaction `tid`, and return the new size."""
    end = add_pattern(state, market.itemsets, itemset, held, out, size)
    for place in range(size, end):
        held[out[place]] = 0
        tids[place] = tid
    return end


@kernel
def shop(
    state: Array, market: Market, held: Flags, out: Array, tids: Array, bounds: Array, made: int
) -> tuple[int, int]:
    """Add customers until `bounds` is full or `out` has a block of items. Returns how many of each there are."""
    size, pool = 0, market.sequences
    while made + 1 < len(bounds) and size < BLOCK:
        visits, first, goal = pick(state, market.visits), int(bounds[made]), size
        for _ in range(visits):
            goal += pick(state, market.sizes)
        empty, unfilled = np.ones(visits, np.int64), visits
        while size + unfilled < goal:
            # A sequence's itemsets go, in order, into transactions chosen at random; those that do not fit are lost.
            sequence = pick(state, pool.weights)
            place, end = int(pool.starts[sequence]), int(pool.starts[sequence + 1])
            for visit in range(visits):
                if below(state, visits - visit) < end - place:
                    size = buy(state, market, pool.items[place], first + visit, held, out, tids, size)
                    place += 1
                    unfilled -= int(empty[visit])
                    empty[visit] = 0
        for visit in range(visits):
            if empty[visit] == 1:
                size = buy(state, market, pick(state, market.itemsets.weights), first + visit, held, out, tids, size)
        made += 1
        bounds[made] = first + visits
    return made, size
