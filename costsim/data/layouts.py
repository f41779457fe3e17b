"""From a table's cells to transactions: baskets, long and one-hot."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from costsim.data import columns
from costsim.data.dataset import Dataset
from costsim.data.options import Options
from costsim.data.recognise import recognise
from costsim.data.rows import Ints, Rows, group, split_values, to_dataset, typed, without_unused
from costsim.data.sequences import as_sequences, rank_times
from costsim.data.table import EMPTY, SEPARATORS, TITLE_ROWS, Table
from costsim.data.text import skipped
from costsim.errors import InputError

_MISSING = {"na", "n/a", "#n/a", "nan", "null", "none", "\\n"}  # as R, spreadsheets, pandas and databases write it


def read_layout(table: Table, options: Options) -> Dataset:
    if not len(table.filled):
        raise InputError(f"{table.name} holds no transactions")
    layout = options.layout or ("baskets" if options.split else recognise(table, options.header))
    bounds = None
    if layout == "long":
        rows, bounds, notes = _long(table, options)
    else:
        rows, notes = {"baskets": _baskets, "onehot": _onehot}[layout](table, options)
    notes[0] += f"; separated by {SEPARATORS.get(table.separator, repr(table.separator))}"
    rows = without_unused(split_values(rows, options.split))
    rows = rows._replace(values=typed([text or None for text in rows.values]))
    return as_sequences(to_dataset(table.name, rows, notes), bounds)


def _header(table: Table, options: Options, top: int) -> tuple[list[str], Ints]:
    """The columns' names and the rows under them. They are in the row that the options point to, or `top`."""
    if options.header is False:
        return [str(number) for number in range(1, table.widths.max() + 1)], table.filled
    wanted = {columns.folded(name) for name in (*options.key, options.item, options.time) if _is_name(name)}
    leading = table.filled[: TITLE_ROWS if wanted else 0]
    top = next((row for row in leading if wanted <= set(map(columns.folded, table.text(row)))), top)
    names, body = table.text(top), table.below(top)
    if (options.header or wanted) and not columns.are_flags(names):
        body = np.setdiff1d(body, table.copies(top, body), assume_unique=True)
    return names, body


def _is_name(column: str | int | None) -> bool:
    return column is not None and not str(column).isdecimal()


def _skipped(table: Table, body: Ints, kept: int) -> list[str]:
    blank = len(table.widths) - len(table.filled) - (kept - len(body))
    headers = len(table.filled) - len(body)
    return skipped(headers, "header or title line") + skipped(blank, "blank or comment line")


def _baskets(table: Table, options: Options) -> tuple[Rows, list[str]]:
    header = options.header or (options.header is None and any(map(_is_name, options.key)))
    names, body = _header(table, replace(options, header=header), table.filled[0])
    for row in np.setdiff1d(table.filled, body, assume_unique=True):
        table.cells(row)[:] = EMPTY
    for key in options.key:
        index = columns.find_column(table.name, names, key)
        table.codes[table.starts[body[table.widths[body] > index]] + index] = EMPTY
    # A skipped row's cells are all empty by now, so they can join the row before.
    starts = np.append(table.starts[body], table.starts[-1])
    rows = Rows(table.codes[starts[0] :], starts - starts[0], table.texts)
    return rows, ["read as baskets, one a row", *_skipped(table, body, len(body))]


