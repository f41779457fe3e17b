"""Rendering patterns as lines of text, in four ways that give the same bytes.

A "normal" writer renders each pattern from its first item; a depth-first one keeps the line of the pattern's
prefix. With a cache, each frequent item is spelled once; without, every time it is needed.
"""

from typing import Any, NamedTuple

import numpy as np

from costsim.mining.database import Array, Lists
from costsim.trace.kernel import Callback, kernel

# name: (how a line is made, how an item is spelled)
WRITERS = {
    "normal-simple": ("whole", "converted"),
    "normal-cache": ("whole", "cached"),
    "df-buffered": ("depth-first", "converted"),
    "df-cache": ("depth-first", "cached"),
}
BUFFER_BYTES = 1 << 15
MAX_DIGITS = 19
_ZERO = ord("0")
_CURSOR = np.dtype([("used", np.int64)])


class Style(NamedTuple):
    """A line is `opening`, the items with `separator` between them, `middle`, the support and `closing`."""

    labels: Lists  # the text of each of the dataset's items
    numbers: Array  # the number that a label is the digits of, or -1
    opening: Array
    separator: Array
    middle: Array
    closing: Array
    lines: str
    spelling: str
    flush: Callback  # takes whole lines


@kernel(inline=True, checked=False)
def put(text: Array, at: int, piece: Array) -> int:
    for i in range(len(piece)):
        text[at + i] = piece[i]
    return at + len(piece)


@kernel(checked=False)
def put_number(text: Array, at: int, number: int) -> int:
    end = at + 1
    power = 10
    while power <= number:
        power *= 10
        end += 1
    for i in range(end - 1, at - 1, -1):
        rest = number // 10
        text[i] = _ZERO + number - 10 * rest
        number = rest
    return end


@kernel(checked=False)
def _spell(text: Array, at: int, style: Style, original: int) -> int:
    number = style.numbers[original]
    at = put_number(text, at, number) if number >= 0 else put(text, at, style.labels.row(original))
    return put(text, at, style.separator)


class Writer(NamedTuple):
    style: Style
    originals: Array
    cache: Lists
    stack: Array  # whole lines: the pattern's items; depth-first: where each of its prefixes ends in `line`
    line: Array
    buffer: Array
    cursor: Any

    @kernel(inline=True, checked=False)
    def put_item(self, text: Array, at: int, item: int) -> int:
        if self.style.spelling == "cached":
            return put(text, at, self.cache.row(item))
        else:
            return _spell(text, at, self.style, self.originals[item])

    @kernel(inline=True, checked=False)
    def place(self, position: int, item: int) -> None:
        """Make `item` the last of a pattern of `position + 1` items."""
        if self.style.lines == "depth-first":
            self.stack[position + 1] = self.put_item(self.line, self.stack[position], item)
        else:
            self.stack[position + 1] = item

    @kernel(inline=True, checked=False)
    def write(self, length: int, support: int) -> None:
        style, buffer, at = self.style, self.buffer, self.cursor["used"]
        if style.lines == "depth-first":
            at = put(buffer, at, self.line[: self.stack[length]])
        else:
            at = put(buffer, at, style.opening)
            for item in self.stack[1 : length + 1]:
                at = self.put_item(buffer, at, item)
        at = put(buffer, at - len(style.separator), style.middle)
        at = put(buffer, put_number(buffer, at, int(support)), style.closing)
        self.cursor["used"] = at
        if at >= BUFFER_BYTES:
            self.flush()

    @kernel(inline=True)
    def flush(self) -> None:
        self.style.flush(self.buffer[: self.cursor["used"]])
        self.cursor["used"] = 0


@kernel
def open_writer(style: Style, originals: Array) -> Writer:
    room = 0
    for original in originals:
        room += len(style.labels.row(original)) + len(style.separator)
    cache = Lists(np.empty(room, np.uint8), np.zeros(len(originals) + 1, np.int64))
    if style.spelling == "cached":
        for item, original in enumerate(originals):
            cache.starts[item + 1] = _spell(cache.values, cache.starts[item], style, original)

    room += len(style.opening) + len(style.middle) + MAX_DIGITS + len(style.closing)
    line = np.empty(room, np.uint8)
    stack = np.empty(len(originals) + 1, np.int64)
    stack[0] = put(line, 0, style.opening)
    buffer = np.empty(BUFFER_BYTES + room, np.uint8)
    return Writer(style, originals, cache, stack, line, buffer, np.zeros(1, _CURSOR)[0])
