"""One execution of a miner, serving every machine that can share it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from costsim import profiling
from costsim.automata.costing import with_board
from costsim.automata.layout import layouts
from costsim.automata.link import link_to
from costsim.automata.session import Session
from costsim.data.dataset import Dataset
from costsim.errors import CostsimError, InputError, shortage
from costsim.experiments.plan import Task
from costsim.machine.board import Board
from costsim.machine.load import Model, to_document
from costsim.machine.schema import Machine
from costsim.mining.job import Job, make_job
from costsim.mining.registry import MinerChoice, find_miner
from costsim.profiling import COST_RULES, Profile, code_hash, profile_many
from costsim.trace.arena import memory_limit

Progress = Callable[[str, int], None]
Cost = dict[str, Any]  # the fields that a Run adds to its Setup


@dataclass(frozen=True)
class Batch:
    """All that a worker needs but the data. `code` is the hash that it should find, if that is known."""

    title: str
    miner: str | MinerChoice
    options: dict[str, Any]
    support: int
    target: str
    max_patterns: int
    memory_limit: int | None
    machines: tuple[Model, ...] = ()
    code: str | None = None
    cost_rules: int = COST_RULES

    @classmethod
    def of(cls, task: Task, max_patterns: int, memory: int | None) -> "Batch":
        setup = task.setup
        assert setup.support and setup.target
        title = f"{setup.miner} on {setup.machine}"
        return cls(title, task.entrant.choice, task.options, setup.support, setup.target, max_patterns, memory)

    def job(self, dataset: Dataset, session: Session | None = None) -> tuple[MinerChoice, Job]:
        """With a `session`, the job drives that board and not the default one."""
        choice = find_miner(self.miner) if isinstance(self.miner, str) else self.miner
        choice = replace(choice, options=self.options)
        # Off a network, arrays may be unaligned or read-only, which would be compiled and costed differently.
        items = np.require(dataset.items, requirements=["A", "W", "O"])
        dataset = replace(dataset, items=items, starts=np.require(dataset.starts, requirements=["A", "W", "O"]))
        bound = replace(choice, miner=replace(choice.miner, attach=partial(link_to, session))) if session else choice
        return choice, make_job(bound, dataset, self.support, self.target, max_patterns=self.max_patterns)


def cpu_of(model: Model) -> Machine:
    return model.host if isinstance(model, Board) else model


def share_key(model: Model) -> Hashable:
    """Equal for the models that one execution can serve."""
    if isinstance(model, Board):  # its layout steers the host's work; its times do not
        return profiling.share_key(model.host), layouts(model)
    return profiling.share_key(model)


Outcome = list[Cost] | Exception
_verified: set[str] = set()


def attempt(batch: Batch, dataset: Dataset, progress: Progress | None = None) -> Outcome:
    """The cost on each of the batch's machines, or what went wrong."""
    try:
        with memory_limit(batch.memory_limit):
            return _execute(batch, dataset, progress)
    except Exception as error:
        return error


def attempt_remotely(batch: Batch, dataset: Dataset, progress: Progress | None = None) -> Outcome:
    """As `attempt`, with an error of a class that any process can unpickle."""
    outcome = attempt(batch, dataset, progress)
    if not isinstance(outcome, Exception):
        return outcome
    kind = next((kind for kind in type(outcome).__mro__ if kind in CostsimError.__subclasses__()), CostsimError)
    return kind(explain(outcome))


def explain(error: Exception) -> str:
    return str(error) if isinstance(error, CostsimError) else shortage(error) or f"{type(error).__name__}: {error}"


def _execute(batch: Batch, dataset: Dataset, progress: Progress | None) -> list[Cost]:
    first = batch.machines[0]
    session = Session(layouts(first), batch.options) if isinstance(first, Board) else None
    choice, job = batch.job(dataset, session)
    code = code_hash(job.kernel, job.args, cpu_of(first))
    if batch.code not in (None, code) or batch.cost_rules != COST_RULES:
        raise InputError(
            "the worker has other code than was planned: the miner was edited meanwhile, or the worker has "
            "another version of costsim. Run the command again, with the same version everywhere"
        )
    if (version := f"{code} {batch.options}") not in _verified:
        choice.verify()
        _verified.add(version)
    cpus = list(map(cpu_of, batch.machines))
    costs = []
    for model, profile in zip(batch.machines, profile_many(job.kernel, job.args, cpus, progress), strict=True):
        whole = with_board(profile, model, session.tally) if session and isinstance(model, Board) else profile
        answer = {"result": job.summary(profile.value), "checksum": f"{job.checksum(profile.value):016x}"}
        costs.append(cost_of(whole, code) | answer | {"options": batch.options, "model": to_document(model)})
    return costs


def cost_of(profile: Profile, code: str) -> Cost:
    return {
        "counters": profile.counters,
        "seconds": profile.seconds,
        "code": code,
        "cost_rules": COST_RULES,
        "model": to_document(profile.machine),
        "phases": profile.phases,
        "arrays": profile.arrays,
        "lines": [vars(line) for line in profile.lines],
        "sources": profile.sources,
    }
