"""Transactions in a pandas DataFrame. Only a caller who has one imports this."""

import numpy as np
import pandas as pd

from costsim.data import columns
from costsim.data.dataset import Dataset
from costsim.data.objects import labelled
from costsim.data.options import Options
from costsim.data.rows import Ints, Rows, group, split_values, to_dataset, without_unused
from costsim.data.sequences import as_sequences, rank_times
from costsim.data.table import listing
from costsim.errors import InputError

NAME = "<DataFrame>"


def read_frame(frame: pd.DataFrame, options: Options) -> Dataset:
    if frame.empty:
        raise InputError("the DataFrame holds no transactions")
    if options.layout == "sequences":
        raise InputError("a DataFrame of sequences is a long table: name its columns with key=, time= and item=")
    bounds = None
    if options.layout == "long":
        rows, bounds, note = _long(frame, options)
    else:
        rows, note = {"baskets": _baskets, "onehot": _onehot}[options.layout or "onehot"](frame, options)
    return as_sequences(to_dataset(NAME, labelled(without_unused(split_values(rows, options.split))), [note]), bounds)


def _coded(cells: pd.Series) -> tuple[Ints, list[object]]:
    """Codes for the cells and the values they stand for. Code 0 is a missing value."""
    try:
        codes, values = pd.factorize(cells)
    except TypeError:
        raise InputError("the DataFrame's cells are collections: pass the column of baskets alone") from None
    return codes + 1, [None, *values.tolist()]


def _item_columns(frame: pd.DataFrame, options: Options) -> pd.DataFrame:
    keys = {columns.find_column(NAME, list(frame.columns), key) for key in options.key}
    if len(keys) == frame.shape[1]:
        raise InputError("every column of the DataFrame is a key, so there are no items")
    return frame.iloc[:, [index for index in range(frame.shape[1]) if index not in keys]] if keys else frame


def _baskets(frame: pd.DataFrame, options: Options) -> tuple[Rows, str]:
    cells = _item_columns(frame, options).to_numpy(object)
    codes, values = _coded(pd.Series(cells.ravel(), dtype=object))
    starts = np.arange(len(cells) + 1, dtype=np.int64) * cells.shape[1]
    return Rows(codes.astype(np.int32), starts, values), "read as baskets, one a row"


def _long(frame: pd.DataFrame, options: Options) -> tuple[Rows, Ints | None, str]:
    if any(
        name is not None and name in (*options.key, options.time) and name not in frame for name in frame.index.names
    ):
        frame = frame.reset_index(allow_duplicates=True)
    names = list(frame.columns)
    keys, item = columns.long_columns(NAME, names, options)
    key_codes = [_coded(frame.iloc[:, key])[0] for key in keys]
    for key, codes in zip(keys, key_codes, strict=True):
        if not codes.all():
            raise InputError(
                f"row {frame.index[codes.argmin()]} of the DataFrame has no {names[key]!r}, so it is in "
                "no transaction. Fill it in, or drop the row"
            )
    moments = None
    if options.time is not None:
        times = frame.iloc[:, columns.find_column(NAME, names, options.time)]
        moments = rank_times(NAME, *_coded(times), options.time_format)
    return *columns.long_rows(key_codes, *_coded(frame.iloc[:, item]), moments), columns.long_note(names, keys, item)


def _onehot(frame: pd.DataFrame, options: Options) -> tuple[Rows, str]:
    frame = _item_columns(frame, options)
    names = list(frame.columns)
    columns.check_item_names(NAME, names)
    owners = [_marked(name, cells, frame, options) for name, cells in frame.items()]
    codes = np.repeat(np.arange(len(names)), [len(rows) for rows in owners])
    return group(np.concatenate(owners), codes, len(frame), names), "read as a one-hot table"


def _marked(name: object, cells: pd.Series, frame: pd.DataFrame, options: Options) -> Ints:
    """The rows that have this column's item."""
    if cells.dtype == bool:
        return np.flatnonzero(cells.to_numpy())
    codes, values = _coded(cells)
    marks = [value is not None and columns.flag(value, sure=bool(options.format)) for value in values]
    if None not in marks:
        return np.flatnonzero(np.array(marks)[codes])
    value = values[marks.index(None)]
    if options.format:
        raise columns.flag_error(NAME, name, value)
    raise InputError(
        f"the DataFrame is not one-hot: column {name!r} holds {value!r:.40}. For a long table pass key= and "
        f"item=, from {listing(list(frame.columns))}; for a transaction a row, format='baskets'; "
        "for counts, the DataFrame > 0"
    )
