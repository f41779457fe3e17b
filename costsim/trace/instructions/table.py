"""The table of instructions, and what their builders share."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir

BYTE, STATUS, WORD = ir.IntType(8), ir.IntType(32), ir.IntType(64)
POINTER = BYTE.as_pointer()
READY = ir.VectorType(WORD, 2)
TYPES = {
    "b": ir.IntType(1),
    "i": WORD,
    "u": WORD,
    "s": ir.FloatType(),
    "f": ir.DoubleType(),
    "p": POINTER,
    "r": READY,
}
FAILED = STATUS(1)
Builder = Any
Instruction = tuple[str, str, Callable[..., Any]]  # the codes of its operands and of its result, and its builder
FAMILIES: dict[str, Callable[..., Instruction]] = {}


def find(name: str) -> Instruction:
    stem = max((known for known in FAMILIES if f"{name}_".startswith(f"{known}_")), key=len)
    return FAMILIES[stem](*name[len(stem) :].split("_")[1:])


def family(function: Callable[..., Instruction]) -> Callable[..., Instruction]:
    FAMILIES[function.__name__.strip("_")] = function
    return function


def single(operands: str, result: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    def register(build: Callable[..., Any]) -> Callable[..., Any]:
        FAMILIES[build.__name__.strip("_")] = lambda: (operands, result, build)
        return build

    return register


def intrinsic(b: Builder, name: str, result: Any, *args: Any) -> Any:
    known = b.module.globals.get(name)
    return b.call(known or ir.Function(b.module, ir.FunctionType(result, [arg.type for arg in args]), name), args)


def at(b: Builder, pointer: Any, offset: Any, pointee: Any) -> Any:
    return b.bitcast(b.gep(pointer, [offset]), pointee.as_pointer())


def extreme(b: Builder, name: str, left: Any, right: Any) -> Any:
    return intrinsic(b, f"llvm.{name}.{'v2i64' if left.type == READY else 'i64'}", left.type, left, right)
