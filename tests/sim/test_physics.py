"""Kernels whose cost every performance engineer knows."""

import numpy as np
import pytest

from costsim import kernel, profile
from costsim.machine.load import load_machine
from costsim.profiling import profile_many

STEPS = 50_000
random = np.random.default_rng(0)
MACHINES = ["pentium4", "xeon-e5-1650"]
MACHINES += [
    pytest.param(name, marks=pytest.mark.full) for name in ("athlon-xp", "athlon64", "zen3", "sapphire-rapids")
]


@kernel
def chase(successor, steps):
    at = 0
    for _ in range(steps):
        at = successor[at]
    return at


@kernel
def follow(successor, at):
    return successor[at]


@kernel
def chase_by_calls(successor, steps):
    at = 0
    for _ in range(steps):
        at = follow(successor, at)
    return at


@kernel
def gather(values, order):
    total = 0
    for i in order:
        total += values[i]
    return total


@kernel
def count_small(values, counts):
    for value in values:
        if value < 0.5:
            counts[0] += 1


@kernel
def tally(counts, keys):
    for key in keys:
        counts[key] += 1


@kernel
def scatter(values, steps):
    """It loads nothing: on a small window, a load of the next index would stall the core first."""
    for i in range(steps):
        values[i * 40504 & (len(values) - 1)] = i


@pytest.fixture(scope="module")
def ring():
    """A random cycle with one element in each line of 3 MB or so, and the order that it visits them in."""
    order = random.permutation(STEPS) * 8
    successor = np.zeros(8 * STEPS, np.int64)
    successor[order] = np.roll(order, -1)
    return successor, order


@pytest.mark.parametrize("machine", MACHINES)
def test_a_chase_costs_several_gathers(machine, ring):
    successor, order = ring
    chased = profile(chase, successor, STEPS, machine=machine).counters
    gathered = profile(gather, successor, order, machine=machine).counters
    assert chased["ticks"] > 3 * gathered["ticks"]
    assert chased["ticks.memory"] > 0.8 * chased["ticks"]


def test_dependence_passes_through_calls(ring):
    ticks = [profile(function, ring[0], STEPS).counters["ticks"] for function in (chase, chase_by_calls)]
    assert ticks[1] == pytest.approx(ticks[0], rel=0.02)


@pytest.mark.parametrize("machine", MACHINES)
def test_prefetching_hides_a_scan(machine):
    model = load_machine(machine)
    off = {f"L{level}.prefetch.kind": "none" for level in range(1, len(model.caches) + 1)}
    values, counts = np.zeros(8 * STEPS, np.float32), np.zeros(1, np.int64)
    helped, alone = (profile(count_small, values, counts, machine=machine, overrides=o).counters for o in (None, off))
    assert helped["memory.prefetch_reads"] > 10 * helped["memory.demand_reads"]
    assert helped["ticks.memory"] < alone["ticks.memory"] / 2


@pytest.mark.parametrize("machine", MACHINES)
def test_a_sorted_branch_predicts_and_a_random_one_does_not(machine):
    values, counts = random.random(STEPS), np.zeros(1, np.int64)
    shuffled, ordered = (profile(count_small, v, counts, machine=machine).counters for v in (values, np.sort(values)))
    assert ordered["mispredicts"] < 50
    assert shuffled["mispredicts"] == pytest.approx(STEPS / 2, rel=0.05)
    assert shuffled["bogus_uops"] > shuffled["uops"]
    assert shuffled["ticks"] > 1.5 * ordered["ticks"]


def test_updates_of_one_counter_are_serial():
    counts, machine = np.zeros(16, np.int64), load_machine("xeon-e5-1650")
    spread = np.arange(STEPS, dtype=np.uint8) % 16
    one, many = (profile(tally, counts, keys, machine=machine).counters["ticks"] for keys in (spread * 0, spread))
    assert one == pytest.approx(STEPS * machine.core.forward_latency, rel=0.05)
    assert one > 2 * many


@pytest.mark.parametrize("machine", MACHINES)
def test_scattered_stores_fill_the_store_buffer(machine):
    scattered, near = (profile(scatter, np.zeros(n), STEPS, machine=machine).counters for n in (1 << 19, 32))
    assert scattered["ticks.store_buffer"] > 0.5 * scattered["ticks"]
    assert scattered["ticks"] > 3 * near["ticks"]


@kernel
def read_values(records):
    return records["value"].sum()


def test_an_element_that_straddles_two_lines_is_two_accesses():
    records = np.zeros(64, [("flag", "u1"), ("value", "i8")])
    counters = profile(read_values, records).counters
    straddling = sum((9 * i + 1) // 64 != (9 * i + 8) // 64 for i in range(64))
    assert (counters["loads"], counters["L1.reads"], counters["L1.read_misses"]) == (64, 64 + straddling, 9)


def test_one_execution_serves_two_l2_sizes_exactly(ring):
    counts, keys = np.zeros(1 << 16, np.int64), random.integers(0, 1 << 16, 4 * STEPS)
    group = [load_machine("pentium4", {"L2.size": size}) for size in ("256KiB", "1MiB")]
    together = profile_many(tally, (counts, keys), group)
    assert counts.sum() == len(keys)
    assert together == [profile(tally, counts, keys, machine=machine) for machine in group]
    assert together[0].counters["ticks"] > together[1].counters["ticks"]
