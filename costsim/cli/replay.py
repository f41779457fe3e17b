"""The `replay` command."""

import click

from costsim.cli.options import check_destination, json_option, set_option
from costsim.cli.tasks import write_results


@click.command()
@click.argument("trace")
@click.option("--machine", metavar="MODEL", default="cachegrind", show_default=True, help="A name or a YAML file.")
@set_option
@json_option
@click.option("--encoding", metavar="NAME", help="Of the trace.  [default: utf-8]")
def replay(trace: str, machine: str, overrides: dict[str, str], json_path: str | None, encoding: str | None) -> None:
    """Run a Valgrind Lackey or Dinero trace through a machine's caches."""
    from costsim.experiments.results import Results
    from costsim.replaying.replay import replay
    from costsim.report.comparison import print_comparison
    from costsim.report.terminal import open_console

    check_destination(json_path, [trace, machine])
    results = Results(runs=[replay(trace, machine, overrides, encoding=encoding)])
    write_results(results, json_path)
    if json_path != "-":
        print_comparison(open_console(), results)
