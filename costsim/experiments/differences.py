"""What changed between two result files, by counter, line, array and phase."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from costsim.experiments.results import Line, Results, Run, read_results

ResultsSource = Results | Run | str | os.PathLike[str]
_IDENTITY = ("overrides", "machine", "miner", "support", "dataset", "target", "point")


@dataclass(frozen=True)
class Change:
    name: str
    old: int
    new: int

    @property
    def growth(self) -> int:
        return self.new - self.old

    @property
    def percent(self) -> str:
        return f"{self.growth / self.old:+.2%}" if self.old else "new"


@dataclass(frozen=True)
class RunDiff:
    """Two runs side by side. Each breakdown lists what changed in one counter, the largest change first."""

    old: Run
    new: Run

    @property
    def counters(self) -> list[Change]:
        return _changes(self.old.counters, self.new.counters)

    def arrays(self, counter: str = "ticks") -> list[Change]:
        return _breakdown(self.old.arrays, self.new.arrays, counter)

    def phases(self, counter: str = "ticks") -> list[Change]:
        return _breakdown(self.old.phases, self.new.phases, counter)

    def lines(self, counter: str = "ticks") -> list[Change]:
        moved = dict(_line_moves(self.old, self.new))
        now = {(line.kernel, line.line): _name(line) for line in self.new.lines}
        old = {}
        for line in self.old.lines:
            number = moved.get((line.kernel, line.line))
            if number is None:
                old[_name(line) + " (removed)"] = line.counters
            else:
                renumbered = line.model_copy(update={"line": number})
                old[now.get((line.kernel, number), _name(renumbered))] = line.counters
        return _breakdown(old, {_name(line): line.counters for line in self.new.lines}, counter)

    @property
    def answers_differ(self) -> bool:
        return (self.old.result, self.old.checksum) != (self.new.result, self.new.checksum)

    @property
    def obstacles(self) -> list[str]:
        """What differs besides the code, so that a change of cost says nothing about the code."""
        old, new = self.old, self.new
        found = []
        if old.dataset.sha256 != new.dataset.sha256:
            found.append(f"the data differ ({new.dataset.name})")
        if (old.support, old.target) != (new.support, new.target):
            found.append(f"the task differs ({old.target} at {old.support}, now {new.target} at {new.support})")
        if changes := list(_model_changes("", old.model or {}, new.model or {})):
            more = f" and {len(changes) - 3} more" if len(changes) > 3 else ""
            found.append(f"the model differs ({', '.join(changes[:3])}{more})")
        if old.cost_rules != new.cost_rules:
            found.append(f"the cost rules differ (version {old.cost_rules}, now {new.cost_rules})")
        return found


@dataclass(frozen=True)
class Diff:
    pairs: list[RunDiff]
    removed: list[Run]
    added: list[Run]


def diff(old: ResultsSource, new: ResultsSource) -> Diff:
    """Pair the runs of two results or result files: equal setups first, then the only ones that are alike."""
    before, after = dict(enumerate(_runs(old))), dict(enumerate(_runs(new)))
    pairs = {}
    for ignored in [(), *((field,) for field in _IDENTITY), _IDENTITY]:
        ours, theirs = _group(before, ignored), _group(after, ignored)
        for key, indices in ours.items():
            if not ignored or len(indices) == len(theirs[key]) == 1:
                for one, other in zip(indices, theirs[key], strict=False):
                    pairs[one] = RunDiff(before.pop(one), after.pop(other))
    return Diff([pairs[index] for index in sorted(pairs)], list(before.values()), list(after.values()))


def _runs(source: ResultsSource) -> list[Run]:
    if isinstance(source, Run):
        return [source]
    return source.runs if isinstance(source, Results) else read_results(source).runs


def _group(runs: Mapping[int, Run], ignored: tuple[str, ...]) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for index, run in runs.items():
        fields = {field: getattr(run, field) for field in _IDENTITY} | {
            "dataset": run.dataset.sha256,
            "overrides": sorted(run.overrides.items()),
            "point": sorted(run.point.items()),
        }
        groups[repr([value for field, value in fields.items() if field not in ignored])].append(index)
    return groups


def _changes(old: Mapping[str, int], new: Mapping[str, int]) -> list[Change]:
    changes = (Change(name, old.get(name, 0), new.get(name, 0)) for name in {**old, **new})
    return [change for change in changes if change.growth]


def _breakdown(
    old: Mapping[str, Mapping[str, int]], new: Mapping[str, Mapping[str, int]], counter: str
) -> list[Change]:
    before, after = ({name: part.get(counter, 0) for name, part in side.items()} for side in (old, new))
    return sorted(_changes(before, after), key=lambda change: -abs(change.growth))


def _name(line: Line) -> str:
    return f"{line.file}:{line.line} in {line.kernel}\n{line.text}"


def _texts(run: Run) -> dict[str, dict[int, str]]:
    """Each kernel's lines by number."""
    texts: dict[str, dict[int, str]] = defaultdict(dict)
    for kernel, (first, source) in run.sources.items():
        texts[kernel] = {number: text.strip() for number, text in enumerate(source, first)}
    for line in run.lines:
        texts[line.kernel].setdefault(line.line, line.text)
    return texts


def _line_moves(old: Run, new: Run) -> Iterator[tuple[tuple[str, int], int]]:
    """The new number of each old line that is still in its kernel. Context tells equal lines apart."""
    current = _texts(new)
    for kernel, before in _texts(old).items():
        after = current[kernel]
        ours, theirs = list(before), list(after)
        matcher = SequenceMatcher(None, list(before.values()), list(after.values()), autojunk=False)
        for start, other_start, size in matcher.get_matching_blocks():
            for offset in range(size):
                yield (kernel, ours[start + offset]), theirs[other_start + offset]
                del before[ours[start + offset]], after[theirs[other_start + offset]]
        for number, text in before.items():
            if (moved := next((place for place in after if after[place] == text), None)) is not None:
                yield (kernel, number), moved
                del after[moved]


def _model_changes(path: str, old: Any, new: Any) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            if key not in ("name", "description"):
                yield from _model_changes(f"{path}.{key}".lstrip("."), old.get(key), new.get(key))
    elif old is None or new is None:
        yield f"{path} {'added' if old is None else 'removed'}"
    elif old != new:
        yield f"{path} {old} → {new}"
