"""Turning a function that pushes chunks into an iterator that pulls them."""

import contextvars
import queue
import threading
from collections.abc import Callable, Generator

Sink = Callable[[bytes], None]


class _Abandoned(Exception):
    """Stops a producer whose reader has gone."""


def pull(produce: Callable[[Sink], object]) -> Generator[bytes, None, None]:
    """The chunks that `produce` passes to its sink. It runs in a thread, only while a chunk is awaited."""
    chunks: queue.SimpleQueue[bytes | BaseException | None] = queue.SimpleQueue()
    go_on: queue.SimpleQueue[bool] = queue.SimpleQueue()

    def sink(chunk: bytes) -> None:
        chunks.put(chunk)
        if not go_on.get():
            raise _Abandoned

    def work() -> None:
        try:
            produce(sink)
            chunks.put(None)
        except BaseException as error:
            chunks.put(error)

    # The caller's context carries `plain_python` and the memory limit.
    threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True).start()
    try:
        while (chunk := chunks.get()) is not None:
            if isinstance(chunk, BaseException):
                raise chunk
            yield chunk
            go_on.put(True)
    finally:
        go_on.put(False)
