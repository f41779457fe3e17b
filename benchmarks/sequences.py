"""apriori-all against the PrefixSpan of PyPI.

    pip install prefixspan
    python benchmarks/sequences.py FOLDER

FOLDER holds SIGN.spmf.gz and LEVIATHAN.spmf.gz. Both sides start from loaded data, use one thread, and end with a
Python list of the sequences. costsim is compiled beforehand. Each time is the least of several.
"""

import argparse
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from timeit import repeat
from typing import Any

from prefixspan import PrefixSpan

import costsim

TASKS = [("SIGN", 365), ("SIGN", 146), ("LEVIATHAN", 584), ("LEVIATHAN", 175)]


def with_prefixspan(rows: Iterable[list[int]], support: int) -> list[Any]:
    return list(PrefixSpan(rows).frequent(support))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    print("| dataset | support | sequences | apriori-all (s) | prefixspan (s) | speed-up |\n|---|--:|--:|--:|--:|--:|")
    for name, support in TASKS:
        data = costsim.load(arguments.folder / f"{name}.spmf.gz")
        ours = partial(list, costsim.mine(data, support, "apriori-all"))
        theirs = partial(with_prefixspan, [[item for (item,) in history] for history in data], support)
        found = {sum(sequence, ()): count for sequence, count in ours()}
        if found != {tuple(items): count for count, items in theirs()}:
            raise SystemExit(f"the sequences of {name} at support {support} differ")
        quick, slow = (min(repeat(mine, number=1, repeat=arguments.repeats)) for mine in (ours, theirs))
        print(f"| {name} | {support} | {len(found):,} | {quick:.3f} | {slow:.3f} | {slow / quick:.1f}× |", flush=True)


if __name__ == "__main__":
    main()
