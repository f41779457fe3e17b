"""The `@kernel` decorator."""

import functools
import linecache
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FunctionType, MethodType
from typing import Any, TypeVar, cast, overload

from costsim.errors import KernelError
from costsim.trace.source import Source

F = TypeVar("F", bound=Callable[..., Any])

_plain = ContextVar("plain", default=os.environ.get("COSTSIM_PLAIN", "0") not in ("", "0"))


@contextmanager
def plain_python(enabled: bool = True) -> Iterator[None]:
    """Within this block, calling a kernel runs its Python source, where a debugger can follow."""
    token = _plain.set(enabled)
    try:
        yield
    finally:
        _plain.reset(token)


class Kernel:
    """A function that runs natively when called, and on a simulated machine under `profile`."""

    def __init__(self, function: Callable[..., Any], phase: str | None, inline: bool | None, checked: bool) -> None:
        if not isinstance(function, FunctionType) or function.__name__ == "<lambda>":
            raise KernelError(f"@kernel takes a function written with def, not {function!r}")
        functools.update_wrapper(self, function)
        self.function = function
        self.phase = phase
        self.inline = inline
        self.checked = checked
        self.builds: dict[Any, Any] = {}  # by the kinds of its arguments
        # Read now: the file may be edited before the first call.
        linecache.checkcache(function.__code__.co_filename)
        lines = linecache.getlines(function.__code__.co_filename, function.__globals__)
        self.source = Source(function, lines)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if _plain.get():
            return self.function(*args, **kwargs)
        from costsim.trace.execution import run_natively  # which is itself built on kernels

        return run_natively(self, args, kwargs)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __reduce__(self) -> str:
        return self.function.__qualname__

    def __repr__(self) -> str:
        return f"<kernel {self.function.__qualname__}>"


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(*, phase: str | None = None, inline: bool | None = None, checked: bool = True) -> Callable[[F], F]: ...
def kernel(
    function: F | None = None,
    /,
    *,
    phase: str | None = None,
    inline: bool | None = None,
    checked: bool = True,
) -> F | Callable[[F], F]:
    """Make a function a kernel.

    `phase` names the part of the run that the kernel and its callees are charged to. `inline=True` makes a call
    to it free, as a C compiler would for a small helper. `checked=False` drops index checks, and with them
    negative indices, from its native build.
    """

    def decorate(function: F) -> F:
        return cast(F, Kernel(function, phase, inline, checked))

    return decorate if function is None else decorate(function)


class Callback:
    """A Python function that a kernel may call, to hand over output. Its work is not simulated.

    Arrays reach it as views that are valid only during the call. It returns an int, or None for 0.
    """

    def __init__(self, function: Callable[..., int | None]) -> None:
        self.function = function

    def __call__(self, *args: Any) -> int:
        return self.function(*args) or 0
