"""Indexing, slicing and assigning to arrays and records."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from costsim.trace.arithmetic import convert, integer, number
from costsim.trace.function import Function
from costsim.trace.values import (
    Array,
    Refusal,
    Scalar,
    Static,
    Tuple,
    Value,
    constant,
    describe,
    element_code,
)


@dataclass(frozen=True)
class Slice:
    start: Value | None = None
    stop: Value | None = None
    step: Value | None = None


Index = Value | Slice


def length(array: Array, axis: int = 0) -> Scalar:
    if not array.shape:
        raise Refusal("a record has no length")
    return Scalar("i", array.shape[axis], array.ready)


def dense_strides(fn: Function, shape: tuple[str, ...], itemsize: int) -> tuple[str, ...]:
    strides = [str(itemsize)]
    for extent in shape[:0:-1]:
        strides.insert(0, fn.let("i", f"{extent} * {strides[0]}"))
    return tuple(strides[: len(shape)])


def select_field(fn: Function, array: Array, name: str) -> Array:
    """The view of one field of a record, or of each record of an array."""
    fields: Any = array.kind.dtype.fields or {}
    if name not in fields:
        raise Refusal(f"{describe(array.kind)} has no field {name!r}")
    dtype, offset = fields[name][:2]
    shape = tuple(map(str, dtype.shape))
    size = math.gcd(dtype.base.itemsize, 8)
    kind = replace(
        array.kind,
        dtype=dtype.base,
        ndim=array.kind.ndim + len(shape),
        dense=bool(shape) or not array.kind.ndim,
        aligned=array.kind.aligned and offset % size == 0 and array.kind.dtype.itemsize % size == 0,
    )
    pointer = fn.let("p", f"step({array.pointer}, {offset}, 1)") if offset else array.pointer
    strides = array.strides + dense_strides(fn, shape, dtype.base.itemsize)
    return replace(array, kind=kind, pointer=pointer, shape=array.shape + shape, strides=strides)


def view(fn: Function, array: Array, indices: list[Index], in_range: bool = False) -> Array:
    """`array[indices]`, not yet read: a single element is a view with no axes."""
    if len(indices) == 1 and isinstance(indices[0], Static) and isinstance(indices[0].value, str):
        return select_field(fn, array, indices[0].value)
    if len(indices) > array.kind.ndim:
        raise Refusal(f"too many indices for {describe(array.kind)}")
    pointer, dense = array.pointer, array.kind.dense
    shape: list[str] = []
    strides: list[str] = []
    waits = [array.ready]
    for axis, (index, extent, stride) in enumerate(zip(indices, array.shape, array.strides, strict=False)):
        last = axis == array.kind.ndim - 1
        if isinstance(index, Slice):
            start, count, step = _slice(fn, index, extent, waits)
            shape.append(count)
            strides.append(stride if step == "1" else fn.let("i", f"{stride} * {step}"))
            dense = dense and (step == "1" or not last)
        else:
            start = _position(fn, index, extent, waits, in_range, scaled=not last)
            dense = dense and not last
        pointer = fn.let("p", f"step({pointer}, {start}, {stride})")
    shape += array.shape[len(indices) :]
    strides += array.strides[len(indices) :]
    kind = replace(array.kind, ndim=len(shape), dense=dense or not shape)
    return Array(kind, pointer, tuple(shape), tuple(strides), array.tag, fn.tracer.operate("free", *waits))


def _position(fn: Function, index: Value, extent: str, waits: list[str], in_range: bool, scaled: bool) -> str:
    if isinstance(index, Array) or index.kind == "b":
        raise Refusal("indexing by an array or a bool is not supported: write the loop")
    position = integer(fn, index, "an index")
    waits.append(fn.tracer.operate("row" if scaled and position.constant is None else "free", position.ready))
    if in_range or not fn.checked:
        return fn.let("i", f"{extent} + {position.atom}") if (position.constant or 0) < 0 else position.atom
    checked = fn.variable("i")
    fault = fn.fault(IndexError, "index {} is out of bounds for length {}")
    fn.do(f"{checked} = index({position.atom}, {extent}, {fault})")
    return checked


def _slice(fn: Function, index: Slice, extent: str, waits: list[str]) -> tuple[str, str, str]:
    """The first position, the length and the step, by Python's rules."""
    start, stop, step = (
        None if part is None or part == Static(None) else integer(fn, part, "a slice's bound")
        for part in (index.start, index.stop, index.step)
    )
    if given := [part.ready for part in (start, stop, step) if part]:
        waits.append(fn.tracer.operate("slice", *given))
    step = step or constant(1)
    if not step.constant:
        fn.require(f"{step.atom} != 0", ValueError, "slice step cannot be zero")
    low = "0" if step.constant == 1 else fn.let("i", f"select_i({step.atom} < 0, -1, 0)")
    high = extent if step.constant == 1 else fn.let("i", f"{extent} + {low}")

    def bound(part: Scalar | None, forwards: str, backwards: str) -> str:
        if part:
            return fn.let("i", f"slice_bound({part.atom}, {extent}, {low}, {high})")
        return forwards if step.constant == 1 else fn.let("i", f"select_i({step.atom} < 0, {backwards}, {forwards})")

    first = bound(start, low, high)
    return first, fn.let("i", f"range_length({first}, {bound(stop, high, low)}, {step.atom})"), step.atom


