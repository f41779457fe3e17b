"""Instructions that read and write elements and boxes."""

from typing import Any

from llvmlite import ir

from costsim.trace.instructions.table import (
    BYTE,
    POINTER,
    STATUS,
    TYPES,
    WORD,
    Builder,
    Instruction,
    at,
    family,
    intrinsic,
    single,
)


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


@family
def _load(code: str, volatile: str = "") -> Instruction:
    wide, stored = _element(code)

    def build(b: Builder, p: Any) -> Any:
        return _widen(b, _mark(b.load(b.bitcast(p, stored.as_pointer()), align=1), volatile), code)

    return "p", wide, build


@family
def _store(code: str, volatile: str = "") -> Instruction:
    wide, stored = _element(code)

    def build(b: Builder, p: Any, value: Any) -> None:
        value = value if wide in "sf" else (b.zext if wide == "b" else b.trunc)(value, stored)
        _mark(b.store(value, b.bitcast(p, stored.as_pointer()), align=1), volatile)

    return "p" + wide, "", build


@family
def _narrow(code: str) -> Instruction:
    return "i", "i", lambda b, value: _widen(b, b.trunc(value, _element(code)[1]), code)


@family
def _get(code: str) -> Instruction:
    return "pi", code, lambda b, p, offset: b.load(at(b, p, offset, TYPES[code]), align=8)


@family
def _put(code: str) -> Instruction:
    return (
        "pi" + code,
        "",
        lambda b, p, offset, value: b.store(value, at(b, p, offset, TYPES[code]), align=8),
    )


@family
def _box(size: str) -> Instruction:
    def build(b: Builder) -> Any:
        with b.goto_entry_block():
            room = b.alloca(ir.ArrayType(WORD, int(size) // 8))
        return b.bitcast(room, POINTER)

    return "", "p", build


@single("", "p")
def _null(b: Builder) -> Any:
    return POINTER(None)


@single("pii", "p")
def _step(b: Builder, p: Any, count: Any, stride: Any) -> Any:
    return b.gep(p, [b.mul(count, stride)])


@single("pp", "i")
def _distance(b: Builder, p: Any, origin: Any) -> Any:
    return b.sub(b.ptrtoint(p, WORD), b.ptrtoint(origin, WORD))


@single("pi", "")
def _will_write(b: Builder, p: Any, offset: Any) -> None:
    intrinsic(b, "llvm.prefetch.p0", ir.VoidType(), b.gep(p, [offset]), STATUS(1), STATUS(3), STATUS(1))
