"""Simulated pointer chases beside published measurements. Writes reports/latency.md."""

import numpy as np
from markdown_tables import FOLDER, table, write_report

import costsim
from costsim.machine.units import format_size
from costsim.native.microbenchmarks import chase

TARGET = 0.15
KIB, MIB = 1 << 10, 1 << 20
SIZES = [4 * KIB, 16 * KIB, 64 * KIB, 128 * KIB, 256 * KIB, 512 * KIB, MIB, 2 * MIB, 4 * MIB, 16 * MIB, 128 * MIB]
# Cycles for each dependent load, in random order at a stride of 64 bytes; and the size that stands for each level.
RANDOM = {
    "pentium4-2.8": ([2, 18, 18, 19, 19, 45, 260, 313, 341, 365], [4 * KIB, 128 * KIB, 16 * MIB]),
    "athlon-xp-1.8": ([None, 3, 3, 20, 20, 198, 199, 211, 216, 223], [16 * KIB, 128 * KIB, 16 * MIB]),
    "athlon64-2.0": ([None, 3, 3, 13, 17, 18, 142, 142, 147, 151], [16 * KIB, 256 * KIB, 16 * MIB]),
    "core-i7-3930k": ([None, 4, 12, 12, 12, 42, 44, 45, 53, 260, 281], [16 * KIB, 128 * KIB, 2 * MIB, 128 * MIB]),
    "xeon-sandy-bridge-ep": ([None, 4, 12, 12, 15, 43, 45, 45, 51, 87, 267], [16 * KIB, 128 * KIB, 2 * MIB, 128 * MIB]),
    "epyc-7j13": ([None, 4.0, 12.0, 12.0, 12.0, 13.6, 38.8, 42.7], [16 * KIB, 128 * KIB, 2 * MIB]),
}
STRIDES = [8, 16, 32, 64, 128, 256, 1024, 4096]
FORWARD = {
    "pentium4-2.8": [11, 21, 40, 80, 299, 294, 321, 358],
    "athlon-xp-1.8": [18, 38, 71, 158, 212, 215, 221, 220],
    "athlon64-2.0": [7, 12, 26, 47, 102, 104, 114, 155],
    "core-i7-3930k": [5, 10, 16, 28, 75, 182, 202, 238],
}


def ticks_per_load(name, size, order, warm):
    """Of the second pass, or of the first if that is not to be `warm`."""
    successors = np.zeros(size // 4, np.int32)
    successors[order] = np.roll(order, -1)
    steps = max(len(order), 1 << 14) if warm else len(order)
    machine = FOLDER / "measured" / f"{name}.yaml"
    ticks = [
        costsim.profile(chase, successors, int(order[0]), count, machine=machine).counters["ticks"]
        for count in (warm * steps, (warm + 1) * steps)
    ]
    return (ticks[1] - ticks[0]) / steps


def cell(ours, theirs):
    return f"{ours:.1f} / {theirs} ({ours / theirs - 1:+.0%})"


def main():
    random_rows, errors = [], []
    for row, size in enumerate(SIZES):
        order = np.argsort(np.random.PCG64(size).random_raw(size // 64)) * 16
        cells = []
        for name, (measured, levels) in RANDOM.items():
            theirs = measured[row] if row < len(measured) else None
            ours = ticks_per_load(name, size, order, warm=True) if theirs else 0
            cells.append(("**{}**" if size in levels else "{}").format(cell(ours, theirs)) if theirs else "")
            errors += [abs(ours / theirs - 1)] if size in levels else []
        random_rows.append([format_size(size), *cells])
    forward_rows = []
    for column, stride in enumerate(STRIDES):
        order = np.arange(0, 4 * MIB, stride) // 4
        cells = [cell(ticks_per_load(name, 4 * MIB, order, False), row[column]) for name, row in FORWARD.items()]
        forward_rows.append([f"{stride} B", *cells])
    write_report(
        "latency.md",
        "# Pointer chases against measured ones",
        "Made by `python reports/latency.py`. Each cell is ticks for a dependent load: simulated / measured (error).\n"
        "The measurements are InstLatx64's, and uarch-bench's for the EPYC; their runs vary by 10 to 15% in memory.\n"
        "The models are in `reports/measured`. They take their latencies from the same sources, so this checks how "
        "the\n"
        "simulator composes caches, TLBs and prefetchers, and is no test on unseen machines.",
        "## In random order",
        f"One size stands for each level, in bold. {sum(error <= TARGET for error in errors)} of those "
        f"{len(errors)} are "
        f"within the target of {TARGET:.0%}; the worst is {max(errors):.0%} out.",
        table(["working set", *RANDOM], random_rows),
        "## Forwards through memory",
        "This tests the prefetchers, whose parameters are mostly estimates.",
        table(["stride", *FORWARD], forward_rows),
    )


if __name__ == "__main__":
    main()
