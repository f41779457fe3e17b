"""Mining from Python, at native speed."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from costsim.data.dataset import Dataset
from costsim.data.load import Source, load
from costsim.data.support import resolve_support
from costsim.data.text import COMPRESSORS, suffixes
from costsim.errors import InputError
from costsim.files import atomic_write
from costsim.mining.formats import FORMATS
from costsim.mining.job import Job, make_job
from costsim.mining.limits import DEFAULT_MAX_PATTERNS
from costsim.mining.patterns import ID_LINES, Pattern, read_patterns
from costsim.mining.registry import DEFAULT_MINER, MinerChoice, MinerSpec, find_miner
from costsim.mining.stream import pull

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Patterns:
    """The patterns of one task. None are kept: each use mines them afresh."""

    dataset: Dataset
    support: int
    choice: MinerChoice
    target: str
    max_patterns: int

    def __iter__(self) -> Iterator[Pattern]:
        ids = range(len(self.dataset.labels))
        chunks = pull(lambda sink: _run(self._job(sink=sink, output_format=ID_LINES, labels=ids)))
        return read_patterns(chunks, self.dataset.labels)

    def count(self) -> int:
        """How many there are. Nothing is rendered, and sets that share a support are counted in bulk."""
        return _run(self._job(sink=None))

    def to_dataframe(self) -> "pd.DataFrame":
        """A row for each pattern, with the columns `items` (a tuple) and `support`."""
        try:
            import pandas as pd
        except ImportError:
            raise InputError("to_dataframe needs pandas: pip install 'costsim[pandas]'") from None
        return pd.DataFrame(list(self), columns=list(Pattern._fields)).astype({"support": "int64"})

    def write(self, path: str | os.PathLike[str], format: str | None = None) -> int:
        """Write them to a file, or to standard output for `-`, and return how many.

        `format` is fimi, csv or jsonl: by default the file's suffix if that is one of them, or else fimi.
        A last suffix of .gz, .bz2 or .xz compresses.
        """
        path = os.fspath(path)
        if format is not None and format not in FORMATS:
            raise InputError(f"the output format is one of {', '.join(FORMATS)}, not {format!r}")
        suffix, compression = suffixes(path)
        output_format = FORMATS.get(format or suffix.lstrip("."), FORMATS["fimi"])
        with ExitStack() as stack:
            stream = sys.stdout.buffer if path == "-" else stack.enter_context(atomic_write(path))
            if compression:
                stream = stack.enter_context(COMPRESSORS[compression](stream, "wb"))
            job = self._job(sink=stream.write, output_format=output_format)
            stream.write(output_format.header)
            written = _run(job)
            stream.flush()
        return written

    def _job(self, **output: Any) -> Job:
        return make_job(self.choice, self.dataset, self.support, self.target, max_patterns=self.max_patterns, **output)

    def __repr__(self) -> str:
        return f"<Patterns: {self.target} sets of {self.dataset.name!r} at support {self.support:,}>"


def _run(job: Job) -> int:
    return job.summary(job.kernel(*job.args))["patterns"]


def mine(
    data: Source,
    support: int | float | str,
    miner: MinerSpec = DEFAULT_MINER,
    *,
    target: str = "all",
    max_patterns: int = DEFAULT_MAX_PATTERNS,
) -> Patterns:
    """The frequent itemsets of `data`, which is anything that `load` takes, to iterate over, write or count.

    `support` is a count (570), a fraction (0.005) or a percentage ("0.5%"). `target` is all, closed or
    maximal. Using the result raises LimitError if there are more than `max_patterns`.
    """
    choice = find_miner(miner)
    choice.require_target(target)
    dataset = load(data)
    count = resolve_support(support, dataset.transactions)
    choice.verify()
    return Patterns(dataset, count, choice, target, max_patterns)


def count(
    data: Source,
    support: int | float | str,
    miner: MinerSpec = DEFAULT_MINER,
    *,
    target: str = "all",
    max_patterns: int = DEFAULT_MAX_PATTERNS,
) -> int:
    """How many patterns `mine` would give."""
    return mine(data, support, miner, target=target, max_patterns=max_patterns).count()
