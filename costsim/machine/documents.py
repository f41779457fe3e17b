"""Reading YAML without guesses, and checking it against a schema with one clear message."""

import json
import os
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError

from costsim.errors import InputError

MAX_BYTES = 1 << 20
MAX_VALUES = 100_000
MAX_DEPTH = 20

Model = TypeVar("Model", bound=BaseModel)


def suggest(name: object, valid: Iterable[str]) -> str:
    """The end of a message about a wrong name: the nearest valid one, or else all of them."""
    names = {choice.lower(): choice for choice in valid}
    nearest = get_close_matches(str(name).lower(), names, n=1, cutoff=0.7)
    return f"did you mean {names[nearest[0]]}?" if nearest else f"choose from {', '.join(names.values())}"


def bundled(package: str) -> dict[str, Path]:
    """The YAML files that come with costsim in `package`, by name."""
    return {path.stem: path for path in sorted(Path(str(files(package))).glob("*.yaml"))}


def locate(spec: str | os.PathLike[str], package: str, what: str, folder: Path = Path()) -> Path:
    """The bundled file of that name, or else the file at that path from `folder`."""
    known = bundled(package)
    if isinstance(spec, str) and spec in known:
        return known[spec]
    path = folder / os.path.expanduser(spec)
    if os.path.exists(path) and not os.path.isdir(path):
        return path
    if path.suffix.lower() in (".yaml", ".yml") or os.sep in os.fspath(spec):
        raise InputError(f"there is no {what} file {path}")
    raise InputError(f"there is no {what} called {os.fspath(spec)!r}; {suggest(spec, known)}")


def read_yaml(path: Path) -> dict[str, Any]:
    """The mapping in a YAML file."""
    try:
        with open(path, "rb") as stream:
            content = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES:,} bytes, the limit for a YAML file")
    document = parse_yaml(content, str(path))
    if not isinstance(document, dict):
        raise InputError(f"{path} must hold `key: value` lines, but {'does not' if document else 'is empty'}")
    return document


def parse_yaml(content: str | bytes, source: str) -> Any:
    """YAML with every scalar kept as text, so that the schema decides what `off` or `0512` means."""
    values = 0

    def convert(node: yaml.Node, path: tuple[str, ...]) -> Any:
        nonlocal values
        values += 1
        if values > MAX_VALUES or len(path) > MAX_DEPTH:
            raise RecursionError
        if isinstance(node, yaml.ScalarNode):
            if node.tag.endswith(":null") and not node.value and path:
                raise InputError(
                    f"{source}, line {node.start_mark.line + 1}: {'.'.join(path)} is empty; "
                    "give it a value or remove it"
                )
            return None if node.tag.endswith(":null") else node.value
        if isinstance(node, yaml.SequenceNode):
            return [convert(item, (*path, str(index))) for index, item in enumerate(node.value)]
        mapping: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, value in node.value:
            place = f"{source}, line {key.start_mark.line + 1}"
            if not isinstance(key, yaml.ScalarNode):
                raise InputError(f"{place}: a key must be a name")
            if key.value in mapping:
                raise InputError(f"{place}: {'.'.join((*path, key.value))} is given twice; keep one")
            if key.tag.endswith(":merge") and isinstance(value, yaml.MappingNode):
                merged |= convert(value, (*path, key.value))
            else:
                mapping[key.value] = convert(value, (*path, key.value))
        return merged | mapping

    try:
        root = yaml.compose(content, yaml.SafeLoader)
        return None if root is None else convert(root, ())
    except RecursionError:
        raise InputError(
            f"{source} expands to more than {MAX_VALUES:,} values or {MAX_DEPTH} levels; check its aliases"
        ) from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        problem = ", ".join(filter(None, (error.context, error.problem)))
        hint = "; indent with spaces, not tabs" if "'\\t'" in problem else ""
        if error.problem_mark and "\xa0" in (error.problem_mark.buffer or ""):
            hint += "; replace its no-break spaces with plain ones"
        raise InputError(f"{source}{line}: not valid YAML ({problem}){hint}") from None
    except yaml.YAMLError:
        raise InputError(f"{source} is not UTF-8 text; save it as UTF-8") from None


def read_json(path: str | os.PathLike[str], advice: str) -> Any:
    try:
        with open(path, "rb") as stream:
            return json.load(stream)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON ({error}); {advice}") from None


def validate(schema: type[Model], document: object, source: str, **context: object) -> Model:
    """`document` as a `schema`, or an InputError about its first fault."""
    try:
        return schema.model_validate(document, context=context)
    except ValidationError as error:
        # A misspelt key also shows as a missing one; the misspelling is the cause.
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        raise InputError(f"{source}: {_describe(schema, fault)}") from None


def _describe(schema: type[BaseModel], fault: Mapping[str, Any]) -> str:
    location = fault["loc"]
    path = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")
    match fault["type"]:
        case "extra_forbidden":
            return f"unknown key {path}; {suggest(location[-1], _keys_at(schema, location[:-1]))}"
        case "missing":
            return f"{path} is missing"
        case "value_error":
            problem = str(fault["ctx"]["error"])
        case "model_type" | "dict_type":
            problem = f"expected `key: value` pairs, not {_shorten(fault['input'])}"
        case _:
            problem = f"{fault['msg'].replace('Input should', 'must')}, not {_shorten(fault['input'])}"
    return f"{path}: {problem}" if path else problem


def _shorten(value: object) -> str:
    text = "an empty value" if value is None else repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def _keys_at(schema: type[BaseModel], location: Iterable[str | int]) -> list[str]:
    for part in location:
        for name, field in schema.model_fields.items():
            if part == (field.alias or name):
                schema = _schema_in(field.annotation) or schema
                break
    return [field.alias or name for name, field in schema.model_fields.items()]


def _schema_in(annotation: Any) -> type[BaseModel] | None:
    if inner := get_args(annotation):
        return next(filter(None, map(_schema_in, inner)), None)
    return annotation if isinstance(annotation, type) and issubclass(annotation, BaseModel) else None
