"""Working with `perf stat`: reading what it saved, and switching it on for a kernel alone."""

import csv
import json
import os
import re
import stat
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from costsim.data.text import read_chunks, suffixes
from costsim.errors import InputError

_ALIASES = {"cpu-cycles": "cycles", "branch-instructions": "branches"}
_EVENTS = ["cycles", "instructions", "branches", "branch-misses", "cache-misses", "cache-references"]
_EVENTS += ["L1-dcache-loads", "L1-dcache-load-misses", "LLC-loads", "LLC-load-misses", "task-clock"]
_KNOWN = {event.lower(): event for event in _EVENTS} | _ALIASES
_COUNT = r"<not [a-z]+>|\d[\d,.'’\u202f\u00a0]*(?: \d{3})*(?:[.,]\d+)?"
_PLAIN = re.compile(rf"\s*(?:(\d+\.\d{{9}})\s+)?(\S*CPU\d+\s+|S\d+\S*\s+\d+\s+)?({_COUNT})\s+(?:(msec|ns)\s+)?(\S+)")
_DECIMAL = r"[0-9]+([.,][0-9]+)?"
_SHARE = re.compile(r"\(\s*(\d+[.,]\d+)%\)\s*$")


class Row(NamedTuple):
    when: str  # the interval and the CPU, where perf reports them apart
    event: str  # as perf wrote it
    value: float | None  # already scaled to the whole run
    share: float  # the percentage of the run for which it was counted


def read_perf_stat(path: str) -> tuple[dict[str, int], list[str]]:
    """The counts of one run, in plain, CSV or JSON form, and notes on them. `task-clock` is in nanoseconds."""
    rows: dict[str, dict[str, dict[str, Row]]] = defaultdict(lambda: defaultdict(dict))
    for row in _rows("".join(read_chunks(path, None, suffixes(path)[1]))):
        core, event = _split(row.event)
        if event and rows[event][row.when].setdefault(core, row) is not row:
            raise InputError(f"{path} counts {event} twice: keep one run of perf stat in a file, and one mode")
    if not rows:
        raise InputError(f"{path} holds no counts from perf stat: save them with `perf stat -o FILE`")
    counts, notes = {}, []
    for event, parts in rows.items():
        counted = [[row for row in cores.values() if row.value is not None] for cores in parts.values()]
        if not any(counted):
            notes.append(f"perf did not count {event}")
            continue
        # Each kind of core is scaled to the whole run, so they are averaged by their shares and never added.
        counts[event] = round(sum(_mean(cores) for cores in counted if cores))
        if (share := min(sum(row.share for row in cores) for cores in counted)) < 99:
            notes.append(f"{event} was counted for as little as {share:.0f}% of the time, and is an estimate")
    return counts, notes


def _mean(rows: list[Row]) -> float:
    shares = [row.share or 0.001 for row in rows]
    return sum((row.value or 0) * share for row, share in zip(rows, shares, strict=True)) / sum(shares)


def _split(name: str) -> tuple[str, str | None]:
    """`cpu_core/cycles/u` and `cycles:u` as the kind of core and the event, if it is one that costsim knows."""
    core, event = name.split("/")[:2] if "/" in name else ("", name)
    return core, _KNOWN.get(event.partition(":")[0].lower())


def _rows(text: str) -> Iterator[Row]:
    for line in text.splitlines():
        if row := _json_row(line) if line.lstrip().startswith("{") else _csv_row(line) or _plain_row(line):
            yield row


def _row(when: str, event: str, count: str, unit: str | None, share: str) -> Row:
    number = None if count.startswith("<") else float(count) * (1e6 if unit == "msec" else 1)
    return Row(when, event, number, float(share.replace(",", ".") or 100))


def _json_row(line: str) -> Row | None:
    try:
        row = json.loads(line)
        when = repr([row.get(key) for key in ("interval", "cpu", "core", "socket", "thread")])
        return _row(when, row["event"], str(row["counter-value"]), row.get("unit"), str(row.get("pcnt-running", "")))
    except KeyError:
        return None  # a derived metric
    except ValueError:
        raise InputError(f"this is not a line of `perf stat --json`: {line[:80]!r}") from None


def _csv_row(line: str) -> Row | None:
    for separator in ";\t|,":
        fields = [field.strip() for field in next(csv.reader([line], delimiter=separator), [])]
        at = next((at for at, field in enumerate(fields) if at >= 2 and " " not in field and _split(field)[1]), None)
        if at is None or line.lstrip().startswith(("#", "Performance")):
            continue
        # After the event come its variance if it was repeated, its running time and its share.
        share = "".join([field for field in fields[at + 1 :] if not field.endswith("%")][1:2])
        if not re.fullmatch(rf"(<not [a-z]+>|{_DECIMAL}) ({_DECIMAL})?", f"{fields[at - 2]} {share}"):
            raise InputError(f"cannot read the numbers in {line[:80]!r}: give the file as perf stat wrote it")
        return _row(repr(fields[: at - 2]), fields[at], fields[at - 2].replace(",", "."), fields[at - 1], share)
    return None


def _plain_row(line: str) -> Row | None:
    if not (match := _PLAIN.match(line)):
        return None
    interval, cpu, count, unit, event = match.groups()
    if not count.startswith("<"):
        # Marks vary with the locale, but only milliseconds have decimals, and always two.
        count = str(int(re.sub(r"\D", "", count)) / (100 if re.search(r"[.,]\d\d$", count) else 1))
    share = _SHARE.search(line)
    return _row(f"{interval} {cpu}", event, count, unit, share[1] if share else "")


class PerfControl:
    """A meter that switches a `perf stat --delay=-1 --control=fifo:CONTROL,ACK` on and off."""

    def __init__(self, fifos: str) -> None:
        control, comma, acknowledge = fifos.removeprefix("fifo:").partition(",")
        if not comma:
            raise InputError("--perf-control takes the two FIFOs that perf has, as CONTROL,ACK")
        try:
            self._control = os.open(control, os.O_WRONLY | os.O_NONBLOCK)
            self._acknowledge = os.open(acknowledge, os.O_RDONLY | os.O_NONBLOCK)
        except OSError as error:
            raise InputError(f"no perf is listening on {error.filename}: {error.strerror}") from None
        if not all(stat.S_ISFIFO(os.fstat(fifo).st_mode) for fifo in (self._control, self._acknowledge)):
            raise InputError(f"--perf-control: {control} and {acknowledge} must be FIFOs; make them with mkfifo")
        os.set_blocking(self._acknowledge, True)

    def _send(self, command: bytes) -> None:
        os.write(self._control, command)
        os.read(self._acknowledge, 16)

    def start(self) -> None:
        self._send(b"enable\n")

    def stop(self) -> None:
        self._send(b"disable\n")
