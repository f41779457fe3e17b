"""The memory of one run: a lazily committed mapping that begins with the run's record."""

import contextlib
import mmap
import os
import resource
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any

import numpy as np

from costsim.errors import InputError, LimitError
from costsim.trace.heap import RUN, STACK_BYTES

HUGE_PAGE = 2 << 20
_SPARE = STACK_BYTES + (128 << 20)  # address space for a run's thread, and for what that allocates
_LEAST = 16 << 20
_limit: ContextVar[int | None] = ContextVar("memory_limit", default=None)


@contextlib.contextmanager
def memory_limit(size: int | None) -> Iterator[None]:
    """Within this block, a kernel that needs more than `size` bytes of arrays raises `LimitError`.

    The default, and the meaning of None, is three quarters of the computer's memory.
    """
    if size is not None and size <= 0:
        raise InputError(f"the memory limit must be positive, not {size}")
    token = _limit.set(size)
    try:
        yield
    finally:
        _limit.reset(token)


def current_limit() -> int:
    address_space = resource.getrlimit(resource.RLIMIT_AS)[0]
    available = os.sysconf("SC_PHYS_PAGES") * mmap.PAGESIZE * 3 // 4
    return _limit.get() or (
        available if address_space == resource.RLIM_INFINITY else min(available, address_space // 3)
    )


def _heap_size() -> int:
    """The limit. Under `ulimit -v`, the default shrinks to leave room for a stack and for the arenas of others."""
    address_space = resource.getrlimit(resource.RLIMIT_AS)[0]
    if _limit.get() or address_space == resource.RLIM_INFINITY:
        return current_limit()
    try:
        with open("/proc/self/statm") as stream:
            used = int(stream.read().split()[0]) * mmap.PAGESIZE
    except OSError:
        return current_limit()
    return min(current_limit(), max((address_space - used - _SPARE) // 3, _LEAST))


def reserve(size: int) -> np.ndarray[Any, np.dtype[np.uint8]]:
    """Zeroed bytes that take no memory until they are touched."""
    flags = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | getattr(mmap, "MAP_NORESERVE", 0x4000 * (os.uname()[0] == "Linux"))
    try:
        return np.frombuffer(mmap.mmap(-1, size, flags), np.uint8)
    except (OSError, OverflowError):
        raise LimitError(
            f"cannot reserve {size:,} bytes: set a lower memory limit, or raise `ulimit -v` if it is set"
        ) from None


def _advise(memory: Any, advice: str, start: int = 0) -> None:
    if hasattr(mmap, advice):
        with contextlib.suppress(OSError):
            memory.base.obj.madvise(getattr(mmap, advice), start)


def on_huge_pages(size: int) -> np.ndarray[Any, np.dtype[np.uint8]]:
    memory = reserve(size)
    _advise(memory, "MADV_HUGEPAGE")
    return memory


class Arena:
    """Offsets below `start` are for the run's record and the simulator; arrays follow."""

    def __init__(self, start: int, allocates: bool, huge_pages: bool = True) -> None:
        limit = start + (_heap_size() if allocates else 0)
        self.bytes = reserve(limit) if allocates else np.zeros(start, np.uint8)
        self.address: int = self.bytes.ctypes.data
        self.run: Any = self.record(0, RUN)
        self.run.top, self.run.limit = start, limit
        # Huge pages make large runs quicker, but small ones slower.
        huge = (start // HUGE_PAGE + 1) * HUGE_PAGE
        if allocates and limit > huge:
            _advise(self.bytes, "MADV_HUGEPAGE" if huge_pages else "MADV_NOHUGEPAGE", huge if huge_pages else 0)

    def record(self, offset: int, dtype: np.dtype[Any]) -> Any:
        return self.bytes[offset : offset + dtype.itemsize].view(np.dtype((np.record, dtype)))[0]
