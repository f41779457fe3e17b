"""Files that would parse as FIMI text, but give nonsense."""

import re

from costsim.data.columns import are_flags
from costsim.errors import InputError

SAMPLE = 50  # lines

_SEQUENCE = re.compile(r".*\s-1\s+-2")
_UTILITIES = re.compile(r"[0-9 ]+:-?[0-9.]+:[-0-9. ]+")
_CELL_MARK = re.compile(r"[,;\t]")
_NUMBERS = re.compile(r"[0-9\s,;]+")
_WORD = re.compile(r"[^\W\d]{2}")
_PHRASE = re.compile(r"[^\W\d]{2} [^\W\d]{2}")


def _first_lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n", SAMPLE)[:-1] if line.strip()]


def are_sequences(text: str) -> bool:
    return any(map(_SEQUENCE.fullmatch, _first_lines(text)))


def refuse_lookalikes(name: str, text: str) -> None:
    """Judge a file by its first lines."""
    lines = _first_lines(text)
    if not lines:
        return
    if all(map(_UTILITIES.fullmatch, lines)):
        raise InputError(
            f"{name} is an SPMF file with utilities. Keep only its items (cut -d: -f1), "
            "or add --format fimi if the colons are part of the items' names"
        )
    rows = [_CELL_MARK.sub(" ", line).split() for line in lines[1:]]
    if len(rows) > 1 and all(len(row) > 2 and are_flags(row) for row in rows):
        raise InputError(
            f"{name} looks like a one-hot table. If so, add --format onehot (with --separator ' ' for "
            "spaces); if 0 and 1 are the items, add --format fimi"
        )
    if len(lines) > 5 and _WORD.search(lines[0]) and all(map(_NUMBERS.fullmatch, lines[1:])):
        raise InputError(
            f"{name} starts with {lines[0]!r:.40}, above lines of numbers. If that is a title, put # before it; "
            "if it is a header, name the columns with --key and --item; if it is a transaction, add --format fimi"
        )
    bare = [line for line in lines if _CELL_MARK.search(line) and '"' not in line]
    if len(bare) >= 5 and any(map(_PHRASE.search, bare)):
        raise InputError(
            f"{name} looks like a table with spaces in its items' names. If so, add --format baskets, or "
            "--key and --item for a long table; if spaces separate items too, add --format fimi"
        )
