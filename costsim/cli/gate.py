"""The commands that compare results: `diff` and `check`."""

from typing import Any

import click

from costsim.cli.options import jobs_option, limit_options, pairs_option, top_option

REGRESSION = 1


@click.command()
@click.argument("old", metavar="OLD.json")
@click.argument("new", metavar="NEW.json")
@click.option("--counter", default="ticks", show_default=True, help="The counter to trace to lines and arrays.")
@top_option(10)
def diff(old: str, new: str, counter: str, top: int) -> None:
    """Show what changed between two result files."""
    from costsim.experiments.differences import diff
    from costsim.report.changes import print_diff
    from costsim.report.terminal import open_console

    print_diff(open_console(), diff(old, new), counter, top)


@click.command()
@click.argument("baseline", metavar="BASELINE.json")
@pairs_option(
    "--limit",
    "limits",
    metavar="COUNTER=GROWTH",
    help="How much a counter may grow, as a percentage or an amount. Repeatable.  [default: ticks=1%]",
)
@click.option("--update", is_flag=True, help="Rewrite the baseline with the new results.")
@click.option(
    "--data", type=click.Path(exists=True, file_okay=False), metavar="DIR", help="One more folder to look in."
)
@jobs_option
@limit_options
def check(baseline: str, limits: dict[str, str], update: bool, **options: Any) -> None:
    """Rerun a result file's tasks, and fail if they cost more.

    Exits with 1 past a limit, and with 2 if the data, a model or the cost rules have changed. Files are
    sought in the baseline's folder, then in the working directory.
    """
    from costsim.cli.progress import show_progress
    from costsim.experiments.check import check
    from costsim.report.terminal import printable

    with show_progress() as watcher:
        verdict = check(baseline, limits, update=update, watcher=watcher, **options)
    if update:
        click.echo(printable(f"Updated {baseline}. Against what it held before:"))
    click.echo(printable(str(verdict)))
    if not verdict and not update:
        raise click.exceptions.Exit(REGRESSION)
