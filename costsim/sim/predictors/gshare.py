"""Two-bit counters indexed by the branch's address xor the latest outcomes."""

from typing import Any

from costsim.machine.schema import Predictor
from costsim.sim.predictors.bimodal import mispredicts as mispredicts
from costsim.sim.predictors.bimodal import reset


def set_up(state: Any, model: Predictor, addresses: list[int]) -> list[int]:
    reset(state, model.entries, model.history)
    # Addresses are consecutive numbers; spread them out, as real ones are.
    return [(address * 0x9E3779B1 & 0xFFFFFFFF) * model.entries >> 32 for address in addresses]