def read(fn: Function, target: Array) -> Value:
    """The value of a view: itself, unless it is a single number."""
    dtype = target.kind.dtype
    if target.kind.ndim or dtype.names:
        return target
    code = element_code(dtype)
    ready = fn.tracer.load(target)  # first, so that the host fetches the element while a miss is simulated
    return Scalar(code, fn.let(code, f"load_{dtype.str[1:]}{fn.tracer.accessing}({target.pointer})"), ready)


def write(fn: Function, target: Array, value: Value) -> None:
    """`target[...] = value`."""
    dtype = target.kind.dtype
    if not target.kind.writable:
        raise Refusal("the array is read-only")
    if target.kind.ndim:
        _write_whole(fn, target, value)
    elif dtype.names:
        for name, part in zip(dtype.names, _fields(fn, value, len(dtype.names)), strict=True):
            write(fn, select_field(fn, target, name), part)
    else:
        scalar = convert(fn, number(value), element_code(dtype))
        fn.tracer.store(target, scalar.ready)
        fn.do(f"store_{dtype.str[1:]}{fn.tracer.accessing}({target.pointer}, {scalar.atom})")


def _fields(fn: Function, value: Value, count: int) -> list[Value]:
    if isinstance(value, Array) and not value.kind.ndim:
        parts = [read(fn, select_field(fn, value, name)) for name in value.kind.dtype.names or ()]
    else:
        parts = list(value.items) if isinstance(value, Tuple) else [number(value)] * count
    if len(parts) != count:
        raise Refusal(f"the record has {count} fields, not {len(parts)}")
    return parts


def _write_whole(fn: Function, target: Array, value: Value) -> None:
    if isinstance(value, Tuple) and not target.kind.dtype.names:
        raise Refusal("a tuple cannot be assigned to a slice: assign its items")
    if not isinstance(value, Array) or value.kind.ndim < target.kind.ndim:
        fn.program.call_library(fn, "fill", target, value)
        return
    if value.kind.ndim > target.kind.ndim:
        raise Refusal(f"cannot assign {describe(value.kind)} to {describe(target.kind)}")
    for ours, theirs in zip(target.shape, value.shape, strict=True):
        fn.require(f"{ours} == {theirs}", ValueError, "cannot assign {} elements to a slice of {}", theirs, ours)
    # As in NumPy, the result is as if the source were read first. Like memmove, this picks a direction.
    ends = [end for array in (target, value) for end in _span(fn, array)]
    overlap = fn.let("b", "({0} < {3}) & ({2} < {1})".format(*ends))
    alike = " & ".join(f"({a} == {b})" for a, b in zip(target.strides, value.strides, strict=True))
    if target.kind.ndim > 1:
        alike += f" & ({target.strides[0]} >= {target.shape[1]} * {target.strides[1]}) & ({target.strides[1]} > 0)"
    fn.require(f"(not {overlap}) | ({alike})", ValueError, "these views overlap: assign a .copy() of the source")
    ahead = f"(distance({target.pointer}, {value.pointer}) > 0) == ({target.strides[0]} > 0)"
    fn.program.call_library(fn, "copy", target, value, Scalar("b", fn.let("b", f"{overlap} & ({ahead})")))


def _span(fn: Function, array: Array) -> tuple[str, str]:
    """The first byte of a view and the byte after its last, as offsets."""
    low = fn.let("i", f"distance({array.pointer}, run_p)")
    high = fn.let("i", f"{low} + {array.kind.dtype.itemsize}")
    for extent, stride in zip(array.shape, array.strides, strict=True):
        reach = fn.let("i", f"({extent} - 1) * {stride}")
        low = fn.let("i", f"{low} + select_i({stride} < 0, {reach}, 0)")
        high = fn.let("i", f"{high} + select_i({stride} < 0, 0, {reach})")
    return low, high


def attribute(fn: Function, array: Array, name: str) -> Value:
    dtype = array.kind.dtype
    if name in (dtype.names or ()):
        return read(fn, select_field(fn, array, name))
    if name == "shape":
        return Tuple(tuple, tuple(length(array, axis) for axis in range(array.kind.ndim)))
    if name == "size":
        return Scalar("i", fn.let("i", " * ".join(array.shape) or "1"), array.ready)
    if name in ("ndim", "itemsize"):
        return constant(array.kind.ndim if name == "ndim" else dtype.itemsize)
    if name == "dtype":
        return Static(dtype)
    raise Refusal(f"{describe(array.kind)} has no attribute {name!r} in a kernel")


def as_dtype(value: Value) -> np.dtype[np.generic]:
    try:
        if isinstance(value, Static):
            return np.dtype(value.value)
    except TypeError:
        pass
    raise Refusal(f"{describe(value.kind)} is not a dtype")
