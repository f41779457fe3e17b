"""Python objects to the atoms of generated code, and back."""

import ctypes
import math
import struct
from collections.abc import Callable, Iterator
from enum import Enum
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

from costsim.trace.kernel import Callback, Kernel
from costsim.trace.primitives import Fixed
from costsim.trace.values import ArrayKind, Kind, Refusal, Static, TupleKind, constant, element_code

NDArray = np.ndarray[Any, Any]
_FORMATS = {"b": "?7x", "i": "q", "u": "Q", "s": "f4x", "f": "d", "p": "Q", "r": "q8x"}


@lru_cache(maxsize=256)
def layout(type_codes: str) -> struct.Struct:
    """Of a box. The host sees only the time in a ready time."""
    return struct.Struct("=" + "".join(_FORMATS[code] for code in type_codes))


def as_array(thing: NDArray | np.void) -> NDArray:
    """A record as a view with no axes."""
    return thing if isinstance(thing, np.ndarray) else np.frombuffer(thing.data, np.uint8).view(thing.dtype).reshape(())


def kind_of(thing: Any) -> Kind:
    if isinstance(thing, np.ndarray | np.void):
        return _array_kind(thing)
    if thing is None or isinstance(thing, Kernel | Enum | Fixed | str | type | np.dtype):
        return Static(thing)
    if isinstance(thing, int | float | np.number | np.bool_):
        return constant(thing).kind
    if isinstance(thing, tuple):
        return TupleKind(type(thing), tuple(map(kind_of, thing)))
    if isinstance(thing, Callback):
        return "p"
    advice = "decorate it with @costsim.kernel" if callable(thing) else "pass a NumPy array, a number or a tuple"
    raise Refusal(f"a kernel cannot take a {type(thing).__name__}: {advice}")


def _array_kind(thing: NDArray | np.void) -> ArrayKind:
    dtype = thing.dtype
    if isinstance(thing, np.ma.MaskedArray) or dtype.hasobject or not (thing.ndim or dtype.names):
        raise Refusal("a kernel cannot take a masked array, an array of objects or an array with no axes")
    if not dtype.names:
        element_code(dtype)
    size = math.gcd(dtype.itemsize, 8)
    aligned = not any(offset % size for offset in (_address(thing), *thing.strides))
    dense = thing.strides[-1:] in ((), (dtype.itemsize,)) or thing.shape[-1:] <= (1,)
    return ArrayKind(dtype, thing.ndim, dense, aligned, thing.flags.writeable)


def _address(thing: NDArray | np.void) -> int:
    return int(as_array(thing).__array_interface__["data"][0])


def arrays_in(thing: Any) -> Iterator[NDArray]:
    if isinstance(thing, np.ndarray | np.void):
        yield as_array(thing)
    elif isinstance(thing, tuple):
        for item in thing:
            yield from arrays_in(item)


def flatten(thing: Any, kind: Kind, traced: bool, locate: Callable[[Any], tuple[int, int]]) -> Iterator[Any]:
    """The atoms of an argument. `locate` gives the address and the tag of an array or a callback."""
    if isinstance(kind, TupleKind):
        for item, item_kind in zip(thing, kind.items, strict=True):
            yield from flatten(item, item_kind, traced, locate)
    elif isinstance(kind, ArrayKind):
        address, tag = locate(as_array(thing))
        yield from (address, *thing.shape, *thing.strides[: kind.ndim - kind.dense], *[tag, 0] * traced)
    elif isinstance(kind, str):
        yield from (locate(thing)[0] if kind == "p" else thing, *[0] * traced)


def rebuild(kind: Kind, source: Iterator[Any], traced: bool, make: Callable[[NDArray], Any]) -> Any:
    """A Python object from atoms. `make` gets a raw view of each array and gives what stands for it."""
    if isinstance(kind, Static):
        return kind.value
    if isinstance(kind, TupleKind):
        items = [rebuild(item, source, traced, make) for item in kind.items]
        return tuple(items) if kind.cls is tuple else kind.cls(*items)
    if isinstance(kind, str):
        number, *_ = islice(source, 1 + traced)
        return number
    address = next(source)
    shape = [next(source) for _ in range(kind.ndim)]
    strides = [next(source) if axis < kind.ndim - kind.dense else kind.dtype.itemsize for axis in range(kind.ndim)]
    for _ in range(2 * traced):
        next(source)
    array = make(view_at(address, kind.dtype, shape, strides))
    if not kind.writable:
        array.flags.writeable = False
    return array if kind.ndim else array[()]


def view_at(address: int, dtype: np.dtype[Any], shape: Any, strides: Any, owner: object = None) -> NDArray:
    """An array over raw memory, which keeps `owner` alive."""
    if 0 in shape:
        return np.empty(shape, dtype)
    reaches = [(extent - 1) * stride for extent, stride in zip(shape, strides, strict=True)]
    before = -sum(reach for reach in reaches if reach < 0)
    memory = (ctypes.c_char * (sum(map(abs, reaches)) + dtype.itemsize)).from_address(address - before)
    memory.owner = owner  # type: ignore[attr-defined]
    return np.ndarray(shape, dtype, memoryview(memory), before, strides)
