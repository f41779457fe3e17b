"""One generated function while it is being written: its variables, its open paths and their joins."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import TYPE_CHECKING, Any

from costsim.errors import KernelError
from costsim.trace.code import Block
from costsim.trace.source import Place, lift
from costsim.trace.tracer import TRACERS, Segment
from costsim.trace.values import (
    NONE,
    ZEROS,
    Array,
    ArrayKind,
    Clash,
    Kind,
    Refusal,
    Scalar,
    Tuple,
    TupleKind,
    Value,
    assemble,
    atoms,
    box_size,
    codes,
    unify,
)

if TYPE_CHECKING:
    from costsim.trace.program import Program, Variant


class DeadEnd(Exception):
    """This path calls a kernel that is not (yet) known to return."""


ASSIGNED = Scalar("b", "True")


def flag_of(name: str) -> str:
    """The rewriter's own variable that tells whether one of the kernel's has been assigned."""
    return f"{name}?"


@dataclass
class Path:
    """A point that control can reach: where its next line goes, and what the kernel's variables hold there."""

    block: Block
    variables: dict[str, Value | Clash]
    segment: Segment = field(default_factory=Segment)

    def bind(self, name: str, value: Value) -> None:
        self.variables[name], self.variables[flag_of(name)] = value, ASSIGNED

    def fork(self, block: Block) -> "Path":
        return Path(block, dict(self.variables), self.segment.copy())


@dataclass
class Loop:
    continues: list[Path] = field(default_factory=list)
    breaks: list[Path] = field(default_factory=list)


