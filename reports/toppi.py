"""Remake toppi.md from the bundled experiment `toppi`: python reports/toppi.py"""

from markdown_tables import table, write_report

from costsim.experiments.config import read_config
from costsim.experiments.results import Run
from costsim.experiments.runner import Runner

# What each variant is, and its time against TopPI's in the slides: on Tickets, Clients and LastFM, with k = 50.
VARIANTS = {
    "toppi": ("TopPI", "222 s, 661 s, 116 s"),
    "toppi:threshold=fixed": ("without dynamic threshold adjustment", "5×, out of memory, 1.53×"),
    "toppi:shortcut=off": ("without prefix short-cutting", "1.04×, 6×, 1.29×"),
    "toppi:threshold=fixed,shortcut=off": ("without both", "62×, out of memory, 2×"),
    "toppi:layout=tables": ("on tables, without bit vectors", ""),
    "tfp": ("the baseline, `tfp`", ""),
}


def column(run: Run) -> str:
    return f"{run.dataset.name}, {(run.dataset.generate or {})['items']:,} items, k = {run.point['k']}"


def main() -> None:
    config, folder = read_config("toppi")
    runs = Runner().run(config.tasks(folder))
    ticks = {(run.miner, column(run)): run.counters["ticks"] for run in runs}
    columns = list(dict.fromkeys(map(column, runs)))
    rows = [
        [name, *(f"{ticks[miner, c] / 1e6:,.0f} ({ticks[miner, c] / ticks['toppi', c]:.2f}×)" for c in columns), slides]
        for miner, (name, slides) in VARIANTS.items()
    ]
    text = f"""# TopPI: its parts, and its baseline

Made by `python reports/toppi.py` from [toppi.yaml](../configs/toppi.yaml): generated baskets at support 2,
on one core of the simulated {runs[0].machine}. Every variant gives the same lists.
A cell is millions of ticks, and the ratio to TopPI.

{table(["", *columns, "the slides, k = 50: Tickets, Clients, LastFM"], rows)}

The slides' datasets have 1.2 to 291 million transactions and 0.2 to 1.2 million items, so their ratios are context, not
a target. The baseline here is a strong one: it has an index of each item's transactions, and a threshold from the
item's most frequent companions. It differs from toppi on tables only in searching once for each item. The
rest of toppi's lead comes from bit vectors, and from checking closures without counting the excluded items.
"""
    write_report("toppi.md", text.rstrip())


if __name__ == "__main__":
    main()
