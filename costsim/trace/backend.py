"""Generated Python to machine code. All use of Numba's internals is here.

Numba types and lowers each function. They are then linked and optimised once, as one module, where `njit` would
optimise every callee again for each of its callers.
"""

import contextlib
import math
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import compiler, config, typed_passes, types, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import PassManager
from numba.core.datamodel import models
from numba.core.registry import cpu_target
from numba.core.typing import signature
from numba.core.typing.templates import make_concrete_template
from numba.extending import register_model

from costsim.garbage import uncollected
from costsim.trace import instructions


class _ReadyType(types.Type):
    def __init__(self) -> None:
        super().__init__("ready")


@register_model(_ReadyType)
class _ReadyModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, instructions.READY)


_TYPES = {
    "b": types.boolean, "i": types.int64, "u": types.uint64, "s": types.float32, "f": types.float64,
    "p": types.voidptr, "r": _ReadyType(), "": types.none,
}  # fmt: skip
_INLINING = {"always": "alwaysinline", "never": "noinline"}
_instructions: dict[str, Any] = {}


class _Pipeline(compiler.CompilerBase):
    """Only the passes that scalar code with declared types needs."""

    def define_pipelines(self) -> list[Any]:
        manager = PassManager("scalar")
        for step in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            typed_passes.NopythonTypeInference,
            typed_passes.NativeLowering,
            typed_passes.NoPythonBackend,
        ):
            manager.add_pass(step, step.__name__)
        manager.finalize()
        return [manager]

    def compile_extra(self, func: Any) -> Any:
        self.state.type_annotation = None
        return super().compile_extra(func)


class _Collector(JITCodeLibrary):
    """Keeps the LLVM code of what is lowered, and leaves it unoptimised."""

    def __init__(self, codegen: Any) -> None:
        super().__init__(codegen, "kernels")
        self.modules: list[Any] = []

    def add_ir_module(self, ir_module: Any) -> None:
        self.modules.append(ir_module)


def _declare(name: str, operands: str, result: str, build: Callable[..., Any]) -> Any:
    """An object that generated code can call."""

    def stub() -> None: ...

    def lower(context: Any, builder: Any, _: Any, args: Any) -> Any:
        value = build(builder, *args)
        return value if result else context.get_dummy_value()

    argument_types = tuple(_TYPES[code] for code in operands)
    template = make_concrete_template(name, stub, [signature(_TYPES[result], *argument_types)])
    cpu_target.typing_context.insert_user_function(stub, template)
    cpu_target.target_context.insert_func_defn([(lower, stub, argument_types)])
    return stub


def _parameters(function: FunctionType) -> str:
    return "".join(name[-1] for name in function.__code__.co_varnames[: function.__code__.co_argcount])


def _caller(function: FunctionType) -> Any:
    """Calls go by name, so the callee need not be compiled yet, and recursion is nothing special."""
    convention = cpu_target.target_context.call_conv
    operands, result = _parameters(function), function.__annotations__["return"][0]
    argument_types = [_TYPES[code] for code in operands]

    def build(builder: Any, *args: Any) -> Any:
        callee = builder.module.globals.get(function.__name__) or ir.Function(
            builder.module, convention.get_function_type(_TYPES[result], argument_types), function.__name__
        )
        status, value = convention.call_function(builder, callee, _TYPES[result], argument_types, args)
        instructions.fail_if(builder, builder.icmp_signed("!=", status.code, instructions.STATUS(0)))
        return value

    return _declare(function.__name__, operands, result, build)


def _lower(function: FunctionType, library: _Collector) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.error_model = "numpy"
    flags.nrt = False
    result, inlining, boxes = function.__annotations__["return"]
    lowered = compiler.compile_extra(
        cpu_target.typing_context,
        cpu_target.target_context,
        function,
        tuple(_TYPES[code] for code in _parameters(function)),
        _TYPES[result],
        flags,
        {name: _TYPES[name[-1]] for name in function.__code__.co_varnames},
        library,
        _Pipeline,
    )
    code = library.modules.pop()
    for position in boxes:  # nothing changes a box of arguments during the call, so LLVM need not read it again
        code.get_global(lowered.fndesc.mangled_name).args[2 + position].add_attribute("noalias")
    text = str(code).replace(" nsw ", " ")  # integers wrap round in kernels; Numba says they never do
    text = re.sub(rf'(?m)^declare .*@"{function.__name__}"\(.*$', "", text)  # left by a call to itself
    text = re.sub(r"(?m)^(.*?\b(?:load|store)) (.*), !volatile !\d+$", r"\1 volatile \2", text)
    module = llvm.parse_assembly(text.replace(f'@"{lowered.fndesc.mangled_name}"', f'@"{function.__name__}"'))
    if inlining in _INLINING:
        module.get_function(function.__name__).add_function_attribute(_INLINING[inlining])
    return module


@contextlib.contextmanager
def _typing_once() -> Iterator[None]:
    """Numba would type the same few operations again and again, for a fifth of its time."""
    context = cpu_target.typing_context
    resolve = cache(partial(context.resolve_function_type, kws={}))
    plain = context.resolve_function_type
    context.resolve_function_type = lambda f, args, kws: plain(f, args, kws) if kws else resolve(f, tuple(args))
    try:
        yield
    finally:
        del context.resolve_function_type


def compile_object(text: str, path: str, target_machine: Any, entry: str) -> bytes:
    """Compile a generated module to an object file that exports its `entry` function under the given name."""
    names: dict[str, Any] = {"__name__": "kernels"}
    exec(compile(text, path, "exec"), names)
    functions = [value for value in names.values() if isinstance(value, FunctionType)]
    with global_compiler_lock, uncollected(), _typing_once():
        cpu_target.target_context.refresh()
        names.update({function.__name__: _caller(function) for function in functions}, inf=math.inf, nan=math.nan)
        for name in {name for function in functions for name in function.__code__.co_names} - names.keys():
            if name not in _instructions:
                _instructions[name] = _declare(name, *instructions.find(name))
            names[name] = _instructions[name]
        library = _Collector(cpu_target.target_context.codegen())
        module, *others = (_lower(function, library) for function in reversed(functions))
        for other in [*others, *(llvm.parse_assembly(str(code)) for code in library.modules)]:
            module.link_in(other)
        for helper in dict.fromkeys(library._linking_libraries):  # what Numba wrote some operator in
            module.link_in(helper._get_module_for_linking(), preserve=True)
        for symbol in (*module.functions, *module.global_variables):
            if not symbol.is_declaration and symbol.name != "entry":
                symbol.linkage = "internal"
        module.get_function("entry").name = entry
        module.verify()
        tuning = llvm.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_unrolling = names["UNROLL"]
        builder = llvm.create_pass_builder(target_machine, tuning)
        builder.getModulePassManager().run(module, builder)
        if config.DUMP_OPTIMIZED:
            print(module)
        if config.DUMP_ASSEMBLY:
            print(target_machine.emit_assembly(module))
        return bytes(target_machine.emit_object(module))
