"""Laying changes over a model: `extends` and `--set`.

What the user writes is taken as written. What is inherited gives way where it would contradict that.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from costsim.errors import InputError
from costsim.machine.documents import MAX_DEPTH, parse_yaml
from costsim.machine.fields import word
from costsim.machine.schema import LEVELS, idle_keys, longest_history
from costsim.machine.units import parse_count, parse_ticks

Document = dict[str, Any]
_REMOVABLE = (*LEVELS[1:], "L1I", "TLB", "TLB2")


def nest(changes: Mapping[str, Any]) -> Document:
    """Changes as nested sections, from dotted paths and the short form `prefetch: stream`."""
    nested: Document = {}
    for path, value in changes.items():
        if str(path).count(".") > MAX_DEPTH:
            raise InputError(f"a parameter's path has more than {MAX_DEPTH} levels")
        key, dot, rest = str(path).partition(".")
        if dot:
            value = {rest: value}
        elif isinstance(value, str) and value.startswith("{") and key not in ("name", "description"):
            value = parse_yaml(value, key)
        if key in ("predictor", "prefetch") and not isinstance(value, Mapping):
            value = {"kind": value}
        nested[key] = _joined(key, nested[key], value) if key in nested else value
    return {key: nest(value) if isinstance(value, Mapping) else value for key, value in nested.items()}


def _joined(path: str, first: Any, second: Any) -> Document:
    if not (isinstance(first, Mapping) and isinstance(second, Mapping)):
        raise InputError(f"{path} is given twice, in ways that contradict each other; keep one")
    shared = {key: _joined(f"{path}.{key}", first[key], second[key]) for key in first if key in second}
    return {**first, **second, **shared}


def overlay(base: Document, changes: Mapping[str, Any]) -> Document:
    """The model `base` with `changes` made."""
    layer = nest(changes)
    model = _overlay_section((), base, layer)
    for key in _REMOVABLE:
        if key in layer and word(layer[key]) == "none":
            del model[key]
    if "TLB" not in model and "TLB2" not in layer:
        model.pop("TLB2", None)
    _fit_levels(base, layer, model)
    return model


def _overlay_section(path: tuple[str, ...], base: Document, layer: Document) -> Document:
    name = path[-1] if path else ""
    section = _inherited(name, base, layer)
    for key, value in layer.items():
        if isinstance(value, dict):
            below = base.get(key)
            value = _overlay_section((*path, key), below if isinstance(below, dict) else {}, value)
        section[key] = value
    for key, reason in idle_keys(name, section).items():
        if key in layer:
            raise InputError(f"{'.'.join((*path, key))} does nothing {reason}; remove it")
        section.pop(key, None)
    # A value that cannot be read is left for the schema, whose message has its path.
    with suppress(InputError, KeyError):
        if name == "predictor" and "history" not in layer:
            section["history"] = min(parse_count(section["history"]), longest_history(section))
        if name == "core" and "refill" not in layer:
            section["refill"] = min(parse_ticks(section[key], None) for key in ("refill", "mispredict_penalty"))
    return section


def _inherited(name: str, base: Document, layer: Document) -> Document:
    kinds = {word(base.get("kind")), word(layer.get("kind", base.get("kind")))}
    if len(kinds) == 2 and (name == "prefetch" or "tage" in kinds):
        # The other parameters mean something else to the new kind.
        return {key: value for key, value in base.items() if key == "page_limit"}
    if name in ("TLB", "TLB2") and base.get("ways") == base.get("entries"):
        return {key: value for key, value in base.items() if key != "ways"}  # it stays fully associative
    return dict(base)


def _fit_levels(base: Document, layer: Document, model: Document) -> None:
    """Give a new level the line of the one inside it, and keep paired lines at the last level."""
    levels = [level for level in LEVELS if isinstance(model.get(level), dict)]
    line = 64
    for level in levels:
        model[level] = dict(model[level])
        line = model[level].setdefault("line", line)
    old_last = next((level for level in reversed(LEVELS) if isinstance(base.get(level), dict)), None)
    if not levels or old_last is None or "paired" not in base[old_last]:
        return
    if old_last in levels:
        if "paired" in layer.get(old_last, {}):
            return
        del model[old_last]["paired"]
    last = model[levels[-1]]
    if len(levels) > 1 and word(last.get("inclusion")) != "victim":
        last.setdefault("paired", base[old_last]["paired"])
