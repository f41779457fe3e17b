"""Timing the miners of some tasks natively."""

from collections.abc import Sequence

from costsim.errors import InputError
from costsim.experiments.batch import Batch
from costsim.experiments.plan import Task
from costsim.experiments.results import Native
from costsim.machine.schema import Machine
from costsim.native.measuring import measure_trials, new_trial
from costsim.native.perf_stat import PerfControl, read_perf_stat


def measure_miners(
    tasks: Sequence[Task],
    max_patterns: int,
    repeats: int,
    build: str,
    perf_files: Sequence[str] = (),
    perf_control: str | None = None,
) -> dict[str, Native]:
    """By the miner's name, as it was typed. The tasks may differ in their miners and machines alone."""
    if not all(isinstance(task.machine, Machine) for task in tasks):
        raise InputError("a board cannot be timed on this computer; `costsim run` simulates it")
    miners = {task.setup.miner: task for task in tasks}
    if len(perf_files) not in (0, len(miners)):
        raise InputError(f"give --perf-stat once for each miner, in their order: {len(miners)}, not {len(perf_files)}")
    if perf_control and len(miners) > 1:
        raise InputError("perf would add the miners' counts together: give --perf-control one miner")
    saved = list(map(read_perf_stat, perf_files))
    control = [PerfControl(perf_control)] if perf_control else []
    jobs = [Batch.of(task, max_patterns, None).job(task.dataset)[1] for task in miners.values()]
    trials = [new_trial(job.kernel, job.args, {}, build) for job in jobs]
    records = [measurement.record() for measurement in measure_trials(trials, repeats)]
    if control:
        trials[0].run(lambda: control)
    for at, (counts, notes) in enumerate(saved):
        notes.insert(0, f"counters are from {perf_files[at]}")
        records[at] = records[at].model_copy(update={"counters": counts, "notes": notes})
    return dict(zip(miners, records, strict=True))
