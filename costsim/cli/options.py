"""Flags that several commands share."""

import functools
import os
from collections.abc import Callable, Iterable
from typing import Any

import click

from costsim.errors import InputError
from costsim.machine.units import parse_count, parse_size

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _as_mapping(ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for pair in pairs:
        name, _, value = (part.strip() for part in pair.partition("="))
        if not name or not value:
            raise click.BadParameter(f"write {param.metavar}, not {pair!r}")
        if name in settings:
            raise click.BadParameter(f"{name} is given twice")
        settings[name] = value
    return settings


def pairs_option(*names: str, metavar: str, help: str, required: bool = False) -> Decorator:
    """A repeatable `NAME=VALUE` flag, which the command gets as a dict."""
    return click.option(*names, metavar=metavar, help=help, required=required, multiple=True, callback=_as_mapping)


def top_option(default: int) -> Decorator:
    help = "How many lines or arrays to list; 0 lists all."
    return click.option("--top", type=click.IntRange(0), metavar="N", default=default, show_default=True, help=help)


set_option = pairs_option(
    "--set", "overrides", metavar="PATH=VALUE", help="Change a parameter, as in L2.size=1MiB. Repeatable."
)
jobs_option = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1),
    metavar="N",
    help="How many processes.  [default: one for each core]",
)
json_option = click.option(
    "--json", "json_path", metavar="FILE", help="Write a result file; with -, in place of the tables."
)


def limit_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the limits. The command runs within the one on memory, and gets `max_patterns` if it is given."""

    @click.option("--max-patterns", type=parse_count, metavar="N", help="Refuse a task with more.  [default: 2^32]")
    @click.option(
        "--memory-limit",
        type=parse_size,
        metavar="SIZE",
        help="For each run's arrays.  [default: 3/4 of memory]",
    )
    @functools.wraps(command)
    def within_limits(max_patterns: int | None, memory_limit: int | None, **kwargs: Any) -> Any:
        from costsim.trace import arena

        with arena.memory_limit(memory_limit):
            return command(**kwargs, **({} if max_patterns is None else {"max_patterns": max_patterns}))

    return within_limits


def check_destination(path: str | None, inputs: Iterable[str | None]) -> None:
    """Refuse now, not after a long run, an output file that cannot be written or that is an input."""
    if path in (None, "-"):
        return
    folder = os.path.dirname(path) or "."
    if not path or os.path.isdir(path):
        raise InputError(f"{path!r} is a folder; give the name of a file")
    if not os.path.isdir(folder):
        raise InputError(f"cannot write {path}: there is no folder {folder}")
    if not os.access(path if os.path.exists(path) else folder, os.W_OK):
        raise InputError(f"cannot write {path}: permission denied")
    for source in inputs:
        if source and os.path.isfile(source) and os.path.isfile(path) and os.path.samefile(source, path):
            raise InputError(f"{path} is an input of this command; write to another file")
