"""A small TAGE: a table of counters by address, overruled by the longest matching history in four tagged tables.

The history is of paths (branch and outcome). The latest part is one word, into which each branch is shifted, so a
mask gives the three shorter lengths. For the longest, a rolling hash is kept for each of the latest branches. A branch
that has long gone one way is predicted to go on doing so, and is kept out of the tables and the history.
"""

from typing import Any

from costsim.machine.schema import Predictor
from costsim.sim.state import TAGE_BITS, TAGE_RING, TAGE_STREAKS, TAGE_TABLES, inlined
from costsim.trace.kernel import kernel
from costsim.trace.primitives import Fixed, rarely, select

# Only bits below 64 of a product are used, so it makes no difference that plain Python's do not wrap round.
MIXER, ROLLER = 0x5851F42D4C957F2D, 0x2545F491
MASK = 0x7FFFFFFF  # keys and rolling hashes are 31 bits wide
SHORTEST, PATH_BITS = 4, 62
# An entry is a tag, above a bit for having been right last time, above a three-bit counter.
USEFUL, COUNTER, WEAKLY_TRUE, TAG = 8, 7, 4, 0xFFF0
FALSE, TRUE = Fixed(0), Fixed(1)
# For each outcome, what an entry's low four bits become, by its counter.
AFTER_FALSE, AFTER_TRUE = 0x6543A988, 0xFFED4321


@inlined
def mispredicts(state: Any, key: int, history: int, outcome: bool) -> bool:
    if state.tage.streaks[key & (TAGE_STREAKS - 1)] == (state.tage.steady if outcome else -state.tage.steady):
        return False
    return _consult(state.tage, key, TRUE) if outcome else _consult(state.tage, key, FALSE)


@inlined
def _place(tage: Any, table: int, mixed: int) -> int:
    return (table << TAGE_BITS) + (mixed >> (64 - TAGE_BITS) & int(tage.mask))


@inlined
def _match(tage: Any, table: int, context: int, provider: int) -> int:
    """The entry for a context, if its tag is there. Otherwise the provider so far."""
    mixed = int(context) * MIXER
    tage.mixed[table] = mixed >> 32 & 0xFFFFFFFF
    at = _place(tage, table, mixed)
    return select((int(tage.entries[at]) ^ mixed >> 32) & TAG == 0, at, provider)


@kernel(inline=False, checked=False)
def _consult(tage: Any, key: int, outcome: Fixed) -> bool:
    streak = int(tage.streaks[key & (TAGE_STREAKS - 1)])
    tage.streaks[key & (TAGE_STREAKS - 1)] = max(streak, 0) + 1 if outcome else min(streak, 0) - 1
    path, rolled, count = int(tage.path), int(tage.rolled), int(tage.branches)
    provider = key & tage.mask
    for table in range(1, TAGE_TABLES):
        provider = _match(tage, table, int(tage.masks[table]) & path ^ key << 31, provider)
    forgotten = int(tage.hashes[(count - tage.length) & (TAGE_RING - 1)]) * int(tage.power)
    provider = _match(tage, TAGE_TABLES, (rolled - forgotten) & MASK ^ key << 31, provider)

    step = key & 0xFE | outcome
    tage.path = (path << 1 ^ step) & (1 << PATH_BITS) - 1
    tage.rolled = tage.hashes[(count + 1) & (TAGE_RING - 1)] = (rolled * ROLLER + 2 * key + outcome) & MASK
    tage.branches = count + 1

    word = int(tage.entries[provider])
    tage.entries[provider] = word & TAG | (AFTER_TRUE if outcome else AFTER_FALSE) >> 4 * (word & COUNTER) & 15
    if rarely((word & WEAKLY_TRUE != 0) != outcome):
        _allocate(tage, (provider >> TAGE_BITS) + 1, outcome)
        return True
    return streak == (-tage.steady if outcome else tage.steady)


@inlined
def _allocate(tage: Any, table: int, outcome: Fixed) -> None:
    """Take an entry with a longer history; a useful one is spared, once. Past the last table lies one never read.

    A table is skipped at random, or two contexts that share an entry would take it from each other for ever.
    """
    tage.chance = (int(tage.chance) * ROLLER + 1) & MASK
    table += (tage.chance >> 30) & (table < TAGE_TABLES)
    mixed = int(tage.mixed[table])
    at = _place(tage, table, mixed << 32)
    word = int(tage.entries[at])
    tage.entries[at] = select(word & USEFUL, word - USEFUL, mixed & TAG | WEAKLY_TRUE - 1 + outcome)


def history_lengths(longest: int) -> list[int]:
    """A geometric series, found with integers so that every host agrees."""
    steps = TAGE_TABLES - 1
    return [
        next(length for length in range(1, longest + 1) if length**steps >= SHORTEST ** (steps - i) * longest**i)
        for i in range(TAGE_TABLES)
    ]


def set_up(state: Any, model: Predictor, addresses: list[int]) -> list[int]:
    tage = state.tage
    tage.mask = model.entries - 1
    tage.steady = model.history + SHORTEST  # outcomes in a row: a longer loop cannot be learnt
    tage.entries[:] = WEAKLY_TRUE
    *shorter, tage.length = history_lengths(model.history)
    tage.masks[1:] = [(1 << min(length, PATH_BITS)) - 1 for length in shorter]
    tage.power = pow(ROLLER, model.history, MASK + 1)
    return [address * 0x9E3779B1 & MASK for address in addresses]
