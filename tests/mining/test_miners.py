"""Every miner, target and option against brute force: as plain Python, natively and traced."""

from itertools import product

import pytest
from costsim.miners import CPU_ITEMSET_MINERS
from hypothesis import given, settings
from hypothesis import strategies as st

import costsim
from costsim.mining.job import make_job
from costsim.mining.patterns import ID_LINES, read_patterns
from costsim.mining.registry import find_miner
from costsim.mining.verify import brute_force

C_VALUES = (0, 1, 3, 16)


@st.composite
def tasks(draw):
    """Baskets and a support. Repeats and complements give the duplicates and density that shortcuts need."""
    universe = set(range(draw(st.integers(1, 9))))
    subsets = st.sets(st.sampled_from(sorted(universe)))
    rows = st.tuples(subsets | subsets.map(universe.difference), st.sampled_from([1, 1, 1, 2, 3, 30]))
    baskets = [sorted(items) for items, repeats in draw(st.lists(rows, max_size=12)) for _ in range(repeats)]
    baskets = draw(st.permutations([*baskets, [0]]))
    return baskets, draw(st.integers(1, 4) | st.integers(1, len(baskets) + 1))


def option_values(name):
    options = CPU_ITEMSET_MINERS[name].declared_options()
    return {key: C_VALUES if key == "c" else options[key].values for key in options if key != "writer"}


def every_combination():
    for name, miner in CPU_ITEMSET_MINERS.items():
        values = option_values(name)
        for target, combination in product(miner.targets, product(*values.values())):
            typed = ",".join(f"{key}={value}" for key, value in zip(values, combination, strict=True))
            yield f"{name}:{typed}", target


def one_change_at_a_time():
    for name, miner in CPU_ITEMSET_MINERS.items():
        defaults = find_miner(name).options
        changes = [f":{k}={v}" for k, values in option_values(name).items() for v in values if v != defaults[k]]
        yield from product([name + change for change in ["", *changes]], miner.targets)


def call(job):
    return job.kernel(*job.args)


def simulate(job):
    return costsim.profile(job.kernel, *job.args).value


def check(spec, target, task, execute):
    baskets, support = task
    dataset, chunks = costsim.load(baskets), []
    ids = range(len(dataset.labels))
    job = make_job(find_miner(spec), dataset, support, target, sink=chunks.append, output_format=ID_LINES, labels=ids)
    value = execute(job)
    expected = brute_force(baskets, support, target)
    assert sorted(read_patterns(chunks, dataset.labels)) == expected
    assert job.summary(value) == {
        "patterns": len(expected),
        "sum_support": sum(pattern.support for pattern in expected),
        "sum_length": sum(len(pattern.items) for pattern in expected),
    }


@pytest.mark.parametrize(("spec", "target"), list(every_combination()))
@settings(max_examples=40)
@given(task=tasks())
def test_plain_python_agrees_with_brute_force(spec, target, task):
    with costsim.plain_python():
        check(spec, target, task, call)


@pytest.mark.full
@pytest.mark.parametrize("execute", [call, simulate])
@pytest.mark.parametrize(("spec", "target"), list(one_change_at_a_time()))
@settings(max_examples=50)
@given(task=tasks())
def test_compiled_code_agrees_with_brute_force(spec, target, execute, task):
    check(spec, target, task, execute)


@pytest.mark.parametrize("target", ["all", "closed", "maximal"])
def test_lcm_moves_an_item_from_the_bitmap_to_a_list_when_it_becomes_rarer(plain, target):
    baskets = [[0]] * 5 + [[1, 2, 3], [1, 2, 3], [0, 1, 3], [0, 2, 3], [1, 2], [1, 2], [3]]
    check("lcm:c=1", target, (baskets, 1), call)


@pytest.mark.parametrize("name", CPU_ITEMSET_MINERS)
def test_each_miner_runs_traced(name):
    baskets = list(costsim.generate(transactions=150, length=5, items=20, patterns=8))
    check(name, "all", (baskets, 4), simulate)


@pytest.mark.parametrize("name", CPU_ITEMSET_MINERS)
@settings(max_examples=15)
@given(task=tasks())
def test_totals_and_checksum_depend_on_neither_the_miner_nor_the_rendering(name, task):
    dataset, support = costsim.load(task[0]), task[1]
    with costsim.plain_python():
        counted = call(make_job(find_miner(name), dataset, support, sink=None))
        assert counted == call(make_job(find_miner("eclat-cover:order=descending"), dataset, support))


def test_the_checksum_tells_apart_patterns_with_equal_totals(plain):
    jobs = [make_job(find_miner("lcm"), costsim.load(rows), 1) for rows in ([[1, 2], [3, 4]], [[1, 3], [2, 4]])]
    first, second = map(call, jobs)
    assert jobs[0].summary(first) == jobs[1].summary(second)
    assert jobs[0].checksum(first) != jobs[1].checksum(second)
