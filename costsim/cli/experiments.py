"""The commands that simulate: `run`, `sweep`, `bench` and `demo`."""

import logging
import os
from typing import TYPE_CHECKING, Any

import click

from costsim.cli.options import (
    check_destination,
    jobs_option,
    json_option,
    limit_options,
    pairs_option,
    top_option,
)
from costsim.cli.tasks import planned, task_options, write_results
from costsim.errors import CostsimError

if TYPE_CHECKING:
    pass


@click.command()
@task_options
@click.option(
    "--by",
    type=click.Choice(["line", "array", "phase"]),
    multiple=True,
    help="Break each run down. Repeatable.",
)
@top_option(12)
@click.option("--profile", is_flag=True, help="Show every counter.")
@click.option("--sensitivity", "doubt", metavar="30%", help="Test the ranking against this much doubt in latencies.")
def run(by: tuple[str, ...], top: int, profile: bool, doubt: str | None, **task: Any) -> None:
    """Simulate miners on machines, and compare their costs."""
    from costsim.experiments.sensitivity import check_request, sensitivity
    from costsim.report.sensitivity import describe_sensitivity

    with planned(**task) as (runner, tasks):
        fraction = None if doubt is None else check_request(doubt, tasks)
        results = runner.run(tasks)
        write_results(results, task["json_path"])
        answers = sensitivity(runner, tasks, results.runs, fraction) if fraction else []
    from costsim.report.comparison import print_breakdown, print_comparison, print_explanations, print_profile
    from costsim.report.terminal import open_console, say

    console = open_console(stderr=task["json_path"] == "-")
    if task["json_path"] != "-":
        (print_profile if profile else print_comparison)(console, results.runs)
        for each in results:
            for part in by:
                print_breakdown(console, each, part, top)
        print_explanations(console, results.runs)
    for answer in answers:
        say(console, "\n".join(["", *describe_sensitivity(answer)]))


@click.command()
@task_options
@pairs_option(
    "--vary",
    metavar="PATH=VALUES",
    required=True,
    help="a,b,c; 128KiB..8MiB to double; 100..400:100 for even steps. Several make a grid.",
)
@click.option("--counter", metavar="NAME", help="The counter to tabulate, or `seconds`.  [default: ticks]")
def sweep(counter: str | None, **task: Any) -> None:
    """Vary parameters of the model, options of the miners or the support."""
    with planned(**task) as (runner, tasks):
        results = runner.run(tasks)
    write_results(results, task["json_path"])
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
