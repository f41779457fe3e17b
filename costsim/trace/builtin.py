"""The functions of Python, `math` and NumPy that a kernel may call."""

import inspect
import math
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np

from costsim.trace import arithmetic, arrays, primitives
from costsim.trace.allocation import allocate
from costsim.trace.arithmetic import convert, integer, number, result
from costsim.trace.function import Function
from costsim.trace.source import lift
from costsim.trace.values import (
    NONE,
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

Handler = Callable[..., Value]
_FLOAT = Static(np.dtype(np.float64))
_DEFAULT_DTYPES = {"b": np.bool_, "i": np.int64, "u": np.uint64, "s": np.float32, "f": np.float64}


def _array(value: Value, flat: bool = False) -> Array:
    if not isinstance(value, Array) or not value.kind.ndim:
        raise Refusal(f"expected an array, not {describe(value.kind)}")
    if flat and (value.kind.ndim > 1 or value.kind.dtype.names):
        raise Refusal(f"expected a 1-D array of numbers, not {describe(value.kind)}: write the loop")
    return value


def _len(fn: Function, value: Value, /) -> Value:
    return constant(len(value.items)) if isinstance(value, Tuple) else arrays.length(_array(value))


def _extreme(pick: Callable[..., Any], fn: Function, first: Value, /, *others: Value) -> Value:
    if not others and not isinstance(first, Tuple):
        return fn.program.call_library(fn, "extreme", _array(first, flat=True), Static(pick))
    candidates = first.items if isinstance(first, Tuple) and not others else (first, *others)
    return reduce(partial(arithmetic.extreme, fn, "<" if pick is min else ">"), map(number, candidates))


def _abs(fn: Function, value: Value, /) -> Value:
    scalar = number(value)
    if scalar.kind in "bu":
        return scalar
    return result(fn, scalar.kind, f"absolute_{scalar.kind}({scalar.atom})", "simple", scalar)


def _sum(fn: Function, values: Value, /) -> Value:
    array = _array(values, flat=True)
    code = element_code(array.kind.dtype).replace("b", "i")
    return fn.program.call_library(fn, "total", array, convert(fn, constant(0), code))


def _math(name: str, whole: bool, fn: Function, value: Value, /) -> Value:
    scalar = convert(fn, number(value), "f")
    rule = {"sqrt": "float_divide", "floor": "float", "ceil": "float", "roundeven": "float"}.get(name, "function")
    answer = result(fn, "f", f"math_{name}({scalar.atom})", rule, scalar)
    return convert(fn, answer, "i") if whole else answer


def _bits(name: str, fn: Function, word: Value, /) -> Value:
    scalar = integer(fn, word, "a word")
    return result(fn, "i", f"{name}({scalar.atom})", "multiply", scalar)


def _select(fn: Function, condition: Value, if_true: Value, if_false: Value) -> Value:
    return arithmetic.choose(fn, number(condition), number(if_true), number(if_false))


def _isnan(fn: Function, value: Value, /) -> Value:
    return arithmetic.compare(fn, "!=", number(value), number(value))


def _divmod(fn: Function, left: Value, right: Value, /) -> Value:
    return Tuple(tuple, tuple(arithmetic.binary(fn, symbol, left, right) for symbol in ("//", "%")))


def _new(fill: Value | None, fn: Function, shape: Value, dtype: Value = _FLOAT) -> Array:
    array = allocate(fn, shape, arrays.as_dtype(dtype))
    if fill is not None:
        arrays.write(fn, array, fill)
    return array


def _new_like(fill: Value | None, fn: Function, a: Value, dtype: Value = NONE) -> Array:
    shape = arrays.attribute(fn, _array(a), "shape")
    return _new(fill, fn, shape, Static(_array(a).kind.dtype) if dtype == NONE else dtype)


def _full(fn: Function, shape: Value, fill_value: Value, dtype: Value = NONE) -> Value:
    return _new(fill_value, fn, shape, Static(_DEFAULT_DTYPES[number(fill_value).kind]) if dtype == NONE else dtype)


def _full_like(fn: Function, a: Value, fill_value: Value, dtype: Value = NONE) -> Value:
    return _new_like(fill_value, fn, a, dtype)


def _copy(fn: Function, a: Value) -> Array:
    array = _new_like(None, fn, a)
    fn.program.call_library(fn, "copy", array, a, constant(False))
    return array


def _fill(fn: Function, a: Value, value: Value, /) -> Value:
    arrays.write(fn, _array(a), value)
    return NONE


def _sort(fn: Function, a: Value, /) -> Value:
    return fn.program.call_library(fn, "sort", _array(a, flat=True))


def _sorted(fn: Function, a: Value) -> Value:
    array = _copy(fn, a)
    _sort(fn, array)
    return array


def range_parts(fn: Function, *bounds: Value) -> tuple[Scalar, Scalar, Scalar]:
    """The start, step and length of `range(*bounds)`."""
    if not 1 <= len(bounds) <= 3:
        raise Refusal("range takes one to three arguments")
    given = [integer(fn, bound, "a range's bound") for bound in bounds]
    start, stop, step = [constant(0), given[0], constant(1)] if len(given) == 1 else [*given, constant(1)][:3]
    if not step.constant:
        fn.require(f"{step.atom} != 0", ValueError, "the step of a range cannot be zero")
    return (
        start,
        step,
        result(fn, "i", f"range_length({start.atom}, {stop.atom}, {step.atom})", "free", *given),
    )


def _arange(fn: Function, *bounds: Value, dtype: Value = Static(np.int64)) -> Value:  # noqa: B008
    start, step, count = range_parts(fn, *bounds)
    array = _new(None, fn, count, dtype)
    fn.program.call_library(fn, "count_from", array, start, step)
    return array


def _describe_type(function: Callable[[Any], Any], fn: Function, dtype: Value) -> Value:
    return lift(function(arrays.as_dtype(dtype)))


def _cast(dtype: np.dtype[Any], fn: Function, value: Value, /) -> Value:
    if isinstance(value, Static) and dtype.kind == "f" and value.value in ("inf", "-inf", "nan"):
        value = constant(float(value.value))
    return arithmetic.cast(fn, number(value), dtype)


def _instruction(function: Callable[..., Any], fn: Function, *args: Value) -> Value:
    suffix = ""
    if isinstance(args[0], Static) and isinstance(args[1], Array):  # a search of so many words of this size
        suffix = f"_{args[0].value}_{args[1].kind.dtype.itemsize}"
    operands = [arg.pointer if isinstance(arg, Array) else arg.atom if isinstance(arg, Scalar) else number(arg).atom
                for arg in args[bool(suffix) :]]  # fmt: skip
    call = f"{function.__name__}{suffix}({', '.join(operands)})"
    code = primitives.INSTRUCTIONS[function]
    if code:
        return Scalar(code, fn.let(code, call))
    fn.do(call)
    return NONE


METHODS: dict[str, Handler] = {
    "copy": _copy,
    "fill": _fill,
    "sort": _sort,
    "sum": _sum,
    "min": partial(_extreme, min),
    "max": partial(_extreme, max),
}
_FUNCTIONS: dict[Any, Handler] = {
    **{function: METHODS[function.__name__] for function in (min, max, sum, np.min, np.max, np.sum, np.copy)},
    **{getattr(module, name): partial(_math, name, module is math and name in ("floor", "ceil"))
       for module in (math, np) for name in ("sqrt", "exp", "log", "log2", "sin", "cos", "floor", "ceil")},
    **{maker: partial(handler, fill) for name, fill in (("empty", None), ("zeros", constant(0)), ("ones", constant(1)))
       for maker, handler in ((getattr(np, name), _new), (getattr(np, f"{name}_like"), _new_like))},
    **{function: partial(_describe_type, function) for function in (np.dtype, np.iinfo, np.finfo)},
    **{function: partial(_bits, function.__name__) for function in (primitives.popcount, primitives.trailing_zeros)},
    round: partial(_math, "roundeven", True),
    len: _len,
    abs: _abs,
    np.abs: _abs,
    divmod: _divmod,
    math.isnan: _isnan,
    np.isnan: _isnan,
    np.full: _full,
    np.full_like: _full_like,
    np.arange: _arange,
    np.sort: _sorted,
    primitives.select: _select,
}  # fmt: skip


def find_handler(function: Any) -> Handler | None:
    if function in (int, float, bool) or (isinstance(function, type) and issubclass(function, np.generic)):
        return partial(_cast, np.dtype(function))
    if function in primitives.INSTRUCTIONS:
        return partial(_instruction, function)
    return _FUNCTIONS.get(function)


def apply(fn: Function, name: str, handler: Handler, args: list[Value], keywords: dict[str, Value]) -> Value:
    try:
        return handler(fn, *args, **keywords)
    except TypeError:
        try:
            inspect.signature(handler).bind(fn, *args, **keywords)
        except TypeError as error:
            raise Refusal(f"in a kernel, {name}() does not take these arguments: {error}") from None
        raise
