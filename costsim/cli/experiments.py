"""The commands that simulate: `run`, `sweep`, `bench` and `demo`."""

import logging
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from costsim.cli.data import data_options
from costsim.cli.options import (
    check_destination,
    jobs_option,
    json_option,
    limit_options,
    pairs_option,
    set_option,
    top_option,
)
from costsim.errors import CostsimError

if TYPE_CHECKING:
    from costsim.experiments.results import Results

_TASK_FLAGS = [
    click.argument("data"),
    click.option(
        "-s", "--support", metavar="SUPPORT", help="A count (570), a percentage (0.5%) or a fraction (0.005)."
    ),
    click.option(
        "-m",
        "--miner",
        "miners",
        metavar="MINER",
        multiple=True,
        help="NAME[:option=value,...] or FILE.py:name. Repeatable.",
    ),
    click.option(
        "--machine",
        "machines",
        metavar="MODEL",
        multiple=True,
        help="A name or a YAML file. Repeatable.  [default: pentium4]",
    ),
    set_option,
    click.option("--target", type=click.Choice(["all", "closed", "maximal"]), default="all", show_default=True),
    json_option,
    jobs_option,
    limit_options,
    data_options,
]


def _task_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for flag in reversed(_TASK_FLAGS):
        command = flag(command)
    return command


def _simulate(
    data: str,
    support: str | None,
    miners: tuple[str, ...],
    machines: tuple[str, ...],
    json_path: str | None,
    read_options: dict[str, Any],
    **options: Any,
) -> "Results":
    from costsim.cli.progress import show_progress
    from costsim.experiments.api import sweep
    from costsim.experiments.plan import Data, miner_file
    from costsim.machine.load import DEFAULT_MACHINE
    from costsim.mining.registry import DEFAULT_MINER

    check_destination(json_path, [data, *machines, *map(miner_file, miners)])
    with show_progress() as watcher:
        loaded = Data.read(data, read_options)
        for note in loaded.dataset.notes:
            watcher.note(f"{data}: {note}")
        results = sweep(
            loaded, support, miners or DEFAULT_MINER, machines or DEFAULT_MACHINE, watcher=watcher, **options
        )
    write_results(results, json_path)
    return results


def write_results(results: "Results", json_path: str | None) -> None:
    if json_path == "-":
        click.echo(results.to_json(), nl=False)
    elif json_path:
        results.save(json_path)


@click.command()
@_task_options
@click.option(
    "--by",
    type=click.Choice(["line", "array", "phase"]),
    multiple=True,
    help="Break each run down. Repeatable.",
)
@top_option(12)
@click.option("--profile", is_flag=True, help="Show every counter.")
def run(by: tuple[str, ...], top: int, profile: bool, **task: Any) -> None:
    """Simulate miners on machines, and compare their costs."""
    results = _simulate(**task)
    if task["json_path"] == "-":
        return
    from costsim.report.comparison import print_breakdown, print_comparison, print_explanations, print_profile
    from costsim.report.terminal import open_console

    console = open_console()
    (print_profile if profile else print_comparison)(console, results.runs)
    for each in results:
        for part in by:
            print_breakdown(console, each, part, top)
    print_explanations(console, results.runs)


@click.command()
@_task_options
@pairs_option(
    "--vary",
    metavar="PATH=VALUES",
    required=True,
    help="a,b,c; 128KiB..8MiB to double; 100..400:100 for even steps. Several make a grid.",
)
@click.option("--counter", metavar="NAME", help="The counter to tabulate, or `seconds`.  [default: ticks]")
def sweep(counter: str | None, **task: Any) -> None:
    """Vary parameters of the model, options of the miners or the support."""
    results = _simulate(**task)
    if task["json_path"] == "-":
        return
    from costsim.report.sweeps import print_sweep
    from costsim.report.terminal import open_console

    print_sweep(open_console(), results.runs, counter)


@click.command()
@click.argument("config")
@click.option("-o", "--output", metavar="DIR", required=True, help="The folder for results.json and finished runs.")
@jobs_option
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster there.")
@limit_options
def bench(config: str, output: str, **options: Any) -> None:
    """Run an experiment described in YAML, or resume it.

    CONFIG is a file, or one of those bundled: demo, tour, cache-size, ablation, toppi.
    """
    from costsim.cli.progress import show_progress
    from costsim.experiments.bench import RESULTS_FILE, bench
    from costsim.report.comparison import print_comparison, print_failures
    from costsim.report.sweeps import print_sweep
    from costsim.report.terminal import open_console, say

    if options["scheduler"]:
        logging.disable(logging.ERROR)  # Dask logs tracebacks for faults that get a message of their own
    with show_progress() as watcher:
        results = bench(config, output, watcher=watcher, **options)
    console, errors = open_console(), open_console(stderr=True)
    print_comparison(console, [each for each in results if not each.point])
    print_sweep(console, [each for each in results if each.point])
    path = os.path.join(output, RESULTS_FILE)
    print_failures(errors, results.failures)
    if results.failures:
        failed = len(results.failures)
        raise CostsimError(f"{failed:,} of {failed + len(results):,} runs failed; {path} has them and the rest")
    say(errors, f"Wrote {path}")


@click.command()
@click.option("-o", "--output", metavar="FILE", default="costsim-demo.html", show_default=True, help="The report.")
@json_option
@jobs_option
def demo(output: str, json_path: str | None, jobs: int | None) -> None:
    """Compare three miners on generated baskets, and write a page about them."""
    from costsim.cli.progress import show_progress
    from costsim.experiments.config import read_config
    from costsim.experiments.runner import Runner
    from costsim.report.comparison import print_breakdown, print_comparison, print_explanations
    from costsim.report.formats import format_of
    from costsim.report.terminal import open_console, say

    check_destination(json_path, [])
    check_destination(output, [])
    format_of(output)
    with show_progress() as watcher:
        watcher.note("Each miner is compiled the first time that it runs; later runs start at once.")
        config, folder = read_config("demo")
        results = Runner(jobs, watcher=watcher).run(config.tasks(folder))
    write_results(results, json_path)
    if json_path != "-":
        console = open_console()
        print_comparison(console, results)
        print_breakdown(console, max(results, key=lambda each: each.seconds), "line", 5)
        print_explanations(console, results.runs)
    results.report(output)
    say(open_console(stderr=True), f"Wrote {os.path.abspath(output)}")
