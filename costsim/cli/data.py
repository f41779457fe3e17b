"""The commands that provide data, and the flags that say how to read it."""

import functools
from collections.abc import Callable
from dataclasses import fields
from typing import Any

import click

from costsim.data import catalog
from costsim.data.options import FORMATS, Options

_READ_FLAGS = [
    click.option("--format", type=click.Choice(FORMATS), help="The layout of DATA, where it is in doubt."),
    click.option("--encoding", metavar="NAME", help="The encoding of DATA.  [default: utf-8]"),
    click.option("--separator", metavar="CHAR", help="What separates a table's cells: a character, or 'tab'."),
    click.option("--header/--no-header", default=None, help="Whether a table starts with its columns' names."),
    click.option("--key", metavar="COLUMN", multiple=True, help="A column that identifies a transaction. Repeatable."),
    click.option("--item", metavar="COLUMN", help="The column of items in a long table."),
    click.option("--split", metavar="TEXT", help="What separates the items within one cell."),
    click.option(
        "--time", metavar="COLUMN", help="Read a long table as sequences in this order; --key is the customer."
    ),
    click.option(
        "--time-format", metavar="PATTERN", help="How times are written, as in %d/%m/%Y.  [default: ISO 8601]"
    ),
]


def data_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the reading flags. The command gets them as `read_options`, for `load(path, **read_options)`."""

    @functools.wraps(command)
    def gather(*args: Any, **kwargs: Any) -> Any:
        read_options = {field.name: kwargs.pop(field.name) for field in fields(Options)}
        return command(*args, read_options=read_options, **kwargs)

    for flag in reversed(_READ_FLAGS):
        flag(gather)
    return gather


@click.command(context_settings={"show_default": True})
@click.option("-o", "--output", metavar="FILE", default="-", help="Where to write; .gz, .bz2 and .xz compress.")
@click.option(
    "-n", "--transactions", "--customers", "count", default=100_000, help="How many transactions or customers."
)
@click.option("--length", type=float, help="The mean length of a transaction.  [default: 10]")
@click.option("--pattern-length", type=float, help="The mean length of the itemsets they are made of.  [default: 4]")
@click.option("--items", type=int, help="How many items to choose from.  [default: 1000; for sequences 10000]")
@click.option("--patterns", type=int, help="How many such itemsets.  [default: 2000; for sequences 25000]")
@click.option("--preset", metavar="DS1..DS4", help="Write sequences, as SPMF text, with that preset's four means.")
@click.option("--visits", type=float, help="Sequences: the mean number of a customer's transactions.")
@click.option("--sequence-length", type=float, help="Sequences: the mean length of those that customers follow.")
@click.option("--sequences", type=int, help="Sequences: how many there are to follow.  [default: 5000]")
@click.option("--seed", default=0, help="The same seed gives the same file on any computer.")
def generate(output: str, count: int, **options: Any) -> None:
    """Write synthetic baskets or sequences, in the style of IBM Quest."""
    from costsim.data.generate import generate
    from costsim.data.generate_sequences import generate_sequences
    from costsim.data.text import suffixes
    from costsim.data.write import write_numbers

    shape = {name: value for name, value in options.items() if value is not None}
    if shape.keys() & {"preset", "visits", "sequence_length", "sequences"} or suffixes(output)[0] == ".spmf":
        data, unit = generate_sequences(customers=count, **shape), "customers"
    else:
        data, unit = generate(count, **shape), "transactions"
    write_numbers(data, output)
    click.echo(
        f"{data.name}: {data.transactions:,} {unit}, {len(data.labels):,} items, "
        f"mean length {len(data.items) / data.transactions:.2f}",
        err=True,
    )


@click.command(context_settings={"show_default": True})
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("-o", "--output", metavar="DIR", default=".", help="The folder to download into.")
@click.option("--mirror", metavar="URL", default=catalog.REPOSITORY, help="Where to download from.")
def datasets(names: tuple[str, ...], output: str, mirror: str) -> None:
    """List the FIMI repository's datasets, or download some."""
    if not names:
        _list_datasets()
    for entry in [catalog.find(name) for name in names]:
        click.echo(f"{entry.file}: {entry.transactions:,} transactions. Credit: {entry.credit}", err=True)
        click.echo(catalog.download(entry, output, mirror))


def _list_datasets() -> None:
    from rich.console import Console
    from rich.table import Column, Table

    table = Table("name", Column("transactions", justify="right"), "credit", box=None, pad_edge=False)
    for name, entry in catalog.CATALOG.items():
        table.add_row(name, f"{entry.transactions:,}", entry.credit)
    Console().print(table)
    click.echo(f"`costsim datasets NAME` downloads one from {catalog.REPOSITORY}", err=True)
