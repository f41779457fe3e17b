"""The values of a swept parameter: `a,b,c`, `128KiB..8MiB` (doubling) or `100..400:100` (even steps)."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from costsim.errors import InputError, LimitError
from costsim.machine import units

MAX_RUNS = 10_000
_FAMILIES: tuple[units.Units, ...] = (
    units.SIZES,
    units.TICKS,
    units.TIMES,
    units.FREQUENCIES,
    units.RATES,
    {"%": 1},
)


def expand_values(path: str, values: Any) -> list[Any]:
    """The values that a text, a single value or a list of them stands for."""
    if isinstance(values, str):
        values = [value.strip() for value in re.split(r",(?![^{]*})", values)]
    elif isinstance(values, Mapping) or not isinstance(values, Iterable):
        values = [values]
    expanded: list[Any] = []
    for value in values:
        if isinstance(value, str) and not value:
            raise InputError(f"{path} has an empty value; write a,b,c or a range such as 128KiB..8MiB")
        expanded += _range(path, value) if isinstance(value, str) and ".." in value else [value]
        check_size(len(expanded))
    if not expanded:
        raise InputError(f"{path} has no values")
    return expanded


def check_size(runs: int) -> None:
    if runs > MAX_RUNS:
        raise LimitError(f"that is more than {MAX_RUNS:,} runs, the limit for one command; use fewer values")


def _range(path: str, text: str) -> list[str]:
    ends, colon, step_text = text.partition(":")
    texts = [*ends.split("..", 1), *([step_text] if colon else [])]
    parts = [part for part in map(units.split_quantity, texts) if part]
    family = next((f for f in _FAMILIES if all(unit.lower() in f for _, unit in parts)), None)
    if len(parts) != len(texts) or family is None:
        raise InputError(
            f"{path}: {text!r} is not a range; write 128KiB..8MiB to double, or 50ns..200ns:50ns for even "
            "steps, with a unit on each number"
        )
    first, last, *step = [number * family[unit.lower()] for number, unit in parts]
    low, high = sorted((first, last))
    if (step[0] if step else low) <= 0:
        raise InputError(f"{path}: the range {text} never ends; give a step above 0, as in 0..16:4")
    numbers = []
    while low <= high:
        numbers.append(low)
        check_size(len(numbers))
        low += step[0] if step else low
    unit = parts[first > last][1]
    # As a support, 1.0 is every transaction and 1 is one of them.
    decimal = "." in texts[first > last] and not unit
    return [_write(number / family[unit.lower()], decimal) + unit for number in numbers][:: 1 if first <= last else -1]


def _write(number: Fraction, decimal: bool) -> str:
    text = f"{Decimal(number.numerator) / number.denominator:f}"
    return text + ".0" if decimal and "." not in text else text
