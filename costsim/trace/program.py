"""A kernel and all that it calls, rewritten for given kinds of arguments as one module of scalar Python."""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from costsim.errors import KernelError
from costsim.trace import calls, library
from costsim.trace.function import Function
from costsim.trace.kernel import Kernel
from costsim.trace.source import Place
from costsim.trace.statements import write_body
from costsim.trace.tracer import FAITHFUL, NATIVE, REGISTERS, TRACED, Tables
from costsim.trace.values import NONE, Clash, Kind, Refusal, Scalar, Tuple, TupleKind, Value, box_size, codes

DEFAULT_PHASE = "main"
MAX_NESTING = 64  # of calls; only arguments whose kinds grow without end come near it
MAX_INDENT = 95  # of generated code, which Python limits
_PYTHON_FRAMES = 5000  # the rewriter recurses through every call, statement and expression


@dataclass(eq=False)
class Variant:
    """A kernel for one combination of argument kinds and phase, and what has been learnt about it."""

    name: str
    kernel: Kernel
    kinds: tuple[Kind, ...]
    build: str  # NATIVE, FAITHFUL or TRACED
    phase: str
    place: Place | None  # the user's line, for a library loop
    returns: Kind | None = None
    owns: bool = False  # whether it can hold arrays that it must free
    loop_kinds: dict[object, dict[str, Kind | Clash]] = field(default_factory=dict)
    unfinished: bool = True
    function: Function = field(init=False)

    @property
    def traced(self) -> bool:
        return self.build == TRACED


@dataclass(frozen=True)
class Fault:
    error: type
    message: str
    place: Place


