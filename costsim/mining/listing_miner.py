"""How a miner of sequences, or of each item's best itemsets, is declared."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from costsim.data.dataset import Dataset
from costsim.mining.listing import Listing
from costsim.mining.miner import Miner, Option


@dataclass(frozen=True)
class ListingMiner(Miner):
    """A kernel `(data, support, target[, options])` that returns a Listing.

    `kind` is `sequences`, where the data is Customers, or `per-item`, where it is a Database in descending order.
    `settle(options, support, dataset)` checks the options against the task, and gives the kernel's last argument.
    `spread` takes the kernel's arguments and then Workers, and gives the same Listing with their help.
    `question` names the options that the patterns depend on. If `approximate_with` names one, any value of it but
    0 makes the patterns approximate, and dependent on every option.
    """

    kind: str = "sequences"
    settle: Callable[[Any, int, Dataset], Any] | None = None
    spread: Callable[..., Listing] | None = None
    question: tuple[str, ...] = ()
    approximate_with: str | None = None

    def shared_options(self) -> dict[str, Option]:
        return {}
