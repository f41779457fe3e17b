"""Finding and resolving machine models."""

import os
from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any

from costsim.errors import InputError
from costsim.machine.documents import bundled, locate, read_yaml, validate
from costsim.machine.layers import Document, overlay
from costsim.machine.schema import Machine, idle_keys
from costsim.machine.units import parse_frequency

MachineSpec = str | os.PathLike[str] | Machine | Mapping[str, Any]
DEFAULT_MACHINE = "pentium4"
MAX_EXTENDS = 32
_PACKAGE = "costsim.models"


def machine_names() -> list[str]:
    """The names of the bundled models."""
    return list(bundled(_PACKAGE))


def load_machine(
    machine: MachineSpec = DEFAULT_MACHINE,
    overrides: Mapping[str, Any] | None = None,
    *,
    folder: Path = Path(),
) -> Machine:
    """Resolve a bundled name, a YAML path (from `folder`), a mapping or a Machine, and apply `overrides`."""
    if isinstance(machine, Machine):
        if not overrides:
            return machine
        source, document = machine.name, to_document(machine)
    elif isinstance(machine, Mapping):
        source = str(machine.get("name", "custom"))
        document = _extend(dict(machine), source, source, folder, ())
    elif isinstance(machine, str | os.PathLike):
        source, document = os.fspath(machine), _read(machine, folder, ())
    else:
        raise InputError(f"a machine is a model's name or the path of a YAML file, not {machine!r}")
    if overrides:
        source += " with " + ", ".join(f"{path}={value}" for path, value in overrides.items())
        document = _overlay(document, overrides, source)
    clock = 1  # stands in for a faulty clock, which the schema reports first
    with suppress(InputError):
        clock = parse_frequency(document.get("clock"))
    return validate(Machine, document, source, clock=clock)


def machine_label(spec: MachineSpec, machine: Machine) -> str:
    """What results call `machine`: its name or path as typed."""
    return os.fspath(spec) if isinstance(spec, str | os.PathLike) else machine.name


def to_document(machine: Machine) -> Document:
    """Every parameter in effect, as plain data that `load_machine` reads back."""

    def in_effect(name: str, section: Document) -> Document:
        idle = idle_keys(name, section)
        return {
            key: in_effect(key, value) if isinstance(value, dict) else value
            for key, value in section.items()
            if key not in idle
        }

    return in_effect("", machine.model_dump(by_alias=True, exclude_none=True))


def parameter(machine: Machine, path: str) -> Any:
    """The resolved value at a dotted path; `none` for a part that the machine lacks."""
    value: Any = to_document(machine)
    for key in path.split("."):
        value = value.get(key, "none") if isinstance(value, dict) else "none"
    return value


def _read(spec: str | os.PathLike[str], folder: Path, chain: tuple[Path, ...]) -> Document:
    path = locate(spec, _PACKAGE, "machine model", folder)
    if path.resolve() in chain:
        names = " extends ".join(link.name for link in (*chain, path))
        raise InputError(f"a model cannot extend itself: {names}")
    if len(chain) > MAX_EXTENDS:
        raise InputError(f"{chain[0].name} extends more than {MAX_EXTENDS} models in a row")
    layer = _read_bundled(path) if spec in machine_names() else read_yaml(path)
    return _extend(dict(layer), path.stem, str(path), path.parent, (*chain, path.resolve()))


_read_bundled = lru_cache(read_yaml)


def _extend(layer: Document, name: str, source: str, folder: Path, chain: tuple[Path, ...]) -> Document:
    base: Document = {}
    if "extends" in layer:
        parent = layer.pop("extends")
        if not isinstance(parent, str):
            raise InputError(f"{source}: extends takes one model's name or path")
        base = _read(parent, folder, chain)
        base["description"] = f"A variant of {base['name']}"
    elif misspelt := get_close_matches("extends", map(str, layer), n=1, cutoff=0.75):
        raise InputError(f"{source}: unknown key {misspelt[0]}; did you mean extends?")
    return _overlay(base | {"name": name}, layer, source)


def _overlay(base: Document, changes: Mapping[str, Any], source: str) -> Document:
    try:
        return overlay(base, changes)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
