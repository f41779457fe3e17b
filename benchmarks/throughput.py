"""How fast FIMI text is read and patterns are written, and the memory that a file of 1 GB takes.

    python benchmarks/throughput.py

Each time is the least of three. The file is in the page cache, and the patterns go to the null device.
"""

import os
import resource
import tempfile
from functools import partial
from pathlib import Path
from timeit import repeat

import costsim
from costsim.data.write import write_numbers

READ_TARGET, WRITE_TARGET, MEMORY_TARGET = 150, 500, 3
SIZE = 10**9


def least(function):
    return min(repeat(function, number=1, repeat=3))


def main():
    data = costsim.generate(100_000, length=12, pattern_length=5, items=700, patterns=400, seed=1)
    with tempfile.TemporaryDirectory() as folder:
        part, whole, listing = (Path(folder, name) for name in ("part.dat", "whole.dat", "patterns.txt"))
        write_numbers(data, str(part))
        text = part.read_bytes()
        with whole.open("wb") as stream:
            stream.writelines([text] * -(-SIZE // len(text)))
        costsim.load(part)
        megabytes = whole.stat().st_size / 1e6
        print(f"reading: {megabytes / least(partial(costsim.load, whole)):.0f} MB/s (target: {READ_TARGET})")
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
        print(f"peak memory: {peak / megabytes:.2f}× the file's {megabytes:,.0f} MB (target: under {MEMORY_TARGET})")

        patterns = costsim.mine(
            costsim.generate(300, 25, 14, items=700, patterns=30, seed=1), 10, "lcm:writer=df-cache"
        )
        count, megabytes = patterns.write(listing), listing.stat().st_size / 1e6
        rate = megabytes / least(partial(patterns.write, os.devnull))
        print(f"mining and writing {count:,} patterns, {megabytes:,.0f} MB: {rate:.0f} MB/s (target: {WRITE_TARGET})")


if __name__ == "__main__":
    main()
