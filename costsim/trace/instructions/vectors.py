"""Instructions that search a few words at once, and those on ready times."""

from functools import partial, reduce
from typing import Any

from llvmlite import ir

from costsim.trace.instructions.table import (
    FAMILIES,
    READY,
    STATUS,
    TYPES,
    WORD,
    Builder,
    Instruction,
    at,
    extreme,
    family,
    intrinsic,
    single,
)

_FEW = 6  # words are read one by one up to here: a vector load must wait for any recent store to them


def _words(b: Builder, words: Any, start: Any, count: int, size: int) -> Any:
    return b.load(at(b, words, b.mul(start, WORD(size)), ir.VectorType(ir.IntType(8 * size), count)), align=size)


def _each_word(b: Builder, words: Any, start: Any, count: int, size: int) -> list[Any]:
    first = at(b, words, b.mul(start, WORD(size)), ir.IntType(8 * size))
    return [b.sext(b.load(b.gep(first, [WORD(index)])), WORD) for index in range(count)]


def _splat(b: Builder, word: Any, vector: Any) -> Any:
    lane = b.insert_element(vector(None), b.trunc(word, vector.element), STATUS(0))
    return b.shuffle_vector(lane, lane, ir.VectorType(STATUS, vector.count)(None))


@family
def _find_between(*shape: str) -> Instruction:
    count, size = map(int, shape)

    def build(b: Builder, words: Any, start: Any, low: Any, high: Any) -> Any:
        if count <= _FEW:
            first = WORD(count)
            for index, word in reversed(list(enumerate(_each_word(b, words, start, count, size)))):
                first = b.select(b.icmp_unsigned("<=", b.sub(word, low), b.sub(high, low)), WORD(index), first)
            return first
        lanes = _words(b, words, start, count, size)
        above, span = b.sub(lanes, _splat(b, low, lanes.type)), _splat(b, b.sub(high, low), lanes.type)
        first = b.cttz(b.bitcast(b.icmp_unsigned("<=", above, span), ir.IntType(count)), TYPES["b"](0))
        return (b.zext if count < 64 else b.trunc)(first, WORD)

    return "piii", "i", build


def _reduction(name: str, *shape: str) -> Instruction:
    count, size = map(int, shape)

    def build(b: Builder, words: Any, start: Any) -> Any:
        if count <= _FEW:
            return reduce(partial(extreme, b, name), _each_word(b, words, start, count, size))
        lanes = _words(b, words, start, count, size)
        return b.sext(intrinsic(b, f"llvm.vector.reduce.{name}.v{count}i{8 * size}", lanes.type.element, lanes), WORD)

    return "pi", "i", build


FAMILIES["smallest"] = partial(_reduction, "smin")
FAMILIES["largest"] = partial(_reduction, "smax")


@single("", "r")
def _never(b: Builder) -> Any:
    return READY([-(1 << 63)] * 2)  # so that LLVM drops it from a `later`


@single("ii", "r")
def _make_ready(b: Builder, time: Any, miss: Any) -> Any:
    return b.insert_element(b.insert_element(READY(None), time, STATUS(0)), miss, STATUS(1))


FAMILIES["later"] = lambda: ("rr", "r", lambda b, left, right: extreme(b, "smax", left, right))
FAMILIES["ready"] = lambda operation: ("rr", "r", lambda b, left, right: getattr(b, operation)(left, right))
FAMILIES["time_of"] = lambda: ("r", "i", lambda b, ready: b.extract_element(ready, STATUS(0)))
FAMILIES["miss_of"] = lambda: ("r", "i", lambda b, ready: b.extract_element(ready, STATUS(1)))
FAMILIES["read_ready"] = lambda: ("p", "r", lambda b, p: b.load(b.bitcast(p, READY.as_pointer()), align=8))
FAMILIES["write_ready"] = lambda: (
    "pr",
    "",
    lambda b, p, r: b.store(r, b.bitcast(p, READY.as_pointer()), align=8),
)
