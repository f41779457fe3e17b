"""The exceptions that costsim raises."""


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
