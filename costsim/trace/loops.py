"""Rewriting a loop: the variables it carries round, its exits, and its checks for a full window or a stop."""

import ast
from collections.abc import Callable, Sequence

from costsim.trace.expressions import Arms
from costsim.trace.function import ASSIGNED, Function, Loop, Path, common_kind, flag_of
from costsim.trace.values import Clash, assemble, atoms, codes, walk

BodyWriter = Callable[[Function, Sequence[ast.stmt]], bool]


def write_loop(
    fn: Function,
    node: ast.For | ast.While,
    test: Callable[[], Arms],
    write_body: BodyWriter,
    counter: str = "",
) -> bool:
    """Write a loop that runs while `test` holds, and say whether control gets past it."""
    assigned = [part.id for part in ast.walk(node) if isinstance(part, ast.Name) and not isinstance(part.ctx, ast.Load)]
    entry, block = fn.path, fn.path.block
    deletes = any(isinstance(part, ast.Delete) for part in ast.walk(node))
    flags = [flag for flag in map(flag_of, assigned) if deletes or entry.variables.get(flag) != ASSIGNED]
    names = list(dict.fromkeys(assigned + flags + [counter] * bool(counter)))
    start = block.open()
    fn.tracer.flush()
    _learn(fn, node, names, [entry])
    head = _carry(fn, node, entry)
    fn.path = entry.fork(block.open("while True:"))
    fn.path.variables.update(head.variables)
    carried = [value for name, value in head.variables.items() if name in entry.variables and name != counter]
    readies = [part.ready for value in carried if not isinstance(value, Clash) for part in walk(value)]
    fn.tracer.loop_top(readies, _is_brief(fn, node))

    loop = Loop()
    inside = fn.path.block
    top = inside.open()
    entering, leaving = test()
    finished = []
    for fn.path in leaving:
        finished.append(fn.jump("break"))
    fn.loops.append(loop)
    try:
        if path := fn.gather(entering, inside, top):
            fn.path = path
            if write_body(fn, node.body):
                loop.continues.append(fn.jump("continue"))
    finally:
        fn.loops.pop()
    fn.line = node.lineno
    if _learn(fn, node, names, loop.continues):
        fn.settled = False
    else:
        for path in loop.continues:
            _go_round(fn, node, path, head)

    if node.orelse and (path := fn.gather(finished, block, start, adjacent=False)):
        fn.path = path
        finished = [fn.path] if write_body(fn, node.orelse) else []
    if after := fn.join(finished + loop.breaks, block):
        fn.path = after
    return after is not None


def _learn(fn: Function, node: ast.stmt, names: list[str], paths: list[Path]) -> bool:
    """Widen the kinds that the loop's variables have at its top, and say whether any changed."""
    kinds = fn.variant.loop_kinds.setdefault(node, {})
    before = dict(kinds)
    for name in names:
        if values := [path.variables[name] for path in paths if name in path.variables]:
            kinds[name] = common_kind(values, kinds.get(name))
    return kinds != before


def _carry(fn: Function, node: ast.stmt, entry: Path) -> Path:
    """New variables for all that the loop assigns, set to their values on entry."""
    head = Path(entry.block, {})
    for name, kind in fn.variant.loop_kinds[node].items():
        if isinstance(kind, Clash):
            head.variables[name] = kind
            continue
        variables = [fn.variable(code, name) for code in codes(kind, fn.traced)]
        for variable, atom in zip(variables, fn.atoms_on(entry, name, kind), strict=True):
            entry.block.assign(variable, atom)
        head.variables[name] = assemble(kind, iter(variables), fn.traced)
    return head


def _go_round(fn: Function, node: ast.stmt, path: Path, head: Path) -> None:
    fn.path = path
    fn.tracer.flush(repeats=True)
    copies: dict[str, str] = {}
    for name, value in head.variables.items():
        if not isinstance(value, Clash):
            copies.update(zip(atoms(value, fn.traced), fn.atoms_on(path, name, value.kind), strict=True))
    # The copies happen at once: one may read what another overwrites.
    changed = {target: atom for target, atom in copies.items() if target != atom}
    saved = {target: fn.let(target[-1], atom) if atom in changed else atom for target, atom in changed.items()}
    for target, atom in saved.items():
        path.block.assign(target, atom)


def _is_brief(fn: Function, node: ast.For | ast.While) -> bool:
    """Whether a native build can do without a check for Ctrl-C here, which would keep LLVM from vectorising."""
    innermost = not any(isinstance(part, ast.For | ast.While) and part is not node for part in ast.walk(node))
    return innermost and (isinstance(node, ast.For) or not fn.checked)
