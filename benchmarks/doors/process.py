"""Going through a door in a process of its own."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from catalogue import Door
from inputs import made, support

# A process's own peak is read by itself, as the kernel would count that of the process that started it.
PROLOGUE = """
import atexit, os, re, resource, sys, time
def report_peak():
    own = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
    print(max(own, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss), file=sys.stderr)
atexit.register(report_peak)
"""
COMMAND = "import costsim.__main__"
STATEMENT = """
import costsim
from costsim import *
scale, folder = {scale}, {folder!r}
{setup}
start = time.perf_counter()
{text}
print(time.perf_counter() - start)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def enter(door: Door, scale: float, cache: Path | None) -> Cost:
    """A command is timed whole; a statement, without imports and setup. Memory is that of the largest process."""
    text, setup = (re.sub("<(.*?)>", lambda name: str(made(name[1], scale)), part or "") for part in door[:2])
    names = {"scale": scale, "folder": tempfile.mkdtemp(dir=".")}
    text = text.format(**names, support=support(scale), count=int(100_000 * scale))
    if door.setup is None:
        words = ["-c", PROLOGUE + COMMAND, *shlex.split(text)]
    else:
        words = ["-c", PROLOGUE + STATEMENT.format(text=text, setup=setup, **names)]
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent), "COSTSIM_CACHE": str(cache or "")}
    start = time.perf_counter()
    done = subprocess.run([sys.executable, *words], capture_output=True, text=True, env=environment)
    seconds = time.perf_counter() - start
    *errors, peak = done.stderr.splitlines()
    if done.returncode:
        raise RuntimeError(errors[-1])
    return Cost(seconds if door.setup is None else float(done.stdout), int(peak) / 1024)
