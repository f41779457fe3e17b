"""Rewriting expressions and conditions."""

import ast
import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from costsim.trace import arithmetic, arrays, builtin
from costsim.trace.arithmetic import SYMBOLS, convert, number
from costsim.trace.function import ASSIGNED, DeadEnd, Function, Path, flag_of
from costsim.trace.kernel import Kernel
from costsim.trace.source import lift
from costsim.trace.values import Array, Clash, Refusal, Scalar, Static, Tuple, Value, constant, describe

Arms = tuple[list[Path], list[Path]]  # where a condition is true, and where it is false
LOOP_SUBJECTS = tuple(map(Static, (range, enumerate, zip, reversed)))
_RESULT = "%result"


def evaluate(fn: Function, node: ast.expr) -> Value:
    outer, fn.line = fn.line, node.lineno
    value = _evaluate(fn, node)
    fn.line = outer
    return value


def _evaluate(fn: Function, node: ast.expr) -> Value:
    match node:
        case ast.Constant():
            return lift(node.value)
        case ast.Name():
            return _name(fn, node.id)
        case ast.Tuple():
            return Tuple(tuple, tuple(_items(fn, node.elts)))
        case ast.Attribute():
            return _attribute(fn, evaluate(fn, node.value), node.attr)
        case ast.Subscript():
            return _subscript(fn, evaluate(fn, node.value), indices(fn, node.slice))
        case ast.BinOp():
            return arithmetic.binary(fn, SYMBOLS[type(node.op)], evaluate(fn, node.left), evaluate(fn, node.right))
        case ast.UnaryOp():
            operand = evaluate(fn, node.operand)
            return arithmetic.unary(
                fn, node.op, _truth(fn, operand) if isinstance(node.op, ast.Not) else number(operand)
            )
        case ast.Compare(ops=[op], comparators=[right]):
            return _compare(fn, op, evaluate(fn, node.left), evaluate(fn, right))
        case ast.Compare():
            return evaluate(fn, _unchain(node))
        case ast.BoolOp(values=[first, *others]):
            left = evaluate(fn, first)
            rest = others[0] if len(others) == 1 else ast.copy_location(ast.BoolOp(node.op, others), node)
            results: list[Callable[[], Value]] = [partial(evaluate, fn, rest), lambda: left]
            return _either(fn, lambda: branch(fn, left), *(results if isinstance(node.op, ast.And) else results[::-1]))
        case ast.IfExp():
            sides = (partial(evaluate, fn, side) for side in (node.body, node.orelse))
            return _either(fn, partial(condition, fn, node.test), *sides)
        case ast.NamedExpr():
            value = evaluate(fn, node.value)
            bind(fn, node.target.id, value)
            return value
        case ast.Call():
            return _call(fn, node)
    raise Refusal(f"kernels do not support `{ast.unparse(node)}`")


def bind(fn: Function, name: str, value: Value) -> None:
    """Assign a variable. It is then no constant, so that a test of it is a branch, as it is in Python."""
    fn.path.bind(name, _forget(value))


def _forget(value: Value) -> Value:
    if isinstance(value, Tuple):
        return value if value.home else Tuple(value.cls, tuple(map(_forget, value.items)))
    return replace(value, constant=None) if isinstance(value, Scalar) else value


def _name(fn: Function, name: str) -> Value:
    value = fn.path.variables.get(name)
    if isinstance(value, Clash):
        raise Refusal(f"`{name}` is {value.reason}")
    if value is None and fn.source.is_local(name):
        raise Refusal(f"`{name}` is read before it is assigned")
    flag = fn.path.variables.get(flag_of(name))
    if isinstance(flag, Scalar) and flag != ASSIGNED and fn.checked:
        fn.require(flag.atom, UnboundLocalError, f"`{name}` is read before it is assigned")
    return value or fn.outside(fn.source.getter(name), f"`{name}` is not defined")


def _items(fn: Function, nodes: list[ast.expr]) -> list[Value]:
    items: list[Value] = []
    for node in nodes:
        if not isinstance(node, ast.Starred):
            items.append(evaluate(fn, node))
        elif isinstance(value := evaluate(fn, node.value), Tuple):
            items += value.items
        else:
            raise Refusal("only a tuple can be unpacked with `*`")
    return items


