"""The workers of a Dask cluster. They may come and go, and none ever needs another."""

import hashlib
import pickle
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from costsim.errors import CostsimError, InputError, LimitError
from costsim.mining.customers import Customers
from costsim.mining.limits import chosen_memory_limit
from costsim.mining.workers import Part, Workers
from costsim.trace.arena import memory_limit

T = TypeVar("T")
CONNECT_SECONDS = 10


@contextmanager
def connect(address: str, note: Callable[[str], object]) -> Iterator[Any]:
    """A client of the scheduler at `address`."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'dask[distributed]'") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {address} ({error}); start one with `dask scheduler`"
        ) from None
    with client:
        if not client.nthreads():
            note(f"Waiting for a worker to join {address}.")
        yield client


class Volunteers(Workers):
    """Every job is whole in itself, and the scheduler keeps it, so another worker can take it up."""

    def __init__(self, client: Any) -> None:
        super().__init__(1)
        self._client = client

    def map_parts(
        self, function: Callable[..., T], customers: Customers, parts: Sequence[Part], placement: str
    ) -> list[T]:
        from distributed import KilledWorker

        name = self._keep(customers) if placement == "whole" else None
        futures = []
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            for low, high, rest in parts:
                data = (name, low, high) if name else customers.part(low, high)
                # As bytes, which Dask passes on without looking inside.
                job = pickle.dumps((function, data, rest, chosen_memory_limit()))
                futures.append(self._client.submit(_work, job, pure=False))
        try:
            return [pickle.loads(future.result()) for future in futures]
        except CostsimError:
            raise
        except KilledWorker:
            raise LimitError(
                "each worker that took one of the partitions died, most likely for lack of memory; raise the support"
            ) from None
        except Exception as error:
            raise CostsimError(
                f"the cluster failed ({type(error).__name__}: {error}); check that the scheduler is running, "
                "and that the workers have this version of costsim"
            ) from None

    def _keep(self, customers: Customers) -> str:
        """Leave the data with the scheduler, unless it is there. It is given to each worker, now or on joining."""
        from distributed import WorkerPlugin

        class Shelf(WorkerPlugin):
            def __init__(self, content: bytes) -> None:
                self.content = content

            def setup(self, worker: Any) -> None:
                self.customers, self.content = pickle.loads(self.content), b""

        digest = hashlib.sha256()
        for array in (*customers.transactions, customers.bounds):
            digest.update(hashlib.sha256(array.data).digest())
        name = f"costsim-{digest.hexdigest()[:32]}-{customers.width}"
        if not self._client.run_on_scheduler(lambda dask_scheduler: name in dask_scheduler.worker_plugins):
            self._client.register_plugin(Shelf(pickle.dumps(customers)), name=name)
        return name


def _work(job: bytes) -> bytes:
    from distributed import get_worker

    function, data, rest, limit = pickle.loads(job)
    with memory_limit(limit):
        if not isinstance(data, Customers):
            name, low, high = data
            data = get_worker().plugins[name].customers.part(low, high)
        return pickle.dumps(function(data, *rest))
