"""Every key of a model changes some result."""

import numpy as np
import pytest
from pydantic import BaseModel
from simulating import CORE, long_trace, simulate, tiny

import costsim
from costsim.machine.load import load_machine

STREAM = {"kind": "stream", "degree": 2, "distance": 4, "entries": 8, "threshold": 128, "page_limit": 4096}
LEVEL = {"ways": 2, "line": 64, "replacement": "random", "prefetch": STREAM}
BASE = tiny(
    core=CORE | {"load_ports": 2, "store_ports": 2, "width": 6},
    predictor={"kind": "gshare", "entries": 64, "history": 4},
    L1=LEVEL | {"size": 1024, "latency": 3, "line": 32, "write": "through", "combining_buffers": 2},
    L2=LEVEL | {"size": 8192, "latency": 12},
    TLB={"entries": 4, "miss_latency": 30},
    TLB2={"entries": 8, "ways": 4, "latency": 5},
)
OTHER = {
    "replacement": "lru", "write_allocate": False, "inclusion": "inclusive", "paired": True, "transfer": 30,
    "L1.write": "back", "L2.write": "through", "prefetch.kind": "next-line", "predictor.kind": "bimodal",
    "seed": 1, "ways": 1, "history": 2, "load_ports": 1, "store_ports": 1, "page_limit": 256, "threshold": 4096,
    "degree": 1, "distance": 1, "prefetch.entries": 1,
}  # fmt: skip
# Keys that a model may not hold, or that tests/replaying covers.
NOT_PARAMETERS = {
    "name",
    "description",
    "trace_rules",
    "L1.inclusion",
    "L1.paired",
    "L1.transfer",
    "L2.combining_buffers",
}
IN_KERNELS = ("_ports", "multiply_latency", "divide_latency", "float_latency")


def leaves(model, prefix=""):
    for name, field in type(model).model_fields.items():
        value, path = getattr(model, name), prefix + (field.alias or name)
        if isinstance(value, BaseModel):
            yield from leaves(value, f"{path}.")
        elif value is not None and path not in NOT_PARAMETERS:
            yield path, value


@costsim.kernel
def arithmetic(a):
    x = 1
    for _ in range(50):
        x = int(x * x // (x + 1) / 3 + 1.5)
    for _ in range(50):
        a[0] = a[1] = a[2] = a[3] = x
    for _ in range(50):
        x += a[4] + a[5] + a[6] + a[7]
    return x


def results(machine, path):
    if path.endswith(IN_KERNELS):
        return costsim.profile(arithmetic, np.zeros(8, np.int64), machine=machine).counters
    trace = long_trace(600)
    trace["address"] %= 1 << 16
    trace["address"][::3] %= 16
    return simulate([machine], trace, compiled=False)


@pytest.mark.parametrize(("path", "value"), list(leaves(BASE)))
def test_it_matters(path, value):
    other = next((OTHER[key] for key in OTHER if f".{path}".endswith(f".{key}")), None)
    changed = load_machine(BASE, {path: value * 2 if other is None else other})
    assert results(changed, path) != results(BASE, path)