def _attribute(fn: Function, owner: Value, name: str) -> Value:
    missing = f"{describe(owner.kind)} has no attribute {name!r}"
    match owner:
        case Array():
            return arrays.attribute(fn, owner, name)
        case Tuple() if name in (fields := getattr(owner.cls, "_fields", ())):
            return owner.items[fields.index(name)]
        case Tuple():
            member = fn.outside(partial(getattr, owner.cls, name), missing)
            if isinstance(member, Static) and isinstance(member.value, property):
                return _invoke(fn, Static(member.value.fget), [owner], {})
            return member
        case Static():
            return fn.outside(partial(getattr, owner.value, name), missing)
    raise Refusal(missing)


def indices(fn: Function, node: ast.expr) -> list[arrays.Index]:
    result: list[arrays.Index] = []
    for part in node.elts if isinstance(node, ast.Tuple) else [node]:
        if isinstance(part, ast.Slice):
            bounds = (evaluate(fn, bound) if bound else None for bound in (part.lower, part.upper, part.step))
            result.append(arrays.Slice(*bounds))
        else:
            value = evaluate(fn, part)
            result += value.items if isinstance(value, Tuple) else [value]
    return result


def _subscript(fn: Function, owner: Value, index: list[arrays.Index]) -> Value:
    if isinstance(owner, Array):
        return arrays.read(fn, arrays.view(fn, owner, index))
    if not isinstance(owner, Tuple):
        raise Refusal(f"{describe(owner.kind)} cannot be indexed")
    position = None if len(index) != 1 or isinstance(index[0], arrays.Slice) else number(index[0]).constant
    if not isinstance(position, int):
        raise Refusal("a tuple's index must be a constant: use an array")
    if not -len(owner.items) <= position < len(owner.items):
        raise Refusal(f"{describe(owner.kind)} has no item {position}")
    return owner.items[position]


def _compare(fn: Function, op: ast.cmpop, left: Value, right: Value) -> Value:
    negated = isinstance(op, ast.NotEq | ast.IsNot | ast.NotIn)
    if isinstance(op, ast.In | ast.NotIn):
        if not isinstance(right, Tuple):
            raise Refusal("`in` needs a tuple: to search an array, write the loop")
        found: Value = constant(False)
        for item in right.items:
            found = arithmetic.binary(fn, "|", found, _compare(fn, ast.Eq(), left, item))
        return arithmetic.unary(fn, ast.Not(), number(found)) if negated else found
    statics = [side.value for side in (left, right) if isinstance(side, Static) and not isinstance(side.value, int)]
    if isinstance(op, ast.Is | ast.IsNot) and not any(isinstance(side, Static) for side in (left, right)):
        raise Refusal("`is` can only test for a compile-time value, such as None")
    if isinstance(op, ast.Is | ast.IsNot) or (statics and isinstance(op, ast.Eq | ast.NotEq)):
        same = left == right
        if len(statics) == 2 and all(side is not None for side in statics) and isinstance(op, ast.Eq | ast.NotEq):
            same = bool(statics[0] == statics[1])  # a dtype equals its scalar type
        return constant(same != negated)
    return arithmetic.compare(fn, SYMBOLS[type(op)], number(left), number(right))


def _unchain(node: ast.Compare) -> ast.expr:
    """`a < b < c` as `a < (t := b) and t < c`."""
    name = f"%{node.lineno}.{node.col_offset}.{len(node.ops)}"
    middle = ast.NamedExpr(ast.Name(name), node.comparators[0])
    halves: list[ast.expr] = [
        ast.Compare(node.left, node.ops[:1], [middle]),
        ast.Compare(ast.Name(name), node.ops[1:], node.comparators[1:]),
    ]
    return ast.fix_missing_locations(ast.copy_location(ast.BoolOp(ast.And(), halves), node))


def _truth(fn: Function, value: Value) -> Scalar:
    if isinstance(value, Static | Tuple):
        return constant(bool(value.value if isinstance(value, Static) else value.items))
    return convert(fn, number(value), "b")


def branch(fn: Function, value: Value, expected: bool = True) -> Arms:
    """Split the present path on a value. `expected` is the outcome that leads into the body of the statement."""
    truth = _truth(fn, value)
    if truth.constant is not None:
        return ([fn.path], []) if truth.constant else ([], [fn.path])
    site = fn.tracer.new_branch()
    before = fn.path
    arms = [before.fork(before.block.open(header)) for header in (f"if {truth.atom}:", "else:")]
    for fn.path, outcome in zip(arms, (True, False), strict=True):
        fn.tracer.branch(site, outcome == expected, truth.ready)
    return arms[:1], arms[1:]


