"""Small array routines that several miners use."""

import numpy as np

from costsim import Array, kernel


@kernel(checked=False)
def grown(array: Array, used: int, needed: int) -> Array:
    """A copy of the first `used` elements, with room for `needed` and at least twice the length."""
    larger = np.empty(max(needed, 2 * len(array)), array.dtype)
    larger[:used] = array[:used]
    return larger


@kernel(checked=False)
def accumulate(counts: Array) -> None:
    """Replace each count with the sum up to and including it."""
    total = 0
    for i in range(len(counts)):
        total += counts[i]
        counts[i] = total


@kernel(checked=False)
def identity(length: int) -> Array:
    """0, 1, 2 ... as 32-bit integers."""
    values = np.empty(length, np.int32)
    for i in range(length):
        values[i] = i
    return values
