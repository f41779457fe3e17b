"""Reading a file and counting its frequent itemsets: costsim's default miner against pyfim.

    pip install pyfim
    python benchmarks/native_mining.py FOLDER

FOLDER holds the datasets named below, as NAME.dat.gz. Both sides start from the compressed file, in a
process that has already compiled the miner. Each time is the least of several, in turns.
"""

import argparse
import gzip
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import fim

import costsim

SUPPORTS = {
    "BMS-POS-275k": 150,
    "BMS-WebView-1": 36,
    "chess": 1500,
    "connect": 52000,
    "mushroom": 500,
    "pumsb": 36785,
    "retail": 5,
    "T10I4D100K": 5,
}


def count_with_pyfim(algorithm: Callable[..., Any], path: Path, support: int) -> int:
    with gzip.open(path) as file:
        transactions = [line.split() for line in file]  # quicker than converting to ints, which pyfim hashes too
    transactions.append([])  # or it omits the sets that are in every transaction
    return int(sum(algorithm(transactions, supp=-support, report="#").values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    counters = [costsim.count, partial(count_with_pyfim, fim.eclat), partial(count_with_pyfim, fim.fpgrowth)]
    costsim.count([[1]], 1)

    print("| dataset | support | itemsets | costsim (s) | eclat (s) | fpgrowth (s) | speed-up |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    ratios = []
    for name, support in SUPPORTS.items():
        best, answers = [float("inf")] * len(counters), set()
        for _ in range(arguments.repeats):
            for i, counter in enumerate(counters):
                start = time.perf_counter()
                answers.add(counter(arguments.folder / f"{name}.dat.gz", support))
                best[i] = min(best[i], time.perf_counter() - start)
        if len(answers) > 1:
            raise SystemExit(f"the counts for {name} differ: {sorted(answers)}")
        ratios.append(min(best[1:]) / best[0])
        times = " | ".join(f"{seconds:.3f}" for seconds in best)
        print(f"| {name} | {support:,} | {answers.pop():,} | {times} | {ratios[-1]:.2f}× |", flush=True)
    print(f"\nGeometric mean against the faster of the two: {statistics.geometric_mean(ratios):.2f}×")


if __name__ == "__main__":
    main()
