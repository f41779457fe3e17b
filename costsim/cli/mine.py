"""The commands that mine at native speed and list the miners."""

import logging
from dataclasses import replace
from functools import partial
from typing import Any

import click

from costsim.cli.data import data_options
from costsim.cli.options import check_destination, limit_options
from costsim.errors import InputError


@click.command()
@click.argument("data")
@click.option(
    "-s", "--support", help="A count (570), a percentage (0.5%) or a fraction (0.005). toppi and tfp default to 2."
)
@click.option("-m", "--miner", help="NAME, NAME:option=value,... or FILE.py:name.  [default: lcm]")
@click.option("--target", type=click.Choice(["all", "closed", "maximal"]), default="all", show_default=True)
@click.option("-o", "--output", metavar="FILE", help="Where to write; .gz, .bz2 and .xz compress.")
@click.option(
    "--output-format",
    type=click.Choice(["fimi", "csv", "jsonl"]),
    help="[default: the suffix of FILE if it is one of these, or else fimi]",
)
@click.option("--count", is_flag=True, help="Print only how many patterns there are.")
@click.option("--accuracy", is_flag=True, help="For dpa's vote: mine exactly too, and give recall and false positives.")
@click.option(
    "-j", "--jobs", type=click.IntRange(1), metavar="N", help="Threads for toppi, tfp and dpa.  [default: all cores]"
)
@click.option("--scheduler", metavar="ADDRESS", help="Run dpa's partitions on the Dask cluster there.")
@limit_options
@data_options
def mine(
    data: str,
    support: str | None,
    miner: str | None,
    target: str,
    output: str | None,
    output_format: str | None,
    count: bool,
    accuracy: bool,
    read_options: dict[str, Any],
    **options: Any,
) -> None:
    """Write the frequent patterns of DATA (a file, or - for standard input), without simulating."""
    import costsim
    from costsim.data.text import counted
    from costsim.mining.registry import DEFAULT_MINER, find_miner
    from costsim.report.terminal import printable

    if count and (output is not None or output_format):
        raise InputError("--count writes no patterns: leave out -o and --output-format")
    choice = find_miner(miner or DEFAULT_MINER)
    choice.require_target(target)
    choice.support_or_default(support)
    if options["scheduler"]:
        logging.disable(logging.ERROR)  # Dask logs tracebacks for faults that get a message of their own
    check_destination(output, [data, str(choice.source_file or "")])
    dataset = costsim.load(data, **read_options)
    patterns = costsim.mine(dataset, support, choice, target=target, **options)
    patterns = replace(patterns, note=partial(click.echo, err=True))
    score = patterns.accuracy() if accuracy else None
    unit = "customer" if choice.kind == "sequences" else "transaction"
    sizes = f"{counted(dataset.transactions, unit)}, {counted(len(dataset.labels), 'item')}"
    click.echo(printable("; ".join([f"{dataset.name}: {sizes}", *dataset.notes])), err=True)
    found = patterns.count() if count else patterns.write(output or "-", output_format)
    if count:
        click.echo(found)
    kind = "frequent" if target == "all" else target
    noun = {"itemsets": f"{kind} itemset", "sequences": f"{kind} sequence", "per-item": "listed set"}[choice.kind]
    caveat = " (approximate: by vote, with supports that may be too low)" if patterns.approximate else ""
    click.echo(f"{counted(found, noun)} at support {patterns.support:,}{caveat}", err=True)
    if score:
        click.echo(
            f"recall {score.recall:.1%} ({score.correct:,} of {score.exact:,}); "
            f"false positives {score.false_positives:.1%} ({score.reported - score.correct:,} of {score.reported:,})",
            err=True,
        )


@click.command()
@click.argument("names", nargs=-1, metavar="[MINER]...")
def miners(names: tuple[str, ...]) -> None:
    """List the miners with their targets and options, or only those named."""
    from costsim.mining.registry import find_miner, miner_names

    formatter = click.HelpFormatter(max_width=120)
    for name in names or miner_names():
        try:
            choice = find_miner(name)
        except InputError as error:
            if names:
                raise
            click.echo(error, err=True)  # one broken package must not hide the other miners
            continue
        with formatter.section(choice.name):
            formatter.write_text(f"{choice.miner.summary} (targets: {', '.join(choice.miner.targets)})".strip())
            rows = [
                (f"{key}={choice.options[key]}", f"{option.help} [{option.describe()}]".strip())
                for key, option in choice.miner.declared_options().items()
            ]
            if rows:
                formatter.write_dl(rows)
    click.echo(formatter.getvalue(), nl=False)
