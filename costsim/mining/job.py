"""A mining task as one kernel call, the same whether it is run natively or simulated."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from costsim.data.dataset import Dataset, Sequences
from costsim.mining.database import Lists, recode
from costsim.mining.formats import FORMATS_BY_KIND, Format
from costsim.mining.limits import DEFAULT_MAX_PATTERNS, pattern_limit, sequence_limit
from costsim.mining.listing_job import Totals, listing_call
from costsim.mining.listing_miner import ListingMiner
from costsim.mining.output import Limit, close_output, open_output
from costsim.mining.registry import MinerChoice
from costsim.mining.workers import Workers
from costsim.mining.writers import Style
from costsim.trace.kernel import kernel


class Task(NamedTuple):
    transactions: Lists
    item_count: int
    support: int
    descending: bool
    target: str


@kernel(phase="mine")
def run_miner(task: Task, miner: Callable[..., Any], options: Any, limit: Limit, style: Style | None) -> Totals:
    db, originals = recode(task.transactions, task.item_count, task.support, task.descending)
    out = open_output(task.target, limit, style, originals)
    if options is None:
        miner(db, task.support, out)
    else:
        miner(db, task.support, out, options)
    return close_output(out)


@dataclass(frozen=True)
class Job:
    """`kernel(*args)` does everything after parsing. It may be called any number of times."""

    kernel: Callable[..., Totals]
    args: tuple[Any, ...]
    spread: Callable[[Workers], Totals] | None = None  # the same at native speed, on several workers
    approximate: bool = False

    def summary(self, value: Totals) -> dict[str, int]:
        totals = {"patterns": int(value[0]), "sum_support": int(value[1]), "sum_length": int(value[2])}
        return totals | {"approximate": 1} if self.approximate else totals

    def checksum(self, value: Totals) -> int:
        """A hash of the patterns and their supports, in whatever order they were found."""
        return int(value[3])


def _discard(lines: bytes) -> None:
    """Rendering is part of a job's cost even when nobody wants the text."""


def make_job(
    choice: MinerChoice,
    dataset: Dataset,
    support: int,
    target: str = "all",
    *,
    max_patterns: int = DEFAULT_MAX_PATTERNS,
    sink: Callable[[bytes], object] | None = _discard,
    output_format: Format | None = None,
    labels: Sequence[object] | None = None,
) -> Job:
    """A job that passes its patterns to `sink` as whole lines, or only counts them if `sink` is None.

    `labels` replaces the dataset's own in those lines.
    """
    choice.require_target(target)
    choice.require_data(dataset)
    if isinstance(dataset, Sequences):
        limit = sequence_limit(dataset, support, max_patterns)
    else:
        limit = pattern_limit(dataset, support, target if choice.kind == "itemsets" else "closed", max_patterns)
    style = None
    if sink is not None:
        output_format = output_format or FORMATS_BY_KIND[choice.kind]["fimi"]
        style = output_format.style(
            dataset.labels if labels is None else labels, choice.options.get("writer", "normal-cache"), sink
        )
    if isinstance(choice.miner, ListingMiner):
        call = listing_call(choice.miner, dataset, support, target, choice.kernel_options(), limit, style)
        return Job(*call, approximate=choice.approximate)
    transactions = Lists(dataset.items, dataset.starts)
    task = Task(transactions, len(dataset.labels), support, choice.options["order"] == "descending", target)
    return Job(run_miner, (task, choice.miner.kernel, choice.kernel_options(), limit, style))
