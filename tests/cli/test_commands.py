import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from experiments.workspace import edit, invoke, start

import costsim

RUN = "run data.dat -s 10% -m eclat-cover"


def test_help_imports_nothing_heavy():
    code = "import sys, costsim.cli; print({'numba', 'numpy', 'pydantic', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_printed_model_can_be_used(workspace):
    assert "sapphire-rapids" in invoke("machines").stdout
    Path("mine.yaml").write_text(invoke("machines zen3 --set L2.size=1MiB").stdout)
    assert costsim.load_machine("mine.yaml") == costsim.load_machine("zen3", {"L2.size": 1 << 20})


def test_run_shows_the_support_and_every_number_whole(workspace):
    shown = invoke(f"{RUN} --by line --by array --by phase --json out.json").stdout
    (run,) = costsim.read_results("out.json")
    assert "support 150 (10%)" in shown
    assert shown.split().count(f"{run.counters['ticks']:,}") == 4
    assert max(run.lines, key=lambda line: line.counters.get("ticks", 0)).text in shown
    assert max(map(len, shown.splitlines())) <= 80


def test_run_explains_the_gap_and_report_needs_only_the_file(workspace):
    shown = invoke(f"{RUN} -m tiny.py:tiny --profile --jobs 1 --json out.json").stdout
    assert all(text in shown for text in ("is fastest", "Most to blame", "Ticks by uops issued"))
    for name in ("data.dat", "tiny.py", "tiny_helper.py"):
        os.remove(name)
    assert invoke("report out.json").stdout == shown
    invoke("report out.json -o out.html")
    assert "        if other == item:" in Path("out.html").read_text()


def test_json_on_standard_output_stands_alone(workspace):
    (run,) = json.loads(invoke(f"{RUN} --set L2.size=1MiB --json -").stdout)["runs"]
    assert (run["miner"], run["machine"], run["overrides"]) == (
        "eclat-cover",
        "pentium4",
        {"L2.size": 1048576},
    )
    assert (run["dataset"]["name"], run["dataset"]["transactions"], run["support"]) == ("data.dat", 1500, 150)
    assert run["seconds"] == run["counters"]["ticks"] / 2.8e9
    assert "native" not in run


def test_the_bytes_depend_on_no_process_folder_or_hash_seed(workspace):
    line = f"{RUN} -m tiny.py:tiny --json -"
    expected = invoke(f"{line} --jobs 1").stdout_bytes
    os.chdir(shutil.copytree(workspace, workspace.parent / "elsewhere"))
    assert start(f"{line} --jobs 2", PYTHONHASHSEED="7").communicate()[0] == expected


def test_sweep_tabulates_each_point(workspace):
    shown = invoke("sweep data.dat -s 10% -m eclat-cover --vary L2.size=16KiB..64KiB --json out.json").stdout
    rows = [line.replace("*", "").split() for line in shown.splitlines()]
    for run in costsim.read_results("out.json"):
        assert [str(run.overrides["L2.size"] >> 10), "KiB", f"{run.counters['ticks']:,}"] in rows


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run gone.dat -s 1", "gone.dat"),
        ("run data.dat", "give a support"),
        ("run data.dat -s 1.5", "more than all"),
        ("run data.dat -s 1 -m eclat", "Did you mean"),
        (f"{RUN} --machine pentium", "did you mean pentium4?"),
        (f"{RUN} --set L2.size", "PATH=VALUE"),
        (f"{RUN} --set L2.ways=4 --set L2.ways=8", "given twice"),
        (f"{RUN} --target closed", "use lcm"),
        (f"{RUN} --json gone/out.json", "no folder gone"),
        (f"{RUN} --json ./data.dat", "is an input"),
        (f"{RUN} --max-patterns 3", "more than 3 patterns"),
        (f"{RUN} --memory-limit lots", "--memory-limit"),
        ("sweep data.dat -s 1 --vary L2.size=1..", "not a range"),
        ("bench turo -o out", "experiment called 'turo'"),
        ("bench demo -o data.dat", "is a file"),
        ("bench demo -o out --jobs 2 --scheduler 127.0.0.1:0", "not both"),
        ("diff data.dat data.dat", "not valid JSON"),
        ("check gone.json", "cannot read gone.json"),
    ],
)
def test_bad_input_gets_one_message(workspace, line, message):
    result = invoke(line, status=2)
    assert message in result.stderr
    assert (result.stdout, result.stderr.count("Error")) == ("", 1)


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_ends_an_endless_run(workspace, jobs):
    edit(
        "tiny.py",
        "    extend(db, tids, 0,",
        "    while support > 200:\n        tids[0] += 1\n    extend(db, tids, 0,",
    )
    with start(f"sweep data.dat -m tiny.py:tiny --vary support=100,201,202 --json out.json -j {jobs}") as command:
        next(line for line in command.stderr if line.startswith(b"[1/3]"))
        os.killpg(command.pid, signal.SIGINT)
        assert command.communicate() == (b"", b"Interrupted.\n")
    assert command.returncode == 130
    assert not Path("out.json").exists()


def test_a_closed_pipe_is_not_taken_for_a_regression(workspace):
    with start(RUN) as command:
        command.stdout.close()
        assert b"Traceback" not in command.stderr.read()
    assert command.returncode == 141


@pytest.mark.full
def test_the_demo_compares_three_miners(workspace):
    shown = invoke("demo").stdout
    assert all(miner in shown for miner in ("eclat-cover", "nonordfp-sparse", "td-fp-classic", "1.00×"))
    assert "is fastest" in shown and "is fastest" in Path("costsim-demo.html").read_text()
