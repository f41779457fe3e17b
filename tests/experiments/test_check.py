import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from experiments.workspace import edit, invoke

import costsim

PLANTED = "tids[0] = (step ^ (step + 1) ^ (step + 2)) >> 40"


@pytest.fixture
def baseline(workspace):
    Path("model.yaml").write_text("extends: pentium4\nL2: {size: 64KiB}\n")
    invoke("run data.dat -s 10% -m tiny.py:tiny --machine model.yaml --set memory.latency=90ns --json base.json")
    return Path("base.json")


def plant(steps):
    loop = f"    for step in range({steps} * (len(tids) > 1000)):\n        {PLANTED}\n"
    edit("tiny.py", "    extend(db, tids, 0,", f"{loop}    extend(db, tids, 0,")


def test_a_planted_regression_of_two_percent_fails_and_names_its_line(baseline):
    assert "ticks unchanged" in invoke("check base.json").stdout
    ticks = costsim.read_results(baseline)[0].counters["ticks"]
    plant(ticks // 125)
    report = invoke("check base.json", status=1).stdout.splitlines()
    assert report[0].startswith("FAIL tiny.py:tiny on model.yaml")
    assert report[2].endswith(f"tiny.py:27 in tiny: {PLANTED}")
    (pair,) = costsim.check(baseline).pairs
    assert 1.015 < pair.new.counters["ticks"] / ticks < 1.025
    invoke("check base.json --limit ticks=3%")
    invoke("check base.json --limit ticks=3% --limit stores=0", status=1)

    shutil.copy(baseline, "old.json")
    invoke("check base.json --update")
    invoke("check base.json --limit ticks=0")
    assert PLANTED in invoke("diff old.json base.json").stdout


def test_a_comment_changes_nothing(baseline):
    edit("tiny.py", "        size = 0\n", "        # none yet\n        size = 0\n")
    (pair,) = costsim.check(baseline).pairs
    assert (pair.counters, pair.lines(), pair.new.code) == ([], [], pair.old.code)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("data.dat", "\n1 ", "\n2 ", "the data differ"),
        ("model.yaml", "64KiB", "128KiB", "the model differs (L2.size 65536 → 131072)"),
        ("base.json", '"cost_rules": ', '"cost_rules": 99', "the cost rules differ"),
    ],
)
def test_runs_that_cannot_be_compared_are_refused_until_updated(baseline, file, old, new, message):
    edit(file, old, new)
    assert message in invoke("check base.json", status=2).stderr
    invoke("check base.json --update")
    invoke("check base.json")


def test_files_are_found_from_the_baseline_the_working_directory_or_the_data_folder(baseline):
    before = baseline.read_bytes()
    os.chdir("..")
    invoke("check project/base.json --update")
    assert Path("project/base.json").read_bytes() == before
    os.rename("project/data.dat", "data.dat")
    invoke("check project/base.json")
    os.renames("data.dat", "store/data.dat")
    assert "--data" in invoke("check project/base.json", status=2).stderr
    invoke("check project/base.json --data store")


def test_updating_an_experiment_leaves_its_bytes_alone(workspace):
    Path("t.csv").write_text("id,item\n1,a\n1,b\n2,a\n")
    Path("c.yaml").write_text(
        "datasets: [{generate: {transactions: 200, length: 3}}, {path: t.csv, key: id, item: item}]\n"
        "miners: eclat-cover\nsweeps: {support: [2, 10%], L2.prefetch: stream, order: descending}\n"
    )
    costsim.bench("c.yaml", ".", jobs=1)
    before = Path("results.json").read_bytes()
    assert costsim.check("results.json", update=True, jobs=1)
    assert Path("results.json").read_bytes() == before


def test_a_model_made_in_python_is_taken_from_the_baseline(workspace):
    machine = costsim.load_machine("pentium4", {"L2.size": "16KiB"})
    costsim.run("data.dat", 200, "eclat-cover", machine).save("base.json")
    assert costsim.check("base.json", {"ticks": 0}).pairs[0].new.model["L2"]["size"] == 16384


@costsim.kernel
def total(values):
    result = 0
    for value in values:
        result += value
    return result


def slower():
    @costsim.kernel
    def total(values):
        result = 0
        for value in values:
            result += value * value // (value + 1)
        return result

    return total


def test_the_gate_guards_any_kernel(tmp_path, monkeypatch):
    monkeypatch.delenv("COSTSIM_UPDATE", raising=False)
    path, values = tmp_path / "costs" / "total.json", np.arange(1000)
    with pytest.raises(costsim.InputError, match="no baseline"):
        costsim.gate(path, total, values)
    costsim.gate(path, total, values, update=True)
    assert costsim.gate(path, total, values, limits={"ticks": 0}).value == 499500
    with pytest.raises(AssertionError, match=r"test_check.py:\d+ in total: result \+= value \* value"):
        costsim.gate(path, slower(), values)
    with pytest.raises(costsim.InputError, match="the data differ"):
        costsim.gate(path, total, values + 1)
    monkeypatch.setenv("COSTSIM_UPDATE", "1")
    ticks = costsim.gate(path, slower(), values).counters["ticks"]
    assert json.loads(path.read_text())["runs"][0]["counters"]["ticks"] == ticks
