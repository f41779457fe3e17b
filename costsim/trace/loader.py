"""The compile cache, and loading machine code from it.

An entry is named by a hash of the generated source, which holds every kernel reached and every constant used,
and of all else that shapes the machine code. So none is ever stale, and a warm start does not import Numba.
"""

import contextlib
import hashlib
import os
import threading
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import platformdirs

from costsim.files import atomic_write

_DIGEST_BYTES = 32
_lock = threading.Lock()
_loaded: dict[str, tuple[int, Any]] = {}


def cache_folder() -> Path:
    return Path(os.environ.get("COSTSIM_CACHE") or platformdirs.user_cache_dir("costsim"))


@cache
def _host() -> tuple[str, str]:
    """The CPU to compile for and its features. Numba's settings for these are honoured."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    name = os.environ.get("NUMBA_CPU_NAME")
    features = "" if name else llvm.get_host_cpu_features().flatten()
    return name or llvm.get_host_cpu_name(), os.environ.get("NUMBA_CPU_FEATURES", features)


def _target_machine() -> Any:
    name, features = _host()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    # The JIT's default code model, since an arena may come to lie between the code and its constants.
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(name, features, opt=3, reloc=relocation, codemodel="jitdefault", jit=True)


@cache
def _toolchain() -> bytes:
    here = Path(__file__)
    files = [
        here,
        here.with_name("backend.py"),
        here.with_name("heap.py"),
        *sorted(here.parent.glob("instructions/*.py")),
    ]
    sources = [file.read_bytes() for file in files]
    return repr((version("numba"), version("llvmlite"), _host(), llvm.get_process_triple(), sources)).encode()


def _key(text: str) -> str:
    return hashlib.sha256(_toolchain() + text.encode()).hexdigest()[:32]


def is_loaded(text: str) -> bool:
    return _key(text) in _loaded


def load(text: str) -> int:
    """The address of the entry function of a generated module."""
    key = _key(text)
    with _lock:
        if key not in _loaded:
            code = _object_code(text, cache_folder() / "kernels" / key, f"entry_{key}")
            engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine())
            engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            engine.finalize_object()
            _loaded[key] = engine.get_function_address(f"entry_{key}"), engine
        return _loaded[key][0]


def _object_code(text: str, stem: Path, entry: str) -> bytes:
    # The cache only saves time: an entry that is missing, damaged or cannot be written is compiled anew.
    with contextlib.suppress(OSError):
        saved = stem.with_suffix(".bin").read_bytes()
        if hashlib.sha256(saved[_DIGEST_BYTES:]).digest() == saved[:_DIGEST_BYTES]:
            return saved[_DIGEST_BYTES:]
    from costsim.trace.backend import compile_object

    code = compile_object(text, str(stem.with_suffix(".py")), _target_machine(), entry)
    with contextlib.suppress(OSError):
        stem.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        for suffix, content in ((".py", text.encode()), (".bin", hashlib.sha256(code).digest() + code)):
            with atomic_write(stem.with_suffix(suffix)) as stream:
                stream.write(content)
    return code
