"""A small TAGE: a bimodal table, overruled by the longest matching history in four tagged tables.

The history is of paths (branch and outcome). A rolling hash of it is kept for each of the latest branches, so the
hash of any length costs one multiplication. A branch that has long gone one way is predicted to go on doing so, and is
kept out of the tables and the history.
"""

from typing import Any

from costsim.machine.schema import Predictor
from costsim.sim.predictors import bimodal
from costsim.sim.state import TAGE_RING, TAGE_STREAKS, TAGE_TABLES, inlined
from costsim.trace.kernel import kernel
from costsim.trace.primitives import rarely, select

MULTIPLIER = 0x2545F491
MASK = 0x7FFFFFFF  # hashes are 31 bits wide, so no product overflows
SHORTEST = 4
STEADY = 300  # outcomes in a row; more than any history holds
# An entry is a tag, above a bit for having been right last time, above a three-bit counter.
USEFUL, COUNTER, WEAKLY_TRUE, TAG_SHIFT = 8, 7, 4, 4


@inlined
def _locate(tage: Any, table: int, key: int, latest: int) -> tuple[int, int]:
    """The entry and the tag of this branch, after this table's length of history."""
    before = tage.hashes[(tage.branches - tage.lengths[table]) & (TAGE_RING - 1)]
    mixed = (((latest - before * tage.powers[table]) ^ key) & MASK) * MULTIPLIER >> 24
    return (mixed >> 12 & tage.mask) * TAGE_TABLES + table, mixed & 0xFFF | 1


@inlined
def mispredicts(state: Any, key: int, history: int, outcome: bool) -> bool:
    if state.tage.streaks[key & (TAGE_STREAKS - 1)] == (STEADY if outcome else -STEADY):
        return False
    return _consult(state, key, outcome)


@kernel(inline=False, checked=False)
def _consult(state: Any, key: int, outcome: bool) -> bool:
    tage = state.tage
    streak, step = int(tage.streaks[key & (TAGE_STREAKS - 1)]), 2 * outcome - 1
    tage.streaks[key & (TAGE_STREAKS - 1)] = select(streak * step > 0, streak, 0) + step
    latest = tage.hashes[tage.branches & (TAGE_RING - 1)]
    provider = entry = -1
    for table in range(TAGE_TABLES):
        at, tag = _locate(tage, table, key, latest)
        matches = tage.entries[at] >> TAG_SHIFT == tag
        provider, entry = select(matches, table, provider), select(matches, at, entry)
    wrong = bimodal.mispredicts(state, key & tage.mask, 0, outcome)
    if provider >= 0:
        word = int(tage.entries[entry])
        counter = word & COUNTER
        wrong = (counter >= WEAKLY_TRUE) != outcome
        word += select(outcome, int(counter < COUNTER), -int(counter > 0))
        tage.entries[entry] = select(wrong, word & ~USEFUL, word | USEFUL)
    if rarely(wrong):
        _allocate(tage, provider + 1, key, latest, outcome)
    tage.branches += 1
    tage.hashes[tage.branches & (TAGE_RING - 1)] = (latest * MULTIPLIER + 2 * key + outcome) & MASK
    return wrong | (abs(streak) == STEADY)


@inlined
def _allocate(tage: Any, shortest: int, key: int, latest: int, outcome: bool) -> None:
    """Take an entry with a longer history. Useful ones are passed over, but only once."""
    for table in range(shortest, TAGE_TABLES):
        at, tag = _locate(tage, table, key, latest)
        if not tage.entries[at] & USEFUL:
            tage.entries[at] = (tag << TAG_SHIFT) + WEAKLY_TRUE - 1 + outcome
            return
        tage.entries[at] -= USEFUL


def history_lengths(longest: int) -> list[int]:
    """A geometric series, found with integers so that every host agrees."""
    steps = TAGE_TABLES - 1
    return [
        next(length for length in range(1, longest + 1) if length**steps >= SHORTEST ** (steps - i) * longest**i)
        for i in range(TAGE_TABLES)
    ]


def set_up(state: Any, model: Predictor, addresses: list[int]) -> list[int]:
    bimodal.reset(state, model.entries, 0)
    tage = state.tage
    tage.mask = model.entries - 1
    tage.lengths[:] = lengths = history_lengths(model.history)
    tage.powers[:] = [pow(MULTIPLIER, length, MASK + 1) for length in lengths]
    return [address * 0x9E3779B1 & MASK for address in addresses]
