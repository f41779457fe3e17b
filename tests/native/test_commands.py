import json
import os
import shutil
import subprocess
import sys
from fractions import Fraction

import pytest
from click.testing import CliRunner

import costsim
from costsim.cli import main
from costsim.experiments.api import plan_sweep
from costsim.experiments.plan import Grid
from costsim.experiments.runner import Runner
from costsim.experiments.sensitivity import sensitivity
from costsim.native.perf_stat import read_perf_stat
from costsim.report.sensitivity import describe_sensitivity

BRANCH_FREE = "eclat-cover:merge=branch-free"


@pytest.fixture
def task(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert (
        CliRunner().invoke(main, ["generate", "--transactions", "600", "--items", "30", "-o", "d.dat"]).exit_code == 0
    )
    return ["d.dat", "-s", "20%", "-m", "eclat-cover", "-j", "1"]


def test_measure_adds_native_times_to_the_same_runs(task):
    measured = json.loads(CliRunner().invoke(main, ["measure", *task, "--repeats", "3", "--json", "-"]).stdout)
    native = measured["runs"][0].pop("native")
    assert measured == json.loads(CliRunner().invoke(main, ["run", *task, "--json", "-"]).stdout)
    assert native["seconds"] == sorted(native["samples"])[1] > 0


def test_saved_counters_stand_beside_the_simulated_ones(task, tmp_path):
    (tmp_path / "perf.txt").write_text("12,345 branch-misses:u\n<not supported> cycles\n")
    result = CliRunner().invoke(
        main, ["measure", *task, "--repeats", "1", "--perf-stat", "perf.txt", "--json", "m.json"]
    )
    mispredicts = costsim.read_results("m.json")[0].counters["mispredicts"]
    assert f"branch-misses 12,345 simulated mispredicts {mispredicts:,}" in " ".join(result.stdout.split())
    assert "perf did not count cycles" in result.stdout
    assert CliRunner().invoke(main, ["report", "m.json", "-o", "m.html"]).exit_code == 0


@pytest.mark.parametrize(
    "words",
    [
        ["measure", "--perf-stat", "d.dat"],
        ["measure", "--perf-control", "d.dat,d.dat"],
        ["measure", "--perf-stat", "a", "--perf-stat", "b"],
        ["run", "--sensitivity", "30%"],
        ["run", "-m", BRANCH_FREE, "--sensitivity", "30"],
    ],
)
def test_refusals(task, words):
    before = costsim.load("d.dat").sha256
    assert CliRunner().invoke(main, [*words, *task]).exit_code == 2
    assert costsim.load("d.dat").sha256 == before


@pytest.mark.full
def test_perf_counts_the_kernel_alone(task):
    if not shutil.which("perf") or subprocess.run(["perf", "stat", "true"], capture_output=True).returncode:
        pytest.skip("needs perf")
    for name in ("control", "ack"):
        os.mkfifo(name)
    perf = [
        "perf",
        "stat",
        "--delay=-1",
        "--control=fifo:control,ack",
        "-e",
        "task-clock,page-faults",
        "-o",
        "perf.txt",
    ]
    program = [sys.executable, "-c", "from costsim.cli import main; main()"]
    before = os.times().children_user
    subprocess.run([*perf, *program, "measure", *task, "--perf-control", "control,ack"], check=True)
    assert 0 < read_perf_stat("perf.txt")[0]["task-clock"] < (os.times().children_user - before) * 1e9 / 10


def test_sensitivity_names_a_change_that_really_flips_the_ranking(task):
    def ticks(penalty):
        runs = costsim.sweep("d.dat", "20%", miners, overrides={"core.mispredict_penalty": penalty}, jobs=1)
        return [run.counters["ticks"] for run in runs]

    miners = ["eclat-cover", BRANCH_FREE]
    even = next(penalty for penalty in range(1, 200) if (pair := ticks(penalty))[0] > pair[1])
    tasks = plan_sweep("d.dat", "20%", miners, "pentium4", Grid({"core.mispredict_penalty": even}), "all")
    runner = Runner(jobs=1)
    [answer] = sensitivity(runner, tasks, runner.run(tasks).runs, Fraction(3, 10))
    flip = next(flip for flip in answer.flips if flip.path == "core.mispredict_penalty")
    assert answer.ranking == [BRANCH_FREE, "eclat-cover"]
    assert -1 / even <= flip.change < 0
    assert "does not survive 30%" in next(describe_sensitivity(answer))


def test_a_clear_ranking_survives(task):
    result = CliRunner().invoke(main, ["run", *task, "-m", "eclat-bitset", "--sensitivity", "30%"])
    assert "eclat-bitset < eclat-cover survives 30% doubt" in result.stdout
