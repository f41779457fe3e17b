"""Fetch the lines that follow."""

from typing import Any, NamedTuple

from costsim.machine.schema import Prefetch
from costsim.sim.state import ACTIVE, inlined
from costsim.trace.primitives import Fixed


class NextLine(NamedTuple):
    line: int
    degree: int
    active: Fixed = ACTIVE

    @inlined
    def propose(self, address: int, cell: int) -> tuple[int, int, int]:
        return address + self.line, self.line, self.degree


def new(model: Prefetch, line: int, site_addresses: Any, line_type: Any) -> NextLine:
    return NextLine(line, model.degree)
