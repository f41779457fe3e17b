"""Running commands in a process of their own, where things can go wrong."""

import os
import resource
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from experiments.workspace import COMMAND, invoke

TASK = "data.dat -s 300 -m tiny.py:tiny"
PATIENCE = 120  # seconds; only a hang takes so long


@contextmanager
def running(line, limits=None, stdin=None, stdout=subprocess.DEVNULL, **environment):
    """A command in its own process group, with buffered output as a user has it."""

    def restrict():
        for number in (signal.SIGINT, signal.SIGHUP):  # tests that run in the background ignore these
            signal.signal(number, signal.SIG_DFL)
        for kind, value in (limits or {}).items():
            resource.setrlimit(kind, (value, value))

    with subprocess.Popen(
        [*COMMAND, *line.split()],
        stdin=stdin,
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONUNBUFFERED": ""} | environment,
        preexec_fn=restrict,
        start_new_session=True,
    ) as command:
        try:
            yield command
        finally:
            if command.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(command.pid, signal.SIGKILL)


def ending(command):
    """The status and the last message. It returns only when every worker has closed the pipe too."""
    errors = command.communicate(timeout=PATIENCE)[1]
    assert not any(sign in errors for sign in ("Traceback", "Internal error", "Exception ignored", "Warning")), errors
    return command.returncode, "".join(errors.splitlines()[-1:])


def outcome(line, *args, **options):
    with running(line, *args, **options) as command:
        return ending(command)


def wait_for(command, condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert command.poll() is None, command.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.002)


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file() and path.suffix != ".pyc"}


def prepare_inputs():
    """Add a result file, an experiment and a trace to the workspace."""
    invoke(f"run {TASK} --json base.json")
    Path("config.yaml").write_text("datasets: data.dat\nsupports: [300]\nminers: [tiny.py:tiny]\n")
    Path("trace.din").write_text("".join(f"0 {address * 40:x}\n" for address in range(3000)))
