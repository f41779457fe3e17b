"""FIMI text, and SPMF's form of it: one transaction a line."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from costsim.data.dataset import Dataset, Label
from costsim.data.rows import Collector, to_dataset, typed
from costsim.data.text import skipped
from costsim.errors import InputError
from costsim.trace.kernel import kernel
from costsim.trace.primitives import select

SMALL = 1 << 17  # a shorter file is split in Python sooner than compiled code can be loaded
NEWLINE, ZERO = ord("\n"), ord("0")
SEPARATORS = sum(1 << byte for byte in b" \t\n,;")
TOO_LONG = 10**17  # one more digit cannot overflow

_COMMENT = re.compile(r"\n[ \t]*([#%@].*)")
_ITEM_NAME = re.compile(r"@ITEM=([0-9]+)=(.*\S)\s*")
_WORD = re.compile(r'"((?:[^"]|"")*)"(?![^\s,;])|([^\s,;]+)')
_SEQUENCE = re.compile(r".*\s-1\s+-2\s*")
_UTILITIES = re.compile(r"[0-9 ]+:-?[0-9.]+:[-0-9. ]+")


def read_fimi(name: str, chunks: Iterable[str], *, insist: bool) -> Dataset:
    """Read FIMI text. Unless told to `insist`, refuse the SPMF formats that only look like it."""
    collector = Collector()
    comments = blanks = size = 0
    names: dict[str, str] = {}
    for chunk in chunks:
        size += len(chunk)
        if "#" in chunk or "%" in chunk or "@" in chunk:
            parts = _COMMENT.split("\n" + chunk)
            chunk = "".join(parts[::2])[1:]
            comments += len(parts) // 2
            names.update((m[1], m[2].strip()) for m in map(_ITEM_NAME.fullmatch, parts[1::2]) if m)
        if not insist and not collector:
            _refuse_lookalikes(name, chunk)
        before = len(collector)
        lines = _add_numbers(collector, chunk) if size >= SMALL else None
        if lines is None:
            lines = _add_words(collector, chunk)
        blanks += lines - (len(collector) - before)
    rows = collector.rows()
    notes = ["read as FIMI text, one transaction a line"]
    if names:
        rows = rows._replace(values=_rename(name, rows.values, names))
        notes.append("items are named by the @ITEM lines")
    notes += skipped(comments, "comment line") + skipped(blanks, "blank line")
    return to_dataset(name, rows._replace(values=typed(rows.values)), notes)


def sequences_error(name: str) -> InputError:
    return InputError(
        f"{name} is an SPMF file of sequences, and the miners take transactions. "
        "If each line is a transaction, add --format fimi"
    )


def _refuse_lookalikes(name: str, chunk: str) -> None:
    lines = [line for line in chunk.split("\n", 20)[:-1] if line.strip()]
    if lines and all(map(_SEQUENCE.fullmatch, lines)):
        raise sequences_error(name)
    if lines and all(map(_UTILITIES.fullmatch, lines)):
        raise InputError(
            f"{name} is an SPMF file with utilities. Keep only its items (cut -d: -f1), "
            "or add --format fimi if the colons are part of the items' names"
        )


def _rename(name: str, values: Sequence[Label], names: dict[str, str]) -> list[str]:
    owners: dict[str, str] = {}
    renamed = [names.get(str(value), str(value)) for value in values]
    for value, label in zip(map(str, values), renamed, strict=True):
        if owners.setdefault(label, value) != value:
            raise InputError(f"{name} calls both item {owners[label]} and item {value} {label!r}: rename one")
    return renamed


def _add_words(collector: Collector, chunk: str) -> int:
    """Add lines of any items, and return how many lines there were."""
    if '"' in chunk:
        rows = [_quoted_words(line) for line in chunk.split("\n")]
    else:
        rows = [line.split() for line in chunk.replace(",", " ").replace(";", " ").split("\n")]
    collector.add([row for row in rows if row])
    return len(rows) - 1


def _quoted_words(line: str) -> list[str]:
    words = (bare or quoted.replace('""', '"').strip() for quoted, bare in _WORD.findall(line))
    return [word for word in words if word]


def _add_numbers(collector: Collector, chunk: str) -> int | None:
    """As `_add_words`, many times faster, if every item is a plain number. If not, add nothing."""
    text = np.frombuffer(chunk.encode(), np.uint8)
    numbers = np.empty(len(text) // 2 + 1, np.int64)
    ends = np.empty(len(text) + 1, np.int64)
    lines = scan_numbers(text, numbers, ends)
    if lines < 0:
        return None
    ends = ends[:lines]
    collector.add_numbers(numbers[: ends.max(initial=0)], ends[np.diff(ends, prepend=0) > 0])
    return lines


@kernel(checked=False)
def scan_numbers(text: NDArray[np.uint8], numbers: NDArray[np.int64], ends: NDArray[np.int64]) -> int:
    """Parse lines of numbers, and note where in `numbers` each line ends. Returns the number of lines.

    Returns -1 for anything else: a letter, a sign, a leading zero, 18 digits. The loop has no branch, since
    one on the end of a number would be mispredicted at almost every number.
    """
    size = lines = value = inside = odd = 0
    for i in range(len(text)):
        byte = int(text[i])
        digit = int(byte >= ZERO) & int(byte <= ZERO + 9)
        separator = (SEPARATORS >> min(byte, 63)) & 1
        odd |= (1 ^ digit ^ separator) | (digit & inside & int(value == 0)) | int(value >= TOO_LONG)
        numbers[size] = value
        size += inside & separator
        ends[lines] = size
        lines += int(byte == NEWLINE)
        value = select(digit == 1, min(value, TOO_LONG) * 10 + byte - ZERO, 0)
        inside = digit
    return -1 if odd else lines
