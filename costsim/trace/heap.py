"""The record that a running program keeps at the start of its arena, and the allocator that follows it.

Arrays cannot be stored in arrays, so only the variables of running kernels refer to them. A kernel therefore frees
by itself: `sweep` drops each block made since the kernel began that none of its variables points into. Addresses
depend on the order of allocations alone.
"""

from typing import Any

import numpy as np

from costsim.trace.kernel import kernel
from costsim.trace.primitives import bit_length

STACK_BYTES = 240 << 20  # for recursion
MAX_ARRAYS = 2048  # allocation sites and arguments that a traced program can tell apart
RUN = np.dtype(
    [
        *((name, "i8") for name in ("stop", "fault", "first_detail", "second_detail", "stack_floor")),
        *((name, "i8") for name in ("top", "limit", "newest", "serial", "live", "peak", "arrays")),
        ("free", "i8", 256),
        ("held", "i8", MAX_ARRAYS),
        ("held_at_peak", "i8", MAX_ARRAYS),
    ]
)
HEADER = 64  # bytes before each block; also keeps blocks of equal size from sharing cache sets
BELOW, CLASS, SIZE, ARRAY, SERIAL, END = range(6)  # the words of a header


@kernel(checked=False)
def allocate(run: Any, words: Any, size: int, array: int) -> int:
    """The offset of `size` new bytes, or 0 past the limit. `words` is the whole arena."""
    if size > run.limit:
        return 0
    lines = (max(size, 1) + 63) >> 6
    shift = max(bit_length(lines) - 3, 0)  # four size classes to a doubling
    steps = (lines + (1 << shift) - 1) >> shift
    size_class = 4 * shift + steps
    header = run.free[size_class]
    if header:
        run.free[size_class] = words[header + BELOW]
    else:
        end = run.top + HEADER + (steps << (shift + 6))
        if end > run.limit:
            return 0
        header = run.top >> 3
        run.top = end
        words[header + CLASS] = size_class
        words[header + END] = end
    run.serial += 1
    words[header + BELOW] = run.newest
    words[header + SIZE] = size
    words[header + ARRAY] = array
    words[header + SERIAL] = run.serial
    run.newest = header
    run.live += size
    run.held[array] += size
    if run.live > run.peak:
        run.peak = run.live
        for other in range(run.arrays):
            run.held_at_peak[other] = run.held[other]
    return 8 * header + HEADER


@kernel(checked=False)
def sweep(run: Any, words: Any, mark: int, kept: Any) -> None:
    """Free the blocks made after serial number `mark`, but for those that an offset in `kept` points into."""
    above = 0
    header = run.newest
    while header and words[header + SERIAL] > mark:
        below = words[header + BELOW]
        needed = False
        for offset in kept:
            needed |= (8 * header < offset) & (offset < words[header + END])
        if needed:
            above = header
        else:
            if above:
                words[above + BELOW] = below
            else:
                run.newest = below
            _release(run, words, header)
        header = below


@kernel(checked=False)
def _release(run: Any, words: Any, header: int) -> None:
    run.live -= words[header + SIZE]
    run.held[words[header + ARRAY]] -= words[header + SIZE]
    if words[header + END] == run.top:
        run.top = 8 * header
    else:
        words[header + BELOW] = run.free[words[header + CLASS]]
        run.free[words[header + CLASS]] = header
