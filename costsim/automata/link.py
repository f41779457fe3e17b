"""The host's side of a board: what a miner's kernels call."""

from typing import Any, NamedTuple

import numpy as np

from costsim.automata.layout import layouts
from costsim.automata.session import Session
from costsim.automata.stream import encode
from costsim.machine.load import load_board
from costsim.mining.database import Array, Database
from costsim.trace.kernel import Callback, kernel

DEFAULT_BOARD = "ap-d480"


class BoardLink(NamedTuple):
    """A miner's options and its board. The kernels here are the host's work; the callbacks are the board's."""

    options: Any
    on_begin: Callback
    on_load: Callback
    on_count: Callback

    @kernel(phase="build")
    def send(self, db: Database, support: int) -> tuple[int, int]:
        """Give the board its stream. Returns how many sets it counts in a pass, and the longest that it can."""
        answer = np.zeros(4, np.int64)
        self.on_begin(db.item_count(), support, answer)
        self.on_load(encode(db.transactions, db.item_count(), answer[0], answer[1]))
        return answer[2], answer[3]

    @kernel
    def supports(self, sets: Array, longer: Array) -> Array:
        """The support of each row of `sets`, then of `longer`, or 0 where it is not frequent."""
        supports = np.zeros(len(sets) + len(longer), np.int32)
        self.on_count(sets, longer, supports)
        return supports


def link_to(session: Session, options: Any) -> BoardLink:
    return BoardLink(options, Callback(session.begin), Callback(session.load), Callback(session.count))


def attach_board(options: Any) -> BoardLink:
    """A link to the default board, for mining without a model."""
    return link_to(Session(layouts(load_board(DEFAULT_BOARD)), options._asdict()), options)
