"""What a traced build adds to a kernel: the cost rules, the calls to the probes, and the tables that explain them."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from costsim.errors import LimitError
from costsim.sim import probes
from costsim.sim.state import MAX_SEGMENT_UOPS, MAX_SITES, ORDER_STEP, STATE, STATE_OFFSET, TICK, offset_of
from costsim.trace.heap import MAX_ARRAYS
from costsim.trace.source import Place
from costsim.trace.values import NEVER, Array, ArrayKind, Kind, Scalar, Static, TupleKind, Value

if TYPE_CHECKING:
    from costsim.trace.function import Function

NATIVE, FAITHFUL, TRACED = "optimised", "faithful", "traced"  # the builds
COST_RULES = 2  # raised whenever the same kernel on the same model can give other counters
# Uops, and latency in ticks or as a parameter of the core. docs/model.md explains each.
RULES: dict[str, tuple[int, int | str]] = {
    "free": (0, 0),
    "offset": (1, 0),
    "compare": (1, 0),
    "simple": (1, 1),
    "flag": (1, 2),
    "row": (2, 2),
    "slice": (5, 1),
    "multiply": (1, "multiply_latency"),
    "reciprocal": (3, "multiply_latency"),
    "divide": (4, "divide_latency"),
    "float": (1, "float_latency"),
    "float_divide": (1, "float_divide_latency"),
    "function": (20, 40),
    "allocate": (200, 0),
}
CALL_UOPS, RECURSION_UOPS = 4, 40  # and one for each argument

# The core's state that is too busy to keep in memory.
REGISTERS = ["now_r", "order_i", "history_i"]
REGISTER_CODES = "rii"
_STATE = Array(ArrayKind(STATE, 0), "state_p")
FIND_STATE = _STATE.pointer, f"step(run_p, {STATE_OFFSET}, 1)"
_NOW, _HISTORY = Scalar("r", "now_r"), Scalar("i", "history_i")


@dataclass
class Segment:
    """The work on one path between two joins. It is known at compile time, so it is counted all at once."""

    work: Counter[tuple[Place, str]] = field(default_factory=Counter)  # uops and branches, by line
    uops: int = 0
    loads: int = 0
    stores: int = 0
    repeats: bool = False

    def copy(self) -> "Segment":
        return Segment(self.work.copy(), self.uops, self.loads, self.stores)


@dataclass(frozen=True)
class Site:
    place: Place
    address: int = 0  # where predictors and prefetchers take it to be
    role: str = ""  # of an access


class Untraced:
    """The tracer of a native build."""

    accessing = ""  # the form of the instructions that read and write elements

    def __init__(self, fn: "Function") -> None:
        self.fn = fn
        self.accesses: list[Site] = []
        self.branches: list[Site] = []
        self.segments: list[Segment] = []
        self.arrays: list[tuple[str, Place]] = []

    def operate(self, rule: str, *readies: str) -> str:
        """Charge one operation, and return the ready time of its result."""
        return NEVER

    def delay(self, ready: str, latency: int | str) -> str:
        return NEVER

    def load(self, element: Array) -> str:
        return NEVER

    def store(self, element: Array, ready: str) -> None:
        pass

    def new_branch(self) -> int:
        return 0

    def branch(self, site: int, outcome: bool, ready: str) -> None:
        pass

    def call(self, arguments: int, recursive: bool = False) -> None:
        pass

    def new_array(self) -> tuple[str, str]:
        """The number and the tag of the array that is being allocated."""
        return "0", "0"

    def flush(self, repeats: bool = False) -> None:
        """End the segment of the present path."""

    def loop_top(self, readies: Sequence[str], brief: bool) -> None:
        if not brief:
            self.fn.program.polls = True
            self.fn.do("poll(run_p)")


class Faithful(Untraced):
    """Keeps the source's branches, accesses and scalar loops in a native build, since the model describes those."""

    accessing = "_volatile"

    def new_branch(self) -> int:
        self.branches.append(Site(self.fn.place))
        return len(self.branches) - 1

    def branch(self, site: int, outcome: bool, ready: str) -> None:
        self.fn.do(f"pin(2 * @B{site} + {int(outcome)})")


