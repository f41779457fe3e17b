"""The result file: what was run, what it cost, and all that a report needs."""

import json
import os
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Any, cast

from pydantic import ConfigDict, Field, StrictInt

from costsim.errors import InputError
from costsim.files import atomic_write
from costsim.garbage import uncollected
from costsim.machine.describe import format_parameter
from costsim.machine.documents import read_json, validate
from costsim.machine.fields import Strict

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

FORMAT = 1
Counters = dict[str, Annotated[StrictInt, Field(ge=-(2**63), lt=2**64)]]


class DatasetRecord(Strict):
    """`name` is the path as typed. `read` and `generate` tell how to get the same data again."""

    name: str
    transactions: StrictInt
    sha256: str
    read: dict[str, Any] | None = None
    generate: dict[str, Any] | None = None


class Line(Strict):
    kernel: str
    file: str
    line: StrictInt
    text: str
    counters: Counters


class Native(Strict):
    """What `measure` found on one computer. `seconds` is the median of `samples`."""

    seconds: float
    samples: list[float] = Field(default_factory=list, repr=False)
    build: str | None = None
    host: str | None = None
    counters: Counters | None = None
    notes: list[str] = Field(default_factory=list)


class Setup(Strict):
    """What a run was asked to do. `point` holds the swept values, and `overrides` all that were applied."""

    miner: str
    machine: str
    overrides: dict[str, Any] = Field(default_factory=dict)
    point: dict[str, Any] = Field(default_factory=dict)
    dataset: DatasetRecord
    support: StrictInt | None = None
    support_given: str | None = None
    target: str | None = None

    @property
    def title(self) -> str:
        return " ".join(filter(None, (f"{self.miner} on {self.machine}", describe_settings(self.overrides))))

    @property
    def task(self) -> str:
        return self.dataset.name + (f", support {self.support:,}" if self.support else "")


class Reportable:
    """What a run and a list of runs can be turned into. The code of reports is loaded on first use."""

    def _results(self) -> "Results":
        return self if isinstance(self, Results) else Results(runs=[cast(Run, self)])

    def report(
        self, path: str | os.PathLike[str], figure: str | None = None, where: Mapping[str, Any] | None = None
    ) -> None:
        """Write a page, figures or a table, as `costsim report` does."""
        from costsim.report.formats import write_report

        write_report(self._results(), path, figure, where)

    def figure(self, name: str | None = None, where: Mapping[str, Any] | None = None) -> "Figure":
        """A Matplotlib figure: the main one, or the first called `name`."""
        from costsim.report.figures import charts, choose
        from costsim.report.formats import chosen_runs

        return choose(charts(chosen_runs(self._results(), where)), name)[0].draw()

    def to_frame(self, by: str | None = None) -> "DataFrame":
        """A row for each run, or for each `line`, `array` or `phase` of each run."""
        from costsim.report.frames import to_frame

        return to_frame(self._results().runs, by)


class Run(Setup, Reportable):
    """One miner or kernel on one machine. `lines`, `arrays` and `phases` each sum to `counters`."""

    model_config = ConfigDict(allow_inf_nan=False)

    result: dict[str, StrictInt] = Field(default_factory=dict)
    counters: Counters
    seconds: float
    native: Native | None = None
    checksum: str | None = Field(default=None, repr=False)
    options: dict[str, Any] = Field(default_factory=dict)
    code: str | None = None
    cost_rules: StrictInt | None = None
    model: dict[str, Any] | None = Field(default=None, repr=False)
    model_inline: bool | None = Field(default=None, repr=False)
    phases: dict[str, Counters] = Field(default_factory=dict, repr=False)
    arrays: dict[str, Counters] = Field(default_factory=dict, repr=False)
    lines: list[Line] = Field(default_factory=list, repr=False)
    sources: dict[str, tuple[StrictInt, list[str]]] = Field(default_factory=dict, repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        Results(runs=[self]).save(path)

    def _repr_html_(self) -> str:
        from costsim.report.page import run_html

        return run_html(self)


class Failure(Setup):
    error: str


class Results(Strict, Reportable):
    """The runs of one command, in the order asked for."""

    format: int = FORMAT
    runs: list[Run]
    failures: list[Failure] = Field(default_factory=list)

    def __len__(self) -> int:
        return len(self.runs)

    def __getitem__(self, index: int) -> Run:
        return self.runs[index]

    def __iter__(self) -> Iterator[Run]:  # type: ignore[override]
        return iter(self.runs)

    def explain(self) -> str:
        """Why each run is slower than the fastest on its task."""
        from costsim.report.explain import explain

        return "\n\n".join(map(str, explain(self.runs)))

    def _repr_html_(self) -> str:
        from costsim.report.page import results_html

        return results_html(self)

    def to_json(self) -> str:
        return _lay_out(self.model_dump(exclude_none=True), 0) + "\n"

    def save(self, path: str | os.PathLike[str]) -> None:
        with atomic_write(path) as stream:
            stream.write(self.to_json().encode())


def describe_settings(settings: dict[str, Any]) -> str:
    return ", ".join(f"{path}={format_parameter(path, value)}" for path, value in settings.items())


def _lay_out(value: Any, depth: int) -> str:
    """JSON with a line for each counter, array and source line, so that a baseline reads well in a diff."""
    if depth == 4 or not value or not isinstance(value, dict | list):
        return json.dumps(value)
    if isinstance(value, dict):
        brackets, parts = "{}", [f"{json.dumps(key)}: {_lay_out(value[key], depth + 1)}" for key in value]
    else:
        brackets, parts = "[]", [_lay_out(item, depth + 1) for item in value]
    indent = "\n" + " " * depth
    return f"{brackets[0]}{indent} " + f",{indent} ".join(parts) + indent + brackets[1]


@uncollected()
def read_results(path: str | os.PathLike[str]) -> Results:
    """Read a file written by `--json`, `bench` or `save`."""
    document = read_json(path, "make a result file with --json")
    if not isinstance(document, dict) or "format" not in document:
        raise InputError(f"{path} is not a result file of costsim; make one with --json")
    if document["format"] != FORMAT:
        raise InputError(
            f"{path} has format {document['format']!r}, and this costsim reads format {FORMAT}; "
            "upgrade costsim or make the file again"
        )
    return validate(Results, document, os.fspath(path))
