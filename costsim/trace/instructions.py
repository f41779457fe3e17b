"""The LLVM code of each instruction that generated Python may call.

A name's trailing words are its parameters: `load_i4` loads an int32, and `smallest_8` reduces eight words.
"""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from llvmlite import ir

from costsim.trace.heap import RUN, STACK_BYTES

BYTE, STATUS, WORD = ir.IntType(8), ir.IntType(32), ir.IntType(64)
POINTER = BYTE.as_pointer()
READY = ir.VectorType(WORD, 2)
TYPES = {
    "b": ir.IntType(1),
    "i": WORD,
    "u": WORD,
    "s": ir.FloatType(),
    "f": ir.DoubleType(),
    "p": POINTER,
    "r": READY,
}
FAILED = STATUS(1)
_FEW = 6  # words are read one by one up to here: a vector load must wait for any recent store to them

Builder = Any
Instruction = tuple[str, str, Callable[..., Any]]  # the codes of its operands and of its result, and its builder
_FAMILIES: dict[str, Callable[..., Instruction]] = {}


def find(name: str) -> Instruction:
    family = max((known for known in _FAMILIES if f"{name}_".startswith(f"{known}_")), key=len)
    return _FAMILIES[family](*name[len(family) :].split("_")[1:])


def _family(function: Callable[..., Instruction]) -> Callable[..., Instruction]:
    _FAMILIES[function.__name__.strip("_")] = function
    return function


