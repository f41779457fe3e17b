"""A branch of the search on sparse data, with a bit for each of its transactions in place of a table of them.

Only the items that may extend a pattern get a vector. The excluded ones are far more, and are never counted: two or
three transactions usually show that none is in the closure. The sets come in the same order as from LCM's tables.
"""

from typing import NamedTuple

import numpy as np

from costsim import Array, Dataset, kernel, popcount, trailing_zeros

from ..lcm.search import Search, choose_items
from ..lcm.table import DROPPED, Occurrences, Tally
from .branch import UNREACHABLE, Branch
from .lists import least_support

# Vectors are the columns of a matrix, so that the long loops run along its rows. A vector holds an item, and its
# support and occurrences with the pattern. Words in which the pattern has no bit are left out, so a last column
# gives the position of each word's first bit.
NAME, SUPPORT, BITS = range(3)
FEW_SHARED = 4  # baskets from shops share under 1, and rows of attributes over 10
LATEST = 0  # where `stamps` keeps the last one given out: item 0 comes after no other, so it needs none


def is_sparse(data: Dataset) -> bool:
    """Whether two transactions share so few items, on average, that a closure is soon settled."""
    supports = np.bincount(data.items).astype(float)
    return bool(np.square(supports).sum() < FEW_SHARED * data.transactions**2)


class Cover(NamedTuple):
    """The transactions of a branch, which the bits of its vectors stand for."""

    found: Occurrences
    stamps: Array  # for each item

    @kernel(checked=False)
    def admits(self, vectors: Array, column: int, pattern: Array) -> bool:
        """Whether the items after a vector's that all its transactions hold are those of the pattern alone."""
        stamps, last = self.stamps, vectors[NAME, column]
        own = 0
        for item in pattern:
            own += item > last
        if stamps[LATEST] >= 1 << 31:  # no check has as many transactions, so none runs out of stamps
            stamps[:] = 0
        first = stamps[LATEST] + 1  # an item with the latest stamp has been in every transaction since the first
        for words in vectors[BITS:]:
            bits = words[column]
            while bits != 0:
                bit = trailing_zeros(bits)
                row = self.found.rows[words[-1] + bit]
                bits ^= np.int64(1) << bit
                stamps[LATEST] = stamp = stamps[LATEST] + 1
                common = 0
                for item in reversed(self.found.table.tails.row(row)):
                    if item <= last:
                        break
                    stays = (stamp == first) | (stamps[item] == stamp - 1)
                    stamps[item] = stamp * stays
                    common += stays
                if common == own:
                    return True
        return False


@kernel(inline=True, checked=False)
def count_with(vectors: Array, column: int, supports: Array) -> None:
    """Count what each vector before a column has in common with it."""
    supports[:column] = 0
    for words in vectors[BITS:]:
        mask = words[column]
        if mask != 0:
            for other in range(column):
                supports[other] += popcount(words[other] & mask)


@kernel(inline=True, checked=False)
def intersect(vectors: Array, column: int, others: Array, out: Array) -> Array:
    """Write into `out` the bits that some vectors have in common with a column. Returns the part in use."""
    rows, size = BITS, len(others)
    for words in vectors[BITS:]:
        mask = words[column]
        if mask != 0:
            for child, other in enumerate(others):
                out[rows, child] = words[other] & mask
            out[rows, size] = words[-1]
            rows += 1
    return out[:rows, : size + 1]


@kernel(checked=False)
def extend(
    branch: Branch, cover: Cover, vectors: Array, spare: Array, least: int, pattern: Array, held: int, log: Array
) -> Array:
    """Offer the closure of each extension of `pattern[:held]`, and then its own extensions. Returns the log."""
    names, supports = vectors[NAME], vectors[SUPPORT]
    if spare.shape[1] < len(names) or len(spare) <= len(vectors):
        spare = np.empty((len(vectors) + 1, 2 * len(names)), np.int64)
    columns = spare[-1]
    checked, lowest = 0, UNREACHABLE
    for item in range(len(names) - 1):
        wanted, checked, lowest = branch.wants(pattern[:held], names, supports, item, checked, lowest)
        if not wanted or not cover.admits(vectors, item, pattern[:held]):
            continue
        pattern[held] = names[item]
        total, length, size = supports[item], held + 1, 0
        count_with(vectors, item, spare[SUPPORT])
        for other in range(item):
            support = spare[SUPPORT, other]
            pattern[length] = spare[NAME, size] = names[other]
            spare[SUPPORT, size], columns[size] = support, other
            length += support == total
            size += (least <= support) & (support < total)
        log = branch.offer(pattern[:length], total, log)
        if size > 0:
            bar = 0
            if branch.rules.threshold == "dynamic":
                bar = branch.lowest_bar(pattern[:length])
                for child in range(size):
                    bar = min(bar, branch.bar_within(spare[NAME, child], spare[SUPPORT, child]))
            needed = max(least, least_support(bar, branch.item))
            children = intersect(vectors, item, columns[:size], spare)
            log = extend(branch, cover, children, spare[:, size + 1 :], needed, pattern, length, log)
    return log


@kernel(checked=False)
def list_entries(cover: Cover, tally: Tally) -> tuple[Array, Array, int]:
    """Count the items before the branch's. Returns every occurrence's item and position, and the counters in use."""
    table, rows, last = cover.found
    room = 0
    for row in rows:
        tail = table.tails.row(row)
        room += len(tail) - (tail[0] == last)  # reading an item here lets the rows' misses overlap
    items, positions = np.empty(room, np.int32), np.empty(room, np.int32)
    size = kinds = 0
    for position, row in enumerate(rows):
        for item in table.tails.row(row):
            if item >= last:
                break
            items[size], positions[size] = item, position
            size += 1
            kinds = tally.add(item, 1, kinds)
    return items[:size], positions[:size], kinds


@kernel(checked=False)
def empty_vectors(count: int, transactions: int) -> Array:
    vectors = np.zeros((BITS + (transactions + 63) // 64, count + 1), np.int64)
    for word, words in enumerate(vectors[BITS:]):
        words[-1] = 64 * word
    return vectors


@kernel(checked=False)
def search_vectors(branch: Branch, search: Search, cover: Cover, log: Array) -> Array:
    """Search a whole branch. Returns the log."""
    table, rows, last = cover.found
    total = len(rows)
    whole = empty_vectors(1, total)
    whole[BITS:, 0] = -1
    whole[NAME, 0], whole[-1, 0] = last, ~(-2 << (total - 1) % 64)
    if not cover.admits(whole, 0, search.perfect[:0]):
        return log
    search.perfect[0] = last
    items, positions, kinds = list_entries(cover, search.tally)
    least = max(search.support, branch.note_supports(search.tally, kinds, table.names, total, search.perfect[:1]))
    names, held = choose_items(search._replace(support=least), table, kinds, total, 1)
    log = branch.offer(search.perfect[:held], total, log)

    size = 0
    for item, position in zip(items, positions, strict=True):
        items[size] = code = search.renaming.codes[item]
        positions[size] = position
        size += code != DROPPED
    vectors = empty_vectors(len(names), total)
    for code, name in enumerate(names):
        vectors[NAME, code], vectors[SUPPORT, code] = name, branch.supports[name]
    for code, position in zip(items[:size], positions[:size], strict=True):
        vectors[BITS + (position >> 6), code] |= np.int64(1) << (position & 63)
    return extend(branch, cover, vectors, vectors[:0], least, search.perfect, held, log)
