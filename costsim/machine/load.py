"""Finding and resolving machine models."""

import os
from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any

from costsim.errors import InputError
from costsim.machine.board import Board
from costsim.machine.documents import bundled, locate, parse_yaml, read_yaml, validate
from costsim.machine.layers import Document, overlay
from costsim.machine.schema import Machine, idle_keys
from costsim.machine.units import parse_frequency

Model = Machine | Board
MachineSpec = str | os.PathLike[str] | Model | Mapping[str, Any]
_CPU_KEYS = {spec.alias or name for name, spec in Machine.model_fields.items()}
MODEL_KEYS = _CPU_KEYS | set(Board.model_fields)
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
    """As `load_model`, where only a CPU will do."""
    model = load_model(machine, overrides, folder=folder)
    if isinstance(model, Board):
        raise InputError(
            f"{model.name} is an automata board, which runs only apriori-ap; give a CPU, such as {model.host.name}"
        )
    return model


def load_board(machine: MachineSpec, overrides: Mapping[str, Any] | None = None) -> Board:
    """As `load_model`, where only an automata board will do."""
    model = load_model(machine, overrides)
    if not isinstance(model, Board):
        raise InputError(f"{model.name} is a CPU; give an automata board, such as ap-d480")
    return model


def load_model(machine: MachineSpec, overrides: Mapping[str, Any] | None = None, *, folder: Path = Path()) -> Model:
    """Resolve a bundled name, a YAML path (from `folder`), a mapping or a model, and apply `overrides`."""
    if isinstance(machine, Model) and not overrides:
        return machine
    source, document = _document(machine, folder)
    board = "host" in document
    if overrides:
        source += " with " + ", ".join(f"{path}={value}" for path, value in overrides.items())
        _check_kind(overrides, board, source)
        document = _overlay(document, overrides, source, folder, ())
    clock = 1  # stands in for a faulty clock, which the schema reports first
    with suppress(InputError):
        clock = parse_frequency(document.get("host", document).get("clock"))
    if board:
        return validate(Board, document, source, clock=clock)
    return validate(Machine, document, source, clock=clock)


def is_board(machine: MachineSpec, folder: Path = Path()) -> bool:
    return "host" in _document(machine, folder)[1]


def machine_label(spec: MachineSpec, machine: Model) -> str:
    """What results call `machine`: its name or path as typed."""
    return os.fspath(spec) if isinstance(spec, str | os.PathLike) else machine.name


def to_document(machine: Model) -> Document:
    """Every parameter in effect, as plain data that `load_machine` reads back."""

    def in_effect(name: str, section: Document) -> Document:
        idle = idle_keys(name, section)
        return {
            key: in_effect(key, value) if isinstance(value, dict) else value
            for key, value in section.items()
            if key not in idle
        }

    return in_effect("", machine.model_dump(by_alias=True, exclude_none=True))


def parameter(machine: Model, path: str) -> Any:
    """The resolved value at a dotted path; `none` for a part that the machine lacks."""
    value: Any = to_document(machine)
    for key in path.split("."):
        value = value.get(key, "none") if isinstance(value, dict) else "none"
    return value["name"] if path == "host" and isinstance(value, dict) else value


def _document(machine: MachineSpec, folder: Path) -> tuple[str, Document]:
    """What messages call a model, and its parameters as they were written."""
    if isinstance(machine, Model):
        return machine.name, to_document(machine)
    if isinstance(machine, Mapping):
        source = str(machine.get("name", "custom"))
        return source, _extend(dict(machine), source, source, folder, ())
    if isinstance(machine, str | os.PathLike):
        return os.fspath(machine), _read(machine, folder, ())
    raise InputError(f"a machine is a model's name or the path of a YAML file, not {machine!r}")


def _check_kind(changes: Mapping[str, Any], board: bool, source: str) -> None:
    for path in changes:
        key = str(path).split(".")[0]
        if board and key in _CPU_KEYS and key not in Board.model_fields:
            raise InputError(f"{source}: {path} is a parameter of a CPU; for the board's host, write host.{path}")
        if not board and key in Board.model_fields and key not in _CPU_KEYS:
            raise InputError(f"{source}: {path} is a parameter of an automata board, such as ap-d480, not of a CPU")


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
        _check_kind(layer, "host" in base, source)
        base["description"] = f"A variant of {base['name']}"
    elif misspelt := get_close_matches("extends", map(str, layer), n=1, cutoff=0.75):
        raise InputError(f"{source}: unknown key {misspelt[0]}; did you mean extends?")
    return _overlay(base | {"name": name}, layer, source, folder, chain)


def _overlay(
    base: Document, changes: Mapping[str, Any], source: str, folder: Path, chain: tuple[Path, ...]
) -> Document:
    own = {path: value for path, value in changes.items() if str(path).split(".")[0] != "host"}
    try:
        model = overlay(base, own)
        if "host" in changes:
            model["host"] = _host(base.get("host", {}), changes["host"], folder, chain)
        if dotted := {path.removeprefix("host."): changes[path] for path in changes if path not in (*own, "host")}:
            model["host"] = _host(model.get("host", {}), dotted, folder, chain)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    return model


def _host(inherited: Document, given: Any, folder: Path, chain: tuple[Path, ...]) -> Document:
    """A board's CPU: another model, or changes to the one that it has."""
    if isinstance(given, str) and given.startswith("{"):
        given = parse_yaml(given, "host")
    if isinstance(given, str):
        host = _read(given, folder, chain) | {"name": given}
    elif not isinstance(given, Mapping):
        raise InputError("host takes a CPU model's name or path, or its parameters")
    elif inherited and "extends" not in given:
        host = overlay(inherited, given)
    else:
        host = _extend(dict(given), "host", "host", folder, chain)
    if "host" in host:
        raise InputError("a board's host must be a CPU, not another board")
    return host
