"""Instructions that check, fail, stop and call."""

from typing import Any

from llvmlite import ir

from costsim.trace.heap import RUN, STACK_BYTES
from costsim.trace.instructions.table import FAILED, POINTER, STATUS, WORD, Builder, at, find, intrinsic, single


def _field(b: Builder, run: Any, name: str) -> Any:
    return at(b, run, WORD(RUN.fields[name][1]), WORD)  # type: ignore[index]


@single("i", "")
def _pin(b: Builder, number: Any) -> None:
    """No code, but LLVM cannot merge two arms that hold different pins."""
    b.asm(ir.FunctionType(ir.VoidType(), [WORD]), "", "X", [number], side_effect=True)


@single("b", "b")
def _rarely(b: Builder, condition: Any) -> Any:
    return intrinsic(b, "llvm.expect.i1", condition.type, condition, condition.type(0))


def fail_if(b: Builder, condition: Any) -> None:
    """Return a failure, which every caller passes on."""
    with b.if_then(condition, likely=False):
        b.ret(FAILED)


@single("bpiii", "")
def _require(b: Builder, condition: Any, run: Any, *report: Any) -> None:
    with b.if_then(b.not_(condition), likely=False):
        for name, word in zip(("fault", "first_detail", "second_detail"), report, strict=True):
            b.store(word, _field(b, run, name))
        b.ret(FAILED)


@single("iipi", "i")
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


@single("p", "")
def _poll(b: Builder, run: Any) -> None:
    fail_if(b, b.icmp_signed("!=", b.load_atomic(_field(b, run, "stop"), "monotonic", 8), WORD(0)))


def _stack_pointer(b: Builder) -> Any:
    return b.ptrtoint(intrinsic(b, "llvm.stacksave.p0", POINTER), WORD)


@single("p", "")
def _set_stack_floor(b: Builder, run: Any) -> None:
    b.store(b.sub(_stack_pointer(b), WORD(STACK_BYTES)), _field(b, run, "stack_floor"))


@single("p", "b")
def _stack_has_room(b: Builder, run: Any) -> Any:
    return b.icmp_unsigned(">", _stack_pointer(b), b.load(_field(b, run, "stack_floor")))


@single("pp", "")
def _call_out(b: Builder, address: Any, box: Any) -> None:
    """Call another program's entry, or the host. Numba's convention puts a result and an exception first."""
    scratch = find("box_16")[2](b)
    callee = b.bitcast(address, ir.FunctionType(STATUS, [POINTER] * 3).as_pointer())
    fail_if(b, b.icmp_signed("!=", b.call(callee, [scratch, scratch, box]), STATUS(0)))


@single("ii", "")
def _call_address(b: Builder, address: Any, box: Any) -> None:
    _call_out(b, b.inttoptr(address, POINTER), b.inttoptr(box, POINTER))