class Tracer(Untraced):
    def operate(self, rule: str, *readies: str) -> str:
        uops, latency = RULES[rule]
        self._charge(uops)
        return self.delay(self._later(*readies, "now_r"), latency) if latency else self._later(*readies)

    def delay(self, ready: str, latency: int | str) -> str:
        if isinstance(latency, str):
            return self.fn.let("r", f"ready_add({ready}, get_r(run_p, {STATE_OFFSET + offset_of(latency)}))")
        return self.fn.let("r", f"ready_add({ready}, make_ready({latency * TICK}, {latency}))")

    def load(self, element: Array) -> str:
        self.fn.path.segment.loads += 1
        ready = self._access(probes.load, element, "load")
        if not element.kind.aligned:
            ready = self._later(ready, self._access(probes.load_rest, element, "split load"))
        return ready

    def store(self, element: Array, ready: str) -> None:
        self.fn.path.segment.stores += 1
        self._access(probes.store, element, "store", Scalar("r", ready))
        if not element.kind.aligned:
            self._access(probes.store_rest, element, "split store")

    def new_branch(self) -> int:
        self._charge(1)
        self.fn.path.segment.work[self.fn.place, "branches"] += 1
        self.branches.append(Site(self.fn.place, self._address(self.branches)))
        return len(self.branches) - 1

    def branch(self, site: int, outcome: bool, ready: str) -> None:
        facts = [Scalar("i", f"@B{site}"), Scalar("b", str(outcome)), Scalar("r", ready), _HISTORY]
        now = self._probe(probes.branch, Static(self.fn.program.predictor), *facts, *self._position())
        self.fn.path.block.assign("now_r", now)
        self.fn.path.block.assign("history_i", f"history_i * 2 + {int(outcome)}")

    def call(self, arguments: int, recursive: bool = False) -> None:
        self._charge((RECURSION_UOPS if recursive else CALL_UOPS) + arguments)

    def new_array(self) -> tuple[str, str]:
        place = self.fn.place
        self.arrays.append((f"{place.kernel}.{self.fn.naming or '(unnamed)'}", place))
        return f"@N{len(self.arrays) - 1}", f"@T{len(self.arrays) - 1}"

    def flush(self, repeats: bool = False) -> None:
        path = self.fn.path
        segment, path.segment = path.segment, Segment()
        if not segment.uops:
            return
        segment.repeats = repeats
        self.segments.append(segment)
        path.block.assign("now_r", self._probe(probes.advance, Scalar("i", f"@S{len(self.segments) - 1}"), _NOW))
        path.block.assign("order_i", f"order_i + {segment.uops * ORDER_STEP}")

    def loop_top(self, readies: Sequence[str], brief: bool) -> None:
        fn, block = self.fn, self.fn.path.block
        fn.path.block = block.open(f"if rarely(order_i >= get_i(run_p, {STATE_OFFSET + offset_of('checkpoint')})):")
        self.branches.append(Site(fn.place, role="window"))
        site, carried = Scalar("i", f"@B{len(self.branches) - 1}"), Scalar("r", self._later(*readies))
        fn.path.block.assign("now_r", self._probe(probes.window, site, carried, _NOW, Scalar("i", "order_i")))
        super().loop_top(readies, brief=False)
        fn.path.block = block

    def _charge(self, uops: int) -> None:
        if self.fn.path.segment.uops + uops >= MAX_SEGMENT_UOPS:
            self.flush()
        if uops:
            self.fn.path.segment.uops += uops
            self.fn.path.segment.work[self.fn.place, "uops"] += uops

    def _later(self, *readies: str) -> str:
        latest, *others = dict.fromkeys(ready for ready in readies if ready != NEVER) or [NEVER]
        for ready in others:
            latest = self.fn.let("r", f"later({latest}, {ready})")
        return latest

    def _address(self, sites: list[Site]) -> int:
        """It comes from the kernel's name and the site's rank there, so that other edits move nothing."""
        return zlib.crc32(self.fn.source.name.encode()) + sum(site.role != "window" for site in sites)

    def _position(self) -> list[Value]:
        return [_NOW, Scalar("i", "order_i"), Scalar("i", str(self.fn.path.segment.uops))]

    def _access(self, probe: Any, element: Array, role: str, *data: Value) -> str:
        self._charge(1)
        site = Site(self.fn.place, self._address(self.accesses), role)
        self.accesses.append(site)
        address = f"distance({element.pointer}, run_p)"
        size = [str(element.kind.dtype.itemsize)] * role.startswith("split")
        facts = [Scalar("i", atom) for atom in (address, *size, f"{element.tag} + @A{len(self.accesses) - 1}")]
        return self._probe(probe, *facts, Scalar("r", element.ready), *data, *self._position())

    def _probe(self, probe: Any, *args: Value) -> str:
        answer = self.fn.program.call(self.fn, probe, [_STATE, *args], untraced=True)
        return answer.atom if isinstance(answer, Scalar) else NEVER


TRACERS = {NATIVE: Untraced, FAITHFUL: Faithful, TRACED: Tracer}


class Tables:
    """All the sites of a program, numbered. A *cell* is `array * stride + access site`."""

    def __init__(self, tracers: Sequence[Untraced], kinds: Sequence[Kind]) -> None:
        fn = tracers[0].fn
        self.start = fn.source.place(fn.source.tree.lineno, fn.variant.phase)
        # Number 0 of each stands for the run as a whole.
        self.accesses = [Site(self.start)]
        self.branches = [Site(self.start)]
        self.segments: list[Segment] = []
        names = zip(fn.source.signature.parameters, kinds, strict=True)
        self.arrays = [("", self.start)] + [(name, self.start) for pair in names for name in _array_names(*pair)]
        self._bases = []
        for tracer in tracers:
            sizes = len(self.accesses), len(self.branches), len(self.segments), len(self.arrays)
            self._bases.append(dict(zip("ABSN", sizes, strict=True)))
            self.accesses += tracer.accesses
            self.branches += tracer.branches
            self.segments += tracer.segments
            self.arrays += tracer.arrays
        self.stride = 1 << len(self.accesses).bit_length()
        self.cells = self.stride * len(self.arrays)
        if fn.traced and (
            len(self.arrays) > MAX_ARRAYS or max(len(self.branches), len(self.segments), self.cells >> 6) > MAX_SITES
        ):
            raise LimitError(
                f"the kernels are too large to trace: the limits are {MAX_ARRAYS:,} arrays, {MAX_SITES:,} branches "
                f"and {MAX_SITES << 6:,} pairs of an array and an access"
            )

    def number(self, function: int, text: str) -> str:
        """Replace the function's own numbers in its text by the program's."""
        bases = self._bases[function]

        def replace(match: re.Match[str]) -> str:
            table, index = match[1], int(match[2])
            return str((bases["N"] + index) * self.stride if table == "T" else bases[table] + index)

        return re.sub(r"@([ABSNT])(\d+)", replace, text)


def _array_names(name: str, kind: Kind) -> Iterator[str]:
    if isinstance(kind, ArrayKind):
        yield name
    elif isinstance(kind, TupleKind):
        for part, item in zip(getattr(kind.cls, "_fields", range(len(kind.items))), kind.items, strict=True):
            yield from _array_names(f"{name}.{part}", item)
