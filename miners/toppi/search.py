"""LCM's enumeration of closed sets, cut off wherever no list could gain from it."""

import numpy as np

from costsim import Array, Database, Lists, kernel

from ..lcm.excluded import Excluded, Outsiders, nothing_excluded
from ..lcm.search import Search, choose_items, new_search, reduce_closed, whole_table
from ..lcm.table import Occurrences, count_items
from .branch import UNREACHABLE, Branch, Rules
from .lists import empty_heaps
from .vectors import Cover, search_vectors

BITS = 0  # the tables are small and sparse, so no item is worth keeping in a bitmap
WORDS_OF_A_SET = 8  # in a log, roughly


@kernel(checked=False)
def expand(
    branch: Branch, search: Search, outsiders: Outsiders, found: Occurrences, excluded: Excluded, held: int, log: Array
) -> Array:
    """Offer the closure of `search.perfect[:held]` to its items, and then its extensions. Returns the log."""
    best, excluded_entries = outsiders.survey(found, excluded)
    if best == found.support():  # the closure belongs to another branch
        return log
    total, kinds, entries = count_items(found, search.tally)
    least = branch.note_supports(search.tally, kinds, found.table.names, total, search.perfect[:held])
    search = search._replace(support=max(search.support, least))
    outsiders = outsiders._replace(support=search.support)
    names, held = choose_items(search, found.table, kinds, total, held)
    log = branch.offer(search.perfect[:held], total, log)
    if len(names) == 0:
        return log

    supports = np.empty(len(names), np.int32)
    for item, name in enumerate(names):
        supports[item] = branch.supports[name]
    table, merged = reduce_closed(search, outsiders, found, excluded, names, entries, excluded_entries)
    delivered = table.tails.transpose(len(names))
    checked, lowest = 0, UNREACHABLE
    for item in range(len(names)):
        wanted, checked, lowest = branch.wants(search.perfect[:held], names, supports, item, checked, lowest)
        if wanted:
            search.perfect[held] = names[item]
            extended = Occurrences(table, delivered.row(item), item)
            log = expand(branch, search, outsiders, extended, merged, held + 1, log)
    return log


@kernel(phase="mine")
def search_branches(
    db: Database, covers: Lists, support: int, rules: Rules, bars: Array, first: int, step: int
) -> tuple[Array, Array]:
    """Search the branches of the items `first`, `first + step` ... Returns a log, and each item's last link in it."""
    items = db.item_count()
    search = new_search(db, support, BITS, "off")
    outsiders = Outsiders("closed", support, search.tally, np.empty(items, np.int32))
    table, nothing = whole_table(db), nothing_excluded(db.transaction_count())
    supports, marks = np.empty(items, np.int32), np.full(db.transaction_count() + 1, -1, np.int32)
    branch = Branch(first, np.empty(1, np.int32), rules, empty_heaps(bars, rules.k), supports, marks)
    cover = Cover(Occurrences(table, covers.values, first), np.zeros(items, np.uint32))
    log = in_rotation(branch, search, outsiders, cover, nothing, covers, step)
    return log[: branch.heaps.cursor["used"]], branch.heaps.latest


@kernel
def in_rotation(
    first: Branch, search: Search, outsiders: Outsiders, cover: Cover, nothing: Excluded, covers: Lists, step: int
) -> Array:
    """Apart from the making of the working space, which would otherwise be looked over for freeing at every turn."""
    items, rules = covers.length(), first.rules
    log = np.empty(min(WORDS_OF_A_SET * rules.k * items // step, 1 << 24), np.int32)
    for item in range(first.item, items, step):
        # Only more frequent items are added, so each set is met once.
        branch, found = first._replace(item=item), Occurrences(cover.found.table, covers.row(item), item)
        branch.alone[0] = item
        if rules.scope == "its own":
            log = expand(branch, search, outsiders, found._replace(last=items), nothing, 0, log)
        elif rules.layout == "vectors":
            log = search_vectors(branch, search, cover._replace(found=found), log)
        else:
            search.perfect[0] = item
            log = expand(branch, search, outsiders, found, nothing, 1, log)
    return log
