"""Automata as the hardware has them: state-transition elements (STEs) and counters, and the wires between."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from costsim.errors import InputError

MAX_TARGET = (1 << 12) - 1
STARTS = ("none", "start-of-data", "all-input")
MODES = ("pulse", "latch", "roll")
Port = Literal["", "cnt", "rst"]


@dataclass(frozen=True)
class Ste:
    """Fires on a symbol of its set if it is enabled: by `start`, or by an element that fired one cycle before."""

    symbols: frozenset[int]
    start: str = "none"
    reports: bool = False

    def __post_init__(self) -> None:
        if self.start not in STARTS or not all(0 <= symbol < 256 for symbol in self.symbols):
            raise InputError(f"an STE has symbols from 0 to 255, and a start among {', '.join(STARTS)}")


@dataclass(frozen=True)
class Counter:
    """At its target it fires once and sleeps (pulse), fires from then on (latch), or fires and restarts (roll)."""

    target: int
    mode: str = "pulse"
    reports: bool = False

    def __post_init__(self) -> None:
        if self.mode not in MODES or not 1 <= self.target <= MAX_TARGET:
            raise InputError(f"a counter has a target from 1 to {MAX_TARGET:,}, and a mode among {', '.join(MODES)}")


@dataclass
class Network:
    """Elements by name. `wires` holds each one's targets, with the port for those that are counters."""

    elements: dict[str, Ste | Counter] = field(default_factory=dict)
    wires: dict[str, list[tuple[str, Port]]] = field(default_factory=dict)

    def add(self, name: str, element: Ste | Counter) -> str:
        if name in self.elements:
            raise InputError(f"the network already has an element {name!r}")
        self.elements[name], self.wires[name] = element, []
        return name

    def connect(self, sources: Iterable[str], targets: Iterable[str], reset: bool = False) -> None:
        """Wire each source to each target: to a counter's count input, or with `reset` to its reset."""
        targets = list(targets)
        for source in sources:
            for target in targets:
                if missing := {source, target} - self.elements.keys():
                    raise InputError(f"the network has no element {min(missing)!r}")
                counts = isinstance(self.elements[target], Counter)
                if counts and isinstance(self.elements[source], Counter):
                    raise InputError(f"the counter {source} cannot drive the counter {target}: put an STE between")
                if reset and not counts:
                    raise InputError(f"{target} is not a counter, so it has no reset")
                self.wires[source].append((target, "rst" if reset else "cnt" if counts else ""))

    def count(self, kind: type[Ste | Counter]) -> int:
        return sum(isinstance(element, kind) for element in self.elements.values())
