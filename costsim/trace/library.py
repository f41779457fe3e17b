"""The loops that stand for operations on whole arrays. Their cost is charged to the line that uses them."""

from typing import Any

from costsim.trace.kernel import kernel
from costsim.trace.primitives import select

SHORT_RUN = 16


@kernel(inline=True, checked=False)
def fill(target: Any, value: Any) -> None:
    for i in range(len(target)):
        target[i] = value


@kernel(inline=True, checked=False)
def copy(target: Any, source: Any, backwards: bool) -> None:
    if backwards:
        for i in range(len(target) - 1, -1, -1):
            target[i] = source[i]
    else:
        for i in range(len(target)):
            target[i] = source[i]


@kernel(inline=True, checked=False)
def count_from(target: Any, start: int, step: int) -> None:
    for i in range(len(target)):
        target[i] = start
        start += step


@kernel(inline=True, checked=False)
def total(values: Any, result: Any) -> Any:
    for value in values:
        result += value
    return result


@kernel(inline=True, checked=False)
def extreme(values: Any, pick: Any) -> Any:
    if len(values) == 0:
        raise ValueError("an empty array has no minimum or maximum")
    best = values[0]
    for i in range(1, len(values)):
        value = values[i]
        best = pick(best, value)
        if values.dtype.kind == "f":
            best = select(value != value, value, best)
    return best


@kernel(inline=True, checked=False)
def power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ValueError("an integer cannot be raised to a negative power")
    result = 1
    while exponent:
        result *= select(exponent & 1, base, 1)
        base *= base
        exponent >>= 1
    return result


@kernel(checked=False)
def sort(values: Any) -> None:
    """Quicksort, finished by insertion. Pivots come from a fixed random sequence, so no order of input is slow."""
    size = len(values)
    if values.dtype.kind == "f":  # NaNs go last, as in NumPy
        for i in range(size - 1, -1, -1):
            if values[i] != values[i]:
                size -= 1
                values[i], values[size] = values[size], values[i]
    _partition(values, 0, size - 1, size)
    for i in range(1, size):
        value = values[i]
        while i > 0 and value < values[i - 1]:
            values[i] = values[i - 1]
            i -= 1
        values[i] = value


@kernel(checked=False)
def _partition(values: Any, low: int, high: int, seed: int) -> None:
    while high - low >= SHORT_RUN:
        seed = seed * 6364136223846793005 + 1442695040888963407
        pivot = values[low + (seed >> 16 & 0xFFFFFFFFFFFF) % (high - low)]
        left = _gather(values, low, high, pivot, "less")
        _partition(values, low, left - 1, seed)
        low = left if left > low else _gather(values, low, high, pivot, "equal")


@kernel(inline=True, checked=False)
def _gather(values: Any, low: int, high: int, pivot: Any, which: str) -> int:
    """Move to the front the values less than the pivot, or else those no greater, without a branch on any."""
    for i in range(low, high + 1):
        value = values[i]
        values[i] = values[low]
        values[low] = value
        low += value < pivot if which == "less" else value <= pivot
    return low
