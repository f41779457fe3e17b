"""The part of the simulator that is compiled into each kernel: L1 hits, branches, and the core's timeline.

`now` is when the present segment began to issue and `order` the number of its first uop; `uop` counts from there.
Whatever is not a plain L1 hit goes out of line, to `front.serve`.
"""

from typing import Any

from costsim.sim.ready import (
    Ready,
    later,
    make_ready,
    miss_of,
    read_ready,
    time_of,
    write_ready,
)
from costsim.sim.state import DIRTY, FORWARDS, HINTS, LOAD, MISPREDICT, ORDER_STEP, STATE_OFFSET, STORE, inlined
from costsim.trace.primitives import call_address, rarely, will_write


@inlined
def _ask(state: Any, kind: int, address: int, cell: int, operands: Ready, dispatch: Ready, order: int) -> int:
    if kind != MISPREDICT:
        will_write(state, address - STATE_OFFSET)
    state.kind = kind
    state.address = address
    state.cell = cell
    state.order = order
    write_ready(state.operands, operands)
    write_ready(state.dispatch, dispatch)
    call_address(state.serve_function, state.serve_box)
    return state.slot


@inlined
def _find(state: Any, kind: int, address: int, cell: int, operands: Ready, dispatch: Ready, order: int) -> int:
    """The slot that holds an address. A hint spares the search of its set."""
    state.accesses[cell] += 1
    line = address >> (state.line_shift & 63)
    slot = int(state.hints[(line & (HINTS - 1)) + state.store_hints * kind])
    if rarely(state.tags[slot] != line):
        return _ask(state, kind, address, cell, operands, dispatch, order)
    state.stamps[slot] = order
    if kind == STORE:
        state.status[slot] = DIRTY
    return slot


@inlined
def load(state: Any, address: int, cell: int, operands: Ready, now: Ready, order: int, uop: int) -> Ready:
    dispatch = now + read_ready(state.issue_times[uop])
    slot = _find(state, LOAD, address, cell, operands, dispatch, order + uop * ORDER_STEP)
    ready = later(later(operands, dispatch) + read_ready(state.l1_latency), read_ready(state.fills[slot]))
    return later(ready, read_ready(state.forwarded[(address >> 2) & (FORWARDS - 1)]))


@inlined
def store(state: Any, address: int, cell: int, operands: Ready, data: Ready, now: Ready, order: int, uop: int) -> None:
    dispatch = now + read_ready(state.issue_times[uop])
    state.stores += 1
    _find(state, STORE, address, cell, operands, dispatch, order + uop * ORDER_STEP)
    ready = later(later(operands, data), dispatch)
    write_ready(state.finished, later(read_ready(state.finished), ready))
    write_ready(state.forwarded[(address >> 2) & (FORWARDS - 1)], ready + read_ready(state.forward_latency))


@inlined
def _straddles(state: Any, address: int, size: int) -> bool:
    return (address ^ (address + size - 1)) >> state.line_shift != 0


@inlined
def load_rest(
    state: Any, address: int, size: int, cell: int, operands: Ready, now: Ready, order: int, uop: int
) -> Ready:
    """The second access of an unaligned element, if it lies in two lines."""
    if not _straddles(state, address, size):
        return operands
    return load(state, address + size - 1, cell, operands, now, order, uop)


@inlined
def store_rest(
    state: Any, address: int, size: int, cell: int, operands: Ready, now: Ready, order: int, uop: int
) -> None:
    if _straddles(state, address, size):
        store(state, address + size - 1, cell, operands, operands, now, order, uop)


@inlined
def branch(
    state: Any,
    predictor: Any,
    site: int,
    outcome: bool,
    condition: Ready,
    history: int,
    now: Ready,
    order: int,
    uop: int,
) -> Ready:
    """Returns `now`, which a misprediction moves to when the condition is ready, plus the penalty."""
    row = state.branches[site]
    if not rarely(predictor(state, row.key, history, outcome)):
        return now
    dispatch = now + read_ready(state.issue_times[uop])
    wait = time_of(later(condition, dispatch) - dispatch)
    row.mispredicts += 1
    row.stall += wait
    row.wrong_path += min(wait + state.wrong_path, state.wrong_path_limit)
    if miss_of(condition) > state.settled:
        _ask(state, MISPREDICT, 0, site, condition, dispatch, order + uop * ORDER_STEP)
    return now + make_ready(wait, 0) + read_ready(state.penalty)


@inlined
def advance(state: Any, segment: int, now: Ready) -> Ready:
    row = state.segments[segment]
    row.runs += 1
    return now + read_ready(row.cost)


@inlined
def window(state: Any, site: int, carried: Ready, now: Ready, order: int) -> Ready:
    """A checkpoint: issue waits until the work before the last one is complete, as the reorder window is full."""
    stall = max(state.window_end.time - time_of(now), 0)
    state.branches[site].stall += stall
    write_ready(state.window_end, later(read_ready(state.finished), carried))
    state.checkpoint = order + state.checkpoint_spacing
    return now + make_ready(stall, 0)
