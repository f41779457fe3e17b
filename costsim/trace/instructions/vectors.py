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


def _words(b: Builder, words: Any, start: Any, count: int) -> Any:
    return b.load(at(b, words, b.mul(start, WORD(8)), ir.VectorType(WORD, count)), align=8)


def _each_word(b: Builder, words: Any, start: Any, count: int) -> list[Any]:
    first = at(b, words, b.mul(start, WORD(8)), WORD)
    return [b.load(b.gep(first, [WORD(index)])) for index in range(count)]


def _splat(b: Builder, word: Any, count: int) -> Any:
    lane = b.insert_element(ir.VectorType(WORD, count)(None), word, STATUS(0))
    return b.shuffle_vector(lane, lane, ir.VectorType(STATUS, count)(None))


@family
def _find_between(size: str) -> Instruction:
    count = int(size)

    def build(b: Builder, words: Any, start: Any, low: Any, high: Any) -> Any:
        if count <= _FEW:
            first = WORD(count)
            for index, word in reversed(list(enumerate(_each_word(b, words, start, count)))):
                first = b.select(b.icmp_unsigned("<=", b.sub(word, low), b.sub(high, low)), WORD(index), first)
            return first
        above = b.sub(_words(b, words, start, count), _splat(b, low, count))
        found = b.bitcast(b.icmp_unsigned("<=", above, _splat(b, b.sub(high, low), count)), ir.IntType(count))
        first = b.cttz(found, TYPES["b"](0))
        return (b.zext if count < 64 else b.trunc)(first, WORD)

    return "piii", "i", build


def _reduction(name: str, count: int) -> Instruction:
    def build(b: Builder, words: Any, start: Any) -> Any:
        if count <= _FEW:
            return reduce(partial(extreme, b, name), _each_word(b, words, start, count))
        return intrinsic(b, f"llvm.vector.reduce.{name}.v{count}i64", WORD, _words(b, words, start, count))

    return "pi", "i", build


FAMILIES["smallest"] = lambda size: _reduction("smin", int(size))
FAMILIES["largest"] = lambda size: _reduction("smax", int(size))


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
