"""The LLVM code of each instruction that generated Python may call.

A name's trailing words are its parameters: `load_i4` loads an int32, and `smallest_8` reduces eight words.
"""

from costsim.trace.instructions import control, memory, numbers, vectors  # noqa: F401  (they fill the table)
from costsim.trace.instructions.control import fail_if as fail_if
from costsim.trace.instructions.table import READY as READY
from costsim.trace.instructions.table import STATUS as STATUS
from costsim.trace.instructions.table import find as find
