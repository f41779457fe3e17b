"""The difference between two result files, in the terminal."""

from collections.abc import Sequence

from rich.console import Console

from costsim.errors import InputError
from costsim.experiments.differences import Change, Diff, RunDiff
from costsim.machine.documents import suggest
from costsim.report.terminal import print_table, say


def print_diff(console: Console, diff: Diff, counter: str, top: int) -> None:
    """Each counter that changed, and the `top` lines, arrays and phases (0: all) by `counter`."""
    known = dict.fromkeys(name for pair in diff.pairs for name in {**pair.old.counters, **pair.new.counters})
    if known and counter not in known:
        raise InputError(f"there is no counter {counter!r}; {suggest(counter, known)}")
    for pair in diff.pairs:
        _print_pair(console, pair, counter, top)
    for side, runs in (("old", diff.removed), ("new", diff.added)):
        for run in runs:
            say(console, f"Only in the {side} file: {run.title} ({run.task})")


def _print_pair(console: Console, pair: RunDiff, counter: str, top: int) -> None:
    old, new = pair.old, pair.new
    say(console, " → ".join(dict.fromkeys(f"{run.title} ({run.task})" for run in (old, new))), "bold")
    notes = pair.obstacles
    if old.code != new.code:
        notes.append("the code differs")
    if pair.answers_differ:
        notes.append("the patterns differ")
    if notes:
        say(console, f"Note: {'; '.join(notes)}.")
    if not pair.counters:
        say(console, "No counter changed.\n")
        return
    rows = [[c.name, f"{c.old:,}", f"{c.new:,}", f"{c.growth:+,}", c.percent] for c in pair.counters]
    print_table(console, ["counter", "old", "new", "change", "%"], rows)
    for name, changes in (("line", pair.lines), ("array", pair.arrays), ("phase", pair.phases)):
        _print_changes(console, f"{counter} by {name}", changes(counter), top)


def _print_changes(console: Console, title: str, changes: Sequence[Change], top: int) -> None:
    if 0 < top < len(changes):
        rest = changes[top:]
        others = Change(f"{len(rest):,} more", sum(c.old for c in rest), sum(c.new for c in rest))
        changes = [*changes[:top], others]
    if changes:
        print_table(console, [title, "change", "%"], [[c.name, f"{c.growth:+,}", c.percent] for c in changes])
