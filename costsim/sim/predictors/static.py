"""Backward branches are taken and forward ones are not: every loop goes on, and every `if` is entered."""

from typing import Any

from costsim.machine.schema import Predictor
from costsim.sim.state import inlined


@inlined
def mispredicts(state: Any, key: int, history: int, outcome: bool) -> bool:
    return not outcome


def set_up(state: Any, model: Predictor, addresses: list[int]) -> list[int]:
    return addresses
