import random
from pathlib import Path

import pytest
from experiments.workspace import edit
from hypothesis import given, settings
from hypothesis import strategies as st

import costsim

BASKETS = costsim.generate(600, items=150, patterns=80)
VALUES = {
    "L2.size": ["8KiB", "24KiB", "64KiB", "1MiB"],
    "L2.latency": [7, 18, 40],
    "L2.prefetch.distance": [1, 4, 16],
    "L2.paired": [True, False],
    "L1.size": ["1KiB", "8KiB"],
    "L1.latency": [2, 4],
    "TLB.entries": [4, 64],
    "memory.latency": ["40ns", 500],
    "memory.bandwidth": ["0.5GB/s", "50GB/s"],
    "clock": ["2GHz", "4GHz"],
    "core.width": [2, 3],
    "core.outstanding_misses": [1, 8],
    "core.store_buffer": [2, 24],
    "core.mispredict_penalty": [10, 30],
    "predictor.entries": [64, 4096],
    "support": [20, "5%"],
    "order": ["ascending", "descending"],
}
STRUCTURES = {
    "L2.ways": [1, 4, 8],
    "L2.line": [64, 128],
    "L2.replacement": ["lru", "random"],
    "L2.inclusion": ["inclusive", "non-inclusive"],
    "L2.write": ["back", "through"],
    "L3": ["none", "{size: 2MiB, ways: 8, latency: 50}"],
}


class Plan(costsim.Watcher):
    def planned(self, runs, reused, executions):
        self.runs, self.executions = runs, executions


def grids(values):
    paths = st.lists(st.sampled_from(sorted(values)), min_size=1, max_size=2, unique=True)
    return paths.map(lambda chosen: {path: values[path] for path in chosen})


def assert_points_equal_single_runs(vary, fixed):
    fixed = {path: value for path, value in fixed.items() if path not in vary}
    for point in costsim.sweep(BASKETS, 20, "eclat-cover", overrides=fixed, vary=vary, jobs=1):
        single = costsim.run(BASKETS, 20, "eclat-cover", overrides=point.overrides)
        assert point.counters == single.counters
        assert (point.lines, point.arrays, point.seconds) == (single.lines, single.arrays, single.seconds)


@settings(max_examples=15)
@given(grids(VALUES))
def test_each_point_equals_its_single_run(vary):
    assert_points_equal_single_runs(vary, {"L2.size": "16KiB"})


@pytest.mark.full
@pytest.mark.parametrize("path", STRUCTURES)
def test_each_structure_equals_its_single_run(path):
    assert_points_equal_single_runs({path: STRUCTURES[path], "L2.size": "8KiB,64KiB"}, {})


@pytest.mark.parametrize(("path", "executions"), [("L2.size", 1), ("L1.size", 3)])
def test_outer_levels_share_one_execution(path, executions):
    plan = Plan()
    runs = costsim.sweep(BASKETS, 20, "eclat-cover", vary={path: "2KiB..8KiB"}, jobs=1, watcher=plan)
    assert (plan.runs, plan.executions) == (3, executions)
    assert runs[0].counters["ticks"] > runs[1].counters["ticks"] > runs[2].counters["ticks"]


def test_a_run_finds_the_patterns_and_its_parts_sum_to_its_totals():
    run = costsim.run([["a", "b"], ["a", "c"], ["a"]], "30%", "eclat-cover")
    assert (run.support, run.result) == (1, {"patterns": 5, "sum_support": 7, "sum_length": 7})
    for parts in ([line.counters for line in run.lines], run.arrays.values(), run.phases.values()):
        assert {name: sum(part.get(name, 0) for part in parts) for name in run.counters} == run.counters
    for line in run.lines:
        first, source = run.sources[line.kernel]
        assert source[line.line - first].strip() == line.text


def test_a_miner_without_a_name_runs_in_this_process():
    from costsim.miners import eclat

    runs = costsim.sweep(BASKETS, 20, eclat.COVER, vary={"L1.size": "4KiB,8KiB"}, jobs=2)
    assert runs[1].counters == costsim.run(BASKETS, 20, "eclat-cover").counters


@pytest.mark.parametrize("jobs", [1, 2])
def test_limits_hold_in_workers_too(jobs):
    baskets = [random.Random(seed).sample(range(50), 10) for seed in range(2000)]
    with costsim.memory_limit(10_000), pytest.raises(costsim.LimitError, match="memory limit"):
        costsim.sweep(baskets, 900, "eclat-cover", vary={"L1.size": "4KiB,8KiB"}, jobs=jobs)


def test_miners_that_disagree_are_an_error(workspace):
    edit("tiny.py", "out.report(size)", "out.report(size + (size > 300))")  # right on tiny inputs
    with pytest.raises(costsim.CostsimError, match=r"disagree.*tiny\.py:tiny on pentium4 found"):
        costsim.sweep(Path("data.dat"), 100, ["eclat-cover", "tiny.py:tiny"], jobs=1)


def test_a_wrong_miner_is_caught_alone(workspace):
    edit("tiny.py", "size >= support", "size > support")
    with pytest.raises(costsim.InputError, match="tiny"):
        costsim.run("data.dat", 100, "tiny.py:tiny")
