"""Driving the simulator's probes from a trace, compiled or as plain Python, and strategies for machines and traces."""

from collections import Counter
from unittest import mock

import numpy as np
from hypothesis import strategies as st

import costsim
from costsim.machine.schema import Machine
from costsim.sim import assembly, front, probes
from costsim.sim.counters import cell_counters
from costsim.sim.predictors import PREDICTORS
from costsim.sim.ready import READY, make_ready, read_ready, time_of, write_ready
from costsim.sim.simulation import Simulation
from costsim.sim.state import ORDER_STEP, STATE, new_record, record

READ, WRITE, BRANCH = range(3)
SITES = (1000, 1001, 1002, 1003, 77777, 77781, 2**31 + 5, 2**32 - 1)
# `source` and `target` are among four registers. A step is 3 + `site` uops long.
STEP = record("kind", "address", "site", "source", "target", "outcome")


@costsim.kernel(checked=False)
def drive(state, predictor, trace, values):
    now, order, history = make_ready(0, 0), 0, 0
    for step in trace:
        if order >= state.checkpoint:
            now = probes.window(state, len(SITES), read_ready(values[0]), now, order)
        source = read_ready(values[step.source])
        if step.kind == READ:
            write_ready(values[step.target], probes.load(state, int(step.address), step.site, source, now, order, 2))
        elif step.kind == WRITE:
            probes.store(state, int(step.address), step.site, source, read_ready(values[step.target]), now, order, 2)
        else:
            now = probes.branch(state, predictor, step.site, step.outcome != 0, source, history, now, order, 2)
            history = (history * 2 + int(step.outcome)) & 0xFFFFFFFF
        now = probes.advance(state, 3 * step.site + step.kind, now)
        order += (3 + int(step.site)) * ORDER_STEP
    return time_of(now), order


def simulate(group, trace, compiled):
    """Each machine's counters, with times in fractions of a tick."""
    state, values = new_record(STATE), np.zeros(4, READY)
    segments = [(3 + site, kind == READ, kind == WRITE, True) for site in range(len(SITES)) for kind in range(3)]
    sites = assembly.Sites(len(SITES), np.array(SITES), [*SITES, 0], segments, int(trace["address"].max(initial=0)) + 1)
    predictor = PREDICTORS[group[0].predictor.kind].mispredicts
    if compiled:
        simulation = Simulation(state, group, sites, lambda: None)
        now, order = drive(state, predictor, trace, values)
        simulation.finish(now, order, values[0].time)
        return [_counters(state, simulation.front, simulation.resolver, timeline) for timeline in simulation.timelines]
    assembly.set_up_core(state, group[0], sites)
    l1 = assembly.new_front(state, group[0], sites)
    l1 = l1._replace(
        sink=assembly.new_direct(
            assembly.new_resolver(group[0], sites), assembly.new_timeline(group[0], sites, l1.cache)
        )
    )
    with costsim.plain_python(), mock.patch.object(probes, "call_address", lambda *_: front.serve(l1)):
        now, order = drive(state, predictor, trace, values)
        front.end_request(state, now, order, values[0].time)
        front.serve(l1)
    return [_counters(state, l1, l1.sink.resolver, l1.sink.timeline)]


def _counters(state, l1, resolver, timeline):
    counts, times = cell_counters(l1, resolver.tlb, timeline, np.arange(len(SITES)))
    counters = Counter({name: int(column.sum()) for name, column in (counts | times).items()})
    branches, window, segments = state.branches[: len(SITES)], state.branches[len(SITES)], state.segments[:24]
    counters["mispredicts"] = int(branches["mispredicts"].sum())
    counters["bogus"] = int(branches["wrong_path"].sum() + timeline.wrong_paths.sum())
    counters["ticks.branch"] = int(branches["stall"].sum() + counters["mispredicts"] * state.penalty.time)
    issuing = (segments["runs"] * segments["cost"]["time"]).sum()
    counters["ticks.work"] = int(issuing + window.stall + state.operands.time - state.dispatch.time)
    return counters


CORE = {
    "width": 3, "window": 24, "load_ports": 1, "store_ports": 1, "store_buffer": 4, "forward_latency": 4,
    "outstanding_misses": 2, "mispredict_penalty": 10, "refill": 4, "multiply_latency": 3, "divide_latency": 20,
    "float_latency": 4, "float_divide_latency": 15,
}  # fmt: skip


def tiny(**parts):
    memory = {"latency": 100, "bandwidth": 4 * 10**9}
    base = {"name": "tiny", "clock": 10**9, "core": CORE, "predictor": {"kind": "static"}, "memory": memory}
    return Machine.model_validate(base | parts)


