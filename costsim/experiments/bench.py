"""`costsim.bench`: an experiment that can be stopped and resumed."""

import os
from pathlib import Path

from costsim.errors import InputError
from costsim.experiments.config import read_config
from costsim.experiments.results import Results
from costsim.experiments.runner import Runner
from costsim.experiments.store import Store
from costsim.experiments.watcher import Watcher
from costsim.mining.limits import DEFAULT_MAX_PATTERNS

RESULTS_FILE = "results.json"


def bench(
    config: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    max_patterns: int = DEFAULT_MAX_PATTERNS,
    watcher: Watcher | None = None,
) -> Results:
    """Run a YAML experiment, and write `results.json` in the folder `output`.

    Runs that were finished there before are reused. Those that fail are listed in the result's `failures`.
    """
    experiment, folder = read_config(config)
    try:
        tasks = experiment.tasks(folder)
    except InputError as error:
        raise InputError(f"{os.fspath(config)}: {error}") from None
    if os.path.exists(output) and not os.path.isdir(output):
        raise InputError(f"{os.fspath(output)} is a file; the output of an experiment is a folder")
    results = Runner(jobs, scheduler, Store(Path(output, "runs")), watcher or Watcher(), max_patterns).run(tasks)
    results.save(Path(output, RESULTS_FILE))
    return results
