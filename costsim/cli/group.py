"""The `costsim` command, and those under it."""

import gc
import os
import sys

import click

from costsim.cli import automata, calibrate, data, experiments, gate, machines, measure, mine, replay, report
from costsim.cli.ending import Commands


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="costsim")
def main() -> None:
    """Run array algorithms written in plain Python on simulated CPUs, and see why one is faster."""
    gc.set_threshold(100_000)  # importing and rewriting make many objects and little garbage
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin beside ours
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")


for _command in (
    experiments.run,
    experiments.sweep,
    experiments.bench,
    experiments.demo,
    measure.measure,
    replay.replay,
    report.report,
    gate.diff,
    gate.check,
    mine.mine,
    mine.miners,
    machines.machines,
    calibrate.calibrate,
    automata.automata,
    data.generate,
    data.datasets,
):
    main.add_command(_command)
