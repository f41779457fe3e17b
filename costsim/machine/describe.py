"""A resolved model, written for people in a form that loads back as the same model."""

from typing import Any

import yaml

from costsim.machine.load import Model, to_document
from costsim.machine.units import format_decimal, format_size, format_time

_SIZES = ("size", "line", "page", "page_limit", "threshold")
_TIMES = ("symbol_time", "symbol_replacement", "reconfiguration")


def format_parameter(path: str, value: Any) -> str:
    """A resolved value with its unit."""
    key = path.rpartition(".")[2]
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {format_parameter(name, part)}" for name, part in value.items()) + "}"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int) and key in _SIZES:
        return format_size(value)
    if isinstance(value, int) and key in ("clock", "bandwidth"):
        return format_decimal(value, "Hz" if key == "clock" else "B/s")
    if isinstance(value, int | float) and key in _TIMES:
        return format_time(value)
    if isinstance(value, int) and key in ("node", "base_node"):
        return f"{value} nm"
    return str(value)


def to_yaml(machine: Model) -> str:
    def with_units(key: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: with_units(name, part) for name, part in value.items()}
        text = format_parameter(key, value)
        return value if isinstance(value, bool) or text == str(value) else text

    document = with_units("", to_document(machine))
    return "# Latencies are in ticks.\n" + yaml.safe_dump(document, sort_keys=False, allow_unicode=True)
