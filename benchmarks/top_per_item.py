"""toppi against tfp on one thread, and against itself on two.

    python benchmarks/top_per_item.py retail.dat.gz

The data is loaded and the miners are compiled beforehand. The miners take turns, and each time is the least of several.
"""

import argparse
from functools import partial
from timeit import timeit

import costsim


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("-k", type=int, default=50)
    parser.add_argument("--repeats", type=int, default=9)
    arguments = parser.parse_args()
    data = costsim.load(arguments.data)
    specs = {"tfp": "tfp:", "toppi:layout=tables": "toppi:layout=tables,", "toppi": "toppi:"}
    counts = {
        (miner, jobs): partial(costsim.count, data, miner=f"{specs[miner]}k={arguments.k}", jobs=jobs)
        for miner, jobs in [*((miner, 1) for miner in specs), ("toppi", 2)]
    }
    sets = {case: count() for case, count in counts.items()}
    rounds = [{case: timeit(count, number=1) for case, count in counts.items()} for _ in range(arguments.repeats)]
    seconds = {case: min(times[case] for times in rounds) for case in counts}
    print("| miner | threads | sets listed | seconds |\n|---|--:|--:|--:|")
    for case in counts:
        print(f"| {case[0]} | {case[1]} | {sets[case]:,} | {seconds[case]:.3f} |")
    print(f"\ntoppi against tfp: {seconds['tfp', 1] / seconds['toppi', 1]:.2f}×")
    print(f"two threads against one: {seconds['toppi', 1] / seconds['toppi', 2]:.2f}×")


if __name__ == "__main__":
    main()
