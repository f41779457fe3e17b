"""The one way in for transactions, wherever they come from."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from costsim.data.dataset import Dataset
from costsim.data.fimi import read_fimi
from costsim.data.layouts import read_layout
from costsim.data.objects import read_baskets
from costsim.data.options import Options
from costsim.data.sequences import as_sequences, flatten
from costsim.data.table import read_table
from costsim.data.text import read_chunks, suffixes
from costsim.errors import InputError, LimitError

Source = str | os.PathLike[str] | Dataset | Iterable[Any]


def load(
    source: Source,
    *,
    format: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: bool | None = None,
    key: str | int | Sequence[str | int] | None = None,
    item: str | int | None = None,
    split: str | None = None,
    time: str | int | None = None,
    time_format: str | None = None,
) -> Dataset:
    """Read transactions from a path, `-` (standard input), an iterable of baskets or a pandas DataFrame.

    `format` is `fimi`, `baskets`, `long`, `onehot` or `sequences`, for when the name and content do not settle it.
    `encoding` is UTF-8 unless given. `separator` and `header` override what is found in a table.
    `key` names the columns that identify a transaction, and `item` a long table's column of items.
    `split` is the text between items that share a cell. A Dataset is returned as it is.
    `time` names the column that makes a long table sequences, with `key` the customer; `time_format` is strptime's.
    """
    if isinstance(source, Dataset):
        return source
    keys = () if key is None else (key,) if isinstance(key, str | int) else tuple(key)
    separator = "\t" if separator in ("tab", r"\t") else separator
    options = Options(format, encoding, separator, header, keys, item, split, time, time_format)
    try:
        if isinstance(source, str | os.PathLike):
            return _read_file(os.fspath(source), options)
        return _read_object(source, options)
    except MemoryError:
        raise LimitError("the transactions do not fit in memory: use a part of them") from None


def _read_file(path: str, options: Options) -> Dataset:
    suffix, compression = suffixes(path)
    chunks = read_chunks(path, options.encoding, compression)
    if options.for_table or (options.format is None and suffix in (".csv", ".tsv")):
        return read_layout(read_table(path, chunks, options.separator), options)
    if options.format == "sequences" and suffix in (".csv", ".tsv"):
        raise InputError(
            f"{path} is a table: name the customer with --key, and the other columns with --time and --item"
        )
    return read_fimi(path, chunks, options.format or ("sequences" if suffix == ".spmf" else None))


def _read_object(source: Any, options: Options) -> Dataset:
    if options.encoding or options.separator or options.header is not None or options.format == "fimi":
        raise InputError("encoding, separator, header and format='fimi' are for files, not Python objects")
    if "pandas" in sys.modules and isinstance(source, sys.modules["pandas"].DataFrame):
        from costsim.data.frames import read_frame

        return read_frame(source, options)
    # Other libraries' tables iterate over their columns, which would pass for baskets.
    if not isinstance(source, Iterable) or isinstance(source, bytes) or hasattr(source, "columns"):
        raise InputError(f"cannot load this {type(source).__name__}: pass a path, baskets or a pandas DataFrame")
    if options.layout not in (None, "baskets", "sequences") or options.key or options.split:
        raise InputError("key, item, split and the table formats are for a file or a pandas DataFrame")
    baskets = source.values() if isinstance(source, Mapping) else source
    baskets, bounds = flatten(baskets) if options.format == "sequences" else (baskets, None)
    return as_sequences(read_baskets(baskets, insist=options.format is not None), bounds)
