"""Sorting transactions into dictionary order, which brings common prefixes and duplicates together."""

import numpy as np

from costsim import Array, Database, kernel

_ENDED = 0  # the key of a transaction with no more items; an item's key is one more than the item


@kernel(phase="build", checked=False)
def sort_transactions(db: Database) -> tuple[Array, Array]:
    """A radix sort from the first item on.

    Returns the ids in order, and how many leading items each transaction shares with the one before it.
    """
    count = db.transaction_count()
    order, shared = np.empty(count, np.int32), np.zeros(count, np.int32)
    for tid in range(count):
        order[tid] = tid
    keys, spare = np.empty(count, np.int32), np.empty(count, np.int32)
    slots, seen = np.zeros(db.item_count() + 1, np.int32), np.empty(db.item_count() + 2, np.int32)

    # Each entry is a run of `order` whose transactions agree on their first `depth` items.
    runs = np.empty((count // 2 + 1, 3), np.int32)
    runs[0, 0], runs[0, 1], runs[0, 2] = 0, count, 0
    pending = 1
    while pending > 0:
        pending -= 1
        low, high, depth = runs[pending, 0], runs[pending, 1], runs[pending, 2]
        kinds = 0
        for i in range(low, high):
            tid = order[i]
            items = db.transaction(tid)
            key = items[depth] + 1 if depth < len(items) else _ENDED
            keys[i], spare[i] = key, tid
            seen[kinds] = key
            kinds += slots[key] == 0
            slots[key] += 1
        seen[:kinds].sort()

        shared[low + 1 : high] = depth
        start = low
        for key in seen[:kinds]:
            size = slots[key]
            slots[key] = start
            if size > 1 and key != _ENDED:
                runs[pending, 0], runs[pending, 1], runs[pending, 2] = start, start + size, depth + 1
                pending += 1
            start += size
        for i in range(low, high):
            key = keys[i]
            order[slots[key]] = spare[i]
            slots[key] += 1
        for key in seen[:kinds]:
            slots[key] = 0
    return order, shared
