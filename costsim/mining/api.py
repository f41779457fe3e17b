"""Mining from Python, at native speed."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from costsim.data.dataset import Dataset
from costsim.data.load import Source, load
from costsim.data.support import resolve_support
from costsim.data.text import suffixes, writing
from costsim.errors import InputError
from costsim.garbage import uncollected
from costsim.mining.formats import FORMATS, FORMATS_BY_KIND
from costsim.mining.job import Job, make_job
from costsim.mining.limits import DEFAULT_MAX_PATTERNS
from costsim.mining.listing_miner import ListingMiner
from costsim.mining.patterns import READERS
from costsim.mining.registry import DEFAULT_MINER, MinerChoice, MinerSpec, find_miner
from costsim.mining.stream import pull
from costsim.mining.volunteers import Volunteers, connect
from costsim.mining.workers import Workers, check_workers

if TYPE_CHECKING:
    import pandas as pd


class Accuracy(NamedTuple):
    """How an approximate result compares with the exact one. Supports are not compared."""

    exact: int
    reported: int
    correct: int

    @property
    def recall(self) -> float:
        return self.correct / self.exact if self.exact else 1.0

    @property
    def false_positives(self) -> float:
        """The share of the reported patterns that are not in the exact result."""
        return 1 - self.correct / self.reported if self.reported else 0.0

    @classmethod
    def of(cls, reported: set[Any], exact: set[Any]) -> "Accuracy":
        return cls(len(exact), len(reported), len(reported & exact))


@dataclass(frozen=True, repr=False)
class Patterns:
    """The patterns of one task. None are kept: each use mines them afresh."""

    dataset: Dataset
    support: int
    choice: MinerChoice
    target: str
    max_patterns: int
    jobs: int | None = None
    scheduler: str | None = None
    note: Callable[[str], object] = str  # hears of a wait for workers

    @property
    def approximate(self) -> bool:
        return self.choice.approximate

    def accuracy(self) -> Accuracy:
        """Mine an approximate task exactly too, and compare."""
        miner = self.choice.miner
        if not (self.approximate and isinstance(miner, ListingMiner) and miner.approximate_with):
            raise InputError(f"{self.choice.label} is exact: accuracy is for a vote, as by dpa:beta=0.6")
        exact = replace(self, choice=self.choice.with_options({miner.approximate_with: 0}))
        return Accuracy.of({pattern[0] for pattern in self}, {pattern[0] for pattern in exact})

    def __iter__(self) -> Iterator[Any]:
        ids, reader = range(len(self.dataset.labels)), READERS[self.choice.kind]
        chunks = pull(lambda sink: self._run(self._job(sink=sink, output_format=reader.lines, labels=ids)))
        return reader.read(chunks, self.dataset.labels)

    def count(self) -> int:
        """How many there are. Nothing is rendered, and sets that share a support are counted in bulk."""
        return self._run(self._job(sink=None))

    @uncollected()
    def to_dataframe(self) -> "pd.DataFrame":
        """A row for each pattern, with a column for each of its fields, such as `items` (a tuple) and `support`."""
        try:
            import pandas as pd
        except ImportError:
            raise InputError("to_dataframe needs pandas: pip install pandas") from None
        return pd.DataFrame(list(self), columns=list(READERS[self.choice.kind].fields)).astype({"support": "int64"})

    def write(self, path: str | os.PathLike[str], format: str | None = None) -> int:
        """Write them to a file, or to standard output for `-`, and return how many.

        `format` is fimi, csv or jsonl: by default the file's suffix if that is one of them, or else fimi.
        A last suffix of .gz, .bz2 or .xz compresses.
        """
        path = os.fspath(path)
        if format is not None and format not in FORMATS:
            raise InputError(f"the output format is one of {', '.join(FORMATS)}, not {format!r}")
        suffix = suffixes(path)[0]
        formats = FORMATS_BY_KIND[self.choice.kind]
        output_format = formats.get(format or suffix.lstrip("."), formats["fimi"])
        with writing(path) as stream:
            job = self._job(sink=stream.write, output_format=output_format)
            stream.write(output_format.header)
            return self._run(job)

    def _job(self, **output: Any) -> Job:
        return make_job(self.choice, self.dataset, self.support, self.target, max_patterns=self.max_patterns, **output)

    def _run(self, job: Job) -> int:
        if job.spread is None:
            totals = job.kernel(*job.args)
        elif self.scheduler is None:
            from loky import cpu_count

            totals = job.spread(Workers(self.jobs or cpu_count()))
        else:
            with connect(self.scheduler, self.note) as client:
                totals = job.spread(Volunteers(client))
        return job.summary(totals)["patterns"]

    def __repr__(self) -> str:
        what = f"{self.target} patterns, approximately," if self.approximate else f"{self.target} patterns"
        return f"<Patterns: {what} of {self.dataset.name!r} at support {self.support:,}>"


def mine(
    data: Source,
    support: int | float | str | None = None,
    miner: MinerSpec = DEFAULT_MINER,
    *,
    target: str = "all",
    max_patterns: int = DEFAULT_MAX_PATTERNS,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Patterns:
    """The frequent patterns of `data`, which is anything that `load` takes, to iterate over, write or count.

    `support` is a count (570), a fraction (0.005) or a percentage ("0.5%"). `target` is all, closed or
    maximal. Using the result raises LimitError if there are more than `max_patterns`. Miners that can use several
    cores take `jobs` threads, by default one for each; dpa can use the Dask cluster at `scheduler` instead.
    """
    choice = find_miner(miner)
    choice.require_target(target)
    check_workers(jobs, scheduler)
    spreads = isinstance(choice.miner, ListingMiner) and choice.miner.spread is not None
    if scheduler is not None and not (spreads and choice.kind == "sequences"):
        raise InputError(f"{choice.name} cannot mine on a cluster: leave out --scheduler, or mine sequences with dpa")
    if (jobs or 1) > 1 and not spreads:
        raise InputError(f"{choice.name} runs on one core: leave out --jobs, which is for toppi, tfp and dpa")
    support = choice.support_or_default(support)
    dataset = load(data, format=choice.format_for(data))
    choice.require_data(dataset)
    count = resolve_support(support, dataset.transactions)
    choice.verify()
    return Patterns(dataset, count, choice, target, max_patterns, jobs, scheduler)


def count(
    data: Source,
    support: int | float | str | None = None,
    miner: MinerSpec = DEFAULT_MINER,
    *,
    target: str = "all",
    max_patterns: int = DEFAULT_MAX_PATTERNS,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> int:
    """How many patterns `mine` would give."""
    return mine(data, support, miner, target=target, max_patterns=max_patterns, jobs=jobs, scheduler=scheduler).count()
