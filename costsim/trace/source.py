"""A kernel's source: its syntax tree, the names it can see, and places in it."""

import ast
import builtins
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from types import FunctionType
from typing import Any

import numpy as np

from costsim.errors import KernelError
from costsim.trace.primitives import Fixed
from costsim.trace.values import Refusal, Static, Tuple, Value, constant


@dataclass(frozen=True)
class Place:
    """A line of a kernel, in one phase of a run."""

    kernel: str
    path: str
    line: int
    text: str
    phase: str

    def explain(self, message: str) -> str:
        return f"{self.path}:{self.line}: in {self.kernel}: {message}\n    {self.text}"


class Source:
    def __init__(self, function: FunctionType, file_lines: list[str]) -> None:
        self.function = function
        self.name = function.__qualname__.rpartition("<locals>.")[2]
        self.first_line = function.__code__.co_firstlineno
        self._file_lines = file_lines

    @cached_property
    def lines(self) -> list[str]:
        if len(self._file_lines) < self.first_line:
            raise KernelError(f"cannot read the source of {self.name}: define kernels in a file or a notebook cell")
        return inspect.getblock(self._file_lines[self.first_line - 1 :])

    @cached_property
    def tree(self) -> ast.FunctionDef:
        # An indented definition parses as the body of an `if`.
        opening = "if 1:\n" if self.lines[0][0].isspace() else "\n"
        module = ast.increment_lineno(ast.parse(opening + "".join(self.lines)), self.first_line - 2)
        tree = module.body[0].body[0] if isinstance(module.body[0], ast.If) else module.body[0]
        if not isinstance(tree, ast.FunctionDef) or tree.name != self.function.__code__.co_name:
            raise KernelError(f"cannot read the source of {self.name}: it must be a plain `def`, saved in its file")
        return tree

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.function, follow_wrapped=False)

    def place(self, line: int, phase: str) -> Place:
        text = self.lines[line - self.first_line].strip()
        return Place(self.name, self.function.__code__.co_filename, line, text, phase)

    def is_local(self, name: str) -> bool:
        return name in self.function.__code__.co_varnames

    def getter(self, name: str) -> Callable[[], Any]:
        """A function that gives the present value of a name from outside the kernel."""
        cells = dict(zip(self.function.__code__.co_freevars, self.function.__closure__ or (), strict=True))
        if name in cells:
            return lambda: cells[name].cell_contents
        names = self.function.__globals__
        return lambda: names[name] if name in names else vars(builtins)[name]


def lift(thing: Any) -> Value:
    """A Python object that a kernel names, as a compile-time value."""
    if isinstance(thing, Enum | Fixed):
        return Static(thing)
    if isinstance(thing, int | float | np.number | np.bool_):
        return constant(thing)
    if isinstance(thing, tuple):
        return Tuple(type(thing), tuple(map(lift, thing)))
    if isinstance(thing, np.ndarray | np.void):
        raise Refusal("a global array lies outside the simulated memory: pass it as an argument")
    if isinstance(thing, list | dict | set | bytearray):
        raise Refusal(f"kernels cannot use a {type(thing).__name__}: use a tuple or an array")
    return Static(thing)
