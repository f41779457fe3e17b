import io

import pytest
from experiments.sample_runs import make_run
from rich.console import Console

from costsim.report.sweeps import print_sweep
from costsim.report.terminal import print_table


def render(show, *args, width=80):
    console = Console(file=io.StringIO(), width=width)
    show(console, *args)
    return console.file.getvalue()


@pytest.mark.parametrize("width", [60, 80, 200])
def test_no_number_is_cut_however_many_columns(width):
    numbers = [f"{10**power + power:,}" for power in range(9, 19)]
    headers = ["machine", *(f"a-miner-with-a-long-name:option={n}" for n in range(10))]
    shown = render(print_table, headers, [["a long label " * 9, *numbers]], width=width)
    assert set(numbers) <= set(shown.split())
    assert max(map(len, shown.splitlines())) <= width


def test_names_stay_text():
    shown = render(print_table, ["[bold]x", ":smile:"], [["a[i] \x1b[2J\nb[/j]", "1"]])
    assert all(text in shown for text in ("[bold]x", ":smile:", r"a[i] \x1b[2J", "b[/j]"))


def test_a_sweep_marks_knees_and_crossovers():
    curves = {"a": [900, 200, 200], "b": [500, 500, 500]}
    runs = [
        make_run(ticks, miner=miner, point={"L2.size": 1024 << step})
        for miner, curve in curves.items()
        for step, ticks in enumerate(curve)
    ]
    shown = render(print_sweep, runs)
    assert ["2", "KiB", "×", "*", "200", "500"] in [line.split() for line in shown.splitlines()]
    assert "knee: a flattens at L2.size=2 KiB" in shown
    assert "a overtakes b from 1 KiB to 2 KiB" in shown
