"""Carrying out tasks: sharing executions, reusing finished runs, and checking that the miners agree."""

from collections import defaultdict
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from costsim.data.dataset import Dataset
from costsim.errors import CostsimError
from costsim.experiments.batch import Batch, Cost, Outcome, attempt, cpu_of, explain, share_key
from costsim.experiments.plan import Task, miner_file
from costsim.experiments.results import Failure, Results, Run
from costsim.experiments.store import Store
from costsim.experiments.watcher import Watcher
from costsim.mining.limits import DEFAULT_MAX_PATTERNS, chosen_memory_limit
from costsim.mining.workers import check_workers
from costsim.profiling import code_hash

Share = tuple[Batch, list[int]]  # an execution, and the numbers of the tasks that it serves


@dataclass(frozen=True)
class Runner:
    """Where and how tasks run. With a `store`, finished runs are kept and a failure stops no other."""

    jobs: int | None = None
    scheduler: str | None = None
    store: Store | None = None
    watcher: Watcher = field(default_factory=Watcher)
    max_patterns: int = DEFAULT_MAX_PATTERNS

    def __post_init__(self) -> None:
        check_workers(self.jobs, self.scheduler)

    def run(self, tasks: Sequence[Task]) -> Results:
        ends: dict[int, Run | Failure] = {}
        shares = self._share(tasks, ends)
        self.watcher.planned(len(tasks), sum(isinstance(end, Run) for end in ends.values()), len(shares))
        with closing(self._execute(tasks, shares)) as outcomes:
            for index, outcome in outcomes:
                batch, numbers = shares[index]
                for number in numbers:
                    task = tasks[number]
                    if isinstance(outcome, Exception):
                        ends[number] = self._fail(task, outcome)
                        continue
                    ends[number] = run = _run_of(task, outcome[batch.machines.index(task.machine)])
                    if self.store:
                        self.store.keep(task, batch, run)
                error = explain(outcome) if isinstance(outcome, Exception) else None
                self.watcher.finished(index, batch.title, error)
        self._cross_check(tasks, ends)
        ordered = [ends[number] for number in range(len(tasks))]
        return Results(
            runs=[end for end in ordered if isinstance(end, Run)],
            failures=[end for end in ordered if isinstance(end, Failure)],
        )

    def _share(self, tasks: Sequence[Task], ends: dict[int, Run | Failure]) -> list[Share]:
        """Group the tasks that are left to do. The others get their ends."""
        jobs = defaultdict(list)
        for number, task in enumerate(tasks):
            jobs[_question(task), id(task.entrant.choice.miner), repr(task.options)].append(number)
        shares = []
        for numbers in jobs.values():
            first = tasks[numbers[0]]
            batch = Batch.of(first, self.max_patterns, chosen_memory_limit())
            if self.store:
                try:
                    _, job = batch.job(first.dataset)
                    batch = replace(batch, code=code_hash(job.kernel, job.args, cpu_of(first.machine)))
                except CostsimError as error:
                    ends |= {number: self._fail(tasks[number], error) for number in numbers}
                    continue
            groups = defaultdict(list)
            for number in numbers:
                task = tasks[number]
                if cost := self.store and self.store.find(task, batch):
                    ends[number] = _run_of(task, cost)
                else:
                    groups[share_key(task.machine)].append(number)
            for group in groups.values():
                machines = tuple(dict.fromkeys(tasks[number].machine for number in group))
                labels = " and ".join(dict.fromkeys(tasks[number].setup.machine for number in group))
                title = f"{first.setup.miner} on {labels}" if len(group) > 1 else tasks[group[0]].setup.title
                shares.append((replace(batch, machines=machines, title=title), group))
        return shares

    def _execute(self, tasks: Sequence[Task], shares: list[Share]) -> Generator[tuple[int, Outcome]]:
        firsts = [tasks[numbers[0]] for _, numbers in shares]
        work = [(batch, task.dataset) for (batch, _), task in zip(shares, firsts, strict=True)]
        specs = [task.entrant.spec for task in firsts]
        # Only a miner with a name can be found by another process. An experiment is shielded from crashes.
        if not work or None in specs or (not self.store and (len(work) == 1 or self.jobs == 1)):
            return self._execute_here(work)
        work = [(replace(batch, miner=spec or ""), data) for (batch, data), spec in zip(work, specs, strict=True)]
        if self.scheduler:
            from costsim.experiments.cluster import run_on_cluster

            return run_on_cluster(work, self.scheduler, self.watcher)
        from loky import cpu_count

        from costsim.experiments.workers import run_locally

        return run_locally(work, self.jobs or cpu_count(), self.watcher)

    def _execute_here(self, work: list[tuple[Batch, Dataset]]) -> Generator[tuple[int, Outcome]]:
        for index, (batch, dataset) in enumerate(work):
            yield index, attempt(batch, dataset, partial(self.watcher.advanced, index, batch.title))

    def _fail(self, task: Task, error: Exception) -> Failure:
        if not self.store:
            raise error
        message = explain(error)
        if (file := task.entrant.choice.source_file) and (typed := miner_file(task.setup.miner)):
            for folder in (file.resolve().parent, file.parent):
                message = message.replace(str(folder / file.name), typed)
            message = message.replace(str(file.resolve().parent), str(Path(typed).parent))
        return Failure(**dict(task.setup), error=message)

    def _cross_check(self, tasks: Sequence[Task], ends: dict[int, Run | Failure]) -> None:
        """Miners that answer one question differently are not compared. A clear majority stands."""
        questions: dict[Any, dict[Any, list[int]]] = defaultdict(lambda: defaultdict(list))
        for number, end in sorted(ends.items()):
            if isinstance(end, Run):
                questions[_question(tasks[number])][end.checksum, *end.result.values()].append(number)
        for answers in questions.values():
            if len(answers) == 1:
                continue
            sides = [[ends[number] for number in numbers] for numbers in answers.values()]
            error = CostsimError(_disagreement([[run for run in side if isinstance(run, Run)] for side in sides]))
            votes = [len({end.miner for end in side}) for side in sides]
            for numbers, count in zip(answers.values(), votes, strict=True):
                if 2 * count <= sum(votes):
                    ends |= {number: self._fail(tasks[number], error) for number in numbers}


def _question(task: Task) -> tuple[Any, ...]:
    choice = replace(task.entrant.choice, options=task.options)
    return task.dataset.sha256, task.setup.support, task.setup.target, choice.question()


def _run_of(task: Task, cost: Cost) -> Run:
    return Run(**dict(task.setup), **cost, model_inline=task.model_inline or None)


def _disagreement(sides: list[list[Run]]) -> str:
    answers = "; ".join(
        f"{side[0].title} found {side[0].result['patterns']:,} (sum of supports "
        f"{side[0].result['sum_support']:,}, checksum {side[0].checksum})"
        for side in sides
    )
    return (
        f"the miners disagree on the patterns of {sides[0][0].task}, so their costs cannot be compared: "
        f"{answers}. `costsim mine` lists each one's patterns"
    )
