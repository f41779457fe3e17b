"""The job of a ListingMiner: one kernel to simulate, or the same steps spread over workers."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from costsim.data.dataset import Dataset, Sequences
from costsim.mining.customers import Customers
from costsim.mining.database import Array, Lists, recode
from costsim.mining.listing import Listing, Role, write_listing
from costsim.mining.listing_miner import ListingMiner
from costsim.mining.output import Limit
from costsim.mining.workers import Workers
from costsim.mining.writers import Style
from costsim.trace.kernel import kernel

Totals = tuple[int, int, int, int]


def customers_of(data: Sequences) -> Customers:
    # Off a network, an array may be unaligned or read-only, which would be compiled and costed differently.
    bounds = np.require(data.bounds, requirements=["A", "W"])
    return Customers(Lists(data.items, data.starts), bounds, len(data.labels))


@kernel(phase="mine")
def list_sequences(
    miner: Callable[..., Listing], data: Customers, support: int, target: str, options: Any, limit: Limit, style: Any
) -> Totals:
    if options is None:
        return write_listing(miner(data, support, target), limit, style)
    else:
        return write_listing(miner(data, support, target, options), limit, style)


@kernel(phase="output", checked=False)
def _write_recoded(listing: Listing, originals: Array, limit: Limit, style: Style | None) -> Totals:
    tokens = listing.lines.values
    for i, token in enumerate(tokens):
        tokens[i] = int(originals[token // Role.COUNT]) * Role.COUNT + token % Role.COUNT
    return write_listing(listing, limit, style)


@kernel(phase="mine")
def list_per_item(
    miner: Callable[..., Listing],
    data: tuple[Lists, int],
    support: int,
    target: str,
    options: Any,
    limit: Limit,
    style: Any,
) -> Totals:
    db, originals = recode(data[0], data[1], support, True)
    return _write_recoded(miner(db, support, target, options), originals, limit, style)


def listing_call(
    miner: ListingMiner, dataset: Dataset, support: int, target: str, options: Any, limit: Limit, style: Style | None
) -> tuple[Callable[..., Totals], tuple[Any, ...], Callable[[Workers], Totals] | None]:
    """The kernel, its arguments, and the way to do the same with workers, if the miner has one."""
    if miner.settle:
        options = miner.settle(options, support, dataset)
    transactions = Lists(dataset.items, dataset.starts), len(dataset.labels)
    data = customers_of(dataset) if isinstance(dataset, Sequences) else transactions

    def spread(mine: Callable[..., Listing], workers: Workers) -> Totals:
        if isinstance(data, Customers):
            return write_listing(mine(data, support, target, options, workers), limit, style)
        db, originals = recode(*transactions, support, True)
        return _write_recoded(mine(db, support, target, options, workers), originals, limit, style)

    entry = list_sequences if isinstance(data, Customers) else list_per_item
    return (
        entry,
        (miner.kernel, data, support, target, options, limit, style),
        miner.spread and partial(spread, miner.spread),
    )
