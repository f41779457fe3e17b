"""Feeding references to the probes, as a traced kernel would.

A trace tells nothing of dependences or branches, so each reference is one uop that waits for no other.
"""

from typing import Any, NamedTuple

from costsim.replaying.formats import FETCH, MODIFY, READ, WRITE
from costsim.sim import probes
from costsim.sim.cache import Cache, Sets
from costsim.sim.outer import Request
from costsim.sim.ready import make_ready
from costsim.sim.state import LOAD, ORDER_STEP, STORE, inlined
from costsim.sim.timeline import Timeline
from costsim.trace.kernel import kernel

# The cells. References that straddle lines under Cachegrind's rules are tallied apart, then counted once.
LOADS, STORES, FETCHES, STRADDLING = range(4)


class Player(NamedTuple):
    state: Any
    timeline: Timeline
    data: Cache
    code: Sets | None
    outer_counts: Any  # of the levels beyond L1, as nested pairs
    rules: str
    longest: int  # under Cachegrind's rules
    slot: int  # the time that a uop takes to issue
    totals: Any

    @inlined
    def beyond(self, kind: int, address: int, cell: int) -> tuple[int, int]:
        now = self.totals.uops * self.slot + self.timeline.clock.stall
        arrival, source, _ = self.timeline.outer.fetch(Request(kind, address, cell, now, now))
        return arrival, source

    @kernel(checked=False)
    def touch(self, kind: int, address: int, cell: int, through: bool) -> None:
        """One line of a reference. With `through`, it goes to the next level even if it is in L1."""
        totals = self.totals
        now, order = make_ready(totals.uops * self.slot, 0), totals.uops * ORDER_STEP
        if kind == FETCH:
            if self.code is not None:
                _, hit = self.code.touch(address, order + 1)
                if through or not hit:
                    totals.fetch_misses += not through
                    arrival, source = self.beyond(LOAD, address, cell)
                    self.timeline.wait(arrival, totals.uops * self.slot, cell * self.timeline.columns + source)
        else:
            if through and self.holds(kind, address):
                self.beyond(STORE if kind == WRITE else LOAD, address, cell)
            if kind == WRITE:
                probes.store(self.state, address, cell, now, now, now, order, 1)
            else:
                probes.load(self.state, address, cell, now, now, order, 1)
        totals.uops += 1

    @inlined
    def holds(self, kind: int, address: int) -> bool:
        if self.code is not None and kind == FETCH:
            return self.code.find(self.code.line_of(address)) >= 0
        return self.data.sets.find(self.data.sets.line_of(address)) >= 0

    @inlined
    def reference(self, kind: int, address: int, size: int) -> None:
        cell = FETCHES if kind == FETCH else STORES if kind == WRITE else LOADS
        self.totals.references[cell] += 1
        shift = self.code.shift if self.code is not None and kind == FETCH else self.data.sets.shift
        if self.rules == "cachegrind":
            size = min(size, self.longest)
        first, last = address >> shift, (address + size - 1) >> shift
        if self.rules == "cachegrind" and first != last:
            self.straddle(kind, address, last << shift, cell)
        else:
            for line in range(first, last + 1):
                self.touch(kind, max(address, line << shift), cell, False)

    @inlined
    def straddle(self, kind: int, address: int, rest: int, cell: int) -> None:
        """If either line misses, that is one miss, and both go to the next level."""
        missed = not (self.holds(kind, address) and self.holds(kind, rest))
        self.touch(kind, address, STRADDLING, missed)
        self.touch(kind, rest, STRADDLING, missed)
        if kind == FETCH:
            self.totals.fetch_misses += missed
        else:
            self.state.accesses[cell] += 1
        _count_once((self.data.counts, self.outer_counts), STORE if kind == WRITE else LOAD, cell)


@inlined
def _count_once(levels: Any, kind: int, cell: int) -> None:
    if levels is not None:
        counts, outer = levels
        tally = counts[STRADDLING]
        counts[cell].misses[kind] += tally.misses[kind] > 0
        counts[cell].hits[kind] += (tally.hits[kind] > 0) & (tally.misses[kind] == 0)
        tally.hits[kind] = tally.misses[kind] = 0
        _count_once(outer, kind, cell)


@kernel(checked=False)
def play(player: Player, references: Any) -> None:
    for reference in references:
        kind = reference.kind
        player.reference(READ if kind == MODIFY else kind, reference.address, reference.size)
        if player.rules != "cachegrind" and kind == MODIFY:
            player.reference(WRITE, reference.address, reference.size)
