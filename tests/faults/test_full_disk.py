import os
import resource
from pathlib import Path

import pytest
from experiments.workspace import invoke
from faults.faulty import TASK, outcome, prepare_inputs, snapshot

import costsim
from costsim.files import atomic_write
from costsim.native import calibration

SMALL_FILES = {resource.RLIMIT_FSIZE: 32}
full = pytest.mark.full


@pytest.mark.parametrize(
    ("line", "output"),
    [
        (f"mine {TASK} -o", "out.txt"),
        (f"mine {TASK} -o", "out.csv.gz"),
        ("generate -n 50 -o", "out.dat.xz"),
        (f"run {TASK} --json", "out.json"),
        ("check --update", "base.json"),
        ("report base.json -o", "out.csv"),
        pytest.param("replay trace.din --json", "out.json", marks=full),
        pytest.param("report base.json -o", "out.html", marks=full),
        pytest.param("report base.json -o", "out.pdf", marks=full),
    ],
)
def test_the_old_file_stays_whole(workspace, line, output):
    Path(output).write_text("old")
    prepare_inputs()
    before = snapshot()
    assert outcome(f"{line} {output}", SMALL_FILES) == (2, f"Error: {output}: File too large")
    assert snapshot() == before


def test_bench_keeps_its_results(workspace):
    prepare_inputs()
    invoke("bench config.yaml -o out")
    before = snapshot()
    assert outcome("bench config.yaml -o out", SMALL_FILES) == (2, "Error: out/results.json: File too large")
    assert snapshot() == before


def test_calibrate_names_the_model(workspace, monkeypatch):
    readings = calibration.Readings(cpu="a CPU", caches={}, benchmarks={})
    readings.save("raw.json")
    fitted = calibration.Calibration(costsim.load_machine("pentium4"), readings, "pentium4", [], {})
    monkeypatch.setattr(calibration, "calibrate", lambda *_: fitted)
    assert "/dev/full: No space left" in invoke("calibrate --counters raw.json -o /dev/full", 2).stderr


@pytest.mark.parametrize("line", ["--help", "machines", "generate -n 5", f"mine {TASK}", f"run {TASK} --json -"])
def test_standard_output(workspace, line):
    with open("/dev/full", "w") as device:
        assert outcome(line, stdout=device) == (2, "Error: No space left on device")


def test_python_gets_an_os_error_that_names_the_file():
    with costsim.plain_python(), pytest.raises(OSError, match="/dev/full"):
        costsim.mine([["a"]], 1).write("/dev/full")


@full
def test_the_compile_cache_is_done_without(workspace):
    status, message = outcome(f"mine {TASK} --count", SMALL_FILES, COSTSIM_CACHE="cache")
    assert (status, message) == (0, "12 frequent itemsets at support 300")
    assert not [path for path in Path("cache").rglob("*") if path.is_file()]


@pytest.mark.parametrize("lacking", [None, "O_TMPFILE"])
def test_drafts_on_any_file_system(tmp_path, monkeypatch, lacking):
    if lacking:
        monkeypatch.delattr(os, lacking)
    path = tmp_path / ("long" * 63)
    path.touch(0o600)
    with atomic_write(path) as stream:
        stream.write(b"whole")
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), path.read_bytes(), path.stat().st_mode & 0o777) == ([path], b"whole", 0o600)
