import os
import time
from pathlib import Path

import pytest
from experiments.workspace import MINER, edit, invoke, start

import costsim

CONFIG = """\
datasets: data.dat
supports: [100, 10%]
miners: [eclat-cover, tiny.py:tiny]
sweeps:
  - L2.size: 8KiB,64KiB
"""
# A worker that loads the miner obeys files beside the project, so that faults come at a known moment.
HOOK = """
import multiprocessing, os, pathlib, time
orders = pathlib.Path({folder!r})
if multiprocessing.current_process().name != "MainProcess":
    try:
        (orders / "die").unlink()
        os.kill(os.getpid(), 9)
    except FileNotFoundError:
        pass
    if (orders / "always-die").exists():
        os.kill(os.getpid(), 9)
    while (orders / "wait").exists():
        (orders / "waiting").touch()
        time.sleep(0.05)
"""


class Log(costsim.Watcher):
    def planned(self, runs, reused, executions):
        self.plan = runs, reused, executions


@pytest.fixture
def orders(workspace):
    Path("config.yaml").write_text(CONFIG)
    Path("tiny.py").write_text(MINER + HOOK.format(folder=str(workspace.parent)))
    return workspace.parent


def bench(folder, **options):
    costsim.bench("config.yaml", folder, **options)
    return Path(folder, "results.json").read_bytes()


def plan_of_rerun():
    log = Log()
    bench("out", watcher=log)
    return log.plan


def test_two_jobs_give_the_same_bytes_though_a_worker_is_killed(orders):
    expected = bench("one", jobs=1)
    (orders / "die").touch()
    assert bench("two", jobs=2) == expected
    assert not (orders / "die").exists()
    assert len(costsim.read_results("two/results.json")) == 8


def test_a_killed_command_ends_its_workers_and_resumes(orders):
    (orders / "wait").touch()
    with start("bench config.yaml -o out --jobs 1") as command:
        while not (orders / "waiting").exists():
            assert command.poll() is None
            time.sleep(0.05)
        command.kill()
        command.communicate()  # returns only when the worker has closed the pipes too
    (orders / "wait").unlink()
    assert plan_of_rerun() == (8, 2, 3)
    assert Path("out/results.json").read_bytes() == bench("whole", jobs=1)


def test_only_what_changed_runs_again(orders):
    expected = bench("out")
    assert plan_of_rerun() == (8, 8, 0)
    next(Path("out/runs").iterdir()).write_text("{")
    assert plan_of_rerun() == (8, 7, 1)
    assert Path("out/results.json").read_bytes() == expected
    edit("tiny.py", "import numpy", "# The lines have moved.\nimport numpy")
    assert plan_of_rerun() == (8, 4, 2)
    edit("config.yaml", "8KiB,", "8KiB,16KiB,")
    assert plan_of_rerun() == (12, 8, 4)
    with open("data.dat", "a") as data:
        data.write("1 2\n")
    assert plan_of_rerun() == (12, 0, 4)


@pytest.mark.parametrize(("fault", "message"), [("compile", "tiny.py:26: in tiny"), ("crash", "the worker died")])
def test_a_failure_is_recorded_and_loses_no_other_run(orders, fault, message):
    edit("config.yaml", "[100, 10%]", "100")
    if fault == "crash":
        (orders / "always-die").touch()
    else:
        edit("tiny.py", "extend(db, tids, 0,", "extend(db, {}, 0,")
    assert "2 of 4 runs failed" in invoke("bench config.yaml -o out", status=2).stderr
    results = costsim.read_results("out/results.json")
    assert [run.miner for run in results] == ["eclat-cover"] * 2
    assert [failure.error.startswith(message) for failure in results.failures] == [True] * 2


def test_a_dask_cluster_gives_the_same_bytes_though_a_worker_is_killed(orders, workspace):
    distributed = pytest.importorskip("distributed")
    expected = bench("local", jobs=1)
    os.chdir(orders)  # where the workers cannot find data.dat or tiny.py
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0", silence_logs=50
    ) as cluster:
        os.chdir(workspace)
        (orders / "die").touch()
        assert bench("cluster", scheduler=cluster.scheduler_address) == expected
        assert not (orders / "die").exists()

        edit("tiny_helper.py", "import costsim", "import costsim\n# The workers must not keep the old text.")
        invoke_in_new_process(f"bench config.yaml -o cluster --scheduler {cluster.scheduler_address}")
    invoke_in_new_process("bench config.yaml -o local")
    assert Path("cluster/results.json").read_bytes() == Path("local/results.json").read_bytes() != expected


def invoke_in_new_process(line):
    command = start(line)
    _, errors = command.communicate()
    assert command.returncode == 0, errors
