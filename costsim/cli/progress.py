"""Progress on standard error: live on a terminal, a line for each execution elsewhere."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from rich.progress import Progress, SpinnerColumn, TaskID, TextColumn, TimeElapsedColumn

from costsim.experiments.watcher import Watcher
from costsim.report.terminal import open_console, printable, say


class _Display(Watcher):
    def __init__(self, live: Progress) -> None:
        self._live = live
        self._rows: dict[int, TaskID] = {}
        self._finished = self._executions = 0

    def planned(self, runs: int, reused: int, executions: int) -> None:
        self._executions = executions
        if reused:
            self.note(f"{reused:,} of {runs:,} runs were finished before.")
        if 0 < executions < runs - reused:
            self.note(f"{runs - reused:,} runs take {executions:,} execution{'s' * (executions > 1)}.")

    def advanced(self, execution: int, title: str, stage: str, uops: int) -> None:
        text = printable(f"{stage} {title}" + (f": {uops / 1e6:,.0f} M uops" if uops else ""))
        if execution not in self._rows:
            self._rows[execution] = self._live.add_task(text, total=None)
        self._live.update(self._rows[execution], description=text)

    def finished(self, execution: int, title: str, error: str | None) -> None:
        self._finished += 1
        if execution in self._rows:
            self._live.remove_task(self._rows.pop(execution))
        if self._executions > 1:
            self.note(f"[{self._finished}/{self._executions}] {title}{' failed' if error else ''}")

    def note(self, text: str) -> None:
        say(self._live.console, text, "dim")


@contextmanager
def show_progress() -> Iterator[Watcher]:
    console = open_console(stderr=True)
    columns = SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    live = Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)
    with live if console.is_terminal else nullcontext():
        yield _Display(live)
