"""Ready times: when a value is available, and which miss it waits for.

`time` is on a timeline where every access hits L1, which all the machines of a sweep share. `miss` is the number
of the latest L1 miss that the value depends on, shifted by `DEPTH_BITS`, plus the ticks of work since that miss.
Compiled, the pair is one vector register, so both are added or compared by one instruction.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from costsim.trace.primitives import instruction

READY = np.dtype((np.record, [("time", "i8"), ("miss", "i8")]))
DEPTH_BITS = 24
DEPTH_MASK = (1 << DEPTH_BITS) - 1


@dataclass(frozen=True)
class Ready:
    time: int
    miss: int

    def __add__(self, other: "Ready") -> "Ready":
        return Ready(self.time + other.time, self.miss + other.miss)

    def __sub__(self, other: "Ready") -> "Ready":
        return Ready(self.time - other.time, self.miss - other.miss)


@instruction("r")
def make_ready(time: int, miss: int) -> Ready:
    return Ready(time, miss)


@instruction("r")
def later(left: Ready, right: Ready) -> Ready:
    return Ready(max(left.time, right.time), max(left.miss, right.miss))


@instruction("i")
def time_of(ready: Ready) -> int:
    return ready.time


@instruction("i")
def miss_of(ready: Ready) -> int:
    return ready.miss


@instruction("r")
def read_ready(record: Any) -> Ready:
    return Ready(int(record.time), int(record.miss))


@instruction("")
def write_ready(record: Any, ready: Ready) -> None:
    record.time, record.miss = ready.time, ready.miss
