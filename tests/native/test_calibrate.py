import json

import pytest
from click.testing import CliRunner

import costsim
from costsim.cli import main
from costsim.machine.load import load_machine, parameter
from costsim.native import host
from costsim.native.calibration import Reading, Readings, check_undisturbed
from costsim.native.fitting import Fit
from costsim.native.microbenchmarks import benchmarks

HIDDEN = {
    "clock": "3.1 GHz", "core.width": 5, "core.multiply_latency": 5, "core.divide_latency": 22, "core.float_latency": 6,
    "core.forward_latency": 7, "core.mispredict_penalty": 19, "core.outstanding_misses": 6, "L1.latency": 3,
    "L2.latency": 15, "L2.transfer": 5, "L3.latency": 52, "L3.transfer": 13, "TLB.entries": 96, "TLB2.latency": 10,
    "TLB.miss_latency": 44, "memory.latency": 330, "memory.bandwidth": "8 GB/s", "predictor.entries": 4096,
    "predictor.history": 32,
}  # fmt: skip


def geometry(machine):
    return {f"L{n}": {"size": c.size, "ways": c.ways, "line": c.line} for n, c in enumerate(machine.caches, 1)}


def ticks(benchmark, machine):
    return costsim.profile(benchmark.kernel, *benchmark.arguments(), machine=machine).counters["ticks"]


def test_a_parameter_is_found_from_its_benchmark():
    guess = load_machine("pentium4")
    chosen = {
        name: each for name, each in benchmarks(geometry(guess)).items() if name in ("penalty:loops", "L2 latency")
    }
    truth = load_machine(guess, {"core.mispredict_penalty": 41, "L2.latency": 11})
    fit = Fit(guess, chosen, {name: ticks(benchmark, truth) for name, benchmark in chosen.items()})
    fit.run(lambda _: None)
    assert (fit.machine.core.mispredict_penalty, fit.machine.L2.latency) == (41, 11)
    assert fit.residuals() == {"penalty:loops": 0, "L2 latency": 0}


@pytest.mark.full
def test_the_fit_recovers_a_known_model(tmp_path):
    truth = load_machine("xeon-e5-1650", HIDDEN)
    cycles = {name: ticks(benchmark, truth) for name, benchmark in benchmarks(geometry(truth)).items()}
    readings = {name: Reading(seconds=count / truth.clock, cycles=count) for name, count in cycles.items()}
    Readings(cpu="a simulated CPU", caches=geometry(truth), benchmarks=readings).save(tmp_path / "raw.json")
    words = ["calibrate", "--counters", f"{tmp_path}/raw.json", "--base", "xeon-e5-1650", "-o", f"{tmp_path}/fit.yaml"]
    assert CliRunner().invoke(main, words).exit_code == 0
    fitted = load_machine(tmp_path / "fit.yaml")
    expected = {path: parameter(truth, path) for path in HIDDEN}
    assert {path: parameter(fitted, path) for path in HIDDEN} == pytest.approx(expected, rel=0.05)
    assert all(f"#   {path}\n" in (tmp_path / "fit.yaml").read_text() for path in HIDDEN)


@pytest.mark.full
@pytest.mark.skipif(not host.caches(), reason="this system does not tell its caches")
def test_this_host(tmp_path):
    result = CliRunner().invoke(main, ["calibrate", "-o", f"{tmp_path}/host.yaml"])
    if "were emptying it" in result.stderr:
        pytest.skip("other work on the host is emptying its last level of cache")
    assert result.exit_code == 0
    assert geometry(load_machine(tmp_path / "host.yaml")) == host.caches()
    assert json.loads((tmp_path / "host.counters.json").read_text())["caches"] == host.caches()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not valid JSON"),
        ('{"cpu": "x", "caches": {}, "benchmarks": {"clock": {"seconds": 0}}}', "seconds"),
        ('{"cpu": "x", "caches": {}, "benchmarks": {}}', "L1"),
        ('{"cpu": "x", "caches": {"L1": {"size": 32768, "ways": 8, "line": 64}}, "benchmarks": {}}', "lack"),
    ],
)
def test_bad_readings(tmp_path, text, cause):
    (tmp_path / "raw.json").write_text(text)
    with pytest.raises(costsim.InputError, match=cause):
        costsim.calibrate(tmp_path / "raw.json")


def test_a_last_level_nearly_as_slow_as_memory_is_refused():
    for name in ("pentium4", "athlon64", "xeon-e5-1650", "zen3", "sapphire-rapids"):
        check_undisturbed(load_machine(name))
    with pytest.raises(costsim.InputError, match="L3 measured 200 ticks"):
        check_undisturbed(load_machine("zen3", {"L3.latency": 200}))
