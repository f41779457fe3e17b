"""Operations that a CPU does in an instruction or two and Python has no word for."""

import ctypes
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
_WORD = (1 << 64) - 1

# Functions that compile to the instruction of the same name, with the type code of their result.
INSTRUCTIONS: dict[Callable[..., Any], str] = {}


def instruction(result: str) -> Callable[[F], F]:
    """Mark a function of the simulator's as the plain-Python meaning of an entry in `instructions/`."""

    def register(function: F) -> F:
        INSTRUCTIONS[function] = result
        return function

    return register


class Fixed(int):
    """An integer that is a compile-time value: kernels are compiled again for each one."""


def select(condition: Any, if_true: T, if_false: T) -> T:
    """Choose between two numbers without a branch."""
    return if_true if condition else if_false


def popcount(word: Any) -> int:
    """How many bits of a 64-bit word are set."""
    return (int(word) & _WORD).bit_count()


def trailing_zeros(word: Any) -> int:
    """The position of the lowest set bit of a 64-bit word, or 64 if there is none."""
    bits = int(word) & _WORD
    return (bits & -bits).bit_length() - 1 if bits else 64


@instruction("i")
def bit_length(word: int) -> int:
    return int(word).bit_length()


@instruction("b")
def rarely(condition: Any) -> bool:
    """The condition, with a hint that it is seldom true."""
    return bool(condition)


@instruction("")
def will_write(array: Any, offset: int) -> None:
    """A hint to the host's cache, of the bytes at this offset from an array or a record."""


@instruction("i")
def find_between(count: Fixed, words: Any, start: int, low: int, high: int) -> int:
    """The position of the first of `count` words from `start` that is in `low..high`, or `count`."""
    return next((at for at in range(count) if low <= words[start + at] <= high), count)


@instruction("i")
def smallest(count: Fixed, words: Any, start: int) -> int:
    return int(min(words[start : start + count]))


@instruction("i")
def largest(count: Fixed, words: Any, start: int) -> int:
    return int(max(words[start : start + count]))


# A program's entry, as Numba calls functions: room for a result and for an exception, then the box of arguments.
ENTRY = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)


@instruction("")
def call_address(function: int, box: int) -> None:
    """Call a separately compiled program, on the arguments in its box."""
    scratch = ctypes.create_string_buffer(16)
    ENTRY(int(function))(scratch, scratch, int(box))
