"""`costsim.check`: rerun the tasks of a baseline, and judge what they cost now."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from costsim.errors import InputError
from costsim.experiments.config import DatasetEntry
from costsim.experiments.differences import RunDiff
from costsim.experiments.plan import Data, Entrant, Grid, Task, miner_file, plan
from costsim.experiments.results import DatasetRecord, Results, Run, read_results
from costsim.experiments.runner import Runner
from costsim.experiments.verdict import Verdict, parse_limits, require_comparable
from costsim.experiments.watcher import Watcher
from costsim.machine.documents import validate
from costsim.machine.load import MachineSpec, machine_names, to_document
from costsim.mining.limits import DEFAULT_MAX_PATTERNS
from costsim.profiling import COST_RULES


def check(
    baseline: str | os.PathLike[str],
    limits: Mapping[str, object] | None = None,
    *,
    data: str | os.PathLike[str] | None = None,
    update: bool = False,
    jobs: int | None = None,
    max_patterns: int = DEFAULT_MAX_PATTERNS,
    watcher: Watcher | None = None,
) -> Verdict:
    """Rerun a result file's tasks. The verdict is false if a counter grew past its limit (ticks, 1%).

    Files are sought in the baseline's folder, the working directory and the folder `data`. Raises
    InputError if the data, a model or the cost rules differ, unless `update` rewrites the baseline.
    """
    old = read_results(baseline)
    if not old.runs:
        raise InputError(f"{os.fspath(baseline)} holds no runs to check")
    parsed = parse_limits(limits, list(dict.fromkeys(name for run in old for name in run.counters)))
    finder = _Finder([Path(baseline).parent, Path(), *([Path(data)] if data else [])])
    tasks = [finder.task(run) for run in old]
    if not update:
        for run, task in zip(old, tasks, strict=True):
            now = dict(task.setup) | {"model": to_document(task.machine), "cost_rules": COST_RULES}
            require_comparable(RunDiff(run, run.model_copy(update=now)), "record it again with --update")
    new = Runner(jobs, watcher=watcher or Watcher(), max_patterns=max_patterns).run(tasks)
    if update:
        Results(runs=new.runs, failures=old.failures).save(baseline)
    return Verdict([RunDiff(*runs) for runs in zip(old, new, strict=True)], parsed)


class _Finder:
    """Finds what a run names, in the first of `folders` that has it."""

    def __init__(self, folders: list[Path]) -> None:
        self._folders = list(dict.fromkeys(folders))
        self._entrant = cache(Entrant.find)
        self._datasets: dict[str, Data] = {}

    def task(self, run: Run) -> Task:
        if run.support is None:
            raise InputError(f"{run.miner} is a kernel, not a miner: check it in Python with costsim.gate")
        file = miner_file(run.miner)
        entrant = self._entrant(run.miner, self._folder_of(file, "miner") if file else Path())
        if (key := run.dataset.model_dump_json()) not in self._datasets:
            self._datasets[key] = self._data(run.dataset)
        settings = dict(run.overrides)
        if "support" in settings:
            settings["support"] = run.support_given or run.support
        machine: MachineSpec = run.machine
        folder = Path()
        if run.model_inline and run.model:
            machine = run.model
        elif run.machine not in machine_names():
            folder = self._folder_of(run.machine, "model")
        support, target = run.support_given or run.support, run.target or "all"
        (task,) = plan(self._datasets[key], [support], [entrant], [machine], Grid(settings), target, folder)
        overrides: dict[str, Any] = task.setup.overrides
        point = {path: overrides.get(path, value) for path, value in run.point.items()}
        return replace(task, setup=task.setup.model_copy(update={"point": point}))

    def _data(self, record: DatasetRecord) -> Data:
        if record.generate is not None:
            return validate(DatasetEntry, {"generate": record.generate}, "the baseline").load(Path())
        if record.name == "-":
            raise InputError("the baseline's data came from standard input; record it again from a file")
        # Data often lives elsewhere on another computer, so its bare name is tried too.
        name = record.name
        if not any(os.path.exists(folder / os.path.expanduser(name)) for folder in self._folders):
            name = os.path.basename(name)
        entry = validate(DatasetEntry, {**(record.read or {}), "path": name}, "the baseline")
        found = entry.load(self._folder_of(name, "data"))
        return replace(found, record=found.record.model_copy(update={"name": record.name}))

    def _folder_of(self, path: str, what: str) -> Path:
        for folder in self._folders:
            if os.path.exists(folder / os.path.expanduser(path)):
                return folder
        places = " or ".join(str(folder.absolute()) for folder in self._folders)
        raise InputError(f"cannot find the {what} file {path} in {places}; name its folder with --data")
