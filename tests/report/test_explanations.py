import pytest
from experiments.sample_runs import make_run
from report.samples import detailed_run

from costsim import Results
from costsim.report.costs import issue_histogram


def explained(*runs):
    return Results(runs=list(runs)).explain()


def test_a_gap_is_split_by_cause_and_blamed_on_a_line_and_an_array():
    text = explained(detailed_run("slow", 500, 1200, 300), detailed_run("quick", 600, 300, 100))
    assert text.splitlines()[:3] == [
        "data.dat, support 5, pentium4: quick is fastest, at 1 ms.",
        "slow takes 2× as long: branches +0.90 ms (4× the mispredicts), memory +0.20 ms, work -0.10 ms.",
        "    Most to blame: merge.py:3 `if a < b:` (branches +900 µs) and array tids (memory +200 µs).",
    ]


def test_an_array_is_not_blamed_for_a_gap_that_lies_elsewhere():
    text = explained(detailed_run("a"), detailed_run("b", branch=900, memory=110, name="other"))
    assert "Memory matters little" in text and "and array" not in text


def test_the_ranking_is_checked_on_the_other_machines():
    ticks = {"pentium4": (1, 2), "athlon64": (3, 4), "zen3": (6, 5)}
    runs = [
        make_run(n, miner=m, machine=machine) for machine in ticks for m, n in zip("ab", ticks[machine], strict=True)
    ]
    assert "The ranking holds on athlon64. On zen3, b overtakes a." in explained(*runs).split("\n\n")[0]
    assert "No other machine was run" in explained(*runs[:2])


def test_machines_with_other_clocks_and_counters_are_compared_in_time():
    board = make_run(miner="b", machine="ap", counters={"ticks": 10, "ticks.symbol_replacement": 10}, seconds=0.003)
    text = explained(detailed_run(), board)
    assert "a on pentium4 is fastest" in text
    assert "b on ap takes 3× as long: symbol replacement +3.00 ms" in text


def test_ties_empty_runs_and_namesakes():
    assert "a #2 takes the same time." in explained(make_run(0), make_run(0))
    assert "b takes 0.1 µs longer" in explained(make_run(0), make_run(100, miner="b"))
    assert explained(make_run(), make_run(miner="b", support=6)) == ""


@pytest.mark.parametrize("width", [2, 3, 6])
def test_the_histogram_keeps_the_totals(width):
    run = detailed_run(work=600_000, branch=300_000, model={"core": {"width": width}})
    histogram = issue_histogram(run)
    assert (len(histogram), sum(histogram)) == (width + 1, run.counters["ticks"])
    issued = sum(uops * ticks for uops, ticks in enumerate(histogram))
    assert issued == pytest.approx(run.counters["uops"] + run.counters["bogus_uops"], abs=width**2)
