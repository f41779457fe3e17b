import sys
from types import SimpleNamespace

import numpy as np
import pytest

import costsim
from costsim.experiments.results import Native
from costsim.native import counters
from costsim.report.native import verdicts


@costsim.kernel
def bump(a, seen):
    seen(a[0])
    for i in range(len(a)):
        if a[i] >= 0:
            a[i] += 1
    return a[0]


@pytest.mark.parametrize("build", ["faithful", "optimised"])
def test_every_repeat_starts_from_the_same_arguments(build):
    array, firsts = np.zeros(1000, np.int64), []
    measurement = costsim.measure(bump, array, costsim.Callback(firsts.append), repeats=3, build=build)
    assert set(firsts) == {0}
    assert not array.any()
    assert (measurement.value, measurement.build, len(measurement.samples)) == (1, build, 3)
    assert measurement.seconds == sorted(measurement.samples)[1]


@pytest.mark.parametrize("options", [{"repeats": 0}, {"build": "fast"}])
def test_bad_options(options):
    with pytest.raises(costsim.InputError):
        costsim.measure(bump, np.zeros(1), costsim.Callback(lambda _: 0), **options)


def test_this_hosts_counters_count_the_kernel_or_it_says_why_not():
    size = 1_000_000
    measurement = costsim.measure(bump, np.zeros(size, np.int64), costsim.Callback(lambda _: 0))
    if counters.available()[1]:
        assert not measurement.counters
        assert "no hardware counters" in measurement.notes[0]
    elif "branches" in measurement.counters:
        assert 2 * size <= measurement.counters["branches"] < 5 * size
    else:
        assert "branches" in measurement.notes[0] or "branches" not in sum(counters.available()[0], [])  # noqa: RUF017


class FakeGroup:
    """Each read is 100 of every event later. Cache events are multiplexed, and the last level's is unknown."""

    def __init__(self, events):
        if ("LL", "READ", "MISS") in events:
            raise FileNotFoundError
        self.events, self.reads = events, 0

    def enable(self):
        pass

    def read(self):
        self.reads += 1
        running = self.reads * (5 if "CACHE_MISSES" in self.events else 10)
        counts = [100 * self.reads * (event != "BRANCH_INSTRUCTIONS") for event in self.events]
        return SimpleNamespace(measurements=counts, time_enabled_ns=10 * self.reads, time_running_ns=running)


class Names:
    def __getattr__(self, name):
        return name


def test_multiplexed_unknown_and_falsely_zero_events_are_missing(monkeypatch):
    names = dict.fromkeys(("CacheId", "CacheOp", "CacheResult", "Hardware"), Names())
    library = SimpleNamespace(Measure=FakeGroup, Cache=lambda *parts: parts, **names)
    monkeypatch.setitem(sys.modules, "py_perf_event", library)
    monkeypatch.setattr(counters, "available", counters.available.__wrapped__)
    measurement = costsim.measure(bump, np.zeros(5, np.int64), costsim.Callback(lambda _: 0), repeats=4)
    # Two stretches are counted: before the callback and after it.
    assert measurement.counters == {"cycles": 200, "instructions": 200, "branch-misses": 200}
    assert "branches, cache-misses, L1-dcache-load-misses" in measurement.notes[0]


def test_cache_misses_mean_what_the_maker_means():
    simulated = {f"L{level}.{kind}_misses": 10**level for level in (1, 2, 3) for kind in ("read", "write")}
    assert counters.counterpart("cache-misses", simulated, "AMD EPYC")[1] == 200
    assert counters.counterpart("cache-misses", simulated, "Intel Xeon")[1] == 2000


def test_overlapping_times_are_too_close_to_call():
    samples = {"a": [1, 2, 3, 4, 5], "b": [3, 3.5, 4, 5, 6], "c": [7, 8, 8, 9, 9]}
    pairs = [(SimpleNamespace(miner=name), Native(seconds=times[2], samples=times)) for name, times in samples.items()]
    assert list(verdicts(pairs)) == ["a and b are too close to call.", "b is 2.00× as fast as c."]
