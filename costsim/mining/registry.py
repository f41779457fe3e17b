"""Finding a miner by what the user typed: built in, installed, or in a file."""

import hashlib
import re
import sys
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from costsim.data.dataset import Dataset, Sequences
from costsim.errors import InputError
from costsim.miners import BUILT_IN  # type: ignore[import-not-found]  # installed from miners/
from costsim.mining.listing_miner import ListingMiner
from costsim.mining.miner import TARGETS, Miner
from costsim.trace.kernel import Kernel

DEFAULT_MINER = "lcm"
ENTRY_POINT_GROUP = "costsim.miners"
_FILE_SPEC = re.compile(r"(?P<path>.+?\.py)(?::(?P<name>[^:]*)(?::(?P<options>.*))?)?")


@dataclass(frozen=True)
class MinerChoice:
    """A miner with a value for each of its options."""

    label: str  # as typed
    name: str  # without the options
    miner: Miner
    options: Mapping[str, Any]
    source_file: Path | None = None

    def with_options(self, values: Mapping[str, object]) -> "MinerChoice":
        declared = self.miner.declared_options()
        options = dict(self.options)
        for typed, value in values.items():
            key = typed.replace("-", "_")
            if key not in declared:
                others = [name for name, miner in BUILT_IN.items() if key in miner.declared_options()]
                hint = f"Miners that have it: {', '.join(others)}. " if others else ""
                raise InputError(f"{self.name} has no option {typed!r}. {hint}Its options: {', '.join(declared)}")
            try:
                options[key] = declared[key].parse(value)
            except ValueError:
                raise InputError(
                    f"{self.name}: {key} cannot be {value!r}; it takes {declared[key].describe()}"
                ) from None
        return replace(self, options=options)

    def kernel_options(self) -> Any:
        """The miner's own options, as its kernel takes them."""
        defaults = self.miner.options
        if defaults is None:
            return None
        options = defaults._replace(**{name: self.options[name] for name in defaults._fields})
        return self.miner.attach(options) if self.miner.attach else options

    @property
    def kind(self) -> str:
        """What it mines: itemsets, sequences or per-item lists."""
        return self.miner.kind if isinstance(self.miner, ListingMiner) else "itemsets"

    @property
    def approximate(self) -> bool:
        return isinstance(self.miner, ListingMiner) and bool(self.options.get(self.miner.approximate_with or ""))

    def question(self) -> tuple[Any, ...]:
        """What decides the patterns, beside the task. Miners with the same question must agree."""
        if self.approximate:
            return self.name, *self.options.items()
        names = self.miner.question if isinstance(self.miner, ListingMiner) else ()
        return self.kind, *(self.options[name] for name in names)

    def support_or_default(self, support: int | float | str | None) -> int | float | str:
        support = self.miner.default_support if support is None else support
        if support is None:
            raise InputError(
                f"give a support (--support) for {self.name}: a count (570), a percentage (0.5%) or a fraction (0.005)"
            )
        return support

    def format_for(self, source: object) -> str | None:
        """How to read data that comes with no format: to a miner of sequences, a list is a list of them."""
        return "sequences" if self.kind == "sequences" and isinstance(source, list | tuple | Mapping) else None

    def require_data(self, dataset: Dataset) -> None:
        if isinstance(dataset, Sequences) and self.kind != "sequences":
            raise InputError(
                f"{dataset.name} holds sequences, and {self.name} takes transactions: use the miner apriori-all or dpa"
            )
        if not isinstance(dataset, Sequences) and self.kind == "sequences":
            raise InputError(
                f"{self.name} takes sequences, and {dataset.name} was read as transactions. Give an SPMF file of "
                "sequences, or a long table with --key, --time and --item"
            )

    def require_target(self, target: str) -> None:
        if target not in TARGETS:
            raise InputError(f"the target is one of {', '.join(TARGETS)}, not {target!r}")
        if target not in self.miner.targets:
            able = DEFAULT_MINER if self.kind == "itemsets" else f"the target {' or '.join(self.miner.targets)}"
            raise InputError(f"{self.name} cannot mine the target {target!r}: use {able}")

    def verify(self) -> None:
        """Raise InputError if a miner that is not built in differs from brute force on a few tiny inputs."""
        if self.kind == "itemsets" and self.miner not in BUILT_IN.values():
            from costsim.mining.verify import verify  # which runs jobs, and so imports this module

            verify(self)