def _single(operands: str, result: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    def register(build: Callable[..., Any]) -> Callable[..., Any]:
        _FAMILIES[build.__name__.strip("_")] = lambda: (operands, result, build)
        return build

    return register


def _llvm(b: Builder, name: str, result: Any, *args: Any) -> Any:
    known = b.module.globals.get(name)
    return b.call(known or ir.Function(b.module, ir.FunctionType(result, [arg.type for arg in args]), name), args)


def _at(b: Builder, pointer: Any, offset: Any, pointee: Any) -> Any:
    return b.bitcast(b.gep(pointer, [offset]), pointee.as_pointer())


def _field(b: Builder, run: Any, name: str) -> Any:
    return _at(b, run, WORD(RUN.fields[name][1]), WORD)  # type: ignore[index]


def _element(code: str) -> tuple[str, Any]:
    """The type code of an element such as `i4` once it is read, and its type in memory."""
    wide = {"b1": "b", "u8": "u", "f4": "s", "f8": "f"}.get(code, "i")
    return wide, TYPES[wide] if wide in "sf" else ir.IntType(8 * int(code[1]))


def _widen(b: Builder, value: Any, code: str) -> Any:
    if code == "b1":
        return b.icmp_unsigned("!=", value, BYTE(0))
    return value if code[0] == "f" else (b.sext if code[0] == "i" else b.zext)(value, WORD)


def _mark(access: Any, volatile: str) -> Any:
    """llvmlite cannot write `volatile`, so the back end puts it where it finds this mark."""
    if volatile:
        access.set_metadata("volatile", access.module.add_metadata([]))
    return access


@_family
def _load(code: str, volatile: str = "") -> Instruction:
    wide, stored = _element(code)

    def build(b: Builder, p: Any) -> Any:
        return _widen(b, _mark(b.load(b.bitcast(p, stored.as_pointer()), align=1), volatile), code)

    return "p", wide, build


@_family
def _store(code: str, volatile: str = "") -> Instruction:
    wide, stored = _element(code)

    def build(b: Builder, p: Any, value: Any) -> None:
        value = value if wide in "sf" else (b.zext if wide == "b" else b.trunc)(value, stored)
        _mark(b.store(value, b.bitcast(p, stored.as_pointer()), align=1), volatile)

    return "p" + wide, "", build


@_single("i", "")
def _pin(b: Builder, number: Any) -> None:
    """No code, but LLVM cannot merge two arms that hold different pins."""
    b.asm(ir.FunctionType(ir.VoidType(), [WORD]), "", "X", [number], side_effect=True)


@_family
def _narrow(code: str) -> Instruction:
    return "i", "i", lambda b, value: _widen(b, b.trunc(value, _element(code)[1]), code)


@_family
def _get(code: str) -> Instruction:
    return "pi", code, lambda b, p, offset: b.load(_at(b, p, offset, TYPES[code]), align=8)


@_family
def _put(code: str) -> Instruction:
    return (
        "pi" + code,
        "",
        lambda b, p, offset, value: b.store(value, _at(b, p, offset, TYPES[code]), align=8),
    )


@_family
def _box(size: str) -> Instruction:
    def build(b: Builder) -> Any:
        with b.goto_entry_block():
            room = b.alloca(ir.ArrayType(WORD, int(size) // 8))
        return b.bitcast(room, POINTER)

    return "", "p", build


@_single("", "p")
def _null(b: Builder) -> Any:
    return POINTER(None)


@_single("pii", "p")
def _step(b: Builder, p: Any, count: Any, stride: Any) -> Any:
    return b.gep(p, [b.mul(count, stride)])


@_single("pp", "i")
def _distance(b: Builder, p: Any, origin: Any) -> Any:
    return b.sub(b.ptrtoint(p, WORD), b.ptrtoint(origin, WORD))


@_family
def _convert(source: str, target: str) -> Instruction:
    def build(b: Builder, value: Any) -> Any:
        wanted = TYPES[target]
        if value.type == wanted:
            return value
        if target == "b":
            return (b.fcmp_unordered if source in "sf" else b.icmp_signed)("!=", value, value.type(0))
        if source not in "sf":
            return (b.zext if target in "iu" else b.sitofp if source == "i" else b.uitofp)(value, wanted)
        if target in "sf":
            return (b.fpext if target == "f" else b.fptrunc)(value, wanted)
        # Saturating, since a plain conversion out of range gives each host its own answer.
        name = f"llvm.fpto{'si' if target == 'i' else 'ui'}.sat.i64.{value.type.intrinsic_name}"
        return _llvm(b, name, WORD, value)

    return source, target, build


@_family
def _select(code: str) -> Instruction:
    def build(b: Builder, condition: Any, if_true: Any, if_false: Any) -> Any:
        chosen = b.select(condition, if_true, if_false)
        chosen.set_metadata("unpredictable", b.module.add_metadata([]))  # so that it stays a conditional move
        return chosen

    return "b" + code * 2, code, build


@_family
def _shift(direction: str, code: str) -> Instruction:
    def build(b: Builder, value: Any, count: Any) -> Any:
        within = b.icmp_unsigned("<", count, WORD(64))
        if (direction, code) == ("right", "i"):
            return b.ashr(value, b.select(within, count, WORD(63)))
        return b.select(within, (b.shl if direction == "left" else b.lshr)(value, count), WORD(0))

    return code + "i", code, build


@_family
def _order(left: str, right: str) -> Instruction:
    """-1, 0 or 1, as an int64 compares with a uint64 or the reverse."""

    def build(b: Builder, *pair: Any) -> Any:
        wide = [
            (b.sext if code == "i" else b.zext)(value, ir.IntType(128))
            for code, value in zip(left + right, pair, strict=True)
        ]
        return _llvm(b, "llvm.scmp.i64.i128", WORD, *wide)

    return left + right, "i", build


@_family
def _absolute(code: str) -> Instruction:
    if code == "i":
        return "i", "i", lambda b, value: _llvm(b, "llvm.abs.i64", WORD, value, TYPES["b"](0))
    return code, code, lambda b, value: _llvm(b, f"llvm.fabs.{value.type.intrinsic_name}", value.type, value)


@_family
def _math(name: str) -> Instruction:
    return (
        "ff" if name == "pow" else "f",
        "f",
        lambda b, *args: _llvm(b, f"llvm.{name}.f64", TYPES["f"], *args),
    )


@_single("i", "i")
def _popcount(b: Builder, word: Any) -> Any:
    return b.ctpop(word)


@_single("i", "i")
def _trailing_zeros(b: Builder, word: Any) -> Any:
    return b.cttz(word, TYPES["b"](0))


@_single("i", "i")
def _bit_length(b: Builder, word: Any) -> Any:
    return b.sub(WORD(64), b.ctlz(word, TYPES["b"](0)))


@_single("b", "b")
def _rarely(b: Builder, condition: Any) -> Any:
    return _llvm(b, "llvm.expect.i1", condition.type, condition, condition.type(0))


def _extreme(b: Builder, name: str, left: Any, right: Any) -> Any:
    return _llvm(b, f"llvm.{name}.{'v2i64' if left.type == READY else 'i64'}", left.type, left, right)


@_single("iiii", "i")
def _slice_bound(b: Builder, bound: Any, length: Any, low: Any, high: Any) -> Any:
    wrapped = b.select(b.icmp_signed("<", bound, WORD(0)), b.add(bound, length), bound)
    return _extreme(b, "smin", _extreme(b, "smax", wrapped, low), high)


@_single("iii", "i")
def _range_length(b: Builder, start: Any, stop: Any, step: Any) -> Any:
    down = b.icmp_signed("<", step, WORD(0))
    low, high = b.select(down, stop, start), b.select(down, start, stop)
    count = b.add(b.udiv(b.sub(b.sub(high, low), WORD(1)), b.select(down, b.neg(step), step)), WORD(1))
    return b.select(b.icmp_signed("<", low, high), count, WORD(0))


def _words(b: Builder, words: Any, start: Any, count: int) -> Any:
    return b.load(_at(b, words, b.mul(start, WORD(8)), ir.VectorType(WORD, count)), align=8)


def _each_word(b: Builder, words: Any, start: Any, count: int) -> list[Any]:
    first = _at(b, words, b.mul(start, WORD(8)), WORD)
    return [b.load(b.gep(first, [WORD(at)])) for at in range(count)]


@_single("pi", "")
def _will_write(b: Builder, p: Any, offset: Any) -> None:
    _llvm(b, "llvm.prefetch.p0", ir.VoidType(), b.gep(p, [offset]), STATUS(1), STATUS(3), STATUS(1))


def _splat(b: Builder, word: Any, count: int) -> Any:
    lane = b.insert_element(ir.VectorType(WORD, count)(None), word, STATUS(0))
    return b.shuffle_vector(lane, lane, ir.VectorType(STATUS, count)(None))


@_family
def _find_between(size: str) -> Instruction:
    count = int(size)

    def build(b: Builder, words: Any, start: Any, low: Any, high: Any) -> Any:
        if count <= _FEW:
            first = WORD(count)
            for at, word in reversed(list(enumerate(_each_word(b, words, start, count)))):
                first = b.select(b.icmp_unsigned("<=", b.sub(word, low), b.sub(high, low)), WORD(at), first)
            return first
        above = b.sub(_words(b, words, start, count), _splat(b, low, count))
        found = b.bitcast(b.icmp_unsigned("<=", above, _splat(b, b.sub(high, low), count)), ir.IntType(count))
        first = b.cttz(found, TYPES["b"](0))
        return (b.zext if count < 64 else b.trunc)(first, WORD)

    return "piii", "i", build


def _reduction(name: str, count: int) -> Instruction:
    def build(b: Builder, words: Any, start: Any) -> Any:
        if count <= _FEW:
            return reduce(partial(_extreme, b, name), _each_word(b, words, start, count))
        return _llvm(b, f"llvm.vector.reduce.{name}.v{count}i64", WORD, _words(b, words, start, count))

    return "pi", "i", build


_FAMILIES["smallest"] = lambda size: _reduction("smin", int(size))
_FAMILIES["largest"] = lambda size: _reduction("smax", int(size))


@_single("", "r")
def _never(b: Builder) -> Any:
    return READY([-(1 << 63)] * 2)  # so that LLVM drops it from a `later`


@_single("ii", "r")
def _make_ready(b: Builder, time: Any, miss: Any) -> Any:
    return b.insert_element(b.insert_element(READY(None), time, STATUS(0)), miss, STATUS(1))


_FAMILIES["later"] = lambda: ("rr", "r", lambda b, left, right: _extreme(b, "smax", left, right))
_FAMILIES["ready"] = lambda operation: ("rr", "r", lambda b, left, right: getattr(b, operation)(left, right))
_FAMILIES["time_of"] = lambda: ("r", "i", lambda b, ready: b.extract_element(ready, STATUS(0)))
_FAMILIES["miss_of"] = lambda: ("r", "i", lambda b, ready: b.extract_element(ready, STATUS(1)))
_FAMILIES["read_ready"] = lambda: ("p", "r", lambda b, p: b.load(b.bitcast(p, READY.as_pointer()), align=8))
_FAMILIES["write_ready"] = lambda: (
    "pr",
    "",
    lambda b, p, r: b.store(r, b.bitcast(p, READY.as_pointer()), align=8),
)


def fail_if(b: Builder, condition: Any) -> None:
    """Return a failure, which every caller passes on."""
    with b.if_then(condition, likely=False):
        b.ret(FAILED)


@_single("bpiii", "")
def _require(b: Builder, condition: Any, run: Any, *report: Any) -> None:
    with b.if_then(b.not_(condition), likely=False):
        for name, word in zip(("fault", "first_detail", "second_detail"), report, strict=True):
            b.store(word, _field(b, run, name))
        b.ret(FAILED)


@_single("iipi", "i")
def _index(b: Builder, index: Any, length: Any, run: Any, fault: Any) -> Any:
    """The position that an index stands for, checked."""
    usual = b.block
    with b.if_then(b.icmp_unsigned(">=", index, length), likely=False):
        wrapped = b.add(index, length)
        _require(b, b.icmp_unsigned("<", wrapped, index), run, fault, index, length)
        negative = b.block
    position = b.phi(WORD)
    position.add_incoming(index, usual)
    position.add_incoming(wrapped, negative)
    return position


@_single("p", "")
def _poll(b: Builder, run: Any) -> None:
    fail_if(b, b.icmp_signed("!=", b.load_atomic(_field(b, run, "stop"), "monotonic", 8), WORD(0)))


def _stack_pointer(b: Builder) -> Any:
    return b.ptrtoint(_llvm(b, "llvm.stacksave.p0", POINTER), WORD)


@_single("p", "")
def _set_stack_floor(b: Builder, run: Any) -> None:
    b.store(b.sub(_stack_pointer(b), WORD(STACK_BYTES)), _field(b, run, "stack_floor"))


@_single("p", "b")
def _stack_has_room(b: Builder, run: Any) -> Any:
    return b.icmp_unsigned(">", _stack_pointer(b), b.load(_field(b, run, "stack_floor")))


@_single("pp", "")
def _call_out(b: Builder, address: Any, box: Any) -> None:
    """Call another program's entry, or the host. Numba's convention puts a result and an exception first."""
    scratch = _box("16")[2](b)
    callee = b.bitcast(address, ir.FunctionType(STATUS, [POINTER] * 3).as_pointer())
    fail_if(b, b.icmp_signed("!=", b.call(callee, [scratch, scratch, box]), STATUS(0)))


@_single("ii", "")
def _call_address(b: Builder, address: Any, box: Any) -> None:
    _call_out(b, b.inttoptr(address, POINTER), b.inttoptr(box, POINTER))
