"""Rewriting statements."""

import ast
from collections.abc import Sequence
from functools import partial

from costsim.errors import KernelError
from costsim.trace import allocation, arithmetic, arrays, calls
from costsim.trace.expressions import bind, condition, evaluate, indices
from costsim.trace.function import DeadEnd, Function, flag_of
from costsim.trace.iteration import iterate
from costsim.trace.loops import write_loop
from costsim.trace.values import NONE, Array, Refusal, Static, Tuple, Value, describe


def write_body(fn: Function, body: Sequence[ast.stmt]) -> bool:
    """Rewrite statements on the present path, and say whether control reaches their end.

    An error only ends its path, for it may be due to a guess that the other paths will correct.
    """
    for node in body:
        fn.line = node.lineno
        fn.naming = ""
        path, size = fn.path, len(fn.path.block.body)
        try:
            if not _statement(fn, node):
                return False
        except DeadEnd:
            return False
        except (Refusal, KernelError) as error:
            located = error if isinstance(error, KernelError) else KernelError(fn.place.explain(str(error)))
            fn.error = fn.error or located
            del path.block.body[size:]
            return False
    return True


def _statement(fn: Function, node: ast.stmt) -> bool:
    match node:
        case ast.If():
            return _if(fn, node.test, node.body, node.orelse)
        case ast.While():
            return write_loop(fn, node, partial(condition, fn, node.test), write_body)
        case ast.For():
            return iterate(fn, node, partial(assign, fn, node.target), write_body)
        case ast.Return():
            calls.write_return(fn, evaluate(fn, node.value) if node.value else NONE)
            return False
        case ast.Break():
            fn.loops[-1].breaks.append(fn.jump("break"))
            return False
        case ast.Continue():
            fn.loops[-1].continues.append(fn.jump("continue"))
            return False
        case ast.Raise(exc=ast.expr() as error, cause=None):
            _raise(fn, error)
            return False
        case ast.Assert():
            failure = ast.Call(ast.Name("AssertionError"), [node.msg or ast.Constant("assertion failed")], [])
            return _if(fn, node.test, [], [ast.fix_missing_locations(ast.copy_location(ast.Raise(failure), node))])
    _simple(fn, node)
    if fn.allocations:
        allocation.sweep(fn, fn.path.variables.values())
    return True


def _simple(fn: Function, node: ast.stmt) -> None:
    match node:
        case ast.Assign(targets=targets, value=source):
            _assignment(fn, targets, source)
        case ast.AnnAssign(target=target, value=source):
            if source:
                _assignment(fn, [target], source)
        case ast.AugAssign():
            _update(fn, node)
        case ast.Expr():
            evaluate(fn, node.value)
        case ast.Delete() if all(isinstance(target, ast.Name) for target in node.targets):
            for name in map(ast.unparse, node.targets):
                fn.path.variables.pop(name, None)
                fn.path.variables.pop(flag_of(name), None)
            fn.allocations += 1
        case ast.Pass():
            pass
        case _:
            raise Refusal(f"kernels do not support `{ast.unparse(node).splitlines()[0]}`")


def _assignment(fn: Function, targets: list[ast.expr], source: ast.expr) -> None:
    fn.naming = targets[0].id if isinstance(targets[0], ast.Name) else ""
    first_binding = fn.naming and fn.naming not in fn.path.variables and not fn.allocations
    value = evaluate(fn, source)
    if first_binding and fn.allocations == 1 and isinstance(source, ast.Call) and isinstance(value, Array):
        fn.allocations = 0  # nothing was dropped, so there is nothing to sweep
    for target in targets:
        assign(fn, target, value)


def assign(fn: Function, target: ast.expr, value: Value) -> None:
    if isinstance(target, ast.Name):
        bind(fn, target.id, value)
    elif isinstance(target, ast.Tuple | ast.List):
        if not isinstance(value, Tuple) or len(value.items) != len(target.elts):
            raise Refusal(f"cannot unpack {describe(value.kind)} into {len(target.elts)} names")
        for part, item in zip(target.elts, value.items, strict=True):
            assign(fn, part, item)
    else:
        arrays.write(fn, _destination(fn, target), value)


def _destination(fn: Function, target: ast.expr) -> Array:
    if not isinstance(target, ast.Subscript | ast.Attribute):
        raise Refusal(f"kernels cannot assign to `{ast.unparse(target)}`")
    owner = evaluate(fn, target.value)
    if not isinstance(owner, Array):
        raise Refusal(f"{describe(owner.kind)} cannot be changed: keep changing state in an array or a record")
    if isinstance(target, ast.Attribute):
        return arrays.select_field(fn, owner, target.attr)
    return arrays.view(fn, owner, indices(fn, target.slice))


def _update(fn: Function, node: ast.AugAssign) -> None:
    combine = partial(arithmetic.binary, fn, arithmetic.SYMBOLS[type(node.op)])
    if isinstance(node.target, ast.Name):
        bind(fn, node.target.id, combine(evaluate(fn, node.target), evaluate(fn, node.value)))
    else:
        destination = _destination(fn, node.target)
        arrays.write(fn, destination, combine(arrays.read(fn, destination), evaluate(fn, node.value)))


def _if(fn: Function, test: ast.expr, *bodies: list[ast.stmt]) -> bool:
    block = fn.path.block
    start = block.open()
    ends = []
    for paths, body in zip(condition(fn, test), bodies, strict=True):
        if not body:
            ends += paths
        elif path := fn.gather(paths, block, start):
            fn.path = path
            if write_body(fn, body):
                ends.append(fn.path)
    if joined := fn.join(ends, block):
        fn.path = joined
    return joined is not None


def _raise(fn: Function, node: ast.expr) -> None:
    parts = [evaluate(fn, part) for part in ([node.func, *node.args] if isinstance(node, ast.Call) else [node])]
    match parts:
        case [Static(type() as error), *rest] if issubclass(error, Exception) and len(rest) <= 1:
            text = rest[0].value if rest and isinstance(rest[0], Static) else None if rest else error.__name__
            if isinstance(text, str):
                fn.require("False", error, text.replace("{", "{{").replace("}", "}}"))
                calls.write_exit(fn)
                return
    raise Refusal('a kernel can raise only an exception with constant text, as in `raise ValueError("text")`')
