"""How many macros a board holds, from the elements that one macro is made of."""

from functools import cache
from typing import NamedTuple

from costsim.automata.macro import Design, build
from costsim.automata.network import Counter, Ste
from costsim.automata.stream import threshold
from costsim.errors import InputError
from costsim.machine.board import Board


class Layout(NamedTuple):
    longest: int  # items in a macro
    per_chip: int
    chips: int
    regions: int  # of a chip

    @property
    def capacity(self) -> int:
        return self.per_chip * self.chips


@cache
def macro_elements(width: int, longest: int) -> tuple[int, int]:
    """The STEs and the counters of one macro."""
    macro = build([range(longest)], Design(width, longest), threshold(1))
    return macro.count(Ste), macro.count(Counter)


def layouts(board: Board) -> tuple[Layout, ...]:
    """For 8-bit symbols, then for 16-bit ones."""
    found = []
    for width, longest in enumerate((board.macro.items_8bit, board.macro.items_16bit), 1):
        stes, counters = macro_elements(width, longest)
        density = board.shrink**2
        per_chip = min(board.chip.stes * density // stes, board.chip.counters * density // counters)
        if per_chip == 0:
            raise InputError(
                f"a chip of {board.name} is too small for one macro of {stes} STEs and {counters} counters: "
                f"raise chip.stes or chip.counters, or lower macro.items_{8 * width}bit"
            )
        found.append(Layout(longest, per_chip, board.chips, board.chip.regions))
    return tuple(found)
