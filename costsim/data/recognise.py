"""Telling baskets, long tables and one-hot tables apart, and asking where that would be a guess."""

import re

import numpy as np

from costsim.data.columns import are_flags, flag, long_flags
from costsim.data.rows import Ints
from costsim.data.table import EMPTY, TITLE_ROWS, Table
from costsim.errors import InputError

MANY_ROWS = 5  # from here on, a table can show a shape in spite of a title, a footer or a gap
MOST = 0.8
RARE = 0.001

_NUMBER = re.compile(r"-?[0-9.]+")
_LETTER = re.compile(r"[^\W\d_]")
_ITEM_COLUMN = re.compile("item|product|article|desc|sku|stock", re.IGNORECASE)
_DETAIL_COLUMN = re.compile("price|qty|quantity|amount|categ|^$", re.IGNORECASE)
_PACKED = re.compile(r"[0-9]+( +[0-9]+)+|.*[|,;\t].*")


def recognise(table: Table, header: bool | None) -> str:
    """The layout of a table for which no format was given."""
    top = table.top()
    names, body = table.text(top), table.below(top)
    if _is_onehot(table, top, body, header):
        return "onehot"
    _refuse_packed_cells(table)
    if header is not False and len(body):
        first = table.filled[0]
        if _fits(table, top, body) or (_are_numbered(names) and _never_recurs(table, top)):
            raise _header_doubt(table, top)
        if header or (_all_one_width(table) and _never_recurs(table, first)):
            raise _header_doubt(table, first)
    if _is_id_and_name(table):
        raise InputError(
            f"{table.name} could be a long table with no header, an id and an item a row. If so, add "
            "--format long --no-header; if each row is a transaction, add --format baskets"
        )
    if header is None and (titles := _count_titles(table)):
        skip = "remove it, or add --format baskets --header" if titles == 1 else f"remove the first {titles} such rows"
        raise InputError(
            f"{table.name}: {table.quote(table.filled[0])} may be a title, as no other row has its text. "
            f"If so, {skip}; if it is a transaction, add --format baskets"
        )
    return "baskets"


def _is_onehot(table: Table, top: int, body: Ints, header: bool | None) -> bool:
    names = table.text(top)
    odd = np.array([flag(text) is None for text in table.texts])[table.codes]
    if not odd.any() and len(names) > 2 and not header:
        raise InputError(
            f"{table.name} holds only flags such as 0 and 1, with no row of names. If it is one-hot, add "
            "--format onehot --no-header; if they are the items, add --format baskets"
        )
    if header is False or not len(body):
        return False
    if not names[0]:  # a column with no name is an index, as pandas and R write
        odd[table.starts[body]] = False
    numbers = all(_NUMBER.fullmatch(name) for name in names)
    full = (table.widths[body] >= len(names)).all()
    if table.rows_with(odd)[body].any():
        # Flags but for a stray cell or an id column: reading it as one-hot names that cell.
        under = slice(table.starts[body[0]], None)
        mostly = np.count_nonzero(odd[under]) <= (1 - MOST) * np.count_nonzero(table.codes[under])
        return bool(mostly and full and not numbers and _never_recurs(table, top))
    # A short row of numbers above 0s and 1s is as likely to be a basket.
    if not header and ((numbers and len(names) < 3) or are_flags(names)):
        return False
    if not (full or header or numbers):
        raise _header_doubt(table, top)
    return bool(full or header)


def _all_one_width(table: Table) -> bool:
    return bool(np.ptp(table.widths[table.filled]) == 0)


def _recurring(table: Table, row: int, ignored: int = 0) -> list[bool]:
    """For each value in a row, whether it is also in other rows, beyond `ignored` copies of the row."""
    codes, own = np.unique(table.cells(row), return_counts=True)
    return (table.totals[codes] > own * (1 + ignored))[codes != EMPTY].tolist()


def _never_recurs(table: Table, row: int) -> bool:
    return not any(_recurring(table, row))


def _fits(table: Table, top: int, body: Ints) -> bool:
    """Whether `top` heads a table that has a title, a footer, a repeated header or an item named like it."""
    names = table.text(top)
    if len(names) < 2 or np.mean(table.column(body, len(names) - 1) != EMPTY) < MOST:
        return False
    if len(body) < MANY_ROWS or all(_NUMBER.fullmatch(name) for name in names):
        return False
    copies = len(table.copies(top, body))
    recurring = _recurring(table, top, copies if copies <= (1 - MOST) * len(body) else 0)
    return not any(recurring) or (len(body) >= 4 * MANY_ROWS and 2 * sum(recurring) <= len(recurring))


