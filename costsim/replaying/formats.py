"""Reading Lackey and Dinero traces, a piece at a time. Each line's first field tells its format."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from costsim.data.text import read_chunks, suffixes
from costsim.errors import InputError
from costsim.sim.state import record
from costsim.trace.kernel import kernel

READ, WRITE, FETCH, MODIFY = range(4)
REFERENCE = record("kind", "address", "size")
MAX_SIZE = 1 << 16
ADDRESS_MASK = (1 << 60) - 1  # the bits above only repeat the highest of these

_LACKEY, _EXTENDED, _TRADITIONAL, _COMMENT, _UNKNOWN = range(5)
# Lackey's sizes are decimal and Dinero IV's hexadecimal; the traditional din format has none.
_LABELS = {
    _LACKEY: {"L": READ, "S": WRITE, "I": FETCH, "M": MODIFY},
    _EXTENDED: {"r": READ, "w": WRITE, "i": FETCH, "m": READ},
    _TRADITIONAL: {"0": READ, "1": WRITE, "2": FETCH, "3": READ},
}
_NEWLINE, _SPACE, _COMMA, _ZERO, _X = b"\n ,0x"


def _tables() -> tuple[Any, Any, Any]:
    """For each byte: the format and the kind that it stands for as a label, and its value as a digit."""
    formats, kinds, digits = np.full((3, 256), [[_UNKNOWN], [0], [99]], np.int8)
    for form, labels in _LABELS.items():
        for label, kind in labels.items():
            formats[ord(label)], kinds[ord(label)] = form, kind
    formats[list(b"=#*-\n")] = _COMMENT
    digits[list(b"0123456789abcdefABCDEF")] = [*range(16), *range(10, 16)]
    return formats, kinds, digits


@kernel(inline=True, checked=False)
def _skip_spaces(text: Any, at: int) -> int:
    while text[at] <= _SPACE and text[at] != _NEWLINE:
        at += 1
    return at


@kernel(inline=True, checked=False)
def _number(text: Any, at: int, base: int, digits: Any) -> tuple[int, int, bool]:
    """The number after `at`, where it ends, and whether it is a whole field."""
    at = _skip_spaces(text, at)
    if text[at] == _ZERO and text[at + 1] | 32 == _X:
        at, base = at + 2, 16
    start, value = at, 0
    while digits[text[at]] < base:
        value = value * base + digits[text[at]]
        at += 1
    return value, at, 0 < at - start <= 16 and (text[at] <= _SPACE or text[at] == _COMMA)


@kernel(checked=False)
def _parse(text: Any, tables: Any, out: Any) -> tuple[int, int, int]:
    """Returns how many references and lines were read, and where the first bad line starts, or -1."""
    formats, kinds, digits = tables
    at = count = lines = 0
    while at < len(text):
        start = at
        at = _skip_spaces(text, at)
        label = text[at]
        form = formats[label]
        if form != _COMMENT:
            if form == _UNKNOWN or text[at + 1] > _SPACE:
                return count, lines, start
            address, at, good = _number(text, at + 1, 16, digits)
            size = 4
            if form == _TRADITIONAL:
                good &= text[at] != _COMMA
                address &= -4
            elif good:
                has_comma = text[at] == _COMMA
                size, at, good = _number(text, at + has_comma, 10 if form == _LACKEY else 16, digits)
                good &= has_comma == (form == _LACKEY)
            if not good or not 0 <= size <= MAX_SIZE:
                return count, lines, start
            out[count] = kinds[label], address & ADDRESS_MASK, max(size, 1)
            count += 1
        while text[at] != _NEWLINE:
            at += 1
        at += 1
        lines += 1
    return count, lines, -1


def read_trace(path: str, encoding: str | None = None) -> Iterator[Any]:
    """Arrays of references. Each is valid until the next is asked for."""
    tables, out, lines = _tables(), np.empty(0, REFERENCE), 1
    for chunk in read_chunks(path, encoding, suffixes(path)[1]):
        text = chunk.encode()
        if len(out) < len(text) // 4:
            out = np.empty(len(text) // 3, REFERENCE)
        count, read, bad = _parse(np.frombuffer(text, np.uint8), tables, out)
        lines += read
        if bad >= 0:
            line = text[bad : bad + 60].decode(errors="ignore").partition("\n")[0]
            raise InputError(
                f"{path}, line {lines:,}: {line!r} is not a reference. Lackey's look like `I  0023C790,2` or "
                "` L 04222cac,4` (keep the program's own output apart with --log-file), and Dinero's like "
                "`0 7fffed80` or `r 7fffed80 4`"
            )
        yield out[:count]
