import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from experiments.workspace import edit, invoke
from faults.faulty import PATIENCE, TASK, ending, prepare_inputs, running, snapshot, wait_for

INTERRUPTED, TERMINATED = (130, "Interrupted."), (143, "Terminated.")
full = pytest.mark.full


def is_writing(command):
    """Whether the command has a draft open, with a name or without."""
    with suppress(FileNotFoundError):
        files = [os.readlink(link) for link in Path(f"/proc/{command.pid}/fd").iterdir()]
        return any(file.startswith(os.getcwd()) and file.endswith((".tmp", "(deleted)")) for file in files)


def is_searching(command):
    return is_writing(command) and len(os.listdir(f"/proc/{command.pid}/task")) > 6  # the pool's, and a kernel's


def is_drawing(command):
    return "matplotlib/ft2font" in Path(f"/proc/{command.pid}/maps").read_text()


def has_worker(command):
    with suppress(FileNotFoundError, ProcessLookupError):
        children = Path(f"/proc/{command.pid}/task/{command.pid}/children").read_text().split()
        return any(b"LokyProcess" in Path(f"/proc/{child}/cmdline").read_bytes() for child in children)


def has_worked(command, seconds):
    fields = Path(f"/proc/{command.pid}/stat").read_text().rpartition(")")[2].split()
    return int(fields[11]) + int(fields[12]) > seconds * os.sysconf("SC_CLK_TCK")


def make_endless():
    edit(
        "tiny.py", "    extend(db, tids, 0,", "    while support > 200:\n        tids[0] += 1\n    extend(db, tids, 0,"
    )


@pytest.mark.parametrize(
    ("number", "expected"),
    [(signal.SIGINT, INTERRUPTED), (signal.SIGTERM, TERMINATED), (signal.SIGHUP, (129, "Terminated."))],
)
def test_a_signal_during_a_write_though_it_comes_twice(workspace, number, expected):
    make_endless()
    Path("out.gz").write_text("old")
    before = snapshot()
    with running(f"mine {TASK} -o out.gz") as command:
        wait_for(command, lambda: is_writing(command))
        command.send_signal(number)
        os.killpg(command.pid, number)
        assert ending(command) == expected
    assert snapshot() == before


def test_sigkill_during_a_write(workspace):
    try:
        os.close(os.open(".", os.O_TMPFILE | os.O_RDWR))
    except OSError:
        pytest.skip("this file system has no files without a name")
    make_endless()
    Path("out.txt").write_text("old")
    before = snapshot()
    with running(f"mine {TASK} -o out.txt") as command:
        wait_for(command, lambda: is_writing(command))
        command.kill()
    assert snapshot() == before


@pytest.mark.parametrize(
    ("send", "number", "expected"), [(os.killpg, signal.SIGINT, INTERRUPTED), (os.kill, signal.SIGTERM, TERMINATED)]
)
def test_a_signal_while_the_first_worker_starts(workspace, send, number, expected):
    prepare_inputs()
    make_endless()
    with running("bench config.yaml -o out") as command:
        wait_for(command, lambda: has_worker(command))
        send(command.pid, number)
        assert ending(command) == expected


@pytest.mark.parametrize(
    ("module", "fault"),
    [
        ("click", "interrupt()"),
        ("numpy", "interrupt()"),
        ("numpy", "try: interrupt()\n        except KeyboardInterrupt: raise ImportError from None"),
        ("numpy", "type('Finalised', (), {'__del__': interrupt})(); time.sleep(60)"),
    ],
    ids=["start-up", "plain", "disguised", "dropped"],
)
def test_ctrl_c_during_an_import(module, fault):
    program = f"""
import signal, sys, time
signal.signal(signal.SIGINT, signal.default_int_handler)
def interrupt(*_): signal.raise_signal(signal.SIGINT)
class Finder:
    def find_spec(name, *_):
        if name != {module!r}: return
        {fault}
sys.meta_path.insert(0, Finder)
from costsim.cli import main
main(["generate", "-n", "1"])
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, done.stderr) == (130, "Interrupted.\n")


@full
@pytest.mark.parametrize(
    "line",
    [
        f"run {TASK} --json base.json",
        f"measure {TASK} --json base.json",
        "check base.json --update",
        "replay /dev/stdin --json base.json",
        "generate -n 5000000 -o out.xz",
        "calibrate -o host.yaml",
    ],
)
def test_ctrl_c_in_a_long_command(workspace, line):
    prepare_inputs()
    make_endless()
    before = snapshot()
    with subprocess.Popen(["yes", "0 1000"], stdout=subprocess.PIPE) as trace:
        with running(line, stdin=trace.stdout) as command:
            wait_for(command, lambda: has_worked(command, 2))
            os.killpg(command.pid, signal.SIGINT)
            assert ending(command) == INTERRUPTED
        trace.kill()
    assert snapshot() == before


@full
@pytest.mark.parametrize("line", ["mine many.dat -m toppi -j 2 -o out.txt", "report base.json --figure all -o out.pdf"])
def test_ctrl_c_while_output_is_made(workspace, line):
    prepare_inputs()
    invoke("generate -n 200000 -o many.dat")
    before = snapshot()
    with running(line) as command:
        wait_for(command, lambda: is_searching(command) or is_drawing(command))
        os.killpg(command.pid, signal.SIGINT)
        assert ending(command) == INTERRUPTED
    assert snapshot() == before


@full
def test_an_interrupt_that_a_library_swallows_is_repeated():
    program = """
import contextlib, signal, time
from costsim.cli import main
@main.command()
def stubborn():
    with contextlib.suppress(BaseException):
        signal.raise_signal(signal.SIGINT)
    time.sleep(1000)
main(["stubborn"])
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, done.stderr) == (130, "Interrupted.\n")
