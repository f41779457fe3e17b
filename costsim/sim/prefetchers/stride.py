"""Learn the stride of each load or store in the source, and fetch ahead once it has repeated."""

from typing import Any, NamedTuple

import numpy as np

from costsim.machine.schema import Prefetch
from costsim.sim.state import ACTIVE, inlined, record
from costsim.trace.primitives import Fixed

_ROW = record("site", "address", "step", "lines")


class Strides(NamedTuple):
    rows: Any
    row_of_site: Any
    shift: int
    largest: int
    degree: int
    distance: int
    active: Fixed = ACTIVE

    @inlined
    def propose(self, address: int, cell: int) -> tuple[int, int, int]:
        site = cell & (len(self.row_of_site) - 1)
        row = self.rows[self.row_of_site[site]]
        step = address - row.address
        lines = (address >> (self.shift & 63)) - (row.address >> (self.shift & 63))
        known = row.site == site
        # It sees one access to each line, so a stride that does not divide a line repeats only in lines.
        same_step, same_lines = step == row.step, lines == row.lines
        row.site, row.address, row.step, row.lines = site, address, step * known, lines * known
        if not (known & (same_step | same_lines) & (lines != 0) & (abs(step) <= self.largest)):
            return 0, 0, 0
        if not same_step:
            step = lines << (self.shift & 63)
        return address + step * self.distance, step, self.degree


def new(model: Prefetch, line: int, site_addresses: Any, line_type: Any) -> Strides:
    rows = np.zeros(model.entries, _ROW)
    rows["site"] = -1
    return Strides(
        rows,
        site_addresses % model.entries,
        line.bit_length() - 1,
        model.threshold,
        model.degree,
        model.distance,
    )
