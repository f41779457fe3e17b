"""Tables for a terminal of any width. Numbers are never cut, and users' text is never markup."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

NARROWEST = 60
_STYLE: dict[str, Any] = {
    "box": box.SIMPLE_HEAD,
    "show_edge": False,
    "pad_edge": False,
    "padding": (0, 0, 0, 1),
}
_GAP = 2
_LABEL_WIDTH = 28  # a longer label is folded if the numbers need the room
_HEADER_WIDTH = 17


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit with 1, which means a regression


def open_console(stderr: bool = False) -> Console:
    console = _Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    console.width = max(console.width, NARROWEST)
    return console


def printable(text: str) -> str:
    """`text` with whatever could steer a terminal spelled out."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def say(console: Console, text: str = "", style: str = "") -> None:
    console.print(Text(printable(text), style), soft_wrap=True)


def print_wrapped(console: Console, text: str) -> None:
    """Sentences, folded between words under a hanging indent."""
    for line in printable(text).splitlines():
        say(console, textwrap.fill(line, console.width, subsequent_indent="    ", break_on_hyphens=False))


def print_table(console: Console, headers: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """A label and its numbers on each row. Columns that do not fit go into a further table.

    A label's second line, such as a line of source, has the whole width to itself.
    """
    labels, *columns = [[printable(cell) for cell in column] for column in zip(headers, *rows, strict=True)]
    labels, _, notes = map(list, zip(*(label.partition("\n") for label in labels), strict=True))
    widths = [max(min(_width(column[:1]), _HEADER_WIDTH), _width(column[1:])) for column in columns]
    ends = [row for row in range(1, len(labels)) if notes[row] or row == len(rows)]
    for chosen in _fit(widths, console.width - min(_width(labels), _LABEL_WIDTH)):
        room = console.width - sum(widths[index] + _GAP for index in chosen)
        for start, end in pairwise([0, *ends]):
            table = Table(**_STYLE, show_header=start == 0)
            table.add_column(Text(labels[0]), overflow="fold", width=max(min(_width(labels), room), 1))
            for index in chosen:
                table.add_column(Text(columns[index][0]), justify="right", overflow="fold", width=widths[index])
            for row in range(start + 1, end + 1):
                table.add_row(Text(labels[row]), *(Text(columns[index][row]) for index in chosen))
            console.print(table)
            if notes[end]:
                console.print(Padding.indent(Text(notes[end], "dim", overflow="fold"), 4))
        console.print()


def _width(cells: Sequence[str]) -> int:
    return max((cell_len(line) for cell in cells for line in cell.split("\n")), default=0)


def _fit(widths: list[int], room: int) -> Iterator[list[int]]:
    chosen: list[int] = []
    for index in range(len(widths)):
        if chosen and sum(widths[each] + _GAP for each in (*chosen, index)) > room:
            yield chosen
            chosen = []
        chosen.append(index)
    yield chosen
