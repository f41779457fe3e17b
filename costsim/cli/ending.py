"""How a command ends: every failure and signal becomes one message and an exit status."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.machinery import ExtensionFileLoader
from types import FrameType
from typing import Any

import click

from costsim.errors import CostsimError, shortage

BAD_INPUT, INTERNAL_ERROR, SIGNALLED = 2, 70, 128
_CLEANUP_SECONDS = 2.0
_LOADING = ExtensionFileLoader.create_module.__code__, ExtensionFileLoader.exec_module.__code__


class Commands(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        for name in ("stdin", "stdout", "stderr"):
            if getattr(sys, name) is None:  # closed by the shell
                setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
        return super().main(*args, **kwargs)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _one_message():  # --help and --version write from here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _one_message():
            result = super().invoke(ctx)
            sys.stdout.flush()
            return result


@contextmanager
def _one_message() -> Iterator[None]:
    with _signals_interrupt() as signals:
        try:
            yield
        except (click.ClickException, click.exceptions.Exit):
            raise
        except (Exception, KeyboardInterrupt) as error:
            # `signals` decides, since an interrupt can come out of an import as another exception.
            if signals or isinstance(error, KeyboardInterrupt | click.Abort):
                number = signals[0] if signals else signal.SIGINT
                status, message = SIGNALLED + number, "Interrupted." if number == signal.SIGINT else "Terminated."
            elif isinstance(error, BrokenPipeError):
                status, message = SIGNALLED + signal.SIGPIPE, ""
            elif os.environ.get("COSTSIM_DEBUG"):
                raise
            else:
                status, message = _explain(error)
            _last_words(message)
            raise click.exceptions.Exit(status) from None


def _explain(error: Exception) -> tuple[int, str]:
    if isinstance(error, CostsimError):
        status, message = BAD_INPUT, f"Error: {error}"
    elif lack := shortage(error):
        return BAD_INPUT, f"Error: {lack}"
    elif isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        status, message = BAD_INPUT, f"Error: {place}{error.strerror or error}"
    else:
        status = INTERNAL_ERROR
        message = f"Internal error: {type(error).__name__}: {error}\nCOSTSIM_DEBUG=1 shows where."
    from costsim.report.terminal import printable

    return status, printable(message)


def _last_words(message: str) -> None:
    if message:
        with suppress(OSError):
            click.echo(message, err=True)
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # Python would try again on its way out, complain, and change the status
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _loads_extension(frame: FrameType | None) -> bool:
    while frame and frame.f_code not in _LOADING:
        frame = frame.f_back
    return frame is not None


def _send_soon(number: int) -> None:
    threading.Timer(0.05, os.kill, (os.getpid(), number)).start()


@contextmanager
def _signals_interrupt() -> Iterator[list[int]]:
    """Make SIGTERM and SIGHUP unwind as Ctrl-C does. The list gets those that come."""
    signals: list[int] = []
    deaf_until = 0.0
    ended = threading.Event()

    def interrupt(number: int, frame: FrameType | None) -> None:
        nonlocal deaf_until
        signals.append(number)
        if _loads_extension(frame):  # one that is left half made can abort the process at exit
            _send_soon(number)
        elif time.monotonic() >= deaf_until:  # `timeout` signals twice, and so do people
            deaf_until = time.monotonic() + _CLEANUP_SECONDS
            threading.Thread(target=insist, args=(number,), daemon=True).start()
            raise KeyboardInterrupt

    def insist(number: int) -> None:
        """A library may swallow the interrupt."""
        if not ended.wait(3 * _CLEANUP_SECONDS):
            os.kill(os.getpid(), number)

    def unraisable(event: Any) -> None:
        nonlocal deaf_until
        if not (signals and event.exc_type is KeyboardInterrupt):
            usual_hook(event)
            return
        deaf_until = 0.0  # it fell in a finaliser, where Python drops exceptions
        _send_soon(signals[0])

    in_main = threading.current_thread() is threading.main_thread()
    usual = {
        number: signal.signal(number, interrupt)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
        if in_main and signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler)  # not under nohup
    }
    usual_hook, sys.unraisablehook = sys.unraisablehook, unraisable
    try:
        yield signals
    finally:
        ended.set()
        sys.unraisablehook = usual_hook
        if not signals:  # or else the process is ending, and its exit handlers are spared too
            for number, handler in usual.items():
                signal.signal(number, handler)
