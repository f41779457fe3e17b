"""A model of an automata board and its host. Times are seconds, and process nodes are nanometres."""

from fractions import Fraction
from typing import Annotated

from pydantic import BeforeValidator

from costsim.errors import InputError
from costsim.machine import units
from costsim.machine.fields import Strict, bounded, count
from costsim.machine.schema import Machine

MAX_SECONDS = 1000


def _seconds(value: object) -> float:
    seconds = units.parse_time(value)
    if not 0 <= seconds <= MAX_SECONDS:
        raise InputError(f"must be from 0 s to {MAX_SECONDS} s, not {value}")
    return float(seconds)


Time = Annotated[float, BeforeValidator(_seconds)]
Node = Annotated[int, bounded(units.parse_nanometres, 1, 1000, "{} nm".format)]


class Chip(Strict):
    stes: Annotated[int, count(1, 1 << 30)]
    counters: Annotated[int, count(1, 1 << 30)]
    regions: Annotated[int, count(1, 1 << 16)]


class MacroLimits(Strict):
    """The longest set that a macro holds, in each encoding."""

    items_8bit: Annotated[int, count(2, 254)]
    items_16bit: Annotated[int, count(2, 254)]


class Board(Strict):
    """A resolved model of a board. Make one with `load_model`."""

    name: str
    description: str = ""
    chips: Annotated[int, count(1, 1 << 16)]
    chip: Chip
    macro: MacroLimits
    symbol_time: Time
    symbol_replacement: Time
    reconfiguration: Time
    report_cycles: Annotated[int, count(0, 1 << 20)]
    base_node: Node
    node: Node
    host: Machine

    @property
    def shrink(self) -> Fraction:
        """How much faster `node` is than the one that the other values are for. It is denser by the square."""
        return Fraction(self.base_node, self.node)
