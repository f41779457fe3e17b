"""Running batches on the local cores. Each worker has a pool of its own, so that a crash costs one batch."""

import os
import signal
import threading
import time
from collections import Counter, deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager, suppress
from multiprocessing import Pipe, resource_tracker
from multiprocessing.connection import Connection

from loky import BrokenProcessPool, ProcessPoolExecutor

from costsim.data.dataset import Dataset
from costsim.errors import CostsimError
from costsim.experiments.batch import Batch, Outcome, attempt_remotely
from costsim.experiments.watcher import Watcher

ATTEMPTS = 3
_POLL_SECONDS = 0.1
_to_parent: Connection


def died() -> CostsimError:
    return CostsimError(
        "the worker died each time it tried this run, most likely for lack of memory; "
        "use fewer jobs, a lower --memory-limit or a higher support"
    )


@contextmanager
def _undisturbed() -> Iterator[None]:
    """Put off signals while a process starts. It inherits the mask, so Ctrl-C reaches only its parent."""
    resource_tracker.ensure_running()  # or it would start within the block, and undo the mask
    caught: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _: caught.append(number))
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
        if threading.current_thread() is threading.main_thread() and callable(signal.getsignal(number))
    }
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for each in caught:
            signal.raise_signal(each)


class _Worker:
    def __init__(self) -> None:
        self.reports, self._writer = Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(1, initializer=_start, initargs=(self._writer, os.getpid()))

    def submit(self, index: int, batch: Batch, dataset: Dataset) -> Future[Outcome]:
        try:
            with _undisturbed():
                return self._pool.submit(_work, index, batch, dataset)
        except BrokenProcessPool as error:
            failed: Future[Outcome] = Future()
            failed.set_exception(error)
            return failed

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)
        self.reports.close()
        self._writer.close()


def run_locally(work: Sequence[tuple[Batch, Dataset]], jobs: int, watcher: Watcher) -> Generator[tuple[int, Outcome]]:
    """Each batch's index and outcome, as it finishes."""
    waiting, deaths = deque(range(len(work))), Counter[int]()
    workers: list[_Worker] = []
    busy: dict[Future[Outcome], tuple[int, _Worker]] = {}
    try:
        while waiting or busy:
            workers += [_Worker() for _ in range(min(jobs, len(waiting) + len(busy)) - len(workers))]
            for worker in workers:
                if waiting and all(worker is not other for _, other in busy.values()):
                    index = waiting.popleft()
                    busy[worker.submit(index, *work[index])] = index, worker
            done, _ = wait(busy, _POLL_SECONDS, FIRST_COMPLETED)
            for worker in workers:
                while worker.reports.poll():
                    index, stage, uops = worker.reports.recv()
                    watcher.advanced(index, work[index][0].title, stage, uops)
            for future in done:
                index, worker = busy.pop(future)
                if not isinstance(future.exception(), BrokenProcessPool):
                    yield index, future.result()
                    continue
                workers.remove(worker)
                worker.close()
                deaths[index] += 1
                if deaths[index] == ATTEMPTS:
                    yield index, died()
                else:
                    watcher.note(f"A worker died; {work[index][0].title} starts again.")
                    waiting.append(index)
    finally:
        for worker in workers:
            worker.close()


def _start(to_parent: Connection, parent: int) -> None:
    global _to_parent
    _to_parent = to_parent
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A command that is killed outright must not leave its workers running."""
    while os.getppid() == parent:
        time.sleep(_POLL_SECONDS)
    os._exit(1)


def _work(index: int, batch: Batch, dataset: Dataset) -> Outcome:
    def report(stage: str, uops: int) -> None:
        with suppress(BrokenPipeError):
            _to_parent.send((index, stage, uops))

    return attempt_remotely(batch, dataset, report)
