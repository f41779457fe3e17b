"""Finished runs, kept in a folder by a hash of all that decides them."""

import hashlib
import json
from functools import cache
from importlib.resources import files
from pathlib import Path

from costsim.errors import InputError
from costsim.experiments.batch import Batch, Cost
from costsim.experiments.parcel import Parcel
from costsim.experiments.plan import Task
from costsim.experiments.results import Run, Setup, read_results
from costsim.machine.load import to_document


class Store:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._texts: dict[Path | None, str] = {None: ""}
        folder.mkdir(parents=True, exist_ok=True)

    def find(self, task: Task, batch: Batch) -> Cost | None:
        try:
            (run,) = read_results(self._path(task, batch)).runs
        except (InputError, ValueError):  # absent or damaged, so it is run again
            return None
        return {name: value for name, value in run if name not in {*Setup.model_fields, "model_inline"}}

    def keep(self, task: Task, batch: Batch, run: Run) -> None:
        run.save(self._path(task, batch))

    def _path(self, task: Task, batch: Batch) -> Path:
        # A run quotes its source, so the text counts as well as the code.
        file = task.entrant.choice.source_file
        if file not in self._texts and file is not None:
            self._texts[file] = _digest(repr(Parcel.pack(file).files).encode())
        parts = [
            [task.dataset.sha256, batch.support, batch.target],
            [batch.code, batch.options, batch.cost_rules, self._texts[file], _own_text()],
            to_document(task.machine),
        ]
        return self._folder / f"{_digest(json.dumps(parts).encode())}.json"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


@cache
def _own_text() -> str:
    """A hash of the parts of costsim that a run quotes or is simulated by."""
    packages = ("costsim.automata", "costsim.miners", "costsim.mining", "costsim.sim", "costsim.trace")
    paths = [path for package in packages for path in sorted(Path(str(files(package))).rglob("*.py"))]
    return _digest(b"\0".join(path.read_bytes() for path in paths))
