"""Apriori on the Automata Processor (Wang et al.): the host makes the candidates, and a board counts them."""

from typing import Annotated, Literal, NamedTuple

import numpy as np

from costsim import Array, BoardLink, Database, Miner, Output, Switch, attach_board, kernel

from .apriori import Level, generate_candidates, keep_frequent, report_level
from .trie import build_trie, shared_lengths


class Options(NamedTuple):
    delayed: Annotated[Switch, "hold every report until the last symbol"] = "on"
    concurrent: Annotated[Switch, "count the next level too, when it needs no further pass"] = "on"
    multi_entry: Annotated[Switch, "one macro for every size, so that nothing is rerouted"] = "on"
    prune: Annotated[Switch, "drop candidates that have an infrequent subset"] = "on"
    engine: Annotated[Literal["fast", "elements"], "how the board is simulated; the counts are the same"] = "fast"


@kernel
def extend(sets: Array, item_count: int, prune: str) -> Array:
    if prune == "on" and sets.shape[1] > 1:
        return generate_candidates(sets, build_trie(sets, item_count, "sorted"))
    return generate_candidates(sets, None)


@kernel(checked=False)
def joins_fit(sets: Array, room: int) -> bool:
    """Whether the next level has at most `room` candidates, even if all of `sets` are frequent."""
    elders = 0
    for common in shared_lengths(sets):
        elders = elders + 1 if common == sets.shape[1] - 1 else 0
        room -= elders
        if room < 0:
            return False
    return True


@kernel
def apriori_ap(db: Database, support: int, out: Output, board: BoardLink) -> None:
    items = db.item_count()
    level = Level(np.empty((items, 1), np.int32), db.supports)
    for item in range(items):
        level.sets[item, 0] = item
    report_level(level, out)
    if items < 2:
        return
    capacity, longest = board.send(db, support)
    while len(level.sets) > 1:
        candidates = extend(level.sets, items, board.options.prune)
        size, length = candidates.shape
        if size == 0:
            break
        longer = candidates[:0]
        if board.options.concurrent == "on" and length < longest and joins_fit(candidates, -size % capacity):
            longer = extend(candidates, items, board.options.prune)
        supports = board.supports(candidates, longer)
        level = keep_frequent(candidates, supports[:size], support)
        report_level(level, out)
        if len(longer) > 0:
            level = keep_frequent(longer, supports[size:], support)
            report_level(level, out)


APRIORI_AP = Miner(
    apriori_ap, "Apriori, counting candidates on an automata board", Options(), order="descending", attach=attach_board
)
