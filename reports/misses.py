"""L1 misses under the `cachegrind` model, beside Cachegrind's for the C twins. Writes reports/misses.md."""

import tempfile
from pathlib import Path

import cachegrind
import kernels
from markdown_tables import table, write_report

import costsim

TARGET = 0.03


def their_misses(path, kernel):
    """Those of the twin's own functions, from Cachegrind's output file."""
    events, counted, total = [], False, 0
    for line in path.read_text().splitlines():
        if line.startswith("events:"):
            events = line.split()
        elif line.startswith("fn="):
            counted = line[3:].partition(".")[0] in (kernel, "quicksort")
        elif counted and line[:1].isdigit():
            total += sum(
                int(count) for event, count in zip(events, line.split(), strict=False) if event in ("D1mr", "D1mw")
            )
    return total


def main():
    machine, rows, errors = costsim.load_machine("cachegrind"), [], []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cachegrind.build_twins(folder)
        for case in kernels.cases(1 << 21):
            cachegrind.run_twin(case, folder, cachegrind.command(machine, str(folder / "counts")))
            theirs = their_misses(folder / "counts", case.kernel.__name__)
            counters = costsim.profile(case.kernel, *case.arguments(), machine=machine).counters
            ours = counters["L1.read_misses"] + counters["L1.write_misses"]
            errors.append(abs(ours / theirs - 1))
            rows.append([case.name, f"{ours:,}", f"{theirs:,}", f"{ours / theirs - 1:+.2%}"])
    write_report(
        "misses.md",
        "# L1 misses against Cachegrind",
        "Made by `PYTHONPATH=benchmarks python reports/misses.py`: `profile` under the `cachegrind` model, and "
        "Cachegrind on each kernel's twin\n"
        "in C at -O2, both from cold caches. The twins also touch their stack, which kernels do not have.",
        f"{sum(error <= TARGET for error in errors)} of {len(errors)} cases are within the target of {TARGET:.0%}; "
        f"the worst is {max(errors):.1%} out.",
        table(["kernel", "costsim", "Cachegrind", "error"], rows),
    )


if __name__ == "__main__":
    main()
