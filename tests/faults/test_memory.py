import resource

import pytest
from experiments.workspace import invoke
from faults.faulty import TASK, outcome

from costsim.experiments import batch


def address_space(gigabytes):
    return {resource.RLIMIT_AS: int(gigabytes * 2**30)}


@pytest.mark.parametrize(
    ("line", "gigabytes"),
    [
        (f"mine {TASK}", 1),
        (f"run {TASK}", 1.5),
        pytest.param("mine data.dat -m toppi -j 2", 2, marks=pytest.mark.full),
        pytest.param("mine data.dat -m toppi -j 4", 4, marks=pytest.mark.full),
    ],
)
def test_a_small_job_fits_under_ulimit(workspace, line, gigabytes):
    invoke(line)  # compiles it
    assert outcome(line, address_space(gigabytes))[0] == 0


def test_a_memory_limit_past_ulimit(workspace):
    status, message = outcome(f"run {TASK} --memory-limit 8GiB", address_space(2))
    assert status == 2 and "cannot reserve" in message


@pytest.mark.parametrize(
    "error",
    [
        MemoryError(),
        RuntimeError("can't start new thread"),
        ImportError("lib.so: failed to map segment from shared object"),
    ],
)
def test_a_shortage_is_no_internal_error(workspace, monkeypatch, error):
    def fail(*_):
        raise error

    monkeypatch.setattr(batch, "profile_many", fail)
    assert "Error: out of memory" in invoke(f"run {TASK}", status=2).stderr
    assert batch.explain(error).startswith("out of memory")
