"""The record that the probes work on. It lies at a fixed offset in the arena, so its tables need no pointers.

Tables have their largest size; the untouched part takes no memory.
"""

from typing import Any

import numpy as np

from costsim.sim.ready import READY
from costsim.trace.arena import HUGE_PAGE, on_huge_pages
from costsim.trace.kernel import kernel
from costsim.trace.primitives import Fixed

TICK = 5040  # time is counted in fractions of a tick that any usual width divides
ORDER_STEP = 256  # uops are numbered this far apart, leaving numbers for the prefetches that each may cause
MAX_SEGMENT_UOPS = 512
MAX_SITES = 1 << 16
RING = 1024  # how many of the latest misses a value can wait for
HINTS = 4096
FORWARDS = 1024  # words: like the hardware, a load is matched to stores by the low 12 bits of its address
FIRST_COMBINING = 8  # of the combining buffers' slots; those below it match no line
FIRST_SLOT = FIRST_COMBINING + 64  # of L1
_LARGE = 1 << 18  # bytes
_SLOTS = FIRST_SLOT + (1 << 18) + 72  # the odd size keeps the tables apart in the host's cache

INACTIVE, ACTIVE = Fixed(0), Fixed(1)  # whether a prefetcher ever proposes anything
DIRTY, PREFETCHED = 1, 2  # the status of a line
# What a probe asks of the rest of the machine, and what L1 asks of the levels beyond.
LOAD, STORE, PREFETCH, WRITE, FIRST_USE, MISPREDICT, END = range(7)


def record(*fields: str | tuple[Any, ...]) -> np.dtype[Any]:
    """A record type whose fields are attributes. A bare name is an int64."""
    return np.dtype((np.record, [(field, "i8") if isinstance(field, str) else field for field in fields]))


def aligned(count: int, dtype: Any) -> Any:
    """Zeros on lines of the host's cache of their own: a set is read in one go, and no two threads share a line."""
    size = count * np.dtype(dtype).itemsize
    boundary = 64 if size < _LARGE else HUGE_PAGE  # a large table is read at random, so it gets huge pages
    room = np.zeros(size + 128, np.uint8) if size < _LARGE else on_huge_pages(size + 2 * boundary)
    return room[-room.ctypes.data % boundary :][:size].view(dtype)


def new_record(dtype: np.dtype[Any]) -> Any:
    return np.zeros(1, dtype)[0] if dtype.itemsize >= _LARGE else aligned(1, dtype)[0]


inlined = kernel(inline=True, checked=False)  # how the simulator's own kernels are compiled

TAGE_TABLES, TAGE_BITS, TAGE_RING, TAGE_STREAKS = 4, 14, 512, 4096
_TAGE = record(
    *("branches", "path", "rolled", "mask", "length", "power", "chance", "steady"),
    ("masks", "i8", TAGE_TABLES),
    ("mixed", "i8", TAGE_TABLES + 2),
    ("hashes", "i8", TAGE_RING),
    ("streaks", "i2", TAGE_STREAKS),
    ("entries", "u2", (TAGE_TABLES + 2) << TAGE_BITS),
)


def _on_lines(*fields: str | tuple[Any, ...]) -> np.dtype[Any]:
    """A record whose tables each start on a line of the host's cache."""
    padded: list[str | tuple[Any, ...]] = []
    for field in fields:
        if not isinstance(field, str) and len(field) == 3:
            padded.append((f"before_{field[0]}", "u1", (-record(*padded).itemsize % 64,)))
        padded.append(field)
    return record(*padded)


_LATENCIES = ("l1", "forward", "multiply", "divide", "float", "float_divide")
STATE = _on_lines(
    *((f"{name}_latency", READY) for name in _LATENCIES),
    ("penalty", READY),
    ("finished", READY),  # when all the work so far is complete
    ("window_end", READY),  # `finished` as it was at the last checkpoint
    ("operands", READY),  # of the present request, as are the next five
    ("dispatch", READY),
    *("kind", "address", "cell", "order"),
    "slot",  # the answer
    *("line_shift", "store_hints", "stores", "checkpoint", "checkpoint_spacing", "settled", "misses"),
    "oldest_buffer",
    *("wrong_path", "wrong_path_limit", "history_mask", "serve_function", "serve_box"),
    ("issue_times", READY, MAX_SEGMENT_UOPS + 1),
    ("forwarded", READY, FORWARDS),
    ("hints", "u4", 2 * HINTS),
    ("tags", "i8", _SLOTS),
    ("stamps", "i8", _SLOTS),
    ("fills", READY, _SLOTS),
    ("status", "u1", _SLOTS + 48),
    ("segments", record(("cost", READY), "runs", "spare"), MAX_SITES),
    ("branches", record("key", "mispredicts", "stall", "wrong_path"), MAX_SITES + 8),
    ("accesses", "i8", MAX_SITES << 6),
    ("counters", "u1", 1 << 20),
    ("tage", _TAGE),
)
STATE_OFFSET = 1 << 16
HEAP_START = 1 << 26


def offset_of(field: str) -> int:
    return int(STATE.fields[field][1])  # type: ignore[index]
