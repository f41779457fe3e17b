"""`costsim.calibrate`: measure the microbenchmarks on this host, and fit a model to them."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from costsim.errors import InputError
from costsim.files import atomic_write
from costsim.machine.describe import to_yaml
from costsim.machine.documents import read_json, validate
from costsim.machine.fields import Strict
from costsim.machine.load import MachineSpec, load_machine
from costsim.machine.schema import LEVELS, Machine
from costsim.native import host
from costsim.native.fitting import Fit
from costsim.native.measuring import measure_trials
from costsim.native.microbenchmarks import CLOCK_OPERATIONS, CLOCK_TURNS, benchmarks
from costsim.native.timing import Trial

REPEATS = 13
SLOWEST_CACHE = 0.4  # of memory's latency; the bundled models' last levels take under 0.3
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Reading(Strict):
    """One benchmark: the lower quartile of its times, as other work only slows it, and the median of its cycles."""

    seconds: Positive
    cycles: Positive | None = None


class Readings(Strict):
    """All that a fit needs, so that it can be made on another computer."""

    format: Literal[1] = 1
    cpu: str
    caches: dict[str, dict[str, int]]
    benchmarks: dict[str, Reading]

    def save(self, path: str | os.PathLike[str]) -> None:
        with atomic_write(path) as stream:
            stream.write(self.model_dump_json(indent=1, exclude_none=True).encode() + b"\n")


def read_readings(path: str | os.PathLike[str]) -> Readings:
    document = read_json(path, "give the file that calibrate saved")
    return validate(Readings, document, os.fspath(path))


def take_readings(progress: Callable[[str], None] = lambda _: None) -> Readings:
    caches = host.caches()
    if "L1" not in caches:
        raise InputError("this system does not tell its caches' sizes; calibrate needs Linux's /sys/devices/system/cpu")
    trials = {}
    for name, benchmark in benchmarks(caches).items():
        progress(f"preparing {name}")
        trials[name] = Trial(benchmark.kernel, benchmark.arguments())
    progress("measuring")
    measurements = zip(trials, measure_trials(list(trials.values()), REPEATS), strict=True)
    readings = {
        name: Reading(seconds=one.quartiles[0], cycles=one.counters.get("cycles")) for name, one in measurements
    }
    return Readings(cpu=host.cpu_name(), caches=caches, benchmarks=readings)


@dataclass(frozen=True)
class Calibration:
    """`residuals` tell how far each benchmark's simulated ticks lie above the measured ones, as a fraction."""

    machine: Machine
    readings: Readings
    base: str
    fitted: list[str]
    residuals: dict[str, float]

    def to_yaml(self) -> str:
        counted = all(reading.cycles for reading in self.readings.benchmarks.values())
        lines = [
            f"Made by costsim calibrate, from {'cycle counters' if counted else 'times'}.",
            "The caches' sizes, ways and lines are the host's. These were fitted:",
            *(f"  {path}" for path in ("clock", *self.fitted)),
            f"All else is as in {self.base!r}.",
            "Residuals, of simulated over measured ticks:",
            *(f"  {name:<20}{residual:+7.1%}" for name, residual in self.residuals.items()),
        ]
        return "".join(f"# {line}\n" for line in lines) + to_yaml(self.machine)

    def save(self, path: str | os.PathLike[str]) -> None:
        with atomic_write(path) as stream:
            stream.write(self.to_yaml().encode())


def calibrate(
    readings: Readings | str | os.PathLike[str] | None = None,
    base: MachineSpec | None = None,
    progress: Callable[[str], None] = lambda _: None,
) -> Calibration:
    """Fit a model to saved readings, or to this host's. `base` gives what is not fitted, and the first guesses."""
    if not isinstance(readings, Readings):
        readings = take_readings(progress) if readings is None else read_readings(readings)
    template = load_machine(base or ("zen3" if "AMD" in readings.cpu else "sapphire-rapids"))
    guess = _with_geometry(template, readings)
    chosen = benchmarks({level: vars(cache) for level, cache in zip(LEVELS, guess.caches, strict=False)})
    if missing := chosen.keys() - readings.benchmarks.keys():
        raise InputError(f"the readings lack the benchmark {min(missing)!r}; calibrate again on that computer")
    pace = readings.benchmarks["clock"]
    clock = int(round((pace.cycles or CLOCK_OPERATIONS * CLOCK_TURNS) / pace.seconds, -6))
    ticks = {name: readings.benchmarks[name].cycles or readings.benchmarks[name].seconds * clock for name in chosen}
    fit = Fit(load_machine(guess, {"clock": clock}), chosen, ticks)
    fit.run(lambda path: progress(f"fitting {path}"))
    check_undisturbed(fit.machine)
    return Calibration(fit.machine, readings, template.name, list(fit.fitted), fit.residuals())


def check_undisturbed(machine: Machine) -> None:
    """A shared cache that others keep emptying measures nearly as slow as memory, and fits with small residuals."""
    last, memory = machine.caches[-1].latency, machine.memory.latency
    if last > SLOWEST_CACHE * memory:
        raise InputError(
            f"L{len(machine.caches)} measured {last} ticks against memory's {memory}, so other programs or virtual "
            "machines were emptying it. No model was made; calibrate again when the host is quieter"
        )


def _with_geometry(template: Machine, readings: Readings) -> Machine:
    changes: dict[str, Any] = {"name": "calibrated", "description": f"Calibrated on {readings.cpu}"}
    for number, level in enumerate(LEVELS):
        if level not in readings.caches:
            changes[level] = "none"
        else:
            changes[level] = dict(readings.caches[level])
            if number >= len(template.caches):  # a first guess, between the last level's and memory's
                last = template.caches[-1].latency
                changes[level]["latency"] = last + (template.memory.latency - last) * number // len(LEVELS)
    if unknown := readings.caches.keys() - set(LEVELS):
        raise InputError(f"the readings name a cache level {min(unknown)!r}; the levels are L1, L2 and so on")
    return load_machine(template, changes)
