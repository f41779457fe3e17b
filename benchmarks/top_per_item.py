"""toppi against tfp on one thread, and against itself on two.

    python benchmarks/top_per_item.py retail.dat.gz

The data is loaded and the miners are compiled beforehand. Each time is the least of several.
"""

import argparse
from functools import partial
from timeit import repeat

import costsim


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("-k", type=int, default=50)
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    data, seconds = costsim.load(arguments.data), {}
    print("| miner | threads | sets listed | seconds |\n|---|--:|--:|--:|")
    for miner, jobs in [("tfp", 1), ("toppi", 1), ("toppi", 2)]:
        count = partial(costsim.count, data, miner=f"{miner}:k={arguments.k}", jobs=jobs)
        sets = count()
        seconds[miner, jobs] = min(repeat(count, number=1, repeat=arguments.repeats))
        print(f"| {miner} | {jobs} | {sets:,} | {seconds[miner, jobs]:.3f} |", flush=True)
    print(f"\ntoppi against tfp: {seconds['tfp', 1] / seconds['toppi', 1]:.2f}×")
    print(f"two threads against one: {seconds['toppi', 1] / seconds['toppi', 2]:.2f}×")


if __name__ == "__main__":
    main()
