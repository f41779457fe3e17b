"""Running a compiled program: its arguments, its callbacks, its faults and its result."""

import contextvars
import ctypes
import threading
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, TypeVar

import numpy as np
from numpy.lib.array_utils import byte_bounds

from costsim.errors import CostsimError, KernelError, KernelFault, LimitError
from costsim.trace import loader, marshal
from costsim.trace.arena import Arena
from costsim.trace.calls import result_codes
from costsim.trace.heap import RUN, STACK_BYTES
from costsim.trace.kernel import Callback, Kernel
from costsim.trace.marshal import NDArray
from costsim.trace.primitives import ENTRY
from costsim.trace.program import Program
from costsim.trace.tracer import NATIVE, REGISTERS
from costsim.trace.values import Refusal, codes

T = TypeVar("T")
_HEAP_START = -(-RUN.itemsize // 4096) * 4096
_TICK_SECONDS = 0.1
_KERNEL_STACK, _COMPILER_STACK = STACK_BYTES + (16 << 20), 64 << 20
_stack_lock = threading.Lock()


def unbind(kernel: Any, args: Sequence[Any]) -> tuple[Kernel, tuple[Any, ...]]:
    """A kernel that a user has named, and its arguments. A method's include its tuple."""
    if isinstance(getattr(kernel, "__func__", None), Kernel):
        return kernel.__func__, (kernel.__self__, *args)
    if not isinstance(kernel, Kernel):
        name = getattr(kernel, "__name__", kernel)
        raise KernelError(f"{name!r} is not a kernel: decorate it with @costsim.kernel")
    return kernel, tuple(args)


def bind(kernel: Kernel, args: Sequence[Any], keywords: dict[str, Any]) -> tuple[Any, ...]:
    """All the arguments of a call, in order."""
    if not keywords and len(args) == len(kernel.source.signature.parameters):
        return tuple(args)
    bound = kernel.source.signature.bind(*args, **keywords)
    bound.apply_defaults()
    return tuple(bound.arguments.values())


def rewrite(kernel: Kernel, args: Sequence[Any], build: str = NATIVE, predictor: Kernel | None = None) -> Program:
    try:
        kinds = tuple(map(marshal.kind_of, args))
    except Refusal as refusal:
        raise KernelError(f"{kernel.source.name}: {refusal}") from None
    program: Program | None = kernel.builds.get((kinds, build, predictor))
    if program is None or not program.is_current():
        program = kernel.builds[kinds, build, predictor] = Program(kernel, kinds, build, predictor)
    return program


def run_natively(kernel: Kernel, args: Sequence[Any], keywords: dict[str, Any]) -> Any:
    call = prepare(kernel, *bind(kernel, args, keywords))
    call.run()
    return call.result()


def prepare(kernel: Any, *args: Any) -> "Call":
    """A native call, ready to be made any number of times."""
    program = rewrite(kernel, args)
    return Call(program, args, Arena(_HEAP_START, program.allocates))


def compiled(program: Program, waiting: Callable[[], None] = lambda: None) -> int:
    """The address of a program's entry, compiling it if need be."""
    if not program.address:
        # In a thread, since LLVM would otherwise hold up Ctrl-C.
        program.address = in_thread(partial(loader.load, program.text), waiting, stack=_COMPILER_STACK)
    return program.address


def in_thread(
    work: Callable[[], T],
    waiting: Callable[[], None],
    stop: Callable[[], None] | None = None,
    stack: int = _KERNEL_STACK,
) -> T:
    """Do `work` on a large stack, and call `waiting` meanwhile. On Ctrl-C, `stop` must make it end soon."""
    outcome: list[Any] = []
    finished = threading.Event()

    def main() -> None:
        try:
            outcome.extend((work(), None))
        except BaseException as error:
            outcome.extend((None, error))
        finished.set()

    thread = threading.Thread(target=contextvars.copy_context().run, args=(main,), daemon=True)
    try:
        with _stack_lock:
            usual = threading.stack_size(stack)
            try:
                thread.start()
            except RuntimeError:
                raise LimitError(
                    f"no room for a thread with a stack of {stack >> 20} MiB: raise `ulimit -v` if it is set, "
                    "or use a lower memory limit or fewer jobs"
                ) from None
            finally:
                threading.stack_size(usual)
        while not finished.wait(_TICK_SECONDS):
            waiting()
    except BaseException:
        if stop and thread.ident:
            stop()
            finished.wait(5 * _TICK_SECONDS)  # a callback may be blocked; the thread keeps its memory alive
        raise
    thread.join()  # so that the next can have its stack
    if outcome[1]:
        raise outcome.pop()
    return outcome[0]


class Call:
    """A program and its arguments, in a box that its entry can be given."""

    def __init__(self, program: Program, args: Sequence[Any], arena: Arena) -> None:
        self.program, self.args, self.arena = program, args, arena
        self.errors: list[BaseException] = []
        self._callbacks: list[Any] = []
        self._arrays = 0
        traced = program.traced
        inputs = marshal.layout("p" + "".join(codes(kind, traced) for kind in program.kinds))
        self._outputs = marshal.layout(result_codes(program.root)), inputs.size
        self._box = ctypes.create_string_buffer(inputs.size + self._outputs[0].size + 16)
        pairs = zip(args, program.kinds, strict=True)
        atoms = [atom for arg, kind in pairs for atom in marshal.flatten(arg, kind, traced, self._locate)]
        inputs.pack_into(self._box, 0, arena.address, *atoms)
        self.box = ctypes.addressof(self._box)

    def place(self, array: NDArray, number: int) -> int:
        """The address at which the program finds an argument."""
        return int(array.__array_interface__["data"][0])

    def _locate(self, thing: NDArray | Callback) -> tuple[int, int]:
        if isinstance(thing, Callback):
            self._callbacks.append(ENTRY(partial(_serve, self.program, thing, self.errors)))
            return ctypes.cast(self._callbacks[-1], ctypes.c_void_p).value or 0, 0
        self._arrays += 1
        return self.place(thing, self._arrays), self._arrays * self.program.tables.stride

    def enter(self) -> int:
        """Run on this thread, and return whether it failed."""
        scratch = self.box + len(self._box) - 16
        return int(ENTRY(compiled(self.program))(scratch, scratch, self.box))

    def run(self, waiting: Callable[[], None] = lambda: None) -> None:
        compiled(self.program)
        needs_thread = self.program.polls or self.program.recursive
        if in_thread(self.enter, waiting, self.stop) if needs_thread else self.enter():
            raise self.error()

    def stop(self) -> None:
        self.arena.run.stop = 1

    def error(self) -> BaseException:
        if self.errors:
            return self.errors.pop()
        run = self.arena.run
        if not run.fault:
            return KeyboardInterrupt()
        fault = list(self.program.faults)[run.fault - 1]
        message = fault.message.format(run.first_detail, run.second_detail)
        if issubclass(fault.error, CostsimError):  # worded for users, who need no line
            return fault.error(message)
        return _fault_class(fault.error)(fault.place.explain(message))

    def outputs(self) -> tuple[Any, ...]:
        return self._outputs[0].unpack_from(self._box, self._outputs[1])

    def result(self) -> Any:
        traced = self.program.traced
        assert self.program.root.returns is not None
        return marshal.rebuild(
            self.program.root.returns, iter(self.outputs()[len(REGISTERS) * traced :]), traced, self.adopt
        )

    def adopt(self, view: NDArray) -> NDArray:
        """What the caller gets for a returned array: a copy if the kernel made it, or else a view of an argument."""
        if not view.size or 0 <= byte_bounds(view)[0] - self.arena.address < len(self.arena.bytes):
            return np.array(view)
        return marshal.view_at(view.ctypes.data, view.dtype, view.shape, view.strides, self.args)


def _serve(program: Program, callback: Callback, errors: list[BaseException], _: int, __: int, box: int) -> int:
    try:
        word = ctypes.c_int64.from_address(box)
        kind = program.callbacks[word.value]
        layout = marshal.layout(codes(kind, False))
        atoms = layout.unpack(ctypes.string_at(box + 8, layout.size))
        word.value = callback(*marshal.rebuild(kind, iter(atoms), False, lambda view: view))
    except BaseException as error:
        errors.append(error)
        return 1
    return 0


@cache
def _fault_class(error: type) -> type[BaseException]:
    def reduce(fault: BaseException) -> tuple[Any, ...]:
        return _rebuild_fault, (error, fault.args)

    return type(error.__name__, (KernelFault, error), {"__reduce__": reduce, "__module__": error.__module__})


def _rebuild_fault(error: type, args: tuple[Any, ...]) -> BaseException:
    return _fault_class(error)(*args)
