"""Quantities as people write them: `512 KiB`, `2.8 GHz`, `80 ns`, `6.4 GB/s`."""

import re
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction

from costsim.errors import InputError

_QUANTITY = re.compile(r"([+-]?(?:\d[\d_]{0,30}\.?\d{0,30}|\.\d{1,30})(?:[eE][+-]?\d{1,2})?)\s*(\S*)")
_BINARY = {prefix: 1024**power for power, prefix in enumerate("kmgt", 1)}
_DECIMAL = {prefix: 1000**power for power, prefix in enumerate("kmgt", 1)}

Units = Mapping[str, int | Fraction]
COUNTS: Units = {"": 1} | _BINARY
SIZES: Units = {"": 1, "b": 1, "bytes": 1} | {
    prefix + suffix: scale for prefix, scale in _BINARY.items() for suffix in ("", "b", "ib")
}
FREQUENCIES: Units = {"": 1, "hz": 1} | {prefix + "hz": scale for prefix, scale in _DECIMAL.items()}
RATES: Units = (
    {"": 1, "b/s": 1}
    | {prefix + "b/s": scale for prefix, scale in _DECIMAL.items()}
    | {prefix + "ib/s": scale for prefix, scale in _BINARY.items()}
)
TIMES: Units = {
    unit: Fraction(1, 1000**power)
    for unit, power in {"s": 0, "ms": 1, "us": 2, "µs": 2, "μs": 2, "ns": 3, "ps": 4}.items()
}
TICKS: Units = dict.fromkeys(("", "tick", "ticks", "cycle", "cycles"), 1)


def split_quantity(value: object) -> tuple[Fraction, str] | None:
    """The exact number and the unit of `value`, or None if it is no quantity."""
    match = _QUANTITY.fullmatch(str(value).strip())
    return (Fraction(Decimal(match[1])), match[2]) if match else None


def quantity(value: object, units: Units, expected: str) -> Fraction:
    """`value` in base units, exactly."""
    parts = split_quantity(value)
    if parts is None or parts[1].lower() not in units:
        raise InputError(f"{value!r} is not {expected}")
    return parts[0] * units[parts[1].lower()]


def _whole(value: object, units: Units, expected: str) -> int:
    number = quantity(value, units, expected)
    if number.denominator != 1:
        raise InputError(f"{value!r} is not {expected}")
    return int(number)


def parse_count(value: object) -> int:
    return _whole(value, COUNTS, "a whole number, such as 8 or 4K")


def parse_size(value: object) -> int:
    """Bytes. K, KB and KiB are all 1,024, as in the data sheets of caches."""
    return _whole(value, SIZES, "a whole number of bytes, such as 64 or 512 KiB")


def parse_frequency(value: object) -> int:
    return round(quantity(value, FREQUENCIES, "a frequency, such as 2.8 GHz"))


def parse_rate(value: object) -> int:
    """Bytes a second. GB/s is decimal, as in the data sheets of buses."""
    if re.search(r"[KMGT]i?b/s", str(value)):
        raise InputError(f"{value!r} is in bits a second; give bytes, such as 6.4 GB/s")
    return round(quantity(value, RATES, "a bandwidth, such as 6.4 GB/s"))


def parse_ticks(value: object, clock: int | None) -> int:
    """Ticks. A time is converted by `clock`, to the nearest tick."""
    parts = split_quantity(value)
    if clock and parts and parts[1].lower() in TIMES:
        return round(quantity(value, TIMES, "a time") * clock)
    return _whole(value, TICKS, "a whole number of ticks or a time, such as 18 or 80 ns")


def parse_time(value: object) -> Fraction:
    """Seconds."""
    return quantity(value, {"": 1, **TIMES}, "a time, such as 45 ms")


def parse_nanometres(value: object) -> int:
    return _whole(value, {"": 1, "nm": 1}, "a whole number of nanometres, such as 32 nm")


def format_time(seconds: float) -> str:
    """An exact form that `parse_time` reads back."""
    exact = Decimal(str(seconds))
    unit = next((unit for unit in ("s", "ms", "us", "ns") if Fraction(exact) >= TIMES[unit] or not exact), "ps")
    return f"{(exact * TIMES[unit].denominator).normalize():f} {unit}"


def format_size(size: int) -> str:
    """The shortest exact form that `parse_size` reads back."""
    for prefix, scale in reversed(_BINARY.items()):
        if size and size % scale == 0:
            return f"{size // scale} {prefix.upper()}iB"
    return f"{size} B"


def format_decimal(number: int, unit: str) -> str:
    """An exact form with a decimal prefix, such as `2.8 GHz`."""
    prefix, scale = ("G", 10**9) if number >= 10**9 else ("M", 10**6)
    return f"{(Decimal(number) / scale).normalize():f} {prefix}{unit}"