def one(*choices):
    return st.sampled_from(choices)


@st.composite
def _prefetch(draw, line):
    kind = draw(one("none", "next-line", "stream", "stride"))
    model = {"kind": kind}
    if kind != "none":
        model |= {"degree": draw(one(1, 2, 3)), "page_limit": draw(one(0, 4 * line, 4096))}
    if kind in ("stream", "stride"):
        model |= {
            "distance": draw(one(1, 2, 5)),
            "entries": draw(one(1, 2, 5)),
            "threshold": draw(one(64, 256)),
        }
    return model


@st.composite
def machines(draw):
    parts = {}
    levels, line = draw(one(2, 3, 1, 4)), draw(one(16, 32, 64))
    for level in range(1, levels + 1):
        inclusion = draw(one("non-inclusive", "inclusive", "victim")) if level > 1 else "non-inclusive"
        line *= 1 if inclusion == "victim" else draw(one(1, 1, 2))
        ways, write = draw(one(2, 1, 3, 4, 5, 8)), draw(one("back", "back", "through"))
        parts[f"L{level}"] = {
            "size": line * ways * draw(one(1, 2, 3, 4)) * level,
            "ways": ways,
            "line": line,
            "latency": 9 * level - 6,
            "replacement": draw(one("lru", "fifo", "plru", "random")),
            "seed": draw(one(0, 7)),
            "write": write,
            "write_allocate": draw(one(True, False)),
            "combining_buffers": draw(one(0, 1, 3)) if (level, write) == (1, "through") else 0,
            "inclusion": inclusion,
            "paired": 1 < level == levels and inclusion != "victim" and draw(st.booleans()),
            "transfer": draw(one(0, 5)) if level > 1 else 0,
            "prefetch": draw(_prefetch(line)),
        }
    if tlbs := draw(one(0, 1, 2)):
        parts["TLB"] = {"entries": 4, "ways": draw(one(1, 4)), "page": max(line, 256), "miss_latency": 30}
    if tlbs == 2:
        parts["TLB2"] = {"entries": 6, "ways": 2, "latency": 5}
    kind = draw(one("gshare", "tage", "static", "bimodal", "concatenated"))
    parts["predictor"] = {"kind": kind} | ({} if kind == "static" else {"entries": draw(one(16, 256))})
    if kind not in ("static", "bimodal"):
        parts["predictor"]["history"] = draw(one(8, 40) if kind == "tage" else one(1, 4))
    changes = {
        "width": one(1, 3, 6),
        "window": one(8, 24, 200),
        "store_buffer": one(1, 4),
        "outstanding_misses": one(1, 3),
    }
    return tiny(core=CORE | {name: draw(values) for name, values in changes.items()}, **parts)


@st.composite
def traces(draw, longest=400):
    """Each site strides, or jumps about a region; each branch has a period, or is random."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    trace = np.zeros(draw(one(longest, longest // 4, 5)), STEP)
    trace["kind"] = random.choice([READ, READ, WRITE, BRANCH], len(trace))
    trace["site"] = random.integers(0, draw(one(8, 3, 1)), len(trace))
    trace["source"], trace["target"] = random.integers(0, 4, (2, len(trace)))
    for site in range(len(SITES)):
        rows = np.flatnonzero(trace["site"] == site)
        counts = np.arange(len(rows))
        stride, region = random.choice([0, 0, 4, 24, 64, -64, 96, 200]), random.choice([256, 2048, 20_000])
        strided = (site * 1000 + counts * stride) % 20_000
        trace["address"][rows] = strided if stride else random.integers(0, region, len(rows)) // 4 * 4
        trace["outcome"][rows] = counts % (site + 1) > 0 if site % 2 else random.random(len(rows)) < 0.5
    return trace


def long_trace(length):
    random = np.random.default_rng(5)
    trace = np.zeros(length, STEP)
    trace["kind"] = random.choice([READ, READ, WRITE, BRANCH], length)
    trace["site"] = site = random.integers(0, len(SITES), length)
    streams = (site << 21) + np.arange(length) * 8 * (site % 3 + 1)
    trace["address"] = np.where(site < 3, streams, random.integers(0, 1 << 22, length) >> (4 * (site % 3)) << 3)
    trace["source"], trace["target"] = random.integers(0, 4, (2, length))
    trace["outcome"] = np.where(site % 2, np.arange(length) % 5 > 0, random.random(length) < 0.3 / (1 + 40 * site))
    return trace
