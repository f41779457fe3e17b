"""An experiment, as its YAML file describes it."""

import os
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from costsim.errors import InputError
from costsim.experiments.plan import Data, Entrant, Grid, Task, distinct, plan
from costsim.experiments.values import check_size, expand_values
from costsim.machine.documents import locate, read_yaml, validate
from costsim.machine.fields import Strict, choice
from costsim.machine.load import DEFAULT_MACHINE
from costsim.machine.schema import Switch
from costsim.mining.miner import TARGETS

PACKAGE = "costsim.configs"


def _as_list(value: Any) -> list[Any]:
    if value == []:
        raise InputError("must not be empty")
    return value if isinstance(value, list) else [value]


def _dotted(settings: Any) -> Any:
    """`L2: {size: ...}` as `L2.size: ...`."""
    if not isinstance(settings, dict):
        return settings
    flat = {}
    for key, value in settings.items():
        inner = {f"{key}.{path}": part for path, part in _dotted(value).items()} if isinstance(value, dict) else {}
        for path, part in (inner or {key: value}).items():
            if path in flat:
                raise InputError(f"{path} is given twice; keep one")
            flat[path] = part
    return flat


Texts = Annotated[list[str], BeforeValidator(_as_list)]
Settings = Annotated[dict[str, Any], BeforeValidator(_dotted)]


class Generator(Strict):
    """The arguments of `costsim.generate` or, with a `preset`, of `costsim.generate_sequences`."""

    transactions: int | None = None
    length: float | None = None
    pattern_length: float | None = None
    items: int | None = None
    patterns: int | None = None
    seed: int | None = None
    preset: str | None = None
    customers: int | None = None
    visits: float | None = None
    sequence_length: float | None = None
    sequences: int | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.preset is None and self.model_fields_set & {"customers", "visits", "sequence_length", "sequences"}:
            raise InputError("to generate sequences, give a `preset`, such as DS1")
        if self.preset is not None and self.transactions is not None:
            raise InputError("sequences are counted in `customers`, not in `transactions`")
        return self


class DatasetEntry(Strict):
    """A file with the arguments of `costsim.load`, or generator settings."""

    path: str | None = None
    generate: Generator | None = None
    supports: Texts | None = None
    format: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header: Switch | None = None
    key: Texts | None = None
    item: str | None = None
    split: str | None = None
    time: str | None = None
    time_format: str | None = None

    @property
    def read_options(self) -> dict[str, Any]:
        return self.model_dump(exclude={"path", "generate", "supports"}, exclude_none=True)

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, given: Any) -> Any:
        return {"path": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.path is None) == (self.generate is None):
            raise InputError("give either `path` or `generate`")
        if self.generate and self.read_options:
            raise InputError(f"{next(iter(self.read_options))} is for files, not for generated data")
        return self

    def load(self, folder: Path) -> Data:
        if self.generate:
            return Data.generated(self.generate.model_dump(exclude_none=True))
        return Data.read(self.path or "", self.read_options, folder)


class Config(Strict):
    description: str = ""
    datasets: Annotated[list[DatasetEntry], BeforeValidator(_as_list)]
    supports: Texts | None = None
    target: Annotated[str, choice(*TARGETS)] = "all"
    miners: Texts
    machines: Texts = Field([DEFAULT_MACHINE])
    fixed: Settings = Field(default_factory=dict, alias="set")
    sweeps: Annotated[list[Settings], BeforeValidator(_as_list)] = Field([{}])

    def tasks(self, folder: Path) -> list[Task]:
        """Every run, with paths taken from `folder`."""
        entrants = [Entrant.find(miner, folder) for miner in self.miners]
        tasks: list[Task] = []
        for entry in self.datasets:
            data = entry.load(folder)
            given = entry.supports or self.supports
            supports = [value for text in given for value in expand_values("supports", text)] if given else [None]
            for vary in self.sweeps:
                grid = Grid(self.fixed, vary)
                tasks += plan(data, supports, entrants, self.machines, grid, self.target, folder)
                check_size(len(tasks))
        return distinct(tasks)


def read_config(spec: str | os.PathLike[str]) -> tuple[Config, Path]:
    """A bundled experiment or one in a file, and its folder."""
    path = locate(spec, PACKAGE, "experiment")
    return validate(Config, read_yaml(path), os.fspath(spec)), path.parent
