"""A call whose arguments are copied into the arena, so that their addresses owe nothing to the host."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds

from costsim.errors import LimitError
from costsim.sim.state import HEAP_START
from costsim.trace import marshal
from costsim.trace.arena import Arena
from costsim.trace.execution import Call
from costsim.trace.heap import HEADER
from costsim.trace.marshal import NDArray
from costsim.trace.program import Program


@dataclass
class _Span:
    """Host bytes that some arguments share, and how far they were moved."""

    low: int
    high: int
    number: int  # of the first such argument
    shift: int = 0


class IsolatedCall(Call):
    def __init__(self, program: Program, args: Sequence[Any], huge_pages: bool = True) -> None:
        self.arena = Arena(HEAP_START, allocates=True, huge_pages=huge_pages)
        self._originals = list(marshal.arrays_in(tuple(args)))
        self._spans = _spans(self._originals)
        self.reset()
        super().__init__(program, args, self.arena)
        self.arena.run.arrays = len(program.tables.arrays) * program.traced

    def reset(self) -> None:
        """Make the heap hold the arguments as they were given, and nothing else."""
        arena, run = self.arena, self.arena.run
        run.top = HEAP_START
        run.newest = run.live = run.free[:] = 0
        for span in self._spans:
            size = span.high - span.low
            start = int(run.top) + span.low % 8  # keeps what was unaligned so
            run.top = -(-(start + size) // HEADER) * HEADER + HEADER
            if run.top > run.limit:
                limit = run.limit - HEAP_START
                raise LimitError(f"the arguments do not fit in the memory limit of {limit:,} bytes")
            span.shift = arena.address + start - span.low
            arena.bytes[start : start + size] = marshal.view_at(span.low, np.dtype(np.uint8), [size], [1])
            run.held[span.number] = run.held_at_peak[span.number] = size
            run.peak = run.live = run.live + size

    def place(self, array: NDArray, number: int) -> int:
        address = super().place(array, number)
        shifts = (span.shift for span in self._spans if span.low <= address < span.high)
        return address + next(shifts) if array.size else self.arena.address + HEAP_START

    def write_back(self, written: set[int]) -> None:
        """Copy the arguments with these numbers back to the caller's arrays."""
        for number, array in enumerate(self._originals, 1):
            if number in written:
                array[...] = marshal.view_at(self.place(array, number), array.dtype, array.shape, array.strides)

    def adopt(self, view: NDArray) -> NDArray:
        address = view.ctypes.data
        for span in self._spans if view.size else ():
            if span.low <= address - span.shift < span.high:
                return marshal.view_at(address - span.shift, view.dtype, view.shape, view.strides, self.args)
        return super().adopt(view)


def _spans(arrays: Sequence[NDArray]) -> list[_Span]:
    """Arguments that overlap move together, so that they still do."""
    spans: list[_Span] = []
    for low, high, number in sorted(
        (*byte_bounds(array), number) for number, array in enumerate(arrays, 1) if array.size
    ):
        if spans and low < spans[-1].high:
            spans[-1] = _Span(spans[-1].low, max(spans[-1].high, high), min(spans[-1].number, number))
        else:
            spans.append(_Span(low, high, number))
    return sorted(spans, key=lambda span: span.number)
