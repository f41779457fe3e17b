"""Run array algorithms written in plain Python on simulated CPUs, and see why one is faster."""

import lazy_loader

# The public names are listed in __init__.pyi. Each is imported on first use, so that the command line starts quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
