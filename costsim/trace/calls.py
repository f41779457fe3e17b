"""How generated functions take arguments and return results.

Each takes `run_p`, the start of the arena. A tuple is passed as a pointer to a box of its atoms. A result of one
atom is returned; a longer one is put in the box `out_p`. Traced functions pass the core's registers both ways.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from costsim.trace import allocation
from costsim.trace.function import DeadEnd, Function
from costsim.trace.tracer import FIND_STATE, REGISTER_CODES, REGISTERS
from costsim.trace.values import (
    Array,
    Refusal,
    Scalar,
    Tuple,
    TupleKind,
    Value,
    assemble,
    atoms,
    codes,
    unify,
    walk,
)

if TYPE_CHECKING:
    from costsim.trace.program import Variant


def result_codes(variant: "Variant") -> str:
    own = "" if variant.returns is None else codes(variant.returns, variant.traced)
    return REGISTER_CODES * variant.traced + own


def write_header(fn: Function) -> None:
    variant = fn.variant
    results = result_codes(variant)
    parameters = ["run_p"] + ["out_p"] * (len(results) > 1) + REGISTERS * fn.traced
    boxes = []
    for parameter, kind in zip(fn.source.signature.parameters.values(), variant.kinds, strict=True):
        type_codes = codes(kind, fn.traced)
        if isinstance(kind, TupleKind) and type_codes:
            parameters.append(fn.variable("p", parameter.name))
            boxes.append(len(parameters) - 1)
            names = fn.peek(parameters[-1], type_codes)
            value = assemble(kind, iter(names), fn.traced, (parameters[-1], 0))
        else:
            names = [fn.variable(code, parameter.name) for code in type_codes]
            parameters += names
            value = assemble(kind, iter(names), fn.traced)
        fn.path.bind(parameter.name, value)
        fn.borrowed.update(names)
    returned = results if len(results) == 1 else "i"
    inline = {True: "always", False: "never", None: "maybe"}[variant.kernel.inline]
    fn.root.header = f"def {variant.name}({', '.join(parameters)}) -> ({returned!r}, {inline!r}, {boxes}):"
    allocation.set_mark(fn)
    fn.root.assign(*FIND_STATE)
    # Numba renames a variable that is assigned in a block which every path passes, such as a loop's only exit, and
    # misreads the loop's later lines. With a second way out, no block is one.
    fn.path.block = fn.root.open("if rarely(False):")
    write_exit(fn)
    fn.path.block = fn.root


def write_return(fn: Function, value: Value) -> None:
    variant = fn.variant
    try:
        kind = value.kind if variant.returns is None else unify(variant.returns, value.kind)
    except Refusal as refusal:
        raise Refusal(f"the kernel returns {refusal}") from None
    if kind != variant.returns:
        variant.returns = kind
        fn.settled = False
    allocation.sweep(fn, [value])
    fn.tracer.flush()
    results = REGISTERS * fn.traced + atoms(fn.widen(value, kind), fn.traced)
    if len(results) == 1:
        fn.do(f"return {results[0]}")
    else:
        fn.put("out_p", result_codes(variant), results)
        fn.do("return 0")


def write_exit(fn: Function) -> None:
    """End a path that has already failed."""
    results = result_codes(fn.variant)
    fn.do(f"return get_{results if len(results) == 1 else 'i'}(run_p, 0)")


def write_call(fn: Function, callee: "Variant", args: Sequence[Value]) -> Value:
    traced = callee.traced
    fn.callees.append(callee)
    if callee.unfinished:
        fn.program.recursive = True
        message = "the recursion is too deep for the stack"
        fn.require("stack_has_room(run_p)", RecursionError, message)
        fn.tracer.loop_top([], brief=False)
    passed = []
    for arg in args:
        contents = atoms(arg, traced)
        if isinstance(arg, Tuple) and contents:
            home = arg.home if traced == fn.traced else None
            contents = [f"step({home[0]}, {home[1]}, 1)" if home else fn.box(codes(arg.kind, traced), contents)]
        passed += contents
    if traced:
        if callee.unfinished or not callee.kernel.inline:
            fn.tracer.call(sum(1 for arg in args if atoms(arg, traced)), recursive=callee.unfinished)
        fn.tracer.flush()
    results = result_codes(callee)
    out = [fn.box(results)] if len(results) > 1 else []
    call = f"{callee.name}({', '.join(['run_p', *out, *REGISTERS * traced, *passed])})"
    received = [fn.variable(results)] if len(results) == 1 else []
    fn.do(f"{received[0]} = {call}" if received else call)
    if callee.returns is None:
        write_exit(fn)
        raise DeadEnd
    source = iter(fn.get(out[0], results) if out else received)
    for register in REGISTERS * traced:
        fn.path.block.assign(register, next(source))
    value = assemble(callee.returns, source, traced)
    if (callee.owns or callee.unfinished) and any(isinstance(part, Array) for part in walk(value)):
        allocation.note_allocation(fn)
    return value


def write_callback(fn: Function, callback: Scalar, args: Tuple, number: int) -> Value:
    """The host finds the number of the call site in the box, then the arguments, and leaves its answer there."""
    type_codes = "i" + codes(args.kind, False)
    box = fn.box(type_codes, [str(number), *atoms(args, False)])
    fn.tracer.call(len(args.items))
    fn.do(f"call_out({callback.atom}, {box})")
    return Scalar("i", fn.get(box, "i")[0])
