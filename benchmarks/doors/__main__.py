"""Time every command and public call, on a small input, a large one and one ten times that.

python benchmarks/doors > reports/doors.md
python benchmarks/doors --warm load replay       # only those doors, with your own compile cache
"""

import contextlib
import inspect
import shutil
import tempfile
from pathlib import Path

import click
from catalogue import DOORS, Door
from inputs import support
from process import Cost, enter

import costsim
from costsim.cli import main as commands

SMALL, LARGE, TENFOLD = 0.02, 1, 10
NOISE = Cost(0.15, 10)
IN_KERNELS = {"attach_board", "kernel", "memory_limit", "plain_python", "popcount", "select", "trailing_zeros"}
HEAD = f"""# Time and memory through every door

Made by `python benchmarks/doors`, which defines the inputs. Each figure is from one run in a new process. Commands are
timed whole, and Python calls without imports. A first run marked * had an empty compile cache; the others had what the
rows above left. The other columns are warm. Growth is that from the large input to the tenfold one, beyond the small
one's cost and taking the large one's as at least {NOISE.seconds} s and {NOISE.megabytes} MB more."""


def check_complete() -> None:
    texts = [door.text for doors in DOORS.values() for door in doors]
    calls = {name for name in costsim.__all__ if inspect.isfunction(getattr(costsim, name))} - IN_KERNELS
    missing = {name for name in calls if not any(f"costsim.{name}(" in text for text in texts)}
    missing |= commands.commands.keys() - {text.split()[0] for text in texts}
    if missing:
        raise click.ClickException(f"no door for {', '.join(sorted(missing))}")


def cells(door: Door, cache: Path | None) -> list[str]:
    own = Path(tempfile.mkdtemp(dir=".")).resolve() if cache and door.cold else cache
    first = f"{enter(door, SMALL, own).seconds:.1f}" + "*" * (own != cache)
    if own != cache:
        shutil.copytree(own, cache, dirs_exist_ok=True)
    if not door.scales:
        small = enter(door, SMALL, cache)
        return [first, f"{small.seconds:.2f}", "", "", f"{small.megabytes:,.0f}", "", ""]
    small, large, tenfold = costs = [enter(door, scale, cache) for scale in (SMALL, LARGE, TENFOLD)]
    growths = [max(c - a, 0) / max(b - a, least) for a, b, c, least in zip(small, large, tenfold, NOISE, strict=True)]
    return [first, *(f"{c.seconds:.2f}" for c in costs), f"{tenfold.megabytes:,.0f}", *(f"{g:.0f}×" for g in growths)]


@click.command(help=__doc__)
@click.argument("words", nargs=-1)
@click.option("--warm", is_flag=True, help="Use your own compile cache.")
@click.option("--inputs", type=click.Path(exists=True, file_okay=False), help="A folder in which to keep the inputs.")
def main(words: tuple[str, ...], warm: bool, inputs: str | None) -> None:
    check_complete()
    print(HEAD)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(inputs or folder):
        for title, doors in DOORS.items():
            doors = [door for door in doors if not words or any(word in f"{title} {door.text}" for word in words)]
            if doors:
                print(f"\n## {title}\n")
                print("| door | first, s | small | large | tenfold | peak, MB | growth in time | in memory |")
                print("|---|" + "--:|" * 7)
            for door in doors:
                try:
                    row = cells(door, None if warm else Path(folder, "cache"))
                except RuntimeError as error:
                    row = [f"failed: {error}"]
                text = door.text.replace("{{", "{").replace("}}", "}").replace("{support}", support(LARGE))
                print(f"| `{text}` | {' | '.join(row)} |", flush=True)


main()
