"""Made-up results that have everything a report can show."""

from experiments.sample_runs import make_run

from costsim.experiments.results import Results

NAMES = ["<script>alert(1)</script>", "=1+1", "$x^2$ & $y", "_a_b", "100% #1", "[bold]x|y", "频繁\\{"]


def detailed_run(miner="a", work=600, branch=300, memory=100, name="tids", **fields):
    """A run of a kernel with a line for each cause. A tick is a microsecond."""
    costs = {
        f"total += 1  # {name}": {"ticks": work, "ticks.work": work, "uops": 2 * work},
        "if a < b:": {"ticks": branch, "ticks.branch": branch, "mispredicts": branch // 20, "bogus_uops": branch},
        "b = tids[j]": {"ticks": memory, "ticks.memory": memory, "L2.read_misses": memory // 50},
    }
    ticks = work + branch + memory
    counters = {counter: count for line in costs.values() for counter, count in line.items()}
    counters |= {"ticks": ticks, "bus.demand_ticks": memory, "bus.prefetch_ticks": work, "memory.peak_bytes": 9 * work}
    lines = [
        {"kernel": "merge", "file": "merge.py", "line": number, "text": text, "counters": line}
        for number, (text, line) in enumerate(costs.items(), 2)
    ]
    details = {
        "counters": counters,
        "seconds": ticks / 1e6,
        "model": {"core": {"width": 3}},
        "result": {"patterns": 10, "sum_support": 70},
        "lines": lines,
        "arrays": {name: costs["b = tids[j]"]},
        "phases": {"output": {"ticks": work}},
        "sources": {"merge": (1, ["def merge(tids):", *(f"    {text}" for text in costs)])},
    }
    return make_run(miner=miner, **details | fields)


def everything(miners):
    """Runs that allow every kind of figure."""
    runs = []
    for rank, miner in enumerate(miners, 1):
        for size in (1 << 18, 1 << 20):
            for ways in (4, 8):
                point = {"L2.size": size, "L2.ways": ways}
                runs.append(
                    detailed_run(miner, 600 * rank, 300, (1 << 30) // size // rank, point=point, overrides=point)
                )
        runs.append(detailed_run(miner, 600 * rank, name=miner, native={"seconds": rank / 900}))
        runs.append(detailed_run(miner, 200 * rank, support=10))
        runs.append(detailed_run(miner, 900 // rank, machine="zen3"))
    for work, writer in enumerate(("df-cache", "normal-simple"), 1):
        runs.append(detailed_run(miners[0], 500 * work, support=20, options={"writer": writer}))
    return Results(runs=runs)


def awkward():
    dataset = {"name": " ".join(NAMES), "transactions": 100, "sha256": "00"}
    return Results(runs=[detailed_run(name, 100 * n, name=name, dataset=dataset) for n, name in enumerate(NAMES, 1)])
