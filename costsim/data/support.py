"""Minimum support, from the way people write it to a count."""

import math
import re
from fractions import Fraction

from costsim.errors import InputError

_COUNT = re.compile(r"[+-]?[0-9]{1,18}")
_SHARE = re.compile(r"([+-]?(?:[0-9]{1,40}\.?[0-9]{0,40}|\.[0-9]{1,40})(?:[eE][+-]?[0-9]{1,3})?)\s*(%?)")
_FORMS = "a count (570), a percentage (0.5%) or a fraction (0.005)"


def resolve_support(value: int | float | str, transactions: int) -> int:
    """The least number of transactions that `value` stands for: `1` is one of them and `1.0` is all."""
    # Through its text, a float is the decimal that was typed: 0.07 of 100 is 7, not 7.000000000000001.
    text = str(value).strip()
    if _COUNT.fullmatch(text):
        if int(text) < 1:
            raise InputError(f"support {text} is too low: a count must be at least 1")
        return int(text)
    match = _SHARE.fullmatch(text)
    if not match:
        raise InputError(f"support {text!r} is not {_FORMS}")
    share = Fraction(match[1]) / (100 if match[2] else 1)
    if share <= 0:
        raise InputError(f"support {text} is too low: it must be above 0")
    if share > 1:
        raise InputError(f"support {text} is more than all the transactions: give {_FORMS}")
    return max(1, math.ceil(share * transactions))
