"""`costsim automata`: the board's capacity, and its automata as ANML."""

from typing import Any

import click

from costsim.cli.options import check_destination, set_option
from costsim.errors import InputError

_board_option = click.option("--machine", metavar="MODEL", default="ap-d480", show_default=True, help="A board.")


@click.group()
def automata() -> None:
    """Look at the automata that apriori-ap runs."""


@automata.command()
@_board_option
@set_option
def capacity(machine: str, overrides: dict[str, str]) -> None:
    """Show the elements of a macro, and how many macros a board holds."""
    from costsim.automata.layout import layouts, macro_elements
    from costsim.machine.load import load_board
    from costsim.report.terminal import open_console, print_table

    columns = [
        (layout.longest, *macro_elements(width, layout.longest), layout.per_chip, layout.capacity)
        for width, layout in enumerate(layouts(load_board(machine, overrides)), 1)
    ]
    labels = ("longest set", "STEs in a macro", "counters in a macro", "macros on a chip", "macros on the board")
    rows = [[label, *(f"{number:,}" for number in numbers)] for label, *numbers in zip(labels, *columns, strict=True)]
    print_table(open_console(), [machine, "8-bit", "16-bit"], rows)


@automata.command()
@click.argument("itemsets", nargs=-1, required=True)
@click.option("-s", "--support", type=int, required=True, help="The count at which a macro reports.")
@click.option("--bits", type=click.Choice([8, 16]), default=8, show_default=True, help="The encoding of items.")
@click.option("--delayed/--immediate", default=True, help="When a macro reports.  [default: delayed]")
@click.option("--multi-entry/--plain", default=True, help="The kind of macro.  [default: multi-entry]")
@click.option("-o", "--output", metavar="FILE", default="-", help="Where to write.")
@_board_option
@set_option
def anml(
    itemsets: tuple[str, ...],
    support: int,
    bits: int,
    output: str,
    machine: str,
    overrides: dict[str, str],
    **kind: Any,
) -> None:
    """Write the macros that count ITEMSETS, as ANML.

    Each is a list of item codes, such as 0,2,5.
    """
    from costsim.automata.anml import to_anml
    from costsim.automata.layout import layouts
    from costsim.automata.macro import Design, build
    from costsim.automata.stream import threshold
    from costsim.files import atomic_write
    from costsim.machine.load import load_board

    check_destination(output, [machine])
    try:
        sets = [sorted(map(int, text.split(","))) for text in itemsets]
    except ValueError:
        raise InputError("write each itemset as whole numbers with commas between, such as 0,2,5") from None
    width, targets = bits // 8, threshold(support)
    longest = layouts(load_board(machine, overrides))[width - 1].longest
    text = to_anml(build(sets, Design(width, longest, **kind), targets))
    if output == "-":
        click.echo(text, nl=False)
    else:
        with atomic_write(output) as stream:
            stream.write(text)
    if targets.padding:
        click.echo(
            f"The counters reach {targets.low:,} × {targets.high:,}: "
            f"lead the stream with {targets.padding:,} more transaction(s) holding every item.",
            err=True,
        )
