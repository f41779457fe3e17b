"""Whether runs have grown past their limits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from costsim.errors import InputError
from costsim.experiments.differences import Change, RunDiff
from costsim.machine.documents import suggest
from costsim.machine.units import COUNTS, SIZES, split_quantity

DEFAULT_LIMITS = {"ticks": "1%"}
LINES_SHOWN = 5


@dataclass(frozen=True)
class Limit:
    """How much a counter may grow: by a percentage of the baseline, or by an amount."""

    counter: str
    text: str
    amount: Fraction
    relative: bool

    @classmethod
    def parse(cls, counter: str, value: object) -> "Limit":
        number, unit = split_quantity(value) or (Fraction(-1), "")
        scale = (SIZES if counter.endswith("bytes") else COUNTS).get(unit.lower())
        if number < 0 or (unit != "%" and (scale is None or (number * scale).denominator != 1)):
            raise InputError(
                f"the limit on {counter} must be a percentage, such as 1%, or a whole amount, not {value!r}"
            )
        return cls(counter, str(value), number * (scale or Fraction(1, 100)), unit == "%")

    def allows(self, change: Change) -> bool:
        return change.growth <= self.amount * (change.old if self.relative else 1)


def parse_limits(limits: Mapping[str, object] | None, counters: Sequence[str]) -> list[Limit]:
    for counter in limits or {}:
        if counter not in counters:
            raise InputError(f"the baseline has no counter {counter!r}; {suggest(counter, counters)}")
    return [Limit.parse(counter, value) for counter, value in (limits or DEFAULT_LIMITS).items()]


@dataclass(frozen=True)
class Verdict:
    """Each baseline run beside its rerun. As text, it names the lines that grew."""

    pairs: list[RunDiff]
    limits: list[Limit]

    @property
    def passed(self) -> bool:
        return not any(self._judge(pair)[0] for pair in self.pairs)

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        report = []
        for pair in self.pairs:
            failed, details = self._judge(pair)
            report += [f"{'FAIL' if failed else 'ok  '} {pair.new.title} ({pair.new.task})", *details]
        return "\n".join(report)

    def _judge(self, pair: RunDiff) -> tuple[bool, list[str]]:
        old, new = pair.old, pair.new
        failed = pair.answers_differ
        details = [f"     the patterns differ: {old.result}, now {new.result}"] if failed else []
        for limit in self.limits:
            if limit.counter not in old.counters:
                continue
            change = Change(limit.counter, old.counters[limit.counter], new.counters.get(limit.counter, 0))
            growth = f"{change.old:,} → {change.new:,} ({change.percent})" if change.growth else "unchanged"
            details.append(f"     {limit.counter} {growth}, limit {limit.text}")
            if not limit.allows(change):
                failed = True
                grown = [line for line in pair.lines(limit.counter) if line.growth > 0]
                details += [
                    f"     {line.growth:>+15,}  " + line.name.replace("\n", ": ") for line in grown[:LINES_SHOWN]
                ]
        return failed, details


def require_comparable(pair: RunDiff, remedy: str) -> None:
    if obstacles := pair.obstacles:
        raise InputError(
            f"{pair.old.title} cannot be compared with its baseline: {'; '.join(obstacles)}. If that is meant, {remedy}"
        )
