"""What the rewriter knows of each value in a kernel.

A *kind* is a value's type. Generated code holds only scalars, so a value is a bundle of *atoms*: variable names or
literals. The last letter of a variable's name is its type code:

    b bool    i int64    u uint64    s float32    f float64    p pointer    r ready time
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

NEVER = "never()"  # the ready time of a value that waits for nothing
ZEROS = {"b": "False", "i": "0", "u": "0", "s": "0.0", "f": "0.0", "p": "null()", "r": NEVER}


class Refusal(Exception):
    """Something that a kernel may not do. The rewriter adds the line."""


@dataclass(frozen=True)
class ArrayKind:
    dtype: np.dtype[Any]
    ndim: int  # 0 for one record
    dense: bool = True  # the last axis has no gaps
    aligned: bool = True  # no element can straddle two lines
    writable: bool = True


@dataclass(frozen=True)
class TupleKind:
    cls: type
    items: tuple["Kind", ...]


@dataclass(frozen=True, eq=False)
class Static:
    """A compile-time value. It is its own kind."""

    value: Any

    @property
    def kind(self) -> "Static":
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Static) and type(self.value) is type(other.value) and self.value == other.value

    def __hash__(self) -> int:
        return hash(type(self.value))


@dataclass(frozen=True)
class Scalar:
    kind: str  # a type code; a pointer is a callback
    atom: str
    ready: str = NEVER
    constant: Any = None


@dataclass(frozen=True)
class Array:
    kind: ArrayKind
    pointer: str
    shape: tuple[str, ...] = ()
    strides: tuple[str, ...] = ()
    tag: str = "0"  # which allocation it is a view of
    ready: str = NEVER


@dataclass(frozen=True)
class Tuple:
    cls: type
    items: tuple["Value", ...]
    # Where its atoms already lie in memory, so that it can be passed on as one pointer.
    home: tuple[str, int] | None = field(default=None, compare=False)

    @property
    def kind(self) -> TupleKind:
        return TupleKind(self.cls, tuple(item.kind for item in self.items))


@dataclass(frozen=True)
class Clash:
    """The value of a variable that reaches a point with different kinds. Only reading it is an error."""

    reason: str


Kind = str | ArrayKind | TupleKind | Static
Value = Scalar | Array | Tuple | Static
NONE = Static(None)


def codes(kind: Kind, traced: bool) -> str:
    """The type code of each atom of a value."""
    match kind:
        case str():
            return kind + "r" * traced
        case ArrayKind():
            return "p" + "i" * (kind.ndim + _free_strides(kind)) + "ir" * traced
        case TupleKind():
            return "".join(codes(item, traced) for item in kind.items)
    return ""


def atoms(value: Value, traced: bool) -> list[str]:
    match value:
        case Scalar():
            return [value.atom] + [value.ready] * traced
        case Array():
            strides = value.strides[: _free_strides(value.kind)]
            return [value.pointer, *value.shape, *strides] + [value.tag, value.ready] * traced
        case Tuple():
            return [atom for item in value.items for atom in atoms(item, traced)]
    return []


def assemble(kind: Kind, source: Iterator[str], traced: bool, home: tuple[str, int] | None = None) -> Value:
    """The inverse of `atoms`."""
    match kind:
        case str():
            return Scalar(kind, next(source), next(source) if traced else NEVER)
        case ArrayKind():
            pointer = next(source)
            shape = tuple(next(source) for _ in range(kind.ndim))
            free = _free_strides(kind)
            strides = tuple(next(source) if axis < free else str(kind.dtype.itemsize) for axis in range(kind.ndim))
            return Array(kind, pointer, shape, strides, *(next(source) for _ in range(2 * traced)))
        case TupleKind():
            items = []
            place = home
            for item in kind.items:
                items.append(assemble(item, source, traced, place))
                if place:
                    place = place[0], place[1] + box_size(codes(item, traced))
            return Tuple(kind.cls, tuple(items), home)
    return kind


def box_size(type_codes: str) -> int:
    """In a box, a ready time takes two words and any other atom one."""
    return 8 * (len(type_codes) + type_codes.count("r"))


def _free_strides(kind: ArrayKind) -> int:
    return max(kind.ndim - kind.dense, 0)


def walk(value: Value) -> Iterator[Scalar | Array]:
    """The numbers and arrays in a value."""
    if isinstance(value, Tuple):
        for item in value.items:
            yield from walk(item)
    elif not isinstance(value, Static):
        yield value


def unify(left: Kind, right: Kind) -> Kind:
    """The kind that holds values of both."""
    if left == right:
        return left
    if isinstance(left, str) and isinstance(right, str) and {left, right} <= set("biusf"):
        return "f" if {left, right} in ({"s", "i"}, {"s", "u"}) else max(left, right, key="biusf".index)
    if isinstance(left, ArrayKind) and isinstance(right, ArrayKind):
        merged = replace(left, dense=right.dense, aligned=right.aligned, writable=right.writable)
        if merged == right:
            return replace(
                left,
                dense=left.dense and right.dense,
                aligned=left.aligned and right.aligned,
                writable=left.writable and right.writable,
            )
    both_tuples = isinstance(left, TupleKind) and isinstance(right, TupleKind)
    if both_tuples and (left.cls, len(left.items)) == (right.cls, len(right.items)):  # type: ignore[union-attr]
        return TupleKind(left.cls, tuple(map(unify, left.items, right.items)))  # type: ignore[union-attr]
    raise Refusal(f"{describe(left)} on one path and {describe(right)} on another")


def describe(kind: Kind) -> str:
    match kind:
        case str():
            return {"b": "a bool", "i": "an integer", "u": "a uint64", "p": "a callback"}.get(kind, "a float")
        case ArrayKind():
            element = "records" if kind.dtype.names else kind.dtype.name
            return f"a {kind.ndim}-D array of {element}" if kind.ndim else "a record"
        case TupleKind():
            return f"a tuple of {len(kind.items)}" if kind.cls is tuple else f"a {kind.cls.__name__}"
    return str(getattr(kind.value, "__name__", repr(kind.value)))


def element_code(dtype: np.dtype[Any]) -> str:
    """The type code that an element has once it is read."""
    if dtype.kind not in "biuf" or not dtype.isnative or dtype.itemsize > 8 or dtype == np.float16:
        raise Refusal(f"kernels cannot hold numbers of type {dtype}")
    return {"b1": "b", "u8": "u", "f4": "s", "f8": "f"}.get(dtype.str[1:], "i")


def constant(number: Any) -> Scalar:
    """A number that is known at compile time."""
    if isinstance(number, np.generic):
        code, number = element_code(number.dtype), number.item()
    elif isinstance(number, int):
        code = "b" if isinstance(number, bool) else "u" if number >= 1 << 63 else "i"
    elif isinstance(number, float):
        code = "f"
    else:
        raise Refusal(f"{number!r} is not a real number")
    if code in "iu":
        number = int(number)
        if not -(1 << 63) <= number < 1 << 64:
            raise Refusal(f"{number} does not fit in 64 bits")
    atom = repr(number) if code in "bif" else f"convert_{'f' if code == 's' else 'u'}_{code}({number!r})"
    return Scalar(code, atom, NEVER, number)
