"""The four writers on every subset of one set, natively and simulated.

    python benchmarks/writers.py [--items 22] [--simulated-items 16] [--machine pentium4]

This is the task of Figure 4 in Rácz, Bodon and Schmidt-Thieme, "On benchmarking frequent itemset mining
algorithms". The labels are random numbers, and the text is rendered but not kept.
"""

import argparse
import random
import timeit
from functools import partial

import costsim
from costsim.mining.job import Job, make_job
from costsim.mining.registry import find_miner
from costsim.mining.writers import WRITERS


@costsim.kernel
def subsets(db: costsim.Database, support: int, out: costsim.Output) -> None:
    out.report_subsets(db.transaction(0), support)


def subsets_job(writer: str, items: int) -> Job:
    labels = random.Random(0).sample(range(100_000), items)
    return make_job(find_miner(subsets).with_options({"writer": writer}), costsim.load([labels]), 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--items", type=int, default=22)
    parser.add_argument("--simulated-items", type=int, default=16)
    parser.add_argument("--machine", default="pentium4")
    arguments = parser.parse_args()

    print(f"Per itemset: {arguments.items} items natively, {arguments.simulated_items} simulated.\n")
    print(f"| writer | native ns | {arguments.machine} ticks | uops | mispredicts |")
    print("|---|--:|--:|--:|--:|")
    for writer in WRITERS:
        job = subsets_job(writer, arguments.items)
        patterns = job.summary(job.kernel(*job.args))["patterns"]
        seconds = min(timeit.repeat(partial(job.kernel, *job.args), number=1, repeat=3))
        job = subsets_job(writer, arguments.simulated_items)
        profile = costsim.profile(job.kernel, *job.args, machine=arguments.machine)
        simulated = job.summary(profile.value)["patterns"]
        costs = " | ".join(f"{profile.counters[key] / simulated:.1f}" for key in ("ticks", "uops", "mispredicts"))
        print(f"| {writer} | {seconds / patterns * 1e9:.1f} | {costs} |", flush=True)


if __name__ == "__main__":
    main()
