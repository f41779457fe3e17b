"""No prefetching."""

from typing import Any, NamedTuple

from costsim.machine.schema import Prefetch
from costsim.sim.state import INACTIVE, inlined
from costsim.trace.primitives import Fixed


class NoPrefetcher(NamedTuple):
    active: Fixed = INACTIVE

    @inlined
    def propose(self, address: int, cell: int) -> tuple[int, int, int]:
        return 0, 0, 0


def new(model: Prefetch, line: int, site_addresses: Any, line_type: Any) -> NoPrefetcher:
    return NoPrefetcher()
