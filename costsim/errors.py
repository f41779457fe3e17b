"""The exceptions that costsim raises."""

import errno


class CostsimError(Exception):
    """A fault with one clear message. The command line prints it and exits with status 2."""


class InputError(CostsimError, ValueError):
    """A file, model or option that cannot be used."""


class LimitError(CostsimError):
    """A job that is past a stated limit."""


class KernelError(CostsimError, TypeError):
    """A kernel that cannot be compiled. The message names the line."""


class KernelFault(CostsimError):
    """A fault in a running kernel, naming the line. It is also the built-in exception that Python would raise."""


def shortage(error: BaseException | None) -> str | None:
    """A message for an error that comes from a lack of memory, which Python and libraries report in several ways."""
    while error:
        if (
            isinstance(error, MemoryError)
            or getattr(error, "errno", None) == errno.ENOMEM
            or any(sign in str(error) for sign in ("can't start new thread", "failed to map segment"))
        ):
            return "out of memory; use less data, a higher support or fewer jobs, or raise `ulimit -v` if it is set"
        error = error.__cause__ or error.__context__
    return None
