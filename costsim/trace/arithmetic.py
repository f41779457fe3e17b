"""Operators on numbers: what each computes, and which cost rule it follows."""

import ast
import operator
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from costsim.trace.function import Function
from costsim.trace.primitives import Fixed
from costsim.trace.values import (
    Array,
    Refusal,
    Scalar,
    Static,
    Value,
    constant,
    describe,
    element_code,
    unify,
)

SYMBOLS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**",
    ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.MatMult: "@",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
}  # fmt: skip
FOLDS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "//": operator.floordiv,
    "%": operator.mod, "**": operator.pow, "<<": operator.lshift, ">>": operator.rshift, "&": operator.and_,
    "|": operator.or_, "^": operator.xor, "==": operator.eq, "!=": operator.ne, "<": operator.lt,
    "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip


def number(value: Value) -> Scalar:
    if isinstance(value, Static) and isinstance(value.value, int):
        return constant(int(value.value))
    if isinstance(value, Scalar) and value.kind != "p":
        return value
    advice = ": operations on whole arrays are not supported, so write the loop" if isinstance(value, Array) else ""
    raise Refusal(f"expected a number, not {describe(value.kind)}{advice}")


def integer(fn: Function, value: Value, role: str) -> Scalar:
    scalar = number(value)
    if scalar.kind in "sf":
        raise Refusal(f"{role} must be an integer, not a float")
    return convert(fn, scalar, "i")


def convert(fn: Function, value: Scalar, code: str) -> Scalar:
    if value.kind == code:
        return value
    if value.constant is not None and (code in "bf" or (code == "i" and abs(value.constant) < 1 << 63)):
        return constant({"b": bool, "i": int, "f": float}[code](value.constant))
    if value.constant is not None or {value.kind, code} == {"i", "u"}:
        rule = "free"
    else:
        rule = "compare" if code == "b" else "flag" if value.kind == "b" else "float"
    return result(fn, code, f"convert_{value.kind}_{code}({value.atom})", rule, value)


def cast(fn: Function, value: Scalar, dtype: np.dtype[Any]) -> Scalar:
    """`np.int32(x)` and the like."""
    code = element_code(dtype)
    wide = convert(fn, value, code)
    if code == "i" and dtype.itemsize < 8:
        return result(fn, code, f"narrow_{dtype.str[1:]}({wide.atom})", "free", wide)
    return constant(dtype.type(value.constant)) if code == "u" and (value.constant or -1) > 0 else wide


def result(fn: Function, code: str, expression: str, rule: str, *operands: Scalar) -> Scalar:
    return Scalar(code, fn.let(code, expression), fn.tracer.operate(rule, *(item.ready for item in operands)))


def promote(fn: Function, left: Scalar, right: Scalar, least: str = "b") -> tuple[Scalar, Scalar]:
    """Both operands as one type. As in NumPy, a literal does not widen a float32."""
    variables = [item.kind for item in (left, right) if item.constant is None]
    code = "s" if variables == ["s"] else unify(unify(left.kind, right.kind), least)
    assert isinstance(code, str)
    return convert(fn, left, code), convert(fn, right, code)


def _fold(symbol: str, left: Scalar, right: Scalar) -> Scalar | None:
    if left.constant is None or right.constant is None or {left.kind, right.kind} & set("su"):
        return None
    if symbol in ("<<", "**") and abs(right.constant) > 1024:
        return None
    try:
        return constant(FOLDS[symbol](left.constant, right.constant))
    except (ArithmeticError, TypeError, ValueError, Refusal):
        return None  # left for the run, which may never reach it


def binary(fn: Function, symbol: str, first: Value, second: Value) -> Value:
    left, right = number(first), number(second)
    if symbol == "@":
        raise Refusal("`@` is not supported: write the loop")
    if folded := _fold(symbol, left, right):
        fixed = folded.kind == "i" and any(isinstance(item, Static) for item in (first, second))
        return Static(Fixed(folded.constant)) if fixed else folded
    if left.kind == "r":
        return Scalar("r", fn.let("r", f"ready_{FOLDS[symbol].__name__}({left.atom}, {right.atom})"))
    floating = bool({left.kind, right.kind} & set("sf"))
    if floating and symbol in ("<<", ">>", "&", "|", "^"):
        raise Refusal(f"`{symbol}` needs integers, not floats")
    if symbol in ("<<", ">>"):
        return _shift(fn, symbol, left, right)
    if symbol == "**":
        return _power(fn, left, right, floating)
    rule = _rule(symbol, floating, left.constant, right.constant)
    least = "b" if symbol in "&|^" or floating else "f" if symbol == "/" else "i"
    divisor = right.constant
    left, right = promote(fn, left, right, least)
    if symbol in ("/", "//", "%") and not divisor and fn.checked:
        fn.require(f"{right.atom} != 0", ZeroDivisionError, "division by zero")
    expression = f"({left.atom}) {symbol} ({right.atom})"
    if symbol in ("//", "%") and rule == "simple":
        shift, mask = divisor.bit_length() - 1, divisor - 1
        below = f"({left.atom}) & convert_i_{left.kind}({mask})"
        expression = f"shift_right_{left.kind}({left.atom}, {shift})" if symbol == "//" else below
    return result(fn, left.kind, expression, rule, left, right)