def _count_titles(table: Table) -> int:
    """How many rows above ragged baskets look like a title. A basket of rare items must not pass for one."""
    if not _never_recurs(table, table.filled[0]):
        return 0
    shared = table.totals > 1
    shared[EMPTY] = False
    ordinary = table.rows_with(shared[table.codes])[table.filled]
    count = int(ordinary.argmax())
    titles, body = table.filled[:count], table.filled[count:]
    if not 0 < count <= TITLE_ROWS or len(body) < MANY_ROWS or np.mean(~ordinary[count:]) > RARE:
        return 0
    codes = np.setdiff1d(table.codes[: table.starts[body[0]]], [EMPTY])
    others = np.setdiff1d(np.arange(len(table.texts)), [EMPTY, *codes])
    title, items = ([table.texts[code] for code in part] for part in (codes, others))
    if not any(map(_LETTER.search, title)):
        return 0
    spaces = max(text.count(" ") for text in title)
    set_apart = body[0] - titles[-1] > 1 and np.median(np.diff(body)) == 1
    unlike = spaces > 1 + max(item.count(" ") for item in items) or not any(map(_LETTER.search, items))
    unlikely = len(body) >= 4 * MANY_ROWS and (spaces > 0 or shared[others].all())
    return count if set_apart or unlike or unlikely else 0


def _are_numbered(names: list[str]) -> bool:
    """Whether a row ends as `Item 1, Item 2, Item 3` does."""
    for run in (names, names[1:]):
        stem = run[0].removesuffix("1") if run else ""
        if len(run) > 2 and stem and run == [f"{stem}{n}" for n in range(1, len(run) + 1)]:
            return not stem.isdigit()
    return False


def _is_id_and_name(table: Table) -> bool:
    """Whether every row is a number and a name, and some numbers repeat."""
    if len(table.filled) < MANY_ROWS or not (table.widths[table.filled] == 2).all():
        return False
    ids, items = (np.unique(table.column(table.filled, index)) for index in (0, 1))
    return (
        len(ids) < len(table.filled)
        and all(table.texts[code][-1:].isdigit() for code in ids)
        and not np.isin(ids, items).any()
        and not all(table.texts[code][-1:].isdigit() for code in items)
    )


def _refuse_packed_cells(table: Table) -> None:
    """One column whose cells are lists would read as baskets of one item each."""
    if table.widths.max() > 1:
        return
    words = " ".join(table.texts).split()
    spaced = 3 * len(set(words)) <= 2 * len(words)  # the same words again and again are items
    packed = [text for text in table.texts if _PACKED.fullmatch(text) or (spaced and " " in text)]
    if 2 * len(packed) >= len(table.texts) - 1 > 0:
        raise InputError(
            f"{table.name} has one column, with cells such as {packed[0]!r:.40}. If that is several items, "
            "say what is between them, as in --split ' ' or --split ','; if it is one, "
            "add --format baskets"
        )


def _guess_long(names: list[str]) -> str:
    likely = [index for index, name in enumerate(names) if index and _ITEM_COLUMN.search(name)]
    item = likely[0] if likely else len(names) - 1
    return long_flags(names, [key for key in range(item) if not _DETAIL_COLUMN.search(names[key])] or [0], item)


def _header_doubt(table: Table, row: int) -> InputError:
    names = table.text(row)
    titled = ", once the lines above it are removed" if row > table.filled[0] else ""
    choices = [
        ("a transaction a row, this one too", "--format baskets"),
        (f"a transaction a row, under this header{titled}", "--format baskets --header"),
    ]
    if len(names) > 1:
        choices += [
            ("a column for each item", "--format onehot, with --key for an id column"),
            ("an item a row, with a --key for each column that identifies a transaction", _guess_long(names)),
        ]
    lines = [f"{table.name}: {table.quote(row)} may be a header. Say how to read the table:"]
    return InputError("\n".join(lines + [f"  {meaning}:\n      {flags}" for meaning, flags in choices]))
