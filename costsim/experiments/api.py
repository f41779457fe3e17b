"""`costsim.run` and `costsim.sweep`."""

from collections.abc import Mapping, Sequence
from typing import Any

from costsim.data.load import Source
from costsim.errors import InputError
from costsim.experiments.plan import Data, Entrant, Grid, Support, Task, plan
from costsim.experiments.results import Results, Run
from costsim.experiments.runner import Runner
from costsim.experiments.watcher import Watcher
from costsim.machine.load import DEFAULT_MACHINE, MachineSpec
from costsim.mining.limits import DEFAULT_MAX_PATTERNS
from costsim.mining.registry import DEFAULT_MINER


def run(
    data: Source,
    support: Support | None = None,
    miner: Any = DEFAULT_MINER,
    machine: MachineSpec = DEFAULT_MACHINE,
    overrides: Mapping[str, Any] | None = None,
    *,
    target: str = "all",
    max_patterns: int = DEFAULT_MAX_PATTERNS,
) -> Run:
    """Simulate one miner on one machine. `overrides` sets parameters of the model or options of the miner."""
    if isinstance(miner, list | tuple) or isinstance(machine, list | tuple):
        raise InputError("run takes one miner and one machine; costsim.sweep takes lists of them")
    return sweep(data, support, miner, machine, overrides, target=target, max_patterns=max_patterns)[0]


def sweep(
    data: Source | Data,
    support: Support | None = None,
    miner: Any = DEFAULT_MINER,
    machine: MachineSpec | Sequence[MachineSpec] = DEFAULT_MACHINE,
    overrides: Mapping[str, Any] | None = None,
    *,
    vary: Mapping[str, Any] | None = None,
    target: str = "all",
    max_patterns: int = DEFAULT_MAX_PATTERNS,
    jobs: int | None = None,
    watcher: Watcher | None = None,
) -> Results:
    """Simulate each miner on each machine, at every combination of the values in `vary`.

    `miner` and `machine` take one or a list. `vary` maps a path to a list or a text like `128KiB..8MiB`.
    Runs that cannot share an execution are spread over `jobs` processes: by default, one for each core.
    """
    runner = Runner(jobs, watcher=watcher or Watcher(), max_patterns=max_patterns)
    return runner.run(plan_sweep(data, support, miner, machine, Grid(overrides or {}, vary or {}), target))


def plan_sweep(
    data: Source | Data,
    support: Support | None,
    miner: Any,
    machine: MachineSpec | Sequence[MachineSpec],
    grid: Grid,
    target: str,
) -> list[Task]:
    entrants = [Entrant.find(each) for each in _listed(miner, "miner")]
    data = data if isinstance(data, Data) else Data.read(data, {"format": entrants[0].choice.format_for(data)})
    return plan(data, [support], entrants, _listed(machine, "machine"), grid, target)


def _listed(value: Any, what: str) -> list[Any]:
    values = list(value) if isinstance(value, list | tuple) else [value]
    if not values:
        raise InputError(f"give at least one {what}")
    return values
