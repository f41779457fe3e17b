"""The limits on the number of patterns, and on memory."""

import numpy as np

from costsim.data.dataset import Dataset, Sequences
from costsim.errors import InputError, LimitError
from costsim.mining.database import Array
from costsim.mining.output import Limit
from costsim.trace.arena import current_limit, memory_limit
from costsim.trace.kernel import Callback

DEFAULT_MAX_PATTERNS = 1 << 32
_HIGHEST = 1 << 61


def pattern_limit(dataset: Dataset, support: int, target: str, max_patterns: int) -> Limit:
    """The limit for a job to enforce. Raises LimitError now if a quick search shows it would be passed."""
    if not isinstance(max_patterns, int | np.integer) or not 1 <= max_patterns <= _HIGHEST:
        raise InputError(f"the pattern limit must be a whole number from 1 to 2^61, not {max_patterns!r}")
    max_patterns = int(max_patterns)
    # Every subset of a frequent set is frequent.
    longest = (max_patterns + 1).bit_length() - 1 if target == "all" else len(dataset.labels)

    def refuse(length: int) -> None:
        cause = f"there are more than {max_patterns:,} patterns, which is the limit"
        if length > longest:
            cause += f" (a frequent set of {length} items has 2^{length} - 1 subsets)"
        fewer = "mine closed or maximal sets with lcm (--target), " if target == "all" else ""
        raise LimitError(f"{cause}: raise the support, {fewer}or raise the limit (--max-patterns)")

    if target == "all" and finds_frequent_set(dataset.items, dataset.starts, len(dataset.labels), support, longest + 1):
        refuse(longest + 1)
    return Limit(max_patterns, longest, Callback(refuse))


def sequence_limit(data: Sequences, support: int, max_patterns: int) -> Limit:
    """As `pattern_limit`. Apriori holds every frequent sequence, so the target makes no difference."""
    limit = pattern_limit(data, support, "closed", max_patterns)
    if support == 1:
        longest = max(len(np.unique(items)) for items in np.split(data.items, data.starts[data.bounds[1:-1]]))
        if longest >= (limit.patterns + 1).bit_length():
            raise LimitError(
                f"a customer with {longest} different items has at least 2^{longest} - 1 subsequences, past the "
                f"limit of {limit.patterns:,} patterns: raise the support, or the limit (--max-patterns)"
            )
    return limit


def chosen_memory_limit() -> int | None:
    """The limit that the user set, if any. Without one, each worker goes by its own computer's memory."""
    limit = current_limit()
    with memory_limit(None):
        return None if limit == current_limit() else limit


def finds_frequent_set(items: Array, starts: Array, item_count: int, support: int, length: int) -> bool:
    """Whether a greedy search finds a frequent set of `length` items.

    Some miners meet their longest pattern last, after hours. This guard is no part of a job's cost.
    """
    sizes = np.diff(starts)
    chosen = np.zeros(item_count, bool)
    rows = sizes >= length
    while np.count_nonzero(rows) >= support:
        if not rows.all():
            items, sizes = items[np.repeat(rows, sizes)], sizes[rows]
        counts = np.bincount(items, minlength=len(chosen))
        if np.count_nonzero(counts >= support) < length:
            break
        chosen = counts == len(sizes)
        if np.count_nonzero(chosen) >= length:
            return True
        best = np.where(chosen, 0, counts).argmax()
        rows = np.logical_or.reduceat(items == best, np.cumsum(sizes) - sizes)
    return False
