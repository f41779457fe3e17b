"""How long `costsim report` takes on 1,000 runs, in each format. The target is 10 seconds.

    python benchmarks/report_speed.py

Four miners are simulated once. Their runs, with all their lines and sources, are copied over a grid of 250 points.
"""

import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

import costsim
from costsim.report.formats import FORMATS

TARGET = 10
MINERS = ["apriori", "eclat-cover", "nonordfp-sparse", "lcm"]
COMMAND = [sys.executable, "-c", "from costsim.cli import main; main()", "report"]


def thousand_runs() -> costsim.Results:
    data = costsim.generate(transactions=5000, length=10, pattern_length=4)
    simulated, runs = costsim.sweep(data, "0.5%", MINERS), []
    for size, latency in product(range(10), range(1, 26)):
        point = {"L2.size": 1 << (16 + size), "memory.latency": 20 * latency}
        for rank, run in enumerate(simulated, 1):
            seconds = run.seconds * (1 + rank * latency / (1 + size))
            runs.append(run.model_copy(update={"point": point, "overrides": point, "seconds": seconds}))
    return costsim.Results(runs=runs)


def main() -> None:
    slowest = 0.0
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder, "results.json")
        thousand_runs().save(results)
        print(f"1,000 runs in {results.stat().st_size / 1e6:.0f} MB\n\n| format | seconds | MB |\n|---|--:|--:|")
        for format in FORMATS:
            output, start = Path(folder, f"report.{format}"), time.perf_counter()
            subprocess.run([*COMMAND, results, "-o", output], check=True, capture_output=True)
            seconds = time.perf_counter() - start
            slowest = max(slowest, seconds)
            print(f"| {format} | {seconds:.1f} | {output.stat().st_size / 1e6:.1f} |", flush=True)
    sys.exit(slowest > TARGET)


if __name__ == "__main__":
    main()