def condition(fn: Function, node: ast.expr, expected: bool = True) -> Arms:
    match node:
        case ast.UnaryOp(op=ast.Not()):
            return condition(fn, node.operand, not expected)[::-1]
        case ast.Compare(ops=[_, _, *_]):
            return condition(fn, _unchain(node), expected)
        case ast.BoolOp():
            order = 1 if isinstance(node.op, ast.And) else -1
            block = fn.path.block
            start = block.open()
            undecided: list[Path] = [fn.path]
            decided: list[Path] = []
            for operand in node.values:
                if path := fn.gather(undecided, block, start):
                    fn.path = path
                    undecided, done = condition(fn, operand, expected)[::order]
                    decided += done
            return (undecided, decided)[::order]  # type: ignore[return-value]
    value = evaluate(fn, node)
    fn.line = node.lineno
    return branch(fn, value, expected)


def _either(fn: Function, test: Callable[[], Arms], *sides: Callable[[], Value]) -> Value:
    block = fn.path.block
    start = block.open()
    ends = []
    for paths, side in zip(test(), sides, strict=True):
        if path := fn.gather(paths, block, start):
            fn.path = path
            try:
                value = side()
            except DeadEnd:
                continue
            fn.path.variables[_RESULT] = value
            ends.append(fn.path)
    joined = fn.join(ends, block)
    if joined is None:
        raise DeadEnd
    fn.path = joined
    return fn.take(_RESULT)


def _call(fn: Function, node: ast.Call) -> Value:
    owner = evaluate(fn, node.func.value) if isinstance(node.func, ast.Attribute) else None
    name = getattr(node.func, "attr", "")
    method: builtin.Handler | None = None
    if isinstance(owner, Array):
        method = builtin.METHODS.get(name)
    elif isinstance(owner, Tuple) and name == "_replace":
        method = _replace
    callee = None if method else _attribute(fn, owner, name) if owner else evaluate(fn, node.func)
    if callee == Static(isinstance):
        raise Refusal("`isinstance` is not supported: give each class a kernel method of the same name")
    if callee in LOOP_SUBJECTS:
        raise Refusal(f"`{ast.unparse(node.func)}` is supported only as the subject of a `for` loop")
    fields = getattr(callee.value, "_fields", ()) if isinstance(callee, Static) else ()
    naming = fn.naming
    args: list[Value] = []
    keywords: dict[str, Value] = {}
    if any(keyword.arg is None for keyword in node.keywords):
        raise Refusal("kernels do not support `**` in calls")
    for arg in node.args:
        fn.naming = fields[len(args)] if len(args) < len(fields) else naming
        args += _items(fn, [arg])
    for keyword in node.keywords:
        fn.naming = str(keyword.arg) if fields else naming
        keywords[str(keyword.arg)] = evaluate(fn, keyword.value)
    fn.naming = naming
    if method and owner:
        return builtin.apply(fn, name, method, [owner, *args], keywords)
    if isinstance(owner, Tuple) and isinstance(inspect.getattr_static(owner.cls, name, None), Kernel):
        args.insert(0, owner)
    assert callee is not None
    return _invoke(fn, callee, args, keywords)


def _invoke(fn: Function, callee: Value, args: list[Value], keywords: dict[str, Value]) -> Value:
    if isinstance(callee, Scalar) and callee.kind == "p" and not keywords:
        return fn.program.call_back(fn, callee, args)
    function = callee.value if isinstance(callee, Static) else None
    if isinstance(function, Kernel):
        return fn.program.call(fn, function, _arguments(function.source.signature, function, args, keywords))
    if isinstance(function, type) and hasattr(function, "_fields"):
        return Tuple(function, tuple(_arguments(inspect.signature(function), function, args, keywords)))
    if handler := builtin.find_handler(function):
        return builtin.apply(fn, describe(callee.kind), handler, args, keywords)
    advice = "decorate it with @costsim.kernel" if inspect.isfunction(function) else "its work could not be traced"
    raise Refusal(f"kernels cannot call {describe(callee.kind)}: {advice}")


def _arguments(signature: inspect.Signature, callee: Any, args: list[Value], keywords: dict[str, Value]) -> list[Value]:
    try:
        given = signature.bind(*args, **keywords).arguments
    except TypeError as error:
        raise Refusal(f"{callee.__name__}(): {error}") from None
    return [
        given[name] if name in given else lift(parameter.default) for name, parameter in signature.parameters.items()
    ]


def _replace(fn: Function, old: Tuple, /, **changes: Value) -> Value:
    fields = getattr(old.cls, "_fields", ())
    if unknown := changes.keys() - set(fields):
        raise Refusal(f"{describe(old.kind)} has no field {min(unknown)!r}")
    return Tuple(old.cls, tuple(changes.get(name, item) for name, item in zip(fields, old.items, strict=True)))
