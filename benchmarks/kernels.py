"""Small kernels that stress different parts of a machine. Each has a twin in twins.c, and takes (a, b, out, rounds)."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from costsim import kernel

SIZES = {
    "L1": 1 << 9,
    "L2": 1 << 15,
    "memory": 1 << 21,
}  # int32 elements in each array, by where pentium4 keeps them
STEPS = 1 << 24  # of an inner loop in each case, about


@kernel
def merge(a, b, out, rounds):
    size = 0
    for _ in range(rounds):
        i = j = size = 0
        while i < len(a) and j < len(b):
            x, y = a[i], b[j]
            if x < y:
                i += 1
            elif x > y:
                j += 1
            else:
                out[size] = x
                size += 1
                i += 1
                j += 1
    return size


@kernel
def search(a, b, out, rounds):
    total = 0
    for _ in range(rounds):
        for key in b:
            low, high = 0, len(a)
            while low < high:
                middle = (low + high) >> 1
                if a[middle] < key:
                    low = middle + 1
                else:
                    high = middle
            total += low
    return total


@kernel
def hashing(a, b, out, rounds):
    """Insert the keys of `b` into the open table `out`; later rounds find them."""
    mask, probes = len(out) - 1, 0
    for _ in range(rounds):
        for key in b:
            slot = (key * 2654435761 >> 11) & mask
            while out[slot] != 0 and out[slot] != key:
                slot = (slot + 1) & mask
                probes += 1
            out[slot] = key
    return probes


@kernel
def chase(a, b, out, rounds):
    at = 0
    for _ in range(rounds * len(a) - 1):
        at = a[at]
    return at


@kernel
def gather(a, b, out, rounds):
    total = 0
    for _ in range(rounds):
        for i in b:
            total += a[i]
    return total


@kernel
def scatter(a, b, out, rounds):
    for _ in range(rounds):
        for i in b:
            out[i] += 1
    return out[0]


@kernel
def scan(a, b, out, rounds):
    total = 0
    for _ in range(rounds):
        for i in range(len(a)):
            total += a[i]
            out[i] = total
    return total


@kernel
def quicksort(values, low, high):
    if low >= high:
        return
    pivot = values[(low + high) >> 1]
    i, j = low, high
    while i <= j:
        while values[i] < pivot:
            i += 1
        while values[j] > pivot:
            j -= 1
        if i <= j:
            values[i], values[j] = values[j], values[i]
            i += 1
            j -= 1
    quicksort(values, low, j)
    quicksort(values, i, high)


@kernel
def sort(a, b, out, rounds):
    for _ in range(rounds):
        for i in range(len(a)):
            out[i] = a[i]
        quicksort(out, 0, len(out) - 1)
    return out[len(out) // 3]


class Case(NamedTuple):
    kernel: Any
    size: str
    a: Any
    b: Any
    out: Any
    rounds: int

    @property
    def name(self) -> str:
        return f"{self.kernel.__name__} in {self.size}"

    def arguments(self) -> tuple[Any, ...]:
        return self.a, self.b, self.out.copy(), self.rounds


def cases(steps: int = STEPS) -> Iterator[Case]:
    for size, n in SIZES.items():
        random = np.random.default_rng(n)
        order = random.permutation(n).astype(np.int32)
        cycle = np.empty(n, np.int32)
        cycle[order] = np.roll(order, -1)
        left, right = np.cumsum(random.integers(1, 5, (2, n)), axis=1, dtype=np.int32)
        keys = random.integers(1, left[-1], n, dtype=np.int32)
        depth = n.bit_length()
        for function, a, b, cost in [
            (merge, left, right, 2 * n),
            (search, left, keys[: 1 << 18], depth * min(n, 1 << 18)),
            (hashing, left[:1], random.integers(1, 1 << 30, n // 2, dtype=np.int32), n),
            (chase, cycle, left[:1], n),
            (gather, left, order, n),
            (scatter, left[:1], order, n),
            (scan, left, left[:1], n // 2),
            (sort, keys, left[:1], 2 * depth * n),
        ]:
            yield Case(function, size, a, b, np.zeros(n, np.int32), max(steps // cost, 1))
