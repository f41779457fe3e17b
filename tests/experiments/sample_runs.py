"""Result records made by hand, for the code that only reads them."""

from costsim.experiments.results import Run

DATASET = {"name": "data.dat", "transactions": 100, "sha256": "00"}


def make_run(ticks=100, **fields):
    defaults = {"miner": "a", "machine": "pentium4", "dataset": DATASET, "support": 5, "target": "all"}
    return Run(**{**defaults, "counters": {"ticks": ticks}, "seconds": ticks / 1e9, **fields})


def run_of_lines(*costs, first=1):
    """A run of one kernel, from the text and the ticks of each line."""
    lines = [
        {"kernel": "f", "file": "f.py", "line": number, "text": text, "counters": {"ticks": ticks}}
        for number, (text, ticks) in enumerate(costs, first)
        if ticks
    ]
    sources = {"f": (first, [f"    {text}" for text, _ in costs])}
    return make_run(sum(ticks for _, ticks in costs), lines=lines, sources=sources)
