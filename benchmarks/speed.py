"""costsim's speed beside Cachegrind's. Needs valgrind and a C compiler.

    python benchmarks/speed.py kernels
    python benchmarks/speed.py miners BMS-POS-275k.dat.gz
    python benchmarks/speed.py miners BMS-POS-275k.dat.gz -s 3000 --all
    python benchmarks/speed.py sweep BMS-POS-275k.dat.gz

Compiling and start-up are left out on both sides. costsim's time is a whole call of `profile`.
"""

import tempfile
from pathlib import Path
from statistics import geometric_mean

import cachegrind
import click
import kernels
from cachegrind import jobs, timed

import costsim
from costsim.machine.load import load_machine
from costsim.profiling import profile_many

KERNEL_TARGET, MINER_TARGET, SWEEP_TARGET = 2, 3, 8  # times Cachegrind's speed, at least
SWEEP_RUNS_TARGET = 4  # single runs, at most
MODELS = ("pentium4", "xeon-e5-1650", "zen3", "sapphire-rapids")
MINERS = ("eclat-cover", "nonordfp-sparse", "td-fp-classic")
OTHER_MODELS = ("athlon-xp", "athlon64")
OTHER_MINERS = ("apriori", "eclat-diffset", "eclat-bitset", "nonordfp-dense", "td-fp-compact", "lcm")
SHAPES = [{"L2.size": f"{size}KiB", "L2.ways": ways} for size in (256, 512, 1024, 2048) for ways in (2, 4, 8, 16)]

models_option = click.option("--machine", "models", multiple=True, default=MODELS)
miners_option = click.option("-m", "miners", multiple=True, default=MINERS)
task = click.option("-s", "support", default=570)


def row(name, *cells):
    print(f"{name:<20}" + "".join(f"{cell:>17}" for cell in cells), flush=True)


def compare(models, rows, target):
    """Each row is a name, a kernel, a maker of its arguments, a cheap call's arguments, and Cachegrind's seconds."""
    row("", "native s", "Cachegrind s", *models)
    ratios, slowdowns = [], []
    for name, kernel, arguments, cheap, theirs in rows:
        kernel(*cheap)
        native = timed(kernel, *arguments())[1]
        ours = []
        for model in map(load_machine, models):
            costsim.profile(kernel, *cheap, machine=model)
            ours.append(timed(costsim.profile, kernel, *arguments(), machine=model)[1])
        ratios.append([theirs / seconds for seconds in ours])
        slowdowns.append([seconds / native for seconds in (theirs, *ours)])
        row(
            name,
            f"{native:.3f}",
            f"{theirs:.3f}",
            *(f"{seconds:.3f} s {theirs / seconds:5.2f}x" for seconds in ours),
        )
    row("geometric mean", "", "", *(f"{geometric_mean(column):.2f}x" for column in zip(*ratios, strict=True)))
    row("slowdown over native", "", *(f"{geometric_mean(column):.1f}x" for column in zip(*slowdowns, strict=True)))
    print(f"target on pentium4: {target}x. Cachegrind has pentium4's geometry throughout.")


@click.group(help=__doc__)
def main():
    pass


@main.command("kernels")
@models_option
def time_kernels(models):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cachegrind.build_twins(folder)

        def rows():
            for case in kernels.cases():
                result, seconds = cachegrind.run_twin(case, folder, cachegrind.command(load_machine("pentium4")))
                assert result == case.kernel(*case.arguments()), f"the twins of {case.name} differ"
                yield case.name, case.kernel, case.arguments, case._replace(rounds=0).arguments(), seconds

        compare(models, rows(), KERNEL_TARGET)


@main.command("miners")
@click.argument("path")
@task
@miners_option
@models_option
@click.option("--all", "everything", is_flag=True, help="All miners of frequent itemsets on all CPU models.")
def time_miners(path, support, miners, models, everything):
    if everything:
        miners, models = (*MINERS, *OTHER_MINERS), (*MODELS, *OTHER_MODELS)
    data = costsim.load(path)
    rows = []
    for miner, seconds in zip(
        miners, cachegrind.run_miners([load_machine("pentium4")], path, support, miners)[0], strict=True
    ):
        job, cheap = jobs(miner, data, support)
        rows.append((miner, job.kernel, lambda job=job: job.args, cheap.args, seconds))
    compare(models, rows, MINER_TARGET)


@main.command("sweep")
@click.argument("path")
@task
@miners_option
def time_sweep(path, support, miners):
    data = costsim.load(path)
    shapes = [load_machine("pentium4", shape) for shape in SHAPES]
    theirs = cachegrind.run_miners(shapes, path, support, miners)
    row("", "single s", "16 shapes s", "single runs", "Cachegrind s", "faster")
    for miner, runs in zip(miners, zip(*theirs, strict=True), strict=True):
        job, cheap = jobs(miner, data, support)
        seconds = []
        for machines in ([load_machine("pentium4")], shapes):
            profile_many(cheap.kernel, cheap.args, machines)
            seconds.append(timed(profile_many, job.kernel, job.args, machines)[1])
        single, sweep, total = *seconds, sum(runs)
        row(
            miner,
            f"{single:.2f}",
            f"{sweep:.2f}",
            f"{sweep / single:.2f}",
            f"{total:.1f}",
            f"{total / sweep:.1f}x",
        )
    print(f"targets: at most {SWEEP_RUNS_TARGET} single runs, and {SWEEP_TARGET}x.")


if __name__ == "__main__":
    main()
