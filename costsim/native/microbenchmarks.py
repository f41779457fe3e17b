"""Small kernels that each depend on few parameters of a machine. No miner is among them."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from costsim.trace.kernel import kernel

PAGE = 4096
CLOCK_OPERATIONS = 8  # in a turn of `serial`, each of which takes one tick on any CPU
CLOCK_TURNS = 1 << 20
unchecked = kernel(checked=False)


@unchecked
def serial(x: int, k: int, turns: int) -> int:
    for _ in range(turns):
        x = (((((((x + k) ^ k) + k) ^ k) + k) ^ k) + k) ^ k
    return x


@unchecked
def multiply(x: int, turns: int) -> int:
    for _ in range(turns):
        x *= x
        x *= x
    return x


@unchecked
def divide(x: int, dividend: int, turns: int) -> int:
    for _ in range(turns):
        x = dividend // x
    return x


@unchecked
def add_floats(x: float, k: float, turns: int) -> float:
    for _ in range(turns):
        x = (x + k) * k
    return x


@unchecked
def mixed(values: Any, out: Any, turns: int) -> int:
    """Ordinary integer code with nothing to wait for."""
    total = 0
    for _ in range(turns):
        for i in range(len(values)):
            value = values[i]
            if value >= 0:
                total += value ^ i
                out[i] = (value >> 1) + i
    return total


@unchecked
def tally(counts: Any, keys: Any, turns: int) -> None:
    for _ in range(turns):
        for key in keys:
            counts[key] += 1


@unchecked
def branches(bits: Any, turns: int) -> int:
    total = 0
    for _ in range(turns):
        for i in range(len(bits)):
            if bits[i] > 0:
                total += i
    return total


@unchecked
def ragged_rows(lengths: Any, values: Any, out: Any) -> None:
    """Loops whose ends cannot be predicted."""
    for length in lengths:
        for i in range(length):
            out[i] = values[i] + length


@unchecked
def classify(values: Any, out: Any) -> int:
    """Three ways on, and a cursor that waits for the choice."""
    low = kept = i = 0
    while i < len(values):
        value = values[i]
        if value < 3:
            low += 1
            i += 1
        elif value > 4:
            i += 2
        else:
            out[kept & 255] = i
            kept += 1
            i += 1
    return low


@unchecked
def short_loops(trips: int, turns: int) -> int:
    total = 0
    for _ in range(turns):
        for i in range(trips):
            total ^= i
    return total


@unchecked
def chase(successors: Any, start: int, steps: int) -> int:
    for _ in range(steps):
        start = successors[start]
    return start


@unchecked
def gather(values: Any, order: Any, turns: int) -> int:
    total = 0
    for _ in range(turns):
        for i in order:
            total += values[i]
    return total


@unchecked
def scan(values: Any, step: int, turns: int) -> int:
    total = 0
    for _ in range(turns):
        i = 0
        while i < len(values):
            total += values[i]
            i += step
    return total


class Benchmark(NamedTuple):
    kernel: Any
    arguments: Callable[[], tuple[Any, ...]]


def _shuffled(count: int, seed: int) -> Any:
    """A permutation from the raw bits of a generator, which NumPy keeps the same in every release."""
    return np.argsort(np.random.PCG64(seed).random_raw(count), kind="stable")


def _spread(lines: int, pages: int, line: int) -> Any:
    """The indices of int32s in `lines` lines over `pages` pages, even among a cache's sets, in random order."""
    number = _shuffled(lines, lines + pages)
    per_page, in_page = lines // pages, PAGE // line
    page = number // per_page
    slot = (number % per_page * (in_page // per_page) + _shuffled(pages, 1)[page]) % in_page
    return ((page * PAGE + slot * line) // 4).astype(np.int32)


def _chase(lines: int, pages: int, line: int, steps: int) -> Benchmark:
    def arguments() -> tuple[Any, ...]:
        order = _spread(lines, pages, line)
        successors = np.zeros(pages * PAGE // 4, np.int32)
        successors[order] = np.roll(order, -1)
        return successors, int(order[0]), steps

    return Benchmark(chase, arguments)


def _gather(lines: int, pages: int, line: int, turns: int) -> Benchmark:
    return Benchmark(gather, lambda: (np.ones(pages * PAGE // 4, np.int32), _spread(lines, pages, line), turns))


def _bits(period: int, length: int) -> tuple[Any, ...]:
    return (_shuffled(period, 2) & 1).astype(np.int8), length // period


def _rows(count: int) -> tuple[Any, ...]:
    return (_shuffled(count, 3) % 12).astype(np.int8), np.ones(12, np.int32), np.ones(12, np.int32)


def benchmarks(caches: Mapping[str, Mapping[str, int]]) -> dict[str, Benchmark]:
    """For a machine with these levels. The part of a name before a colon is its group."""
    return dict(_benchmarks(caches))


def _benchmarks(caches: Mapping[str, Mapping[str, int]]) -> Iterator[tuple[str, Benchmark]]:
    turns = 1 << 19
    yield "clock", Benchmark(serial, lambda: (1, 12345, CLOCK_TURNS))
    yield "multiply", Benchmark(multiply, lambda: (3, turns))
    yield "divide", Benchmark(divide, lambda: (1000, 1_000_000, turns))
    yield "float", Benchmark(add_floats, lambda: (1.0, 0.5, turns))
    yield "width", Benchmark(mixed, lambda: (np.ones(1000, np.int16), np.ones(1000, np.int16), 1000))
    yield "forwarding", Benchmark(tally, lambda: (np.zeros(8, np.int32), np.zeros(1000, np.int8), 500))
    yield "penalty:branches", Benchmark(branches, partial(_bits, turns, turns))
    yield "penalty:loops", Benchmark(ragged_rows, partial(_rows, turns // 4))
    yield (
        "penalty:choices",
        Benchmark(classify, lambda: ((_shuffled(turns, 4) % 8).astype(np.int8), np.ones(256, np.int32))),
    )
    for period in (1 << 10, 1 << 12, 1 << 14, 1 << 16):
        yield f"patterns:{period}", Benchmark(branches, partial(_bits, period, 2 * turns))
    for trips in (12, 24, 48, 96, 192):
        yield f"history:{trips}", Benchmark(short_loops, partial(lambda n: (n, 2 * turns // n), trips))

    line = caches["L1"]["line"]
    in_page, inside = PAGE // line, 0
    for level, cache in caches.items():
        # Well past the level inside, and well within this one.
        size = max(min(3 * inside, cache["size"] // 2) if inside else cache["size"] // 4, PAGE)
        pages, inside = size // PAGE, cache["size"]
        lines = pages * in_page
        yield f"{level} latency", _chase(lines, pages, line, max(40 * lines, turns))  # so that the cold pass is little
        if level != "L1":
            yield f"{level} bandwidth", Benchmark(scan, partial(_lines, size, line, max(turns // lines, 12)))
    lines = 1 << max(4 * caches["L1"]["size"] // line - 1, 2047).bit_length()
    for pages in (64, 128, 256):
        yield f"TLB reach:{pages}", _chase(lines, max(pages, lines // in_page), line, turns)
    yield "TLB miss", _chase(lines, 512, line, turns)
    for pages in (768, 1536, 3072):
        yield f"TLB2 reach:{pages}", _chase(3072, pages, line, turns // 2)
    yield "page walk", _chase(8192, 8192, line, turns // 2)
    # Caches start cold, so one pass over sparse lines goes to memory every time.
    yield "memory latency", _chase(1 << 14, 1 << 12, line, 1 << 14)
    yield "overlap", _gather(1 << 15, 1 << 12, line, 1)
    yield "prefetching", Benchmark(chase, partial(_forwards, 16 << 20, line))
    yield "memory bandwidth", Benchmark(scan, partial(_lines, 16 << 20, line, 1))


def _lines(size: int, line: int, turns: int) -> tuple[Any, ...]:
    return np.ones(size // 4, np.int32), line // 4, turns


def _forwards(size: int, line: int) -> tuple[Any, ...]:
    return np.arange(size // 4, dtype=np.int32) + line // 4, 0, size // line
