"""The k most frequent closed sets of every item: TopPI (Kirchgessner and others), and its baseline."""

from functools import partial
from typing import Annotated, Literal, NamedTuple

import numpy as np

from costsim import Database, Dataset, Listing, ListingMiner, Lists, Switch, Workers, kernel

from .branch import Rules
from .lists import Logs, deal
from .search import search_branches
from .vectors import is_sparse

K = Annotated[int, range(1, 100_001), "how many closed sets to list for each item"]


class TopPIOptions(NamedTuple):
    k: K = 10
    threshold: Annotated[Literal["dynamic", "fixed"], "raise the support of each branch as the lists allow"] = "dynamic"
    shortcut: Annotated[Switch, "when pruning, skip the prefix of items known to have better lists"] = "on"
    layout: Annotated[Literal["auto", "vectors", "tables"], "bit vectors suit sparse data, and tables dense"] = "auto"


class TFPOptions(NamedTuple):
    k: K = 10


@kernel
def top_per_item(db: Database, support: int, target: str, rules: Rules) -> Listing:
    bars = np.zeros(db.item_count(), np.int64)
    log, latest = search_branches(db, db.covers(), support, rules, bars, 0, 1)
    starts = np.zeros(2, np.int64)
    starts[1] = len(log)
    return deal(Logs(Lists(log, starts), latest), bars, rules.k)


def spread(db: Database, support: int, target: str, rules: Rules, workers: Workers) -> Listing:
    """The threads take the branches in rotation."""
    covers, bars = db.covers(), np.zeros(len(db.supports), np.int64)
    calls = [(db, covers, support, rules, bars, first, workers.count) for first in range(workers.count)]
    logs, latest = zip(*workers.map(search_branches, calls), strict=True)
    return deal(
        Logs(Lists(np.concatenate(logs), np.cumsum([0, *map(len, logs)])), np.concatenate(latest)), bars, rules.k
    )


def settle(options: TopPIOptions, support: int, data: Dataset) -> Rules:
    layout = options.layout if options.layout != "auto" else "vectors" if is_sparse(data) else "tables"
    return Rules(options.k, "every item", options.threshold, options.shortcut, layout)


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
    settle=settle,
)
TFP = _declare(
    "The same lists, by a top-k search of each item's own transactions",
    TFPOptions(),
    settle=lambda options, *_: Rules(options.k, "its own", "dynamic", "off", "tables"),
)
