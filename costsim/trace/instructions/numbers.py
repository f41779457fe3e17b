"""Instructions on numbers."""

from typing import Any

from llvmlite import ir

from costsim.trace.instructions.table import TYPES, WORD, Builder, Instruction, extreme, family, intrinsic, single


@family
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
        return intrinsic(b, name, WORD, value)

    return source, target, build


@family
def _select(code: str) -> Instruction:
    def build(b: Builder, condition: Any, if_true: Any, if_false: Any) -> Any:
        chosen = b.select(condition, if_true, if_false)
        chosen.set_metadata("unpredictable", b.module.add_metadata([]))  # so that it stays a conditional move
        return chosen

    return "b" + code * 2, code, build


@family
def _shift(direction: str, code: str) -> Instruction:
    def build(b: Builder, value: Any, count: Any) -> Any:
        within = b.icmp_unsigned("<", count, WORD(64))
        if (direction, code) == ("right", "i"):
            return b.ashr(value, b.select(within, count, WORD(63)))
        return b.select(within, (b.shl if direction == "left" else b.lshr)(value, count), WORD(0))

    return code + "i", code, build


@family
def _order(left: str, right: str) -> Instruction:
    """-1, 0 or 1, as an int64 compares with a uint64 or the reverse."""

    def build(b: Builder, *pair: Any) -> Any:
        wide = [
            (b.sext if code == "i" else b.zext)(value, ir.IntType(128))
            for code, value in zip(left + right, pair, strict=True)
        ]
        return intrinsic(b, "llvm.scmp.i64.i128", WORD, *wide)

    return left + right, "i", build


@family
def _absolute(code: str) -> Instruction:
    if code == "i":
        return "i", "i", lambda b, value: intrinsic(b, "llvm.abs.i64", WORD, value, TYPES["b"](0))
    return code, code, lambda b, value: intrinsic(b, f"llvm.fabs.{value.type.intrinsic_name}", value.type, value)


@family
def _math(name: str) -> Instruction:
    return (
        "ff" if name == "pow" else "f",
        "f",
        lambda b, *args: intrinsic(b, f"llvm.{name}.f64", TYPES["f"], *args),
    )


@single("i", "i")
def _popcount(b: Builder, word: Any) -> Any:
    return b.ctpop(word)


@single("i", "i")
def _trailing_zeros(b: Builder, word: Any) -> Any:
    return b.cttz(word, TYPES["b"](0))


@single("i", "i")
def _bit_length(b: Builder, word: Any) -> Any:
    return b.sub(WORD(64), b.ctlz(word, TYPES["b"](0)))


@single("iiii", "i")
def _slice_bound(b: Builder, bound: Any, length: Any, low: Any, high: Any) -> Any:
    usual = b.block
    with b.if_then(b.or_(b.icmp_unsigned(">", bound, high), b.icmp_signed("<", low, WORD(0))), likely=False):
        wrapped = b.select(b.icmp_signed("<", bound, WORD(0)), b.add(bound, length), bound)
        clamped, outside = extreme(b, "smin", extreme(b, "smax", wrapped, low), high), b.block
    position = b.phi(WORD)
    position.add_incoming(bound, usual)
    position.add_incoming(clamped, outside)
    return position


@single("iii", "i")
def _range_length(b: Builder, start: Any, stop: Any, step: Any) -> Any:
    down = b.icmp_signed("<", step, WORD(0))
    low, high = b.select(down, stop, start), b.select(down, start, stop)
    count = b.add(b.udiv(b.sub(b.sub(high, low), WORD(1)), b.select(down, b.neg(step), step)), WORD(1))
    return b.select(b.icmp_signed("<", low, high), count, WORD(0))
