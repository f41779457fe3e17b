"""The cores over which a miner may spread its work at native speed."""

import contextvars
from collections.abc import Callable, Sequence
from multiprocessing.pool import ThreadPool
from typing import Any, TypeVar

from costsim.errors import InputError
from costsim.mining.customers import Customers

T = TypeVar("T")
Part = tuple[int, int, tuple[Any, ...]]  # a range of customers, and the arguments that follow them in a call


def check_workers(jobs: int | None, scheduler: str | None) -> None:
    if jobs is not None and scheduler is not None:
        raise InputError("give --jobs or --scheduler, not both")
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise InputError(f"jobs must be a whole number of at least 1, not {jobs!r}")


class Workers:
    """Threads of this process. They run side by side, as a kernel releases the GIL."""

    def __init__(self, count: int) -> None:
        self.count = count

    def map(self, function: Callable[..., T], calls: Sequence[tuple[Any, ...]]) -> list[T]:
        """`function(*call)` for each call, in order."""
        if self.count == 1:
            return [function(*call) for call in calls]
        # The context carries `plain_python` and the memory limit. Unlike an executor, this pool lets Ctrl-C end us.
        context = contextvars.copy_context()
        with ThreadPool(self.count) as pool:
            return list(pool.imap(lambda call: context.copy().run(function, *call), calls))

    def map_parts(
        self, function: Callable[..., T], customers: Customers, parts: Sequence[Part], placement: str
    ) -> list[T]:
        """`function(part, *arguments)` for each part. `placement` matters only where memory is not shared."""
        return self.map(lambda low, high, rest: function(customers.part(low, high), *rest), parts)
