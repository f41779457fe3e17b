"""What long and one-hot tables mean, whether they come from a file or a DataFrame."""

import re
import shlex
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from costsim.data.options import Options
from costsim.data.rows import Ints, Rows, group
from costsim.data.sequences import by_time
from costsim.data.table import listing
from costsim.data.text import tidy
from costsim.errors import InputError

_BIT = re.compile(r"([01])(?:[.,]0*)?(?:e[+-]?0+)?")
_FLAGS = {"true": True, "false": False, "": False}
_MARKS = _FLAGS | dict.fromkeys(["yes", "y", "t", "x"], True) | dict.fromkeys(["no", "n", "f", "?"], False)


def flag(cell: object, *, sure: bool = False) -> bool | None:
    """What a one-hot cell says, or None. Words that could be items count only when the layout is `sure`."""
    text = folded(cell)
    if bit := _BIT.fullmatch(text):
        return bit[1] == "1"
    return (_MARKS if sure else _FLAGS).get(text)


def are_flags(cells: Sequence[str]) -> bool:
    return None not in map(flag, cells)


def find_column(source: str, names: Sequence[Any], wanted: str | int) -> int:
    """A column's index, from its name or else from its number, counting from 1."""
    exact = [index for index, name in enumerate(names) if str(name).strip() == str(wanted).strip()]
    found = exact or [index for index, name in enumerate(names) if folded(name) == folded(wanted)]
    if len(found) > 1:
        raise InputError(f"{source} has {len(found)} columns called {wanted!r}: give the number of one")
    if found:
        return found[0]
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise InputError(f"{source} has no column {wanted!r}: its columns are {listing(names)}")


def folded(name: object) -> str:
    return tidy(str(name)).casefold()


def long_columns(source: str, names: Sequence[Any], options: Options) -> tuple[list[int], int]:
    """The key columns and the item column. With two columns in all, they need not be named."""
    keys = [find_column(source, names, key) for key in options.key]
    item = None if options.item is None else find_column(source, names, options.item)
    time = None if options.time is None else find_column(source, names, options.time)
    if time is not None and time in (*keys, item):
        raise InputError(f"column {names[time]!r} of {source} cannot be both the --time and a --key or the --item")
    others = [index for index in range(len(names)) if index not in (*keys, item, time)]
    if not keys and len(others) == (2 if item is None else 1):
        keys = [others.pop(0)]
    if item is None and len(others) == 1:
        item = others[0]
    if not keys or item is None:
        unit = "transaction" if time is None else "customer"
        raise InputError(
            f"{source} has the columns {listing(names)}: name those that identify a {unit} with --key, "
            "and the one that holds items with --item"
        )
    if item in keys:
        raise InputError(f"column {names[item]!r} of {source} cannot be both a --key and the --item")
    return keys, item


def long_flags(names: Sequence[str], keys: Sequence[int], item: int) -> str:
    """The flags that would read a long table this way."""
    words = [shlex.quote(name) if name and names.count(name) == 1 else n for n, name in enumerate(names, 1)]
    return " ".join(["--format long", *(f"--key {words[key]}" for key in keys), f"--item {words[item]}"])


def long_note(names: Sequence[Any], keys: Sequence[int], item: int) -> str:
    return f"read as a long table: items in {names[item]!r}, by {listing([names[key] for key in keys])}"


def long_rows(
    keys: Sequence[Ints], items: Ints, values: Sequence[Any], moments: Ints | None
) -> tuple[Rows, Ints | None]:
    """Gather the items that agree in every key, in the order of their first rows.

    With `moments`, the keys name a customer, and the customers' bounds are returned too.
    """
    owners = np.zeros(len(items), np.int64)
    for key in keys:
        _, firsts, owners = np.unique(owners << 32 | key, return_index=True, return_inverse=True)
    owners = firsts.argsort().argsort()[owners]
    if moments is None:
        return group(owners, items, len(firsts), values), None
    return by_time(owners, moments, items, values)


def check_item_names(source: str, names: Sequence[Any]) -> None:
    """A one-hot table's columns are its items, so two with one name would be merged."""
    for name, times in Counter(names).items():
        if times > 1 and name not in ("", None):
            raise InputError(f"{source} has {times} columns called {name!r}: give each item one column")


def flag_error(place: str, column: object, value: object) -> InputError:
    return InputError(
        f"{place}: column {column!r} holds {value!r:.40}, but a one-hot cell is 0, 1, true, false or empty. "
        "If the column is no item, add --format onehot and name it with --key; if it holds counts, "
        "turn them into 0 and 1"
    )
