"""The k most frequent closed sets of every item: TopPI (Kirchgessner and others), and its baseline."""

from functools import partial
from typing import Annotated, Literal, NamedTuple

import numpy as np

from costsim import Database, Listing, ListingMiner, Switch, Workers, kernel

from .lists import deal
from .search import Rules, search_branches

K = Annotated[int, range(1, 100_001), "how many closed sets to list for each item"]


class TopPIOptions(NamedTuple):
    k: K = 10
    threshold: Annotated[Literal["dynamic", "fixed"], "raise the support of each branch as the lists allow"] = "dynamic"
    shortcut: Annotated[Switch, "when pruning, skip the prefix of items known to have better lists"] = "on"


class TFPOptions(NamedTuple):
    k: K = 10


@kernel
def top_per_item(db: Database, support: int, target: str, rules: Rules) -> Listing:
    bars = np.zeros(db.item_count(), np.int64)
    log, sets = search_branches(db, db.covers(), support, rules, bars, 0, 1)
    return deal(log, sets, bars, rules.k, rules.scope)


def spread(db: Database, support: int, target: str, rules: Rules, workers: Workers) -> Listing:
    """The threads take the branches in rotation."""
    covers, bars = db.covers(), np.zeros(len(db.supports), np.int64)
    calls = [(db, covers, support, rules, bars, first, workers.count) for first in range(workers.count)]
    logs, sets = zip(*workers.map(search_branches, calls), strict=True)
    return deal(np.concatenate(logs), sum(sets), bars, rules.k, rules.scope)


_declare = partial(
    ListingMiner,
    top_per_item,
    targets=("all", "closed"),
    default_support=2,
    kind="per-item",
    spread=spread,
    question=("k",),
)
TOPPI = _declare(
    "The k most frequent closed sets of each item, in one pruned search",
    TopPIOptions(),
    settle=lambda options, *_: Rules(options.k, "every item", options.threshold, options.shortcut),
)
TFP = _declare(
    "The same lists, by a top-k search of each item's own transactions",
    TFPOptions(),
    settle=lambda options, *_: Rules(options.k, "its own", "dynamic", "off"),
)
