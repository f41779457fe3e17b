"""Adding a board's time to its host's. They take turns, so the parts sum."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

from costsim.attribution import NO_ARRAY, LineCost
from costsim.automata.session import Tally
from costsim.machine.board import Board
from costsim.profiling import Profile

PHASE = "board"
KERNEL = "(board)"


def board_counters(board: Board, tally: Tally) -> dict[str, dict[str, int]]:
    """For each thing that the board does, its time in ticks of the host's clock, and its counts."""
    symbol = Fraction(str(board.symbol_time)) / board.shrink
    seconds = {
        "streaming": tally.symbols * symbol,
        "symbol_replacement": tally.symbol_replacements * Fraction(str(board.symbol_replacement)),
        "reconfiguration": tally.reconfigurations * Fraction(str(board.reconfiguration)),
        "reporting": tally.report_vectors * board.report_cycles * symbol,
    }
    counts = {
        "streaming": ("passes", "symbols", "candidates", "capacity"),
        "symbol_replacement": ("symbol_replacements",),
        "reconfiguration": ("reconfigurations",),
        "reporting": ("report_vectors",),
    }
    return {
        part: dict.fromkeys(("ticks", f"ticks.{part}"), round(time * board.host.clock))
        | {f"ap.{name}": getattr(tally, name) for name in counts[part]}
        for part, time in seconds.items()
    }


def with_board(host: Profile, board: Board, tally: Tally) -> Profile:
    """The host's profile, with the board as a further phase, and as a kernel with a line for each part."""
    parts = board_counters(board, tally)
    texts = [part.replace("_", " ") for part in parts]
    lines = [
        LineCost(KERNEL, PHASE, number, text, _nonzero(counters))
        for number, (text, counters) in enumerate(zip(texts, parts.values(), strict=True), 1)
        if any(counters.values())
    ]
    total = _sum(*parts.values())
    return replace(
        host,
        counters=_sum(host.counters, total),
        lines=[*lines, *host.lines],
        arrays=host.arrays | {NO_ARRAY: _nonzero(_sum(host.arrays[NO_ARRAY], total))},
        phases=host.phases | {PHASE: _nonzero(total)},
        sources={KERNEL: (1, texts)} | host.sources,
    )


def _sum(*parts: dict[str, int]) -> dict[str, int]:
    total: Counter[str] = Counter()
    for part in parts:
        total.update(part)
    return dict(total)


def _nonzero(counters: dict[str, int]) -> dict[str, int]:
    return {name: count for name, count in counters.items() if count}
