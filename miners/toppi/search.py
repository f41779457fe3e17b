"""LCM's enumeration of closed sets, cut off wherever no list could gain from it."""

from typing import NamedTuple

import numpy as np

from costsim import Array, Database, Lists, kernel

from ..arrays import identity
from ..lcm.excluded import Excluded, Outsiders, nothing_excluded
from ..lcm.search import Search, choose_items, new_search, reduce_closed, whole_table
from ..lcm.table import Occurrences, count_items, rows_with_bit
from .lists import CURSOR, Heaps, least_support, rank_of

BITS = 0  # the tables are small and sparse, so no item is worth keeping in a bitmap
UNREACHABLE = 1 << 62


class Rules(NamedTuple):
    k: int
    scope: str  # whose lists a branch fills: "every item", or "its own"
    threshold: str
    shortcut: str


class Branch(NamedTuple):
    """The search for the closed sets that hold `item`, and its working space."""

    item: int
    rules: Rules
    heaps: Heaps
    supports: Array  # of each item, together with the pattern at hand
    marks: Array  # for each support, the last branch in which an extension had it

    @kernel(inline=True, checked=False)
    def offer(self, pattern: Array, support: int) -> bool:
        rank = rank_of(support, self.item)
        if self.rules.scope == "every item":
            taken = 0
            for item in pattern:
                taken += int(self.heaps.offer(item, rank))
            return taken > 0
        else:
            return self.heaps.offer(self.item, rank)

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
            return bar if bar < rank_of(support, self.item) else UNREACHABLE
        else:
            return UNREACHABLE


@kernel(checked=False)
def foresee(branch: Branch, search: Search, kinds: int, total: int) -> None:
    """Extensions of different supports have different closures, so the k-th highest support is a bar."""
    branch.marks[total] = branch.item
    for item in search.tally.touched[:kinds]:
        branch.marks[search.tally.counts[item]] = branch.item
    wanted = branch.rules.k
    for support in range(total, 0, -1):
        wanted -= int(branch.marks[support] == branch.item)
        if wanted == 0:
            branch.heaps.raise_bar(branch.item, (support << 31) - 1)
            break


@kernel(checked=False)
def expand(
    branch: Branch, search: Search, outsiders: Outsiders, found: Occurrences, excluded: Excluded, held: int, log: Array
) -> Array:
    """Offer the closure of `search.perfect[:held]` to its items, and then its extensions. Returns the log."""
    best, excluded_entries = outsiders.survey(found, excluded)
    if best == found.support():  # the closure belongs to another branch
        return log
    total, kinds, entries = count_items(found, search.tally)
    if branch.rules.threshold == "dynamic" and held <= 1:
        foresee(branch, search, kinds, total)
    lowest = UNREACHABLE
    for item in search.tally.touched[:kinds]:
        name, count = found.table.names[item], search.tally.counts[item]
        branch.supports[name] = count
        if branch.rules.threshold == "dynamic":
            lowest = min(lowest, branch.bar_within(name, count))
    if branch.rules.threshold == "dynamic":
        lowest = min(lowest, branch.lowest_bar(search.perfect[:held]))
        search = search._replace(support=max(search.support, least_support(lowest, branch.item)))
        outsiders = outsiders._replace(support=search.support)
    names, held = choose_items(search, found.table, kinds, total, held)
    if branch.offer(search.perfect[:held], total):
        log = branch.heaps.keep(log, search.perfect[:held], total, branch.item)
    if len(names) == 0:
        return log

    supports = np.empty(len(names), np.int32)
    for item, name in enumerate(names):
        supports[item] = branch.supports[name]
    table, merged = reduce_closed(search, outsiders, found, excluded, names, entries, excluded_entries)
    delivered = table.tails.transpose(len(names))
    checked, lowest = 0, UNREACHABLE  # no item before `checked` has a bar below `lowest`
    for item in range(len(names)):
        # The sets to come hold the pattern, this item and some before it. Can any of those gain?
        rank = rank_of(supports[item], branch.item)
        wanted = rank > branch.lowest_bar(search.perfect[:held])
        if branch.rules.scope == "every item" and not wanted:
            if branch.rules.shortcut == "off" or rank > lowest:
                checked, lowest = 0, UNREACHABLE
            while checked <= item and not wanted:
                bar = branch.bar_within(names[checked], supports[checked])
                wanted = rank > bar
                if not wanted:
                    checked, lowest = checked + 1, min(lowest, bar)
        if wanted:
            rows = rows_with_bit(table, item) if item < table.dense else delivered.row(item)
            search.perfect[held] = names[item]
            log = expand(branch, search, outsiders, Occurrences(table, rows, item), merged, held + 1, log)
    return log


@kernel(phase="mine")
def search_branches(
    db: Database, covers: Lists, support: int, rules: Rules, bars: Array, first: int, step: int
) -> tuple[Array, int]:
    """Search the branches of the items `first`, `first + step` ... Returns a log, and how many sets it has."""
    items = db.item_count()
    search = new_search(db, support, BITS, "off")
    outsiders = Outsiders("closed", support, search.tally, np.empty(items, np.int32))
    table, nothing = whole_table(db), nothing_excluded(db.transaction_count())
    heaps = Heaps(bars, np.zeros((items, rules.k), np.int64), np.zeros(1, CURSOR)[0])
    supports, marks = np.empty(items, np.int32), np.full(db.transaction_count() + 1, -1, np.int32)
    log = identity(0)
    for item in range(first, items, step):
        branch = Branch(item, rules, heaps, supports, marks)
        if rules.scope == "every item":  # only more frequent items are added, so each set is met once
            search.perfect[0] = item
            log = expand(branch, search, outsiders, Occurrences(table, covers.row(item), item), nothing, 1, log)
        else:
            log = expand(branch, search, outsiders, Occurrences(table, covers.row(item), items), nothing, 0, log)
    return log[: heaps.cursor["used"]], heaps.cursor["sets"]
