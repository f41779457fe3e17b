"""The `measure` command."""

from typing import Any

import click

from costsim.cli.options import check_destination
from costsim.cli.tasks import planned, task_options, write_results


@click.command()
@task_options
@click.option("--repeats", type=click.IntRange(1), default=11, show_default=True, help="Runs of each miner.")
@click.option(
    "--build",
    type=click.Choice(["faithful", "optimised"]),
    default="faithful",
    show_default=True,
    help="Keep the source's branches and scalar loops, as the model does; or time what `mine` runs.",
)
@click.option("--perf-stat", metavar="FILE", multiple=True, help="Show this output of perf stat. One for each miner.")
@click.option("--perf-control", metavar="CONTROL,ACK", help="The FIFOs of a perf stat, to switch on for one run.")
def measure(repeats: int, build: str, perf_stat: tuple[str, ...], perf_control: str | None, **task: Any) -> None:
    """Time miners natively, with hardware counters where there are any, beside their simulation."""
    from costsim.experiments.results import Results
    from costsim.native.miners import measure_miners
    from costsim.report.native import print_measurements
    from costsim.report.terminal import open_console

    check_destination(task["json_path"], perf_stat)
    with planned(**task) as (runner, tasks):
        for entrant in {each.setup.miner: each.entrant for each in tasks}.values():
            entrant.choice.verify()
        runner.watcher.note(f"Timing {repeats} native runs of each miner.")
        natives = measure_miners(tasks, runner.max_patterns, repeats, build, perf_stat, perf_control)
        runs = [run.model_copy(update={"native": natives[run.miner]}) for run in runner.run(tasks)]
    write_results(Results(runs=runs), task["json_path"])
    if task["json_path"] != "-":
        print_measurements(open_console(), runs)