MinerSpec = str | MinerChoice | Miner | Callable[..., Any]


def find_miner(spec: MinerSpec) -> MinerChoice:
    """Resolve `NAME`, `NAME:option=value,...` or `path/to/file.py:name[:options]`, or wrap a miner itself."""
    if isinstance(spec, MinerChoice):
        return spec
    path, typed = None, ""
    if not isinstance(spec, str):
        miner = _as_miner(spec, repr(spec))
        label = name = miner.kernel.__name__
    elif match := _FILE_SPEC.fullmatch(spec):
        label, name, typed = spec, f"{match['path']}:{match['name']}", match["options"] or ""
        path = Path(match["path"]).expanduser()
        miner = _from_file(path, match["name"])
    else:
        label, (name, _, typed) = spec, spec.partition(":")
        miner = _named(name)
    defaults = {key: option.default for key, option in miner.declared_options().items()}
    return MinerChoice(label, name, miner, {}, path).with_options(defaults).with_options(_parse(typed, label))


def miner_names() -> list[str]:
    """The built-in miners, then those that other packages install."""
    return [*BUILT_IN, *sorted(entry_points(group=ENTRY_POINT_GROUP).names - BUILT_IN.keys())]


def _parse(typed: str, label: str) -> dict[str, str]:
    values: dict[str, str] = {}
    for part in typed.split(",") if typed else []:
        key, equals, value = part.partition("=")
        key = key.strip().replace("-", "_")
        if not equals:
            raise InputError(f"{label}: write options as NAME:option=value,option=value")
        if key in values:
            raise InputError(f"{label}: the option {key!r} is given twice")
        values[key] = value
    return values


def _named(name: str) -> Miner:
    if name in BUILT_IN:
        return BUILT_IN[name]
    for entry in entry_points(group=ENTRY_POINT_GROUP, name=name):
        try:
            found = entry.load()
        except Exception as error:
            raise InputError(f"the installed miner {name} ({entry.value}) does not load: {error}") from error
        return _as_miner(found, entry.value)
    names = miner_names()
    close = get_close_matches(name, names, n=1, cutoff=0.5)
    hint = f"Did you mean {close[0]}? " if close else ""
    raise InputError(f"there is no miner {name!r}. {hint}Choose from {', '.join(names)}, or give FILE.py:name")


def _from_file(path: Path, name: str | None) -> Miner:
    members = vars(_run_file(path))
    if name not in members:
        names = [key for key, value in members.items() if isinstance(value, Miner | Kernel)]
        fault = f"{path} has no {name!r}" if name else f"name the miner, as in {path}:NAME"
        raise InputError(f"{fault}. Its kernels and miners: {', '.join(names) or 'none'}")
    return _as_miner(members[name], f"{path}:{name}")


def _run_file(path: Path) -> ModuleType:
    """Run a user's file afresh, as a module that can import its neighbours."""
    if not path.is_file():
        raise InputError(f"there is no miner file {path}")
    file = path.resolve()
    module = ModuleType(f"{file.stem}_{hashlib.sha256(bytes(file)).hexdigest()[:8]}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(file.parent))
    try:
        exec(compile(file.read_bytes(), file, "exec"), vars(module))
    except Exception as error:
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(file)]
        place = f"{path}:{lines[-1]}" if lines else path
        raise InputError(f"{place}: {type(error).__name__}: {error}") from error
    finally:
        sys.path.remove(str(file.parent))
    return module


def _as_miner(found: object, where: str) -> Miner:
    if isinstance(found, Kernel):
        return Miner(found)
    if not isinstance(found, Miner):
        raise InputError(f"{where} is not a miner: put @costsim.kernel on it, or make it a costsim.Miner")
    return found
