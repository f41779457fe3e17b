"""reports/paper.yaml beside Figure 7 of the benchmarking paper. Writes reports/paper.md.

python reports/paper.py FOLDER      the folder holds BMS-POS-275k.dat.gz
"""

import sys
from itertools import combinations
from pathlib import Path

import allocated_tree
import numpy as np
from markdown_tables import FOLDER, table, write_report

import costsim
from costsim.experiments.config import read_config
from costsim.experiments.runner import Runner

SCALE = 515_597 / 275_000
MINERS = ["nonordfp-dense", "nonordfp-sparse", "td-fp-classic", "apriori", "eclat-cover", "eclat-diffset"]
DENSE, SPARSE, CLASSIC, APRIORI, COVER, DIFFSET = MINERS
COMPACT = "td-fp-compact"
# In millions. Demand reads are the figure's reads and writes less its writes; prefetches are its other reads.
FIGURE_7 = {
    "ticks": [13946, 9317, 23625, 24419, 39714, 15372],
    "uops": [6448, 4799, 4139, 17050, 21937, 12134],
    "bogus_uops": [1511, 1657, 2077, 5839, 30660, 10072],
    "loads": [1379, 1646, 1301, 5118, 4423, 3141],
    "stores": [524, 702, 648, 2569, 456, 344],
    "branches": [1346, 421, 478, 2118, 6991, 3719],
    "mispredicts": [34.9, 36.8, 40.1, 141.6, 1088.4, 321.3],
    "L1.read_misses": [172, 178, 250, 370, 360, 182],
    "L2.read_misses": [57.4, 32.7, 129.9, 76.1, 25.4, 25.3],
    "memory.demand_reads": [54.6, 19.3, 119.6, 61.4, 5.25, 4.70],
    "memory.prefetch_reads": [113.7, 20.7, 132.1, 84.6, 95.5, 108.0],
    "memory.writes": [79.6, 11.3, 68.8, 49.6, 6.8, 6.5],
    "bus.demand_ticks": [7948, 2244, 14536, 8240, 971, 901],
    "bus.prefetch_ticks": [1385, 214, 1035, 1079, 4454, 4724],
    "ticks.store_buffer": [3140, 1444, 886, 2820, 69, 67],
}
PAPER = {miner: {name: row[at] for name, row in FIGURE_7.items()} for at, miner in enumerate(MINERS)}
HALF_L2 = {"L2.size": "256KiB"}
WHAT_IFS = {
    f"{CLASSIC}, by levels": (CLASSIC, {"aggregate": "levels"}),
    f"{COMPACT}, by levels": (COMPACT, {"aggregate": "levels"}),
    "allocated nodes": (allocated_tree.MINER, {}),
    "allocated nodes, by levels": (allocated_tree.MINER, {"aggregate": "levels"}),
    f"{SPARSE}, half the L2": (SPARSE, HALF_L2),
    f"{CLASSIC}, half the L2": (CLASSIC, HALF_L2),
    "allocated nodes, half the L2": (allocated_tree.MINER, HALF_L2),
}


def over(first, second, name, other=None):
    return lambda runs: runs[first][name] / runs[second][other or name]


def margin(runs):
    return min(runs[miner]["ticks"] for miner in MINERS if miner != SPARSE) / runs[SPARSE]["ticks"]


# Each is a ratio, and the range that it should lie in.
FINDINGS = {
    "nonordfp-sparse wins: the next miner's ticks over its": (margin, 1, None),
    "td-fp-classic over nonordfp-sparse: ticks": (over(CLASSIC, SPARSE, "ticks"), 1.5, None),
    "td-fp-classic over nonordfp-sparse: demand reads": (over(CLASSIC, SPARSE, "memory.demand_reads"), 3, None),
    "td-fp-classic over nonordfp-sparse: uops": (over(CLASSIC, SPARSE, "uops"), None, 2),
    "eclat-cover: prefetches over demand reads": (
        over(COVER, COVER, "memory.prefetch_reads", "memory.demand_reads"),
        8,
        None,
    ),
    "td-fp-classic: prefetches over demand reads": (
        over(CLASSIC, CLASSIC, "memory.prefetch_reads", "memory.demand_reads"),
        None,
        3,
    ),
    "eclat-cover over nonordfp-sparse: mispredicts": (over(COVER, SPARSE, "mispredicts"), 5, None),
    "eclat-cover: bogus over useful uops": (over(COVER, COVER, "bogus_uops", "uops"), 0.5, 2),
}


