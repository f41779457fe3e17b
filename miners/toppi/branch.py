"""What a branch of the search is looking for, and so where it may stop."""

from typing import NamedTuple

from costsim import Array, kernel, select

from ..lcm.table import Tally
from .lists import Heaps, least_support, rank_of

UNREACHABLE = 1 << 62


class Rules(NamedTuple):
    k: int
    scope: str  # whose lists a branch fills: "every item", or "its own"
    threshold: str
    shortcut: str
    layout: str


class Branch(NamedTuple):
    """The search for the closed sets that hold `item`, and its working space."""

    item: int
    alone: Array  # the item, as a list of one
    rules: Rules
    heaps: Heaps
    supports: Array  # of each item, together with the pattern at hand
    marks: Array  # for each support, the last branch in which an extension had it

    @kernel(checked=False)
    def offer(self, pattern: Array, support: int, log: Array) -> Array:
        """Offer a closed set to the lists. Returns the log, with the set if any took it."""
        owners = pattern if self.rules.scope == "every item" else self.alone
        return self.heaps.enter(log, owners, pattern, support, self.item)

    @kernel(inline=True, checked=False)
    def lowest_bar(self, pattern: Array) -> int:
        lowest = self.heaps.bars[self.item]
        if self.rules.scope == "every item":
            for item in pattern:
                lowest = min(lowest, self.heaps.bars[item])
        return lowest

    @kernel(inline=True, checked=False)
    def bar_within(self, item: int, support: int) -> int:
        """The bar of an item that may yet be added, if a set of at most this support could pass it."""
        if self.rules.scope == "every item":
            bar = self.heaps.bars[item]
            return select(bar < rank_of(support, self.item), bar, UNREACHABLE)
        else:
            return UNREACHABLE

    @kernel(checked=False)
    def foresee(self, tally: Tally, kinds: int, total: int) -> None:
        """Extensions of different supports have different closures, so the k-th highest support is a bar."""
        self.marks[total] = self.item
        for item in tally.touched[:kinds]:
            self.marks[tally.counts[item]] = self.item
        wanted = self.rules.k
        for support in range(total, 0, -1):
            wanted -= int(self.marks[support] == self.item)
            if wanted == 0:
                self.heaps.raise_bar(self.item, (support << 31) - 1)
                break

    @kernel(checked=False)
    def note_supports(self, tally: Tally, kinds: int, names: Array, total: int, pattern: Array) -> int:
        """Keep the counted items' supports. Returns the least support that a set from here on needs."""
        if self.rules.threshold == "dynamic" and len(pattern) <= 1:
            self.foresee(tally, kinds, total)
        lowest = self.lowest_bar(pattern) if self.rules.threshold == "dynamic" else 0
        for item in tally.touched[:kinds]:
            self.supports[names[item]] = count = tally.counts[item]
            if self.rules.threshold == "dynamic":
                lowest = min(lowest, self.bar_within(names[item], count))
        return least_support(lowest, self.item)

    @kernel(inline=True, checked=False)
    def wants(
        self, pattern: Array, names: Array, supports: Array, item: int, checked: int, lowest: int
    ) -> tuple[bool, int, int]:
        """The sets to come hold the pattern, this extension and some before it. Can any of those items gain?

        No extension before `checked` has a bar below `lowest`. Both are returned, brought up to date.
        """
        rank = rank_of(supports[item], self.item)
        wanted = rank > self.lowest_bar(pattern)
        if self.rules.scope == "every item" and not wanted:
            if self.rules.shortcut == "off" or rank > lowest:
                checked, lowest = 0, UNREACHABLE
            while checked <= item and not wanted:
                bar = self.bar_within(names[checked], supports[checked])
                wanted = rank > bar
                if not wanted:
                    checked, lowest = checked + 1, min(lowest, bar)
        return wanted, checked, lowest
