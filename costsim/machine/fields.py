"""The kinds of value in a strict YAML schema: bounded numbers with units, switches and choices."""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationInfo

from costsim.errors import InputError
from costsim.machine import units
from costsim.machine.documents import suggest

MAX_TICKS = 1_000_000
_SWITCH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


class Strict(BaseModel):
    """An immutable record that refuses unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


def word(value: object) -> str:
    """A choice in its usual spelling; every way to say "nothing" becomes `none`."""
    text = str(value).strip().lower().replace("_", "-")
    return "none" if text in ("off", "no", "false", "null") else text


def _within(number: int, low: int, high: int, show: Callable[[int], str] = "{:,}".format) -> int:
    if not low <= number <= high:
        raise InputError(f"must be from {show(low)} to {show(high)}, not {show(number)}")
    return number


def bounded(parse: Callable[[object], int], low: int, high: int, show: Callable[[int], str]) -> BeforeValidator:
    return BeforeValidator(lambda value: _within(parse(value), low, high, show))


def count(low: int, high: int) -> BeforeValidator:
    return bounded(units.parse_count, low, high, "{:,}".format)


def byte_size(low: int, high: int) -> BeforeValidator:
    return bounded(units.parse_size, low, high, units.format_size)


def ticks(low: int) -> BeforeValidator:
    def parse(value: object, info: ValidationInfo) -> int:
        return _within(units.parse_ticks(value, (info.context or {}).get("clock")), low, MAX_TICKS)

    return BeforeValidator(parse)


def choice(*names: str) -> BeforeValidator:
    def parse(value: object) -> str:
        if word(value) not in names:
            raise InputError(f"{value!r} is not known; {suggest(value, names)}")
        return word(value)

    return BeforeValidator(parse)


def parse_switch(value: Any) -> bool:
    text = str(value).strip().lower()
    if text not in _SWITCH:
        raise InputError(f"{value!r} is neither true nor false")
    return _SWITCH[text]


def power_of_two(number: int) -> int:
    if number & (number - 1):
        below = 1 << (number.bit_length() - 1)
        raise InputError(f"must be a power of two, such as {below} or {2 * below}, not {number}")
    return number
