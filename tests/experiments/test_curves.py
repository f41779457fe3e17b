import pytest
from experiments.sample_runs import make_run

from costsim.experiments.curves import Crossover, Knee, curves

SIZES = [1, 2, 4, 8, 16, 32]


def sweep(values=SIZES, **ticks):
    (family,) = curves(
        make_run(each, miner=miner, point={"x": value})
        for miner, curve in ticks.items()
        for value, each in zip(values, curve, strict=True)
    )
    return family


def test_a_cliff_has_a_knee_at_each_end():
    assert sweep(a=[900, 899, 890, 300, 299, 299]).knees == [
        Knee("a", 4, "steepens"),
        Knee("a", 8, "flattens"),
    ]


@pytest.mark.parametrize(
    "curve",
    [
        [100] * 6,
        [100 + 50 * x for x in SIZES],
        [32000 // x**2 for x in SIZES],
        [1000, 990, 970, 970, 970, 970],
    ],
)
def test_lines_power_laws_and_small_steps_have_no_knee(curve):
    assert sweep(a=curve).knees == []


def test_values_are_put_in_order_and_may_hold_zero():
    assert sweep([8, 0, 4, 12], a=[100, 500, 100, 100]).knees == [Knee("a", 4, "flattens")]


def test_miners_change_places_across_a_tie():
    family = sweep(a=[9, 8, 5, 3, 3, 3], b=[5, 5, 5, 5, 5, 2])
    assert family.crossovers == [Crossover("a", "b", 2, 8), Crossover("b", "a", 16, 32)]


def test_choices_have_crossovers_but_no_knees():
    family = sweep(["lru", "fifo", "random"], a=[900, 100, 100], b=[200, 200, 200])
    assert (family.knees, family.crossovers) == ([], [Crossover("a", "b", "lru", "fifo")])


def test_a_grid_has_curves_along_each_parameter():
    runs = [make_run(x * y, point={"x": x, "y": y}) for x in (1, 2, 3) for y in (10, 20)]
    assert sorted((family.path, len(family.runs["a"])) for family in curves(runs)) == [("x", 3)] * 2 + [("y", 2)] * 3
