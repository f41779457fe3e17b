"""Two-bit counters indexed by the latest outcomes, with as many bits of the branch's address as fit above them."""

from typing import Any

from costsim.machine.schema import Predictor
from costsim.sim.predictors.bimodal import mispredicts as mispredicts
from costsim.sim.predictors.bimodal import reset


def set_up(state: Any, model: Predictor, addresses: list[int]) -> list[int]:
    reset(state, model.entries, model.history)
    return [(address << model.history) % model.entries for address in addresses]