def _long(table: Table, options: Options) -> tuple[Rows, Ints | None, list[str]]:
    names, body = _header(table, options, table.top())
    keys, item = columns.long_columns(table.name, names, options)
    _refuse_overflow(table, body, names)
    items = table.column(body, item)
    key_codes = [table.column(body, key) for key in keys]
    if options.header is None and not any(map(_is_name, (*options.key, options.item, options.time))):
        for index, codes in zip([item, *keys], [items, *key_codes], strict=True):
            if (codes == table.texts.index(names[index])).any():
                raise InputError(
                    f"{table.name}: {names[index]!r} heads a column and is also a value in it. "
                    "Add --no-header if the first row is data, or else --header"
                )
    for key, codes in zip(keys, key_codes, strict=True):
        if (missing := _missing_keys(table, codes)).any():
            raise InputError(
                f"{table.name}: {table.quote(body[missing.argmax()])} has no {names[key]!r}, so it is in "
                "no transaction. Fill it in, or remove the row"
            )
    if len(body) and (items == EMPTY).all():
        raise InputError(f"{table.name}: column {names[item]!r} is empty. Name the column of items with --item")
    notes = [columns.long_note(names, keys, item), *_skipped(table, body, len(body))]
    moments = None
    if options.time is not None:
        time = columns.find_column(table.name, names, options.time)
        moments = rank_times(table.name, table.column(body, time), table.texts, options.time_format)
        notes[0] += f", as sequences in the order of {names[time]!r}"
    return *columns.long_rows(key_codes, items, table.texts, moments), notes


def _missing_keys(table: Table, codes: Ints) -> NDArray[np.bool_]:
    """Which cells of a key are empty. Among ids with digits, so is `NA`, whose rows would make one transaction."""
    marks = [code for code, text in enumerate(table.texts) if text.lower() in _MISSING]
    ids = np.setdiff1d(codes, [EMPTY, *marks]) if marks else codes[:0]
    numbered = len(ids) > 0 and all(any(map(str.isdigit, table.texts[code])) for code in ids)
    return np.isin(codes, [EMPTY, *marks] if numbered else [EMPTY])


def _onehot(table: Table, options: Options) -> tuple[Rows, list[str]]:
    names, body = _header(table, options, table.top())
    _refuse_overflow(table, body, names)
    if options.header is None and len(names) > 2 and columns.are_flags(names):
        raise InputError(f"{table.name} has no row of names: add --no-header to number the columns from 1")
    keys = [columns.find_column(table.name, names, key) for key in options.key]
    if not names[0]:  # an index
        keys.append(0)
    columns.check_item_names(table.name, names)

    marks = [columns.flag(text, sure=True) for text in table.texts]
    cells = np.flatnonzero(np.array([mark is not False for mark in marks])[table.codes])
    rows, places = table.locate(cells)
    keep = np.isin(rows, body) & ~np.isin(places, keys)
    codes, rows, places = table.codes[cells[keep]], rows[keep], places[keep]
    if (strays := np.array([mark is None for mark in marks])[codes]).any():
        bad = strays.argmax()
        place = f"{table.name}, row {rows[bad] + 1}"
        raise columns.flag_error(place, names[places[bad]], table.texts[codes[bad]])
    if len(unnamed := places[np.array([not name for name in names])[places]]):
        raise InputError(f"{table.name}: column {unnamed[0] + 1} has no name. Give it the name of its item")

    # Where absence is written as an empty cell, a row of them is a transaction with no items.
    denials = {text for text, mark in zip(table.texts, marks, strict=True) if mark is False}
    kept = body if denials - {"", *names} else _with_empty_rows(table, body, len(names))
    notes = ["read as a one-hot table, a column for each item", *_skipped(table, body, len(kept))]
    return group(np.searchsorted(kept, rows), places, len(kept), names), notes


def _with_empty_rows(table: Table, body: Ints, width: int) -> Ints:
    header = np.setdiff1d(table.filled, body)
    above = header[header < body.min(initial=len(table.widths))].max(initial=-1)
    empty = np.setdiff1d(np.flatnonzero(table.widths >= max(2, width)), table.filled)
    return np.union1d(body, empty[empty > above])


def _refuse_overflow(table: Table, body: Ints, names: Sequence[str]) -> None:
    wide = body[table.widths[body] > len(names)]
    for index in range(len(names), table.widths[wide].max(initial=0)):
        if len(over := wide[table.column(wide, index) != EMPTY]):
            raise InputError(
                f"{table.name}: {table.quote(over[0])} has more cells than the header's {len(names)}. "
                f"Name every column, and put quotes around a cell that holds {table.separator!r}"
            )
