"""Follow runs of nearby misses within a page, up or down, and fetch ahead of each."""

from typing import Any, NamedTuple

import numpy as np

from costsim.machine.schema import Prefetch
from costsim.sim.state import ACTIVE, inlined
from costsim.trace.primitives import Fixed, find_between, select, smallest

_STAMP = 1 << 16  # more than there can be streams


class Streams(NamedTuple):
    latest: Any  # each stream's last line
    heads: Any  # the furthest line fetched for it
    stamps: Any  # when each was last used, above its own number; and then the clock
    entries: Fixed
    shift: int
    reach: int  # in lines, as are the rest
    page_mask: int
    degree: int
    distance: int
    active: Fixed = ACTIVE

    @inlined
    def propose(self, address: int, cell: int) -> tuple[int, int, int]:
        line = address >> (self.shift & 63)
        low, high = line & ~self.page_mask, line | self.page_mask
        stream = find_between(self.entries, self.latest, 0, max(line - self.reach, low), min(line + self.reach, high))
        head, direction, count = line, 0, 0
        if stream == self.entries:
            stream = smallest(self.entries, self.stamps, 0) & (_STAMP - 1)
        elif line != int(self.latest[stream]):
            direction = select(line > self.latest[stream], 1, -1)
            lead = max((self.heads[stream] - line) * direction, 0)
            head = line + lead * direction
            count = max(min(self.degree, self.distance - lead), 0)
        else:
            head = self.heads[stream]
        self.latest[stream] = line
        self.heads[stream] = head + count * direction
        self.stamps[self.entries] += _STAMP
        self.stamps[stream] = self.stamps[self.entries] + stream
        step = direction << (self.shift & 63)
        return (head << (self.shift & 63)) + step, step, count


def new(model: Prefetch, line: int, site_addresses: Any, line_type: Any) -> Streams:
    return Streams(
        latest=np.full(model.entries, -1, line_type),
        heads=np.zeros(model.entries, np.int64),
        stamps=np.append(np.arange(model.entries), 0),
        entries=Fixed(model.entries),
        shift=line.bit_length() - 1,
        reach=max(model.threshold // line, 1),
        page_mask=(model.page_limit or 1 << 62) // line - 1,
        degree=model.degree,
        distance=model.distance,
    )