def _rule(symbol: str, floating: bool, left: Any, right: Any) -> str:
    if symbol == "/" or floating:
        return "float" if symbol in ("+", "-", "*") else "float_divide"
    known = right if right is not None or symbol not in "+*" else left
    if symbol in "+-":
        return "simple" if known is None else "offset"
    if symbol in "&|^" or (known is not None and known > 0 and known & (known - 1) == 0):
        return "simple"
    return "multiply" if symbol == "*" else "divide" if known is None else "reciprocal"


def _shift(fn: Function, symbol: str, left: Scalar, right: Scalar) -> Scalar:
    left, right = convert(fn, left, "u" if left.kind == "u" else "i"), convert(fn, right, "i")
    if fn.checked and (right.constant is None or right.constant < 0):
        fn.require(f"{right.atom} >= 0", ValueError, "negative shift count")
    name = "shift_left" if symbol == "<<" else "shift_right"
    return result(fn, left.kind, f"{name}_{left.kind}({left.atom}, {right.atom})", "simple", left, right)


def _power(fn: Function, left: Scalar, right: Scalar, floating: bool) -> Value:
    if right.kind == "i" and right.constant in (2, 3, 4):
        return binary(
            fn,
            "*",
            left,
            left if right.constant == 2 else _power(fn, left, constant(right.constant - 1), floating),
        )
    if floating or (right.constant or 0) < 0:
        left, right = convert(fn, left, "f"), convert(fn, right, "f")
        return result(fn, "f", f"math_pow({left.atom}, {right.atom})", "function", left, right)
    return fn.program.call_library(fn, "power", convert(fn, left, "u" if left.kind == "u" else "i"), right)


def compare(fn: Function, symbol: str, left: Scalar, right: Scalar) -> Scalar:
    if left.constant is not None and right.constant is not None:
        return constant(FOLDS[symbol](left.constant, right.constant))
    if {left.kind, right.kind} == {"i", "u"}:  # exact for negative numbers too
        order = f"order_{left.kind}_{right.kind}({left.atom}, {right.atom})"
        return result(fn, "b", f"{order} {symbol} 0", "compare", left, right)
    left, right = promote(fn, left, right)
    return result(fn, "b", f"({left.atom}) {symbol} ({right.atom})", "compare", left, right)


def unary(fn: Function, op: ast.unaryop, value: Scalar) -> Value:
    if isinstance(op, ast.Not) or (isinstance(op, ast.Invert) and value.kind == "b"):
        truth = convert(fn, value, "b")
        if truth.constant is not None:
            return constant(not truth.constant)
        return result(fn, "b", f"not {truth.atom}", "free", truth)
    if isinstance(op, ast.UAdd):
        return value
    if isinstance(op, ast.Invert):
        return binary(fn, "^", value, constant(-1))
    if value.constant is not None and value.kind != "s" and (value.kind != "u" or value.constant == 1 << 63):
        return constant(-value.constant)
    if value.kind in "sf":
        return result(fn, value.kind, f"-{value.atom}", "simple", value)
    return binary(fn, "-", constant(0), value)


def choose(fn: Function, condition: Scalar, if_true: Scalar, if_false: Scalar) -> Scalar:
    """A conditional move."""
    condition = convert(fn, condition, "b")
    if_true, if_false = promote(fn, if_true, if_false)
    expression = f"select_{if_true.kind}({condition.atom}, {if_true.atom}, {if_false.atom})"
    condition = replace(condition, ready=fn.tracer.delay(condition.ready, 1))  # its comparison
    return result(fn, if_true.kind, expression, "simple", condition, if_true, if_false)


def extreme(fn: Function, symbol: str, best: Scalar, other: Scalar) -> Scalar:
    """`min` (for "<") or `max`: as in Python, the earlier of two equals."""
    better = compare(fn, symbol, other, best)
    if better.constant is not None:
        return other if better.constant else best
    return choose(fn, better, other, best)
