"""Running programs under Cachegrind, with a model's geometry. Each program times its own kernel."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from kernels import Case

import costsim
from costsim.machine.schema import Machine
from costsim.mining.job import make_job
from costsim.mining.registry import find_miner

HERE = Path(__file__).parent


def command(machine: Machine, output: str = os.devnull) -> list[str]:
    first, last = (f"{cache.size},{cache.ways},{cache.line}" for cache in (machine.caches[0], machine.caches[-1]))
    options = ["--cache-sim=yes", "--branch-sim=yes", f"--I1={first}", f"--D1={first}", f"--LL={last}"]
    return ["valgrind", "--quiet", "--tool=cachegrind", f"--cachegrind-out-file={output}", *options]


def _output(words: list[Any], **environment: str) -> list[str]:
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, env=os.environ | environment)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout.split()


def build_twins(folder: Path) -> None:
    _output(["cc", "-O2", "-g", "-o", folder / "twins", HERE / "twins.c"])


def run_twin(case: Case, folder: Path, prefix: list[str]) -> tuple[int, float]:
    """The result of a case's C twin, and its seconds."""
    case.a.tofile(folder / "a")
    case.b.tofile(folder / "b")
    twin = [folder / "twins", case.kernel.__name__, folder / "a", folder / "b", len(case.out), case.rounds]
    result, seconds = _output([*prefix, *twin])
    return int(result), float(seconds)


def jobs(miner: str, data: Any, support: int) -> list[Any]:
    """The task, and one that finds nothing but needs the same code: running that first leaves start-up out."""
    return [make_job(find_miner(miner), data, count) for count in (support, data.transactions)]


def run_miners(machines: list[Machine], path: str, support: int, miners: list[str]) -> list[list[float]]:
    """For each machine, the seconds of each miner's native build under Cachegrind."""
    script = [sys.executable, __file__, path, support, *miners]
    environment = {"NUMBA_CPU_NAME": "x86-64-v3"}  # Valgrind has no AVX-512
    _output(script, **environment)  # fills the compile cache
    return [list(map(float, _output([*command(machine), *script], **environment))) for machine in machines]


def timed(function: Callable[..., Any], *args: Any, **keywords: Any) -> tuple[Any, float]:
    start = time.perf_counter()
    value = function(*args, **keywords)
    return value, time.perf_counter() - start


if __name__ == "__main__":
    data = costsim.load(sys.argv[1])
    for name in sys.argv[3:]:
        job, cheap = jobs(name, data, int(sys.argv[2]))
        cheap.kernel(*cheap.args)
        print(timed(job.kernel, *job.args)[1])
