"""The commands that mine at native speed and list the miners."""

from typing import Any

import click

from costsim.cli.data import data_options
from costsim.cli.options import check_destination, limit_options
from costsim.errors import InputError


@click.command()
@click.argument("data")
@click.option("-s", "--support", required=True, help="A count (570), a percentage (0.5%) or a fraction (0.005).")
@click.option("-m", "--miner", help="NAME, NAME:option=value,... or FILE.py:name.  [default: lcm]")
@click.option("--target", type=click.Choice(["all", "closed", "maximal"]), default="all", show_default=True)
@click.option("-o", "--output", metavar="FILE", help="Where to write; .gz, .bz2 and .xz compress.")
@click.option(
    "--output-format",
    type=click.Choice(["fimi", "csv", "jsonl"]),
    help="[default: the suffix of FILE if it is one of these, or else fimi]",
)
@click.option("--count", is_flag=True, help="Print only how many patterns there are.")
@limit_options
@data_options
def mine(
    data: str,
    support: str,
    miner: str | None,
    target: str,
    output: str | None,
    output_format: str | None,
    count: bool,
    read_options: dict[str, Any],
    **limits: int,
) -> None:
    """Write the frequent itemsets of DATA (a file, or - for standard input), without simulating."""
    import costsim
    from costsim.data.text import counted
    from costsim.mining.registry import DEFAULT_MINER, find_miner
    from costsim.report.terminal import printable

    if count and (output is not None or output_format):
        raise InputError("--count writes no patterns: leave out -o and --output-format")
    choice = find_miner(miner or DEFAULT_MINER)
    choice.require_target(target)
    check_destination(output, [data, str(choice.source_file or "")])
    dataset = costsim.load(data, **read_options)
    patterns = costsim.mine(dataset, support, choice, target=target, **limits)
    sizes = f"{counted(dataset.transactions, 'transaction')}, {counted(len(dataset.labels), 'item')}"
    click.echo(printable("; ".join([f"{dataset.name}: {sizes}", *dataset.notes])), err=True)
    found = patterns.count() if count else patterns.write(output or "-", output_format)
    if count:
        click.echo(found)
    kind = "frequent" if target == "all" else target
    click.echo(f"{counted(found, kind + ' itemset')} at support {patterns.support:,}", err=True)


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
            formatter.write_dl(
                [
                    (f"{key}={choice.options[key]}", f"{option.help} [{option.describe()}]".strip())
                    for key, option in choice.miner.declared_options().items()
                ]
            )
    click.echo(formatter.getvalue(), nl=False)
