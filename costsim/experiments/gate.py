"""`costsim.gate`: the regression gate for any kernel, as one line of a test."""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from costsim.errors import InputError
from costsim.experiments.batch import cost_of
from costsim.experiments.differences import RunDiff
from costsim.experiments.plan import resolve_overrides
from costsim.experiments.results import DatasetRecord, Run, read_results
from costsim.experiments.verdict import Verdict, parse_limits, require_comparable
from costsim.machine.load import DEFAULT_MACHINE, MachineSpec, load_machine, machine_label
from costsim.profiling import Profile, code_hash, profile

UPDATE_VARIABLE = "COSTSIM_UPDATE"
_REMEDY = f"record the baseline by running once with {UPDATE_VARIABLE}=1"


def gate(
    baseline: str | os.PathLike[str],
    kernel: Callable[..., Any],
    *args: Any,
    machine: MachineSpec = DEFAULT_MACHINE,
    overrides: Mapping[str, Any] | None = None,
    limits: Mapping[str, object] | None = None,
    update: bool = False,
) -> Profile:
    """Profile `kernel(*args)`, and raise AssertionError if a counter grew past its limit (ticks, 1%).

    With `update`, or with COSTSIM_UPDATE=1 in the environment, write the file `baseline` instead.
    """
    __tracebackhide__ = True  # pytest shows the test, not this function
    update = update or os.environ.get(UPDATE_VARIABLE, "0") not in ("", "0")
    if not update and not os.path.exists(baseline):
        raise InputError(f"there is no baseline {os.fspath(baseline)}: {_REMEDY}")
    old = None if update else read_results(baseline)
    model = load_machine(machine, overrides)
    digest = hashlib.sha256()
    for part in _content(args):  # before the kernel writes to them
        digest.update(part)
    code = code_hash(kernel, args, model)
    found = profile(kernel, *args, machine=model)
    run = Run(
        miner=kernel.__name__,
        machine=machine_label(machine, model),
        overrides=resolve_overrides(model, overrides or {}),
        dataset=DatasetRecord(name="arguments", transactions=0, sha256=digest.hexdigest()),
        **cost_of(found, code),
    )
    parsed = parse_limits(limits, list(run.counters))
    if old is None:
        Path(baseline).parent.mkdir(parents=True, exist_ok=True)
        run.save(baseline)
        return found
    if len(old) != 1:
        raise InputError(f"{os.fspath(baseline)} holds {len(old)} runs; a kernel's baseline holds one")
    pair = RunDiff(old[0], run)
    require_comparable(pair, _REMEDY)
    if not (verdict := Verdict([pair], parsed)):
        raise AssertionError(f"{verdict}\nIf that is meant, {_REMEDY}.")
    return found


def _content(value: Any) -> Iterator[bytes]:
    """The data in an argument. Kernels and callbacks are code, which is allowed to change."""
    if isinstance(value, tuple):
        yield b"(%d" % len(value)
        for item in value:
            yield from _content(item)
    elif isinstance(value, np.ndarray | np.void) and value.dtype.names:
        yield from _content(tuple(np.asarray(value)[name] for name in value.dtype.names))  # padding is noise
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype.str}{value.shape}".encode()
        yield value.tobytes()
    elif not callable(value):
        yield f"{value.item() if isinstance(value, np.generic) else value},".encode()
