"""Generated code that allocates and frees arrays."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from costsim.errors import LimitError
from costsim.trace import heap
from costsim.trace.arithmetic import integer
from costsim.trace.arrays import dense_strides
from costsim.trace.function import Function
from costsim.trace.values import Array, ArrayKind, Clash, Scalar, Tuple, Value, element_code, walk

_WORDS = ArrayKind(np.dtype(np.int64), 1)
_RUN = Array(ArrayKind(heap.RUN, 0), "run_p")
_ARENA = Array(_WORDS, "run_p", ("0",), ("8",))
_SERIAL = f"get_i(run_p, {heap.RUN.fields['serial'][1]})"  # type: ignore[index]
MARK = "mark_i"


def set_mark(fn: Function) -> None:
    fn.root.assign(MARK, _SERIAL)


def allocate(fn: Function, shape: Value, dtype: np.dtype[Any]) -> Array:
    if not dtype.names:
        element_code(dtype)
    extents = [integer(fn, item, "a length") for item in (shape.items if isinstance(shape, Tuple) else [shape])]
    for extent in extents:
        fn.require(f"{extent.atom} >= 0", ValueError, "an array cannot have length {}", extent.atom)
    # Multiplied as floats, which cannot wrap round.
    product = " * ".join(f"convert_i_f({extent.atom})" for extent in extents)
    size = Scalar("i", fn.let("i", f"convert_f_i({product} * {dtype.itemsize})"))
    number, tag = fn.tracer.new_array()
    offset = fn.program.call(fn, heap.allocate, [_RUN, _ARENA, size, Scalar("i", number)], untraced=True)
    assert isinstance(offset, Scalar)
    message = "an array of {} bytes does not fit in the memory limit (see --memory-limit, or costsim.memory_limit)"
    fn.require(f"{offset.atom} != 0", LimitError, message, size.atom)
    fn.program.allocates = True
    note_allocation(fn)
    lengths = tuple(extent.atom for extent in extents)
    pointer = fn.let("p", f"step(run_p, {offset.atom}, 1)")
    ready = fn.tracer.operate("allocate", *(extent.ready for extent in extents))
    return Array(
        ArrayKind(dtype, len(lengths)),
        pointer,
        lengths,
        dense_strides(fn, lengths, dtype.itemsize),
        tag,
        ready,
    )


def note_allocation(fn: Function) -> None:
    fn.allocations += 1
    if not fn.variant.owns:
        fn.variant.owns = True
        fn.settled = False  # returns that were already written must sweep too


def sweep(fn: Function, kept: Iterable[Value | Clash]) -> None:
    """Free the arrays that this kernel owns and `kept` does not hold."""
    fn.allocations = 0
    if not fn.variant.owns:
        return
    parts = (part for value in kept if not isinstance(value, Clash) for part in walk(value))
    pointers = dict.fromkeys(part.pointer for part in parts if isinstance(part, Array))
    offsets = [f"distance({pointer}, run_p)" for pointer in pointers if pointer not in fn.borrowed]
    block = fn.path.block
    fn.path.block = block.open(f"if {_SERIAL} != {MARK}:")  # else nothing has been made since the kernel began
    listed = Array(_WORDS, fn.box("i" * len(offsets), offsets), (str(len(offsets)),), ("8",))
    fn.program.call(fn, heap.sweep, [_RUN, _ARENA, Scalar("i", MARK), listed], untraced=True)
    fn.path.block = block
