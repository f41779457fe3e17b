"""The `report` command."""

import click

from costsim.cli.options import check_destination, pairs_option


@click.command()
@click.argument("results_path", metavar="RESULTS.json")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="A page (.html), figures (.pdf, .svg, .png), the full profile (.csv, .md, .tex) or lines (.callgrind).",
)
@click.option("--figure", metavar="NAME", help="A figure, a kind of figure, or `all`.")
@click.option("--list", "listing", is_flag=True, help="List the figures that the results allow.")
@pairs_option("--where", metavar="PATH=VALUE", help="Only some runs, as in miner=lcm or L2.size=1MiB. Repeatable.")
def report(results_path: str, output: str | None, figure: str | None, listing: bool, where: dict[str, str]) -> None:
    """Turn a result file into a page, figures or tables.

    Without -o, print the full profile and explain the gaps.
    """
    if figure and not output:
        raise click.UsageError("--figure needs a file: add -o FILE.pdf, .svg, .png or .html.")
    if listing and output:
        raise click.UsageError("Give --list or -o, not both.")
    from costsim.experiments.results import read_results
    from costsim.report.comparison import print_explanations, print_failures, print_profile
    from costsim.report.formats import chosen_runs, write_report
    from costsim.report.terminal import open_console, say

    check_destination(output, [results_path])
    results = read_results(results_path)
    console, errors = open_console(), open_console(stderr=True)
    if output:
        note = write_report(results, output, figure, where)
        say(errors, f"Wrote {output}" + f" ({note}; --list names them, and --figure chooses)" * bool(note))
    elif listing:
        from costsim.report.figures import charts

        for chart in charts(chosen_runs(results, where)):
            say(console, f"{chart.name:<18}{chart.title}")
    else:
        runs = chosen_runs(results, where)
        print_profile(console, runs)
        print_explanations(console, runs)
    print_failures(errors, results.failures)
