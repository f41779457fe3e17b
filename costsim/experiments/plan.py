"""From datasets × supports × miners × machines × swept values to a list of tasks, each one checked."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from costsim.automata.pairing import Pairing
from costsim.data.dataset import Dataset
from costsim.data.generate import generate
from costsim.data.generate_sequences import generate_sequences
from costsim.data.load import Source, load
from costsim.data.support import resolve_support
from costsim.errors import InputError
from costsim.experiments.results import DatasetRecord, Setup
from costsim.experiments.values import check_size, expand_values
from costsim.machine.documents import suggest
from costsim.machine.load import MODEL_KEYS, MachineSpec, Model, machine_label, parameter
from costsim.mining.registry import MinerChoice, find_miner

Support = int | float | str


@dataclass(frozen=True)
class Data:
    """Transactions, and what a result file says of them."""

    dataset: Dataset
    record: DatasetRecord

    @classmethod
    def read(cls, source: Source, options: Mapping[str, Any] | None = None, folder: Path = Path()) -> "Data":
        given = {key: value for key, value in (options or {}).items() if value not in (None, (), [])}
        if not isinstance(source, str | os.PathLike):
            dataset = load(source, **given)
            return cls._of(dataset, dataset.name)
        typed = os.fspath(source)
        path = typed if folder == Path() else folder / os.path.expanduser(typed)
        return cls._of(load(path, **given), typed, read=given or None)

    @classmethod
    def generated(cls, settings: Mapping[str, Any]) -> "Data":
        dataset = generate_sequences(**settings) if "preset" in settings else generate(**settings)
        return cls._of(dataset, dataset.name, generate=dict(settings))

    @classmethod
    def _of(cls, dataset: Dataset, name: str, **origin: Any) -> "Data":
        name = name.encode(errors="backslashreplace").decode()  # a file's name need not be Unicode
        record = DatasetRecord(name=name, transactions=dataset.transactions, sha256=dataset.sha256, **origin)
        return cls(dataset, record)


@dataclass(frozen=True)
class Entrant:
    """A miner as the user named it. With `spec`, another process can find it too."""

    label: str
    choice: MinerChoice
    spec: str | None

    @classmethod
    def find(cls, miner: Any, folder: Path = Path()) -> "Entrant":
        if not isinstance(miner, str):
            choice = find_miner(miner)
            return cls(choice.label, choice, None)
        spec = os.path.join(folder, os.path.expanduser(miner)) if miner_file(miner) and folder != Path() else miner
        return cls(miner, find_miner(spec), spec)


def miner_file(miner: str) -> str | None:
    """The path in `path/to/file.py:name`."""
    path, suffix, _ = miner.partition(".py:")
    return path + ".py" if suffix else None


@dataclass(frozen=True)
class Task:
    """One run to make."""

    setup: Setup
    dataset: Dataset
    entrant: Entrant
    options: dict[str, Any]
    machine: Model
    model_inline: bool = False


@dataclass(frozen=True)
class Grid:
    """The parameters that are set, and every combination of those that vary."""

    fixed: Mapping[str, Any] = field(default_factory=dict)
    vary: Mapping[str, Any] = field(default_factory=dict)

    def points(self) -> list[dict[str, Any]]:
        if both := [path for path in self.vary if path in self.fixed]:
            raise InputError(f"{both[0]} is both set and varied; choose one")
        axes = [expand_values(path, values) for path, values in self.vary.items()]
        check_size(prod(map(len, axes)))
        return [{**self.fixed, **dict(zip(self.vary, values, strict=True))} for values in product(*axes)]


def plan(
    data: Data,
    supports: Sequence[Support | None],
    entrants: Sequence[Entrant],
    machines: Sequence[MachineSpec],
    grid: Grid,
    target: str = "all",
    folder: Path = Path(),
) -> list[Task]:
    """Every combination, once. A miner's option applies to those miners that have it."""
    points = grid.points()
    check_size(len(supports) * len(entrants) * len(machines) * len(points))
    options = {name for entrant in entrants for name in entrant.choice.options}
    model_paths = [path for path in points[0] if _is_model_path(path, options, entrants)]
    for entrant in entrants:
        entrant.choice.require_target(target)
        entrant.choice.require_data(data.dataset)
    pairing = Pairing([entrant.choice for entrant in entrants], machines, folder)
    tasks = []
    for given, spec, settings in product(supports, machines, points):
        changes = {path: settings[path] for path in model_paths}
        machine, applied = pairing.load(spec, changes)
        given = settings.get("support", given)
        given = min(entrant.choice.support_or_default(given) for entrant in entrants)
        support = resolve_support(given, data.record.transactions)
        shared = resolve_overrides(machine, applied)
        if "support" in settings:
            shared["support"] = support
        chosen = [_resolve_options(entrant, settings, model_paths) for entrant in entrants]
        # A miner that lacks a swept option still has its place on the curve.
        values = resolve_overrides(*pairing.load_other(spec, changes)) | shared
        values |= {path: value for own in chosen for path, value in own.items()}
        for entrant, own in zip(entrants, chosen, strict=True):
            if not pairing.suits(entrant.choice, machine):
                continue
            choice = entrant.choice.with_options(own)
            setup = Setup(
                miner=entrant.label,
                machine=machine_label(spec, machine),
                overrides=shared | own,
                point={path: values[path] for path in grid.vary},
                dataset=data.record,
                support=support,
                support_given=str(given).strip(),
                target=target,
            )
            inline = isinstance(spec, Model | Mapping)
            tasks.append(Task(setup, data.dataset, entrant, dict(choice.options), machine, inline))
    return distinct(tasks)


def distinct(tasks: Iterable[Task]) -> list[Task]:
    first: dict[tuple[Any, ...], Task] = {}
    for task in tasks:
        setup = task.setup.model_dump_json(exclude={"support_given"})
        first.setdefault((setup, task.machine, task.entrant.spec or id(task.entrant)), task)
    return list(first.values())


def resolve_overrides(machine: Model, overrides: Mapping[str, Any]) -> dict[str, Any]:
    """The value that each override came to. `predictor=tage` stays a word."""
    resolved = {}
    for path, given in overrides.items():
        value = parameter(machine, path)
        short = isinstance(value, dict) and "kind" in value and isinstance(given, str) and "{" not in given
        resolved[path] = value["kind"] if short else value
    return resolved


def _option(path: str) -> str:
    return path.replace("-", "_")


def _resolve_options(entrant: Entrant, settings: Mapping[str, Any], model_paths: list[str]) -> dict[str, Any]:
    return {
        path: entrant.choice.with_options({path: value}).options[_option(path)]
        for path, value in settings.items()
        if path not in model_paths and _option(path) in entrant.choice.options
    }


def _is_model_path(path: str, options: set[str], entrants: Sequence[Entrant]) -> bool:
    if "." in path or path in MODEL_KEYS:
        return True
    if path == "support" or _option(path) in options:
        return False
    miners = " or ".join(dict.fromkeys(entrant.choice.name for entrant in entrants))
    valid = ["support", *sorted(options), "clock", "predictor", "L1.size", "L2.size", "memory.latency"]
    raise InputError(
        f"{path!r} is not an option of {miners}, nor a parameter of the model (`costsim machines MODEL` "
        f"lists them); {suggest(path, valid)}"
    )
