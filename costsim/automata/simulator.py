"""Running a network element by element, one symbol a cycle."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from costsim.automata.network import MODES, Counter, Network, Ste
from costsim.mining.database import Array, Lists
from costsim.trace.kernel import kernel

_LATCH, _ROLL = MODES.index("latch"), MODES.index("roll")
_PORTS = {"": 0, "cnt": 1, "rst": 2}
_COUNT = _PORTS["cnt"]


class _Circuit(NamedTuple):
    """A network as arrays. The STEs are numbered first, then the counters."""

    accepts: Array  # by STE and symbol
    first: Array  # the STEs that start at the start of data
    always: Lists  # by symbol, the all-input STEs that accept it
    targets: Array
    modes: Array
    wires: Lists  # by element: a target's number times 4, plus its port
    watched: Array


def simulate(network: Network, stream: bytes | Array, everything: bool = False) -> list[tuple[int, str]]:
    """Each report as its cycle and its element, in order. With `everything`, each element that fires."""
    stes = {name: each for name, each in network.elements.items() if isinstance(each, Ste)}
    counters = {name: each for name, each in network.elements.items() if isinstance(each, Counter)}
    names = [*stes, *counters]
    numbers = {name: number for number, name in enumerate(names)}
    accepts = np.zeros((len(stes), 256), np.bool_)
    for number, ste in enumerate(stes.values()):
        accepts[number, list(ste.symbols)] = True
    starts = np.array([ste.start for ste in stes.values()], str)
    always = np.flatnonzero(starts == "all-input")
    circuit = _Circuit(
        accepts,
        np.flatnonzero(starts == "start-of-data"),
        _lists(always[accepts[always, symbol]].tolist() for symbol in range(256)),
        np.array([counter.target for counter in counters.values()], np.int64),
        np.array([MODES.index(counter.mode) for counter in counters.values()], np.int64),
        _lists([numbers[target] << 2 | _PORTS[port] for target, port in network.wires[name]] for name in names),
        np.array([everything or network.elements[name].reports for name in names], np.bool_),
    )
    events = _run(circuit, np.frombuffer(bytearray(stream), np.uint8))
    return [(cycle, names[number]) for cycle, number in sorted(events.tolist())]


def _lists(rows: Iterable[Sequence[int]]) -> Lists:
    rows = list(rows)
    return Lists(np.array([value for row in rows for value in row], np.int64), np.cumsum([0, *map(len, rows)]))


@kernel(checked=False)
def _run(circuit: _Circuit, stream: Array) -> Array:
    elements, stes = len(circuit.watched), len(circuit.accepts)
    enabled, fired = np.empty(elements, np.int64), np.empty(elements, np.int64)
    fired_at, enabled_at = np.full(elements, -1, np.int64), np.full(elements, -1, np.int64)
    signals, values = np.zeros(elements - stes, np.int64), np.zeros(elements - stes, np.int64)
    events, logged = np.empty((elements, 2), np.int64), 0
    waiting = len(circuit.first)
    enabled[:waiting] = circuit.first
    for cycle, symbol in enumerate(stream):
        size = 0
        for ste in circuit.always.row(symbol):
            fired[size], fired_at[ste] = ste, cycle
            size += 1
        for ste in enabled[:waiting]:
            if circuit.accepts[ste, symbol] and fired_at[ste] != cycle:
                fired[size] = ste
                size += 1
        size = _clock_counters(circuit, signals, values, fired, size)

        if logged + size > len(events):
            larger = np.empty((2 * len(events), 2), np.int64)
            larger[:logged, :] = events[:logged]
            events = larger
        waiting = 0
        for element in fired[:size]:
            if circuit.watched[element]:
                events[logged, 0], events[logged, 1] = cycle, element
                logged += 1
            for wire in circuit.wires.row(element):
                if wire & 3 == 0 and enabled_at[wire >> 2] != cycle:
                    enabled[waiting], enabled_at[wire >> 2] = wire >> 2, cycle
                    waiting += 1
    return events[:logged]


@kernel(checked=False)
def _clock_counters(circuit: _Circuit, signals: Array, values: Array, fired: Array, size: int) -> int:
    """Step the counters by the STEs in `fired[:size]`, append those that fire, and return the new size."""
    stes = len(circuit.accepts)
    for ste in fired[:size]:
        for wire in circuit.wires.row(ste):
            if wire & 3:
                signals[(wire >> 2) - stes] |= wire & 3
    for counter in range(len(values)):
        signal, target, mode = signals[counter], circuit.targets[counter], circuit.modes[counter]
        signals[counter] = 0
        steps = signal == _COUNT and values[counter] < target
        values[counter] = 0 if signal > _COUNT else values[counter] + int(steps)
        if values[counter] == target and (steps or mode == _LATCH):
            fired[size] = stes + counter
            size += 1
            if mode == _ROLL:
                values[counter] = 0
    return size
