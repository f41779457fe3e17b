"""Random traces on random machines, through the simulator and through the naive one."""

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from reference.core import AT_ONCE, Core
from simulating import READ, SITES, STEP, WRITE, long_trace, machines, simulate, tiny, traces

from costsim.machine.load import load_machine


def expected(machine, trace):
    core = Core(machine)
    values = [AT_ONCE] * 4
    for kind, address, site, source, target, outcome in trace.tolist():
        core.window(values[0])
        if kind == READ:
            values[target] = core.load(address, SITES[site], 2, values[source])
        elif kind == WRITE:
            core.store(address, SITES[site], 2, values[source], values[target])
        else:
            core.branch(SITES[site], bool(outcome), 2, values[source])
        core.advance(3 + site, kind == READ, kind == WRITE)
    core.finish(values[0])
    return +(core.counts + core.times)


def check(machine, trace, compiled):
    actual = simulate([machine], trace, compiled)[0]
    assert +actual == expected(machine, trace)
    for level in range(1, len(machine.caches) + 1):
        fates = (actual[f"L{level}.prefetches_{fate}"] for fate in ("timely", "late", "unused", "resident"))
        assert actual[f"L{level}.prefetches"] == sum(fates)


@settings(max_examples=200, phases=[Phase.generate])  # a trace comes from one seed, which cannot shrink
@given(machines(), traces())
def test_as_plain_python(machine, trace):
    check(machine, trace, compiled=False)


@pytest.mark.full
@settings(max_examples=25, phases=[Phase.generate])
@given(machines(), traces(3000))
def test_compiled(machine, trace):
    check(machine, trace, compiled=True)


@pytest.mark.parametrize(
    "name",
    ["pentium4", "xeon-e5-1650", "athlon64"]
    + [pytest.param(name, marks=pytest.mark.full) for name in ("athlon-xp", "zen3", "sapphire-rapids")],
)
def test_built_in_models_compiled(name):
    check(load_machine(name), long_trace(20_000), compiled=True)


def test_one_execution_serves_several_machines():
    changes = [{"L2.size": "64K"}, {"L2.size": "1M"}, {"memory.latency": 500}, {"core.outstanding_misses": 1}]
    group = [load_machine("pentium4", change) for change in changes]
    trace = long_trace(200_000)  # several batches of events
    together = simulate(group, trace, compiled=True)
    assert together == [simulate([machine], trace, compiled=True)[0] for machine in group]
    assert len({counters["ticks.memory"] for counters in together}) == len(group)


def read_misses(addresses, **l1):
    trace = np.array([(READ, address, 0, 1, 2, 0) for address in addresses], STEP)
    return simulate([tiny(L1={"latency": 2, "line": 64, **l1})], trace, compiled=False)[0]["L1.read_misses"]


def test_any_number_of_sets():
    assert read_misses([0, 64, 128] * 2, size=192, ways=1) == 3


def test_distant_addresses_do_not_alias():
    assert read_misses([0, 2**32], size=4096, ways=1) == 2


def test_lru_and_fifo():
    lines = [0, 64, 0, 128, 0]
    assert read_misses(lines, size=128, ways=2, replacement="lru") == 3
    assert read_misses(lines, size=128, ways=2, replacement="fifo") == 4


@given(st.lists(st.integers(0, 5), max_size=40))
def test_plru_is_lru_for_two_ways(lines):
    addresses = [64 * line for line in lines]
    assert len({read_misses(addresses, size=128, ways=2, replacement=policy) for policy in ("lru", "plru")}) == 1
