"""Transactions given as Python objects."""

import math
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

import numpy as np

from costsim.data.dataset import Dataset, Label
from costsim.data.rows import BATCH, Collector, Rows, to_dataset
from costsim.errors import InputError


def read_baskets(baskets: Iterable[Any], *, insist: bool) -> Dataset:
    """Read collections of items. Unless told to `insist`, refuse what looks like a one-hot matrix."""
    rows = _collect(baskets)
    lengths = np.diff(rows.starts)
    only_flags = all(isinstance(value, int | float | np.generic) and value in (0, 1) for value in rows.values)
    if not insist and only_flags and len(lengths) and lengths.min() == lengths.max() > 2:
        raise InputError(
            "these baskets hold only 0 and 1, like a one-hot matrix. Pass a DataFrame with a column for each "
            "item, or format='baskets' if 0 and 1 are the items"
        )
    return to_dataset("<baskets>", labelled(rows), [])


def _collect(baskets: Iterable[Any]) -> Rows:
    collector = Collector()
    numbered = enumerate(baskets)
    while batch := [_items(number, basket) for number, basket in islice(numbered, BATCH)]:
        try:
            collector.add(batch)
        except TypeError as error:
            raise InputError(
                f"an item must be a string or an integer, not a collection ({error}). "
                "For sequences of baskets, use costsim.load(..., format='sequences')"
            ) from None
    return collector.rows()


def _items(number: int, basket: Any) -> list[Any]:
    if type(basket) is not list and (isinstance(basket, str | bytes | Mapping) or not isinstance(basket, Iterable)):
        raise InputError(
            f"basket {number} is the {type(basket).__name__} {basket!r:.40}, not a list of items. "
            "Pass baskets such as [['milk', 'bread'], ['milk']]"
        )
    return basket.tolist() if isinstance(basket, np.ndarray) else list(basket)


def labelled(rows: Rows) -> Rows:
    return rows._replace(values=[_label(value) for value in rows.values])


def _label(value: Any) -> Label | None:
    if isinstance(value, str):
        return str(value).strip() or None
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or type(value).__name__ == "NAType" or (isinstance(value, float) and math.isnan(value)):
        return None
    # A column of integers with gaps reaches us as floats.
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, int) and not isinstance(value, bool):
        return int(value)
    raise InputError(f"an item must be a string or an integer, not the {type(value).__name__} {value!r:.40}")
