import re

import pytest

from costsim import InputError, LimitError
from costsim.experiments.config import PACKAGE, read_config
from costsim.experiments.plan import Data, Entrant, Grid, plan
from costsim.machine.documents import bundled
from costsim.mining.registry import find_miner, miner_names

DATA = Data.read([[1, 2]] * 200)


def setups(miners=("eclat-cover",), support=2, fixed=None, **vary):
    entrants = [Entrant.find(miner) for miner in miners]
    return [task.setup for task in plan(DATA, [support], entrants, ["pentium4"], Grid(fixed or {}, vary))]


def test_a_grid_holds_resolved_values_once_each():
    found = setups(fixed={"memory.latency": "100ns"}, **{"L2.size": "1M,1MiB,2M", "predictor": "static,tage"})
    assert [tuple(setup.point.values()) for setup in found] == [
        (size << 20, kind) for size in (1, 2) for kind in ("static", "tage")
    ]
    assert found[0].overrides == {"memory.latency": 280, "L2.size": 1 << 20, "predictor": "static"}


def test_the_support_can_vary():
    assert [setup.support for setup in setups(support=None, fixed={"support": "1%"})] == [2]
    tasks = plan(DATA, [None], [Entrant.find("lcm")], ["zen3"], Grid(vary={"support": "4%..1%"}))
    assert [(task.setup.support, task.setup.point) for task in tasks] == [(n, {"support": n}) for n in (8, 4, 2)]


def test_an_option_applies_to_the_miners_that_have_it():
    found = setups(["lcm", "eclat-cover"], c="4")
    assert [(setup.overrides, setup.point) for setup in found] == [({"c": 4}, {"c": 4}), ({}, {"c": 4})]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"c": "1,2"}, "'c' is not an option of eclat-cover"),
        ({"ordr": "ascending"}, "did you mean order?"),
        ({"order": "up"}, "order cannot be 'up'"),
        ({"L2.ways": "4,7"}, "with L2.ways=7"),
        ({"fixed": {"clock": "1GHz"}, "clock": "2GHz"}, "both set and varied"),
        ({"support": None}, "give a support"),
    ],
)
def test_a_faulty_sweep_is_refused_before_any_run(arguments, message):
    with pytest.raises(InputError, match=re.escape(message)):
        setups(**arguments)


def test_a_huge_grid_is_refused():
    with pytest.raises(LimitError):
        setups(**{"core.window": "1..1000:1", "memory.latency": "100..1000:1"})


@pytest.mark.parametrize("name", bundled(PACKAGE))
def test_a_bundled_experiment_can_be_planned(name):
    config, folder = read_config(name)
    assert {task.setup.miner for task in config.tasks(folder)} == set(config.miners)


def test_the_ablation_changes_every_option_of_every_miner():
    miners = read_config("ablation")[0].miners
    for name in {miner.partition(":")[0] for miner in miners} & set(miner_names()):
        default = find_miner(name).options
        variants = [find_miner(miner).options for miner in miners if miner.startswith(f"{name}:")]
        changed = {key for options in variants for key in options if options[key] != default[key]}
        assert changed | {"writer"} == set(default), name


def tasks_of(tmp_path, text):
    (tmp_path / "a.csv").write_text("1;x\n1;y\n2;x\n")
    (tmp_path / "b.dat").write_text("1 2\n1\n")
    (tmp_path / "config.yaml").write_text(text)
    config, folder = read_config(tmp_path / "config.yaml")
    return config.tasks(folder)


def test_an_experiment_is_the_product_of_its_lists(tmp_path):
    tasks = tasks_of(
        tmp_path,
        """
        datasets:
          - b.dat
          - {path: a.csv, format: long, header: no, supports: 1.0}
        supports: [1, 2]
        miners: [lcm, eclat-cover]
        machines: [pentium4, zen3]
        set: {core: {width: 2}}
        sweeps:
          - L2: {size: 1M..2M, ways: [4, 8]}
          - order: descending
        """,
    )
    assert len(tasks) == 3 * 2 * 2 * 5
    assert {(task.setup.dataset.name, task.setup.support) for task in tasks} == {
        ("b.dat", 1),
        ("b.dat", 2),
        ("a.csv", 2),
    }
    assert {task.machine.core.width for task in tasks} == {2}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("datasets: b.dat\nsupports: 1\nminer: lcm", "unknown key miner; did you mean miners?"),
        ("datasets: b.dat\nsupports: 1\nminers: []", "miners: must not be empty"),
        ("datasets: b.dat\nminers: lcm", "give a support"),
        ("datasets: c.dat\nsupports: 1\nminers: lcm", "c.dat"),
        ("datasets: {generate: {lenght: 3}}\nsupports: 1\nminers: lcm", "did you mean length?"),
        ("datasets: {generate: {}, path: b.dat}\nsupports: 1\nminers: lcm", "either `path` or `generate`"),
        ("datasets: b.dat\nsupports: 1\nminers: eclat-cover\ntarget: closed", "cannot mine"),
        ("datasets: b.dat\nsupports: 1\nminers: lcm\nsweeps: [L2.size]", "sweeps[1]: expected"),
    ],
)
def test_a_faulty_experiment_is_explained(tmp_path, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        tasks_of(tmp_path, text)