class Function:
    def __init__(self, program: "Program", variant: "Variant") -> None:
        self.program = program
        self.variant = variant
        self.source = variant.kernel.source
        self.traced = variant.traced
        self.checked = variant.traced or variant.kernel.checked
        self.line = self.source.tree.lineno
        self.root = Block()
        self.path = Path(self.root, {})
        self.tracer = TRACERS[variant.build](self)
        self.loops: list[Loop] = []
        self.callees: list[Variant] = []
        self.borrowed: set[str] = set()  # atoms of the arguments, whose arrays the caller keeps alive
        self.allocations = 0  # since the last sweep
        self.naming = ""  # the variable that the present statement assigns
        self.settled = True  # False once a guess about a loop or a recursive call has proved wrong
        self.error: KernelError | None = None
        self._numbers = itertools.count(1)

    @property
    def place(self) -> Place:
        return self.variant.place or self.source.place(self.line, self.variant.phase)

    def variable(self, code: str, name: str = "t") -> str:
        stem = name if name.isascii() and name.isidentifier() else "t"
        return f"{stem}_{next(self._numbers)}_{code}"

    def let(self, code: str, expression: str) -> str:
        """A new variable holding an expression that has no effect."""
        target = self.variable(code)
        self.path.block.assign(target, expression)
        return target

    def do(self, text: str) -> None:
        self.path.block.add(text)

    def fault(self, error: type[BaseException], message: str) -> str:
        """The arguments by which an instruction reports an error. `message` may hold two `{}` for numbers."""
        return f"run_p, {self.program.fault(error, message, self.place)}"

    def require(self, condition: str, error: type[BaseException], message: str, a: str = "0", b: str = "0") -> None:
        self.do(f"require({condition}, {self.fault(error, message)}, {a}, {b})")

    def outside(self, getter: Callable[[], Any], missing: str) -> Value:
        """Read a global or an attribute of one, and note that the generated code depends on it."""
        try:
            thing = getter()
        except (KeyError, AttributeError, ValueError):
            raise Refusal(missing) from None
        self.program.dependencies.append((getter, thing))
        return lift(thing)

    def box(self, type_codes: str, contents: Sequence[str] = ()) -> str:
        """Room on the stack for some atoms."""
        box = self.let("p", f"box_{box_size(type_codes)}()")
        if contents:
            self.put(box, type_codes, contents)
        return box

    def put(self, box: str, type_codes: str, contents: Sequence[str]) -> None:
        for at, atom in enumerate(contents):
            self.do(f"put_{type_codes[at]}({box}, {box_size(type_codes[:at])}, {atom})")

    def peek(self, box: str, type_codes: str) -> list[str]:
        """Atoms that read a box anew at each use, which spares registers. The box must not change."""
        return [f"get_{code}({box}, {box_size(type_codes[:at])})" for at, code in enumerate(type_codes)]

    def get(self, box: str, type_codes: str) -> list[str]:
        return list(map(self.let, type_codes, self.peek(box, type_codes)))

    def widen(self, value: Value, kind: Kind) -> Value:
        """The same value as one of a kind that `unify` gave."""
        if value.kind == kind:
            return value
        if isinstance(value, Scalar) and isinstance(kind, str):
            return Scalar(kind, self.let(kind, f"convert_{value.kind}_{kind}({value.atom})"), value.ready)
        if isinstance(value, Array) and isinstance(kind, ArrayKind):
            return replace(value, kind=kind)
        assert isinstance(value, Tuple) and isinstance(kind, TupleKind)
        return Tuple(value.cls, tuple(map(self.widen, value.items, kind.items)))

    def atoms_on(self, path: Path, name: str, kind: Kind) -> list[str]:
        """The atoms of a variable at the end of a path; zeros if it was never assigned there."""
        self.path = path
        value = path.variables.get(name)
        if value is None or isinstance(value, Clash):
            return [ZEROS[code] for code in codes(kind, self.traced)]
        return atoms(self.widen(value, kind), self.traced)

    def join(self, paths: Sequence[Path], block: Block) -> Path | None:
        """Where `paths` meet, which is at the end of `block`."""
        if len(paths) <= 1:
            return replace(paths[0], block=block) if paths else None
        for self.path in paths:
            self.tracer.flush()
        names = dict.fromkeys(name for path in paths for name in path.variables)
        return Path(block, {name: self._join_variable(name, paths) for name in names})

    def _join_variable(self, name: str, paths: Sequence[Path]) -> Value | Clash:
        values = [path.variables.get(name) for path in paths]
        if values[0] is not None and all(value is values[0] for value in values):
            return values[0]
        kind = common_kind(value for value in values if value is not None)
        if isinstance(kind, Clash):
            return kind
        columns = zip(*(self.atoms_on(path, name, kind) for path in paths), strict=True)
        joined = []
        for code, column in zip(codes(kind, self.traced), columns, strict=True):
            joined.append(column[0] if len(set(column)) == 1 else self.variable(code, name))
            if len(set(column)) > 1:
                for path, atom in zip(paths, column, strict=True):
                    path.block.assign(joined[-1], atom)
        return assemble(kind, iter(joined), self.traced)

    def gather(self, paths: Sequence[Path], block: Block, start: Block, adjacent: bool = True) -> Path | None:
        """One path that continues only `paths`, of the several that end in `block`. `start` precedes them all.

        Python has no goto, so they raise a flag, which LLVM turns back into jumps.
        """
        if not paths or (len(paths) == 1 and adjacent):
            return paths[0] if paths else None
        flag = self.variable("b", "arrived")
        start.assign(flag, "False")
        for path in paths:
            path.block.assign(flag, "True")
        return self.join(paths, block.open(f"if {flag}:"))

    def jump(self, keyword: str) -> Path:
        """End the present path with `break` or `continue`, leaving room before it for the join's copies."""
        path = self.path.fork(self.path.block.open())
        self.do(keyword)
        return path

    def take(self, name: str) -> Value:
        """Remove one of the rewriter's own variables, which carried a result across a join."""
        value = self.path.variables.pop(name, NONE)
        if isinstance(value, Clash):
            raise Refusal(f"the result is {value.reason}")
        return value


def common_kind(values: Iterable[Value | Clash], known: Kind | Clash | None = None) -> Kind | Clash:
    kinds = [value if isinstance(value, Clash) else value.kind for value in values]
    if known is not None:
        kinds.insert(0, known)
    for kind in kinds:
        if isinstance(kind, Clash):
            return kind
    try:
        return reduce(unify, kinds)  # type: ignore[arg-type]
    except Refusal as refusal:
        return Clash(str(refusal))