class Program:
    """`predictor` is the branch predictor's kernel, for a traced build."""

    def __init__(self, kernel: Kernel, kinds: tuple[Kind, ...], build: str, predictor: Kernel | None) -> None:
        self.kinds = kinds
        self.predictor = predictor
        self.traced = build == TRACED
        self.dependencies: list[tuple[Callable[[], Any], Any]] = []
        self.faults: dict[Fault, int] = {}
        self.callbacks: list[TupleKind] = []
        self.allocates = self.recursive = self.polls = False
        self.address = 0  # of its entry, once it is compiled
        self._variants: dict[tuple[Any, ...], Variant] = {}
        self._depth = self._count = 0
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _PYTHON_FRAMES))
        self.root = self._variant(kernel, kinds, build, kernel.phase or DEFAULT_PHASE, None)
        self.variants = _reachable(self.root)
        self.tables = Tables([variant.function.tracer for variant in self.variants], kinds)
        self._texts = [self.tables.number(at, each.function.root.render()) for at, each in enumerate(self.variants)]
        self.text = self._render()

    def own_text(self) -> str:
        """The traced functions alone, without the probes, and numbered as if there were none."""
        own = {each.name: text for each, text in zip(self.variants, self._texts, strict=True) if each.traced}
        ranks = {name: str(rank) for rank, name in enumerate(own)}
        return re.sub(r"\bk\d+_(\w+)(?=\()", lambda call: ranks.get(call[0], "") + call[1], "".join(own.values()))

    def is_current(self) -> bool:
        """Whether every global that was read still holds what it did."""
        try:
            return all(
                (now := get()) is then or (type(now) is type(then) and now == then) for get, then in self.dependencies
            )
        except (KeyError, AttributeError, ValueError):
            return False

    def fault(self, error: type[BaseException], message: str, place: Place) -> int:
        return self.faults.setdefault(Fault(error, message, place), len(self.faults) + 1)

    def call(
        self,
        fn: Function,
        kernel: Any,
        args: Sequence[Value],
        untraced: bool = False,
        place: Place | None = None,
    ) -> Value:
        build = NATIVE if untraced else fn.variant.build
        phase = (kernel.phase or fn.variant.phase) if build == TRACED else DEFAULT_PHASE
        place = None if untraced else place or fn.variant.place
        callee = self._variant(kernel, tuple(arg.kind for arg in args), build, phase, place)
        return calls.write_call(fn, callee, args)

    def call_library(self, fn: Function, name: str, *args: Value) -> Value:
        return self.call(fn, getattr(library, name), args, place=fn.place)

    def call_back(self, fn: Function, callback: Scalar, args: list[Value]) -> Value:
        arguments = Tuple(tuple, tuple(args))
        if arguments.kind not in self.callbacks:
            self.callbacks.append(arguments.kind)
        return calls.write_callback(fn, callback, arguments, self.callbacks.index(arguments.kind))

    def _variant(self, kernel: Kernel, kinds: tuple[Kind, ...], build: str, phase: str, place: Place | None) -> Variant:
        key = (kernel, kinds, build, phase, place)
        variant = self._variants.get(key)
        if variant is None:
            if self._depth >= MAX_NESTING:
                raise Refusal(f"calls nest over {MAX_NESTING} deep, not counting recursion with the same types")
            self._count += 1
            name = re.sub(r"\W", "_", kernel.source.name, flags=re.ASCII)
            variant = self._variants[key] = Variant(f"k{self._count}_{name}", *key)
            self._depth += 1
            try:
                self._rewrite(variant)
            except KernelError:
                del self._variants[key]
                raise
            finally:
                self._depth -= 1
        if not variant.unfinished and variant.function.error:
            raise variant.function.error
        return variant

    def _rewrite(self, variant: Variant) -> None:
        """Write a function again and again, until the kinds in its loops and of its result stop growing."""
        tree = variant.kernel.source.tree
        known = len(self._variants)
        while True:
            fn = variant.function = Function(self, variant)
            if tree.args.vararg or tree.args.kwarg:
                raise KernelError(fn.place.explain("kernels cannot take *args or **kwargs"))
            calls.write_header(fn)
            if write_body(fn, tree.body):
                try:
                    calls.write_return(fn, NONE)
                except Refusal as refusal:
                    fn.error = fn.error or KernelError(fn.place.explain(f"{refusal}, by running off its end"))
            if fn.root.depth() > MAX_INDENT:
                fn.line = tree.lineno
                raise KernelError(fn.place.explain("its conditions nest too deeply: move some to another kernel"))
            if fn.settled:
                variant.unfinished = False
                return
            # Callees that call this one back were written against a guess.
            for key, other in list(self._variants.items())[known:]:
                if variant in _reachable(other):
                    del self._variants[key]

    def _render(self) -> str:
        """The functions, and `entry`, whose box holds `run_p`, the arguments, and then room for the result."""
        fn = Function(self, self.root)
        fn.root.header = "def entry(box_p) -> ('i', 'never', []):"
        fn.root.assign("run_p", "get_p(box_p, 0)")
        if self.recursive:
            fn.do("set_stack_floor(run_p)")
        passed, at = [], 8
        for kind in self.kinds:
            type_codes = codes(kind, self.traced)
            home = fn.let("p", f"step(box_p, {at}, 1)")
            passed += [home] if isinstance(kind, TupleKind) and type_codes else fn.get(home, type_codes)
            at += box_size(type_codes)
        results = calls.result_codes(self.root)
        out = f"step(box_p, {at}, 1)"
        registers = ["make_ready(0, 0)", "0", "0"][: len(REGISTERS) * self.traced]
        call = f"{self.root.name}({', '.join(['run_p'] + [out] * (len(results) > 1) + registers + passed)})"
        fn.do(f"put_{results}({out}, 0, {call})" if len(results) == 1 else call)
        fn.do("return 0")
        return "\n\n".join([f"UNROLL = {self.root.build != FAITHFUL}\n", *self._texts, fn.root.render()])


def _reachable(root: Variant) -> list[Variant]:
    found = {root: None}
    waiting = [root]
    while waiting:
        for callee in waiting.pop().function.callees:
            if callee not in found:
                found[callee] = None
                waiting.append(callee)
    return list(found)
