"""From a table's cells to transactions: baskets, long and one-hot."""

from collections.abc import Sequence

import numpy as np

from costsim.data import columns
from costsim.data.dataset import Dataset
from costsim.data.options import Options
from costsim.data.recognise import recognise
from costsim.data.rows import Ints, Rows, group, split_values, to_dataset, typed, without_unused
from costsim.data.table import EMPTY, SEPARATORS, TITLE_ROWS, Table
from costsim.data.text import skipped
from costsim.errors import InputError


def read_layout(table: Table, options: Options) -> Dataset:
    if not len(table.filled):
        raise InputError(f"{table.name} holds no transactions")
    layout = options.layout or ("baskets" if options.split else recognise(table, options.header))
    rows, notes = {"baskets": _baskets, "long": _long, "onehot": _onehot}[layout](table, options)
    notes[0] += f"; separated by {SEPARATORS.get(table.separator, repr(table.separator))}"
    rows = without_unused(split_values(rows, options.split))
    return to_dataset(table.name, rows._replace(values=typed([text or None for text in rows.values])), notes)


def _header(table: Table, options: Options) -> tuple[list[str], Ints]:
    """The names of the columns, and the rows under them."""
    if options.header is False:
        return [str(number) for number in range(1, len(table.cells(table.top())) + 1)], table.filled
    wanted = {
        columns.folded(name) for name in (*options.key, options.item or "") if not str(name).isdecimal()
    }
    wanted.discard("")
    named = (row for row in table.filled[:TITLE_ROWS] if wanted <= set(map(columns.folded, table.text(row))))
    top = next(named, table.top()) if wanted else table.top()
    body = table.below(top)
    return table.text(top), np.setdiff1d(body, table.copies(top, body), assume_unique=True)


def _skipped(table: Table, body: Ints, kept: int) -> list[str]:
    blank = len(table.widths) - len(table.filled) - (kept - len(body))
    return skipped(len(table.filled) - len(body), "header or title line") + skipped(blank, "blank line")


def _baskets(table: Table, options: Options) -> tuple[Rows, list[str]]:
    names: list[str] = []
    body = table.filled
    if options.header:
        # A header need not span the widest basket, so only lone cells above it count as a title.
        top = next((row for row in body[:TITLE_ROWS] if len(table.cells(row)) > 1), body[0])
        top = top if len(table.cells(top)) == len(table.cells(table.top())) == table.widths.max() else body[0]
        names, body = table.text(top), table.below(top)
        table.codes[: table.starts[top + 1]] = EMPTY
    for key in options.key:
        index = columns.find_column(table.name, names or range(1, table.widths.max() + 1), key)
        table.codes[table.starts[body[table.widths[body] > index]] + index] = EMPTY
    # A skipped row's cells are all empty by now, so they can join the row before.
    starts = np.append(table.starts[body], table.starts[-1])
    rows = Rows(table.codes[starts[0] :], starts - starts[0], table.texts)
    return rows, ["read as baskets, one a row", *_skipped(table, body, len(body))]


def _long(table: Table, options: Options) -> tuple[Rows, list[str]]:
    names, body = _header(table, options)
    keys, item = columns.long_columns(table.name, names, options)
    _refuse_overflow(table, body, names)
    items = table.column(body, item)
    by_name = options.item is not None and not str(options.item).isdecimal()
    if options.header is None and not by_name and (items == table.texts.index(names[item])).any():
        raise InputError(
            f"{table.name}: {names[item]!r} heads the item column but is also an item. Add --no-header if "
            "the first row is data, or else --header"
        )
    key_codes = [table.column(body, key) for key in keys]
    for key, codes in zip(keys, key_codes, strict=True):
        if (codes == EMPTY).any():
            raise InputError(
                f"{table.name}: {table.quote(body[codes.argmin()])} has no {names[key]!r}, so it is in "
                "no transaction. Fill it in, or remove the row"
            )
    notes = [columns.long_note(names, keys, item), *_skipped(table, body, len(body))]
    return columns.long_rows(key_codes, items, table.texts), notes


def _onehot(table: Table, options: Options) -> tuple[Rows, list[str]]:
    names, body = _header(table, options)
    _refuse_overflow(table, body, names)
    if options.header is None and len(names) > 2 and all(name.lower() in columns.FLAGS for name in names):
        raise InputError(f"{table.name} has no row of names: add --no-header to number the columns from 1")
    keys = [columns.find_column(table.name, names, key) for key in options.key]
    wanted = np.array([index not in keys and bool(name or index) for index, name in enumerate(names)])
    columns.check_item_names(table.name, names)

    marks = [columns.MARKS.get(text.lower()) for text in table.texts]
    cells = np.flatnonzero(np.array([mark is not False for mark in marks])[table.codes])
    rows, places = table.locate(cells)
    keep = np.isin(rows, body) & wanted.take(places, mode="clip")
    codes, rows, places = table.codes[cells[keep]], rows[keep], places[keep]
    for bad in np.flatnonzero(np.array([mark is None for mark in marks])[codes])[:1]:
        raise columns.flag_error(
            f"{table.name}, row {rows[bad] + 1}", names[places[bad]], table.texts[codes[bad]]
        )
    for bad in np.flatnonzero(np.array([not name for name in names])[places])[:1]:
        raise InputError(f"{table.name}: column {places[bad] + 1} has no name. Give it the name of its item")

    kept = body
    if len(body) and not any(
        mark is False and text not in ("", *names) for text, mark in zip(table.texts, marks, strict=True)
    ):
        # Where absence is written as an empty cell, a row of them is a transaction with no items.
        spanning = np.setdiff1d(np.flatnonzero(table.widths >= max(2, len(names))), table.filled)
        kept = np.union1d(body, spanning[spanning > table.filled[table.filled < body[0]].max(initial=-1)])
    notes = ["read as a one-hot table, a column for each item", *_skipped(table, body, len(kept))]
    return group(np.searchsorted(kept, rows), places, len(kept), names), notes


def _refuse_overflow(table: Table, body: Ints, names: Sequence[str]) -> None:
    wide = body[table.widths[body] > len(names)]
    for index in range(len(names), table.widths[wide].max(initial=0)):
        for row in wide[table.column(wide, index) != EMPTY][:1]:
            raise InputError(
                f"{table.name}: {table.quote(row)} has more cells than the header's {len(names)}. "
                f"Name every column, and put quotes around a cell that holds {table.separator!r}"
            )
