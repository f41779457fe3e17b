"""A board at work: it takes a stream, counts candidates in passes, and keeps a tally of what it did."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from costsim.automata.counting import Index
from costsim.automata.layout import Layout
from costsim.automata.macro import Design, build
from costsim.automata.simulator import simulate
from costsim.automata.stream import symbol_width, threshold
from costsim.mining.database import Array
from costsim.mining.limits import finds_frequent_set

_SILENT = -1  # in place of the cycle of a report


@dataclass
class Tally:
    passes: int = 0
    symbols: int = 0
    candidates: int = 0
    symbol_replacements: int = 0
    reconfigurations: int = 0
    report_vectors: int = 0
    capacity: int = 0


class Session:
    """The board's side of a `BoardLink`. `options` has the switches `delayed`, `multi_entry` and `engine`."""

    def __init__(self, layouts: Sequence[Layout], options: Mapping[str, Any]) -> None:
        self._layouts, self._options = layouts, options
        self.tally = Tally()

    def begin(self, item_count: int, support: int, answer: Array) -> None:
        """Start a task. Answers with the bytes an item, the padding, the capacity and the longest set."""
        width = symbol_width(item_count)
        self._item_count, self._support, self._layout = item_count, support, self._layouts[width - 1]
        self._threshold = threshold(support)
        switches = (self._options[name] == "on" for name in ("delayed", "multi_entry"))
        self._design = Design(width, self._layout.longest, *switches)
        self._routed: object = None
        self.tally = Tally(capacity=self._layout.capacity)
        answer[:] = width, self._threshold.padding, self._layout.capacity, self._layout.longest

    def load(self, stream: Array) -> None:
        self._stream = stream.copy()
        self._index = Index(self._stream, self._item_count, self._design.width)
        # Level by level, a set that is too long would come after millions of its subsets.
        length, (items, starts) = self._design.longest + 1, self._index.transactions
        if finds_frequent_set(items, starts, self._item_count, self._support + self._threshold.padding, length):
            self._design.check_length(length)

    def count(self, sets: Array, longer: Array, supports: Array) -> None:
        """Count two levels. `supports` gets 0 for each silent macro, and the exact support for the others."""
        levels = [np.ascontiguousarray(level) for level in (sets, longer) if len(level)]
        self._design.check_length(levels[-1].shape[1])
        exact = np.concatenate([self._index.supports(level) for level in levels]) - self._threshold.padding
        capacity = self._layout.capacity
        for start in range(0, len(exact), capacity):
            end = start + capacity
            loaded = [sets[start:end], longer[max(start - len(sets), 0) : max(end - len(sets), 0)]]
            if self._options["engine"] == "elements":
                cycles = self._run_elements(loaded)
            else:
                cycles = self._run_fast(loaded, exact[start:end] >= self._support)
            supports[start:end] = np.where(cycles == _SILENT, 0, exact[start:end])
            self._tally_pass(loaded, cycles)

    def _run_elements(self, loaded: list[Array]) -> Array:
        itemsets = [row for level in loaded for row in level.tolist()]
        network = build(itemsets, self._design, self._threshold)
        reporters = [name for name, element in network.elements.items() if element.reports]
        cycles = {name: cycle for cycle, name in simulate(network, self._stream)}
        return np.array([cycles.get(name, _SILENT) for name in reporters])

    def _run_fast(self, loaded: list[Array], reached: Array) -> Array:
        cycles = np.where(reached, len(self._stream) - 1, _SILENT)
        if not self._design.delayed and reached.any():
            target = self._threshold.low * self._threshold.high
            parts = zip(loaded, np.split(reached, [len(loaded[0])]), strict=True)
            cycles[reached] = np.concatenate([self._index.cycles_reached(sets[mask], target) for sets, mask in parts])
        return cycles

    def _tally_pass(self, loaded: list[Array], cycles: Array) -> None:
        tally, layout = self.tally, self._layout
        tally.passes += 1
        tally.symbols += len(self._stream)
        tally.candidates += len(cycles)
        # Plain macros can take other items, but another size needs other wires.
        sizes = [level.shape[1] for level in loaded if len(level)]
        if self._design.multi_entry or self._routed == sizes:
            tally.symbol_replacements += 1
        else:
            tally.reconfigurations += 1
            self._routed = sizes
        macros = np.flatnonzero(cycles != _SILENT)
        regions = macros * layout.regions // layout.per_chip
        tally.report_vectors += len(np.unique(regions * len(self._stream) + cycles[macros]))
