"""Operations that a CPU does in one instruction and Python has no word for."""

from typing import Any, TypeVar

T = TypeVar("T")
_WORD = (1 << 64) - 1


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