def finding_rows(ours):
    for name, (ratio, low, high) in FINDINGS.items():
        wanted = " and ".join([f"over {low}"] * bool(low) + [f"under {high}"] * bool(high))
        shows = (low or 0) < ratio(ours) < (high or np.inf)
        yield [name, wanted, f"{ratio(PAPER):.2f}", f"{ratio(ours):.2f}", "yes" if shows else "**no**"]


def pair_rows(ours):
    for pair in combinations([miner for miner in MINERS if miner != COVER], 2):
        faster, slower = sorted(pair, key=lambda miner: PAPER[miner]["ticks"])
        theirs, here = (over(slower, faster, "ticks")(runs) for runs in (PAPER, ours))
        if theirs > 1.15:
            yield [f"{slower} over {faster}", f"{theirs:.2f}", f"{here:.2f}", "yes" if here > 1 else "**no**"]


def layout_row(name, run):
    cells = [run.counters["ticks"], run.phases["mine"]["ticks"], run.counters["uops"]]
    cells.append(run.counters["L1.read_misses"])
    return [name, *(f"{count / 1e6:,.0f}" for count in cells), f"{run.counters['memory.demand_reads'] / 1e6:.1f}"]


def main(folder):
    runs = {run.miner: run for run in Runner().run(read_config(FOLDER / "paper.yaml")[0].tasks(folder))}
    ours = {miner: run.counters for miner, run in runs.items()}
    rows = [
        [f"`{name}`", *(f"{ours[miner][name] * SCALE / 1e6:,.0f} / {PAPER[miner][name]:,.0f}" for miner in MINERS)]
        for name in FIGURE_7
    ]
    pairs = list(pair_rows(ours))
    layouts = [layout_row(miner, runs[miner]) for miner in (SPARSE, CLASSIC, COMPACT)]
    task = folder / runs[CLASSIC].dataset.name, runs[CLASSIC].support
    for name, (miner, overrides) in WHAT_IFS.items():
        layouts.append(layout_row(name, costsim.run(*task, miner, overrides=overrides)))
    write_report(
        "paper.md",
        "# The paper's task on pentium4",
        "Made by `python reports/paper.py FOLDER`, from `reports/paper.yaml`. The paper is Rácz, Bodon and\n"
        "Schmidt-Thieme, *On Benchmarking Frequent Itemset Mining Algorithms* (OSDM 2005). It mined BMS-POS (Blue "
        "Martini\n"
        "Software, KDD Cup 2000) at support 1,000; this is 275,000 of its 515,597 transactions at support 570.\n"
        "Its miners' source is not available, so these are other programs of the same shapes. Nothing was fitted.\n"
        "[Validation](../docs/validation.md#the-papers-findings) discusses the differences.",
        "## Figure 7",
        f"In millions: simulated × {SCALE:.3f} / measured in the paper. Its loads and stores include the stack's, "
        "and its\n"
        "L2 read misses include loads that wait for a line already on its way.",
        table(["", *MINERS], rows),
        "## Findings",
        table(["ratio", "expected", "paper", "here", "shows"], finding_rows(ours)),
        "## Ranking",
        f"The pairs whose ticks differ by over 15% in the paper, without {COVER}: "
        f"{sum(row[-1] == 'yes' for row in pairs)} of {len(pairs)} rank the same way.",
        table(["ticks", "paper", "here", "same"], pairs),
        "## Figure 1: node layout",
        "In millions, not scaled. The paper's classic layout stalls ten times as long as its compact one. Below the\n"
        "first three rows are trials of what its programs may have done otherwise. *By levels* is the option\n"
        "`aggregate=levels`. *Allocated nodes* ([allocated_tree.py](allocated_tree.py)) are 32 bytes, and are\n"
        "inserted by searching lists of siblings. Half the L2 is to this data as the whole was to the paper's.",
        table(["", "ticks", "of which mining", "uops", "L1 read misses", "demand reads"], layouts),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
