"""A table of two-bit counters, indexed by the branch's address. gshare and concatenated add history to the index."""

from typing import Any

from costsim.machine.schema import Predictor
from costsim.sim.state import inlined

WEAKLY_TRUE = 2


@inlined
def mispredicts(state: Any, key: int, history: int, outcome: bool) -> bool:
    entry = key ^ (history & state.history_mask)
    counter = int(state.counters[entry])
    state.counters[entry] = counter + (counter < 3) if outcome else counter - (counter > 0)
    return (counter >= WEAKLY_TRUE) != outcome


def reset(state: Any, entries: int, history: int) -> None:
    state.counters[:entries] = WEAKLY_TRUE
    state.history_mask = (1 << history) - 1


def set_up(state: Any, model: Predictor, addresses: list[int]) -> list[int]:
    reset(state, model.entries, 0)
    return [address % model.entries for address in addresses]
