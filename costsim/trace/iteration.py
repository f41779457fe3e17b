"""What a `for` loop can run over: anything with a length and an item at each position."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce

from costsim.trace import arithmetic, arrays
from costsim.trace.builtin import range_parts
from costsim.trace.expressions import LOOP_SUBJECTS, Arms, branch, evaluate
from costsim.trace.function import Function
from costsim.trace.loops import BodyWriter, write_loop
from costsim.trace.values import Array, Refusal, Scalar, Static, Tuple, Value, constant, describe


@dataclass(frozen=True)
class Series:
    length: Scalar
    item: Callable[[str], Value]  # from the atom of a position


def iterate(fn: Function, node: ast.For, assign: Callable[[Value], None], write_body: BodyWriter) -> bool:
    held: list[Value] = []
    series = _series(fn, node.iter, held)
    counter, subject = f"%counter{len(fn.loops)}", f"%subject{len(fn.loops)}"
    fn.path.variables[subject] = Tuple(tuple, tuple(held))  # keeps its arrays alive
    fn.path.variables[counter] = Scalar("i", "0")

    def test() -> Arms:
        position = fn.path.variables[counter]
        assert isinstance(position, Scalar)
        more = arithmetic.result(fn, "b", f"{position.atom} < {series.length.atom}", "compare", series.length)
        entering, leaving = branch(fn, more)
        fn.path = entering[0]
        fn.path.variables[counter] = arithmetic.result(fn, "i", f"{position.atom} + 1", "offset")
        assign(series.item(position.atom))
        return entering, leaving

    continues = write_loop(fn, node, test, write_body, counter)
    for name in (counter, subject):
        fn.path.variables.pop(name, None)
    return continues


def _series(fn: Function, node: ast.expr, held: list[Value]) -> Series:
    callee = evaluate(fn, node.func) if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else None
    if isinstance(node, ast.Call) and callee in LOOP_SUBJECTS:
        keywords = {keyword.arg: evaluate(fn, keyword.value) for keyword in node.keywords}
        if callee == Static(range) and not keywords:
            start, step, length = range_parts(fn, *(evaluate(fn, arg) for arg in node.args))
            return Series(
                length, lambda at: Scalar("i", fn.let("i", f"{start.atom} + {at} * {step.atom}"), start.ready)
            )
        if callee == Static(zip) and node.args and keywords.keys() <= {"strict"}:
            return _zip(fn, [_series(fn, arg, held) for arg in node.args], keywords.get("strict", constant(False)))
        if callee == Static(enumerate) and len(node.args) in (1, 2) and keywords.keys() <= {"start"}:
            inner = _series(fn, node.args[0], held)
            given = evaluate(fn, node.args[1]) if node.args[1:] else keywords.get("start", constant(0))
            first = arithmetic.integer(fn, given, "the start")
            count = Series(inner.length, lambda at: Scalar("i", fn.let("i", f"{first.atom} + {at}"), first.ready))
            return Series(inner.length, lambda at: Tuple(tuple, (count.item(at), inner.item(at))))
        if callee == Static(reversed) and len(node.args) == 1 and not keywords:
            inner = _series(fn, node.args[0], held)
            return Series(inner.length, lambda at: inner.item(fn.let("i", f"{inner.length.atom} - 1 - {at}")))
        raise Refusal(f"wrong arguments in `{ast.unparse(node)}`")
    array = evaluate(fn, node)
    if not isinstance(array, Array) or not array.kind.ndim:
        raise Refusal(f"a `for` loop runs over a range or an array, not {describe(array.kind)}")
    held.append(array)
    return Series(arrays.length(array), lambda at: arrays.read(fn, arrays.view(fn, array, [Scalar("i", at)], True)))


def _zip(fn: Function, parts: list[Series], strict: Value) -> Series:
    lengths = [part.length for part in parts]
    if arithmetic.number(strict).constant:
        for other in lengths[1:]:
            message = "zip() was given lengths {} and {}"
            fn.require(f"{lengths[0].atom} == {other.atom}", ValueError, message, lengths[0].atom, other.atom)
    shortest = reduce(partial(arithmetic.extreme, fn, "<"), lengths)
    return Series(shortest, lambda at: Tuple(tuple, tuple(part.item(at) for part in parts)))
