"""What `run`, `sweep` and `measure` share: the flags that name a task, and its plan."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from costsim.cli.data import data_options
from costsim.cli.options import check_destination, jobs_option, json_option, limit_options, set_option

if TYPE_CHECKING:
    from costsim.experiments.plan import Task
    from costsim.experiments.results import Results
    from costsim.experiments.runner import Runner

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


def task_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for flag in reversed(_TASK_FLAGS):
        command = flag(command)
    return command


@contextmanager
def planned(
    data: str,
    support: str | None,
    miners: tuple[str, ...],
    machines: tuple[str, ...],
    overrides: dict[str, str],
    target: str,
    json_path: str | None,
    read_options: dict[str, Any],
    vary: dict[str, str] | None = None,
    **running: Any,
) -> Iterator[tuple["Runner", list["Task"]]]:
    """The tasks that the flags ask for, and a runner that shows its progress until the block ends."""
    from costsim.cli.progress import show_progress
    from costsim.experiments.api import plan_sweep
    from costsim.experiments.plan import Data, Grid, miner_file
    from costsim.experiments.runner import Runner
    from costsim.machine.load import DEFAULT_MACHINE
    from costsim.mining.registry import DEFAULT_MINER

    check_destination(json_path, [data, *machines, *map(miner_file, miners)])
    with show_progress() as watcher:
        loaded = Data.read(data, read_options)
        for note in loaded.dataset.notes:
            watcher.note(f"{data}: {note}")
        grid = Grid(overrides, vary or {})
        tasks = plan_sweep(loaded, support, miners or DEFAULT_MINER, machines or DEFAULT_MACHINE, grid, target)
        yield Runner(watcher=watcher, **running), tasks


def write_results(results: "Results", json_path: str | None) -> None:
    if json_path == "-":
        click.echo(results.to_json(), nl=False)
    elif json_path:
        results.save(json_path)
