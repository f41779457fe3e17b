import pytest
from experiments.sample_runs import DATASET, make_run, run_of_lines

from costsim import InputError, Results, diff
from costsim.experiments.differences import Change, RunDiff
from costsim.experiments.verdict import Verdict, parse_limits


def test_an_insertion_shifts_no_line_even_among_equal_ones():
    old = run_of_lines(("if a:", 10), ("i += 1", 20), ("if b:", 30), ("i += 1", 40))
    new = run_of_lines(
        ("i += 1", 7), ("# why", 0), ("if a:", 10), ("i += 1", 20), ("if b:", 30), ("i += 1", 40), first=5
    )
    assert RunDiff(old, new).lines() == [Change("f.py:5 in f\ni += 1", 0, 7)]


def test_a_moved_line_is_followed_and_a_removed_one_is_marked():
    old = run_of_lines(("a()", 10), ("b()", 20), ("c()", 30), ("d()", 5))
    new = run_of_lines(("b()", 20), ("c()", 30), ("a()", 19))
    assert RunDiff(old, new).lines() == [
        Change("f.py:3 in f\na()", 10, 19),
        Change("f.py:4 in f\nd() (removed)", 5, 0),
    ]


def test_runs_pair_by_setup_whatever_their_order():
    a, b, c, d = (make_run(miner=name, machine=name) for name in "abcd")
    found = diff(Results(runs=[a, b, c]), Results(runs=[b, a]))
    assert ([(pair.old, pair.new) for pair in found.pairs], found.removed) == ([(a, a), (b, b)], [c])
    assert diff(Results(runs=[a]), Results(runs=[c, a, d])).added == [c, d]


def test_runs_that_differ_in_one_setting_pair():
    old = Results(runs=[make_run(miner=name) for name in "ab"])
    new = Results(runs=[make_run(miner=name, overrides={"L2.size": 1}) for name in "ba"])
    assert [(pair.old.miner, pair.new.miner) for pair in diff(old, new).pairs] == [("a", "a"), ("b", "b")]


def test_what_spoils_a_comparison_is_named():
    old = make_run(model={"name": "x", "L2": {"size": 1}}, cost_rules=1)
    new = make_run(model={"name": "y", "L2": {"size": 2}, "L3": {}}, cost_rules=2, dataset=DATASET | {"sha256": "1"})
    assert RunDiff(old, new).obstacles == [
        "the data differ (data.dat)",
        "the model differs (L2.size 1 → 2, L3 added)",
        "the cost rules differ (version 1, now 2)",
    ]


@pytest.mark.parametrize(
    ("limit", "ticks", "passed"),
    [
        ("1%", 1010, True),
        ("1%", 1011, False),
        ("0", 1000, True),
        ("0%", 1001, False),
        (5, 1005, True),
        ("0%", 1, True),
    ],
)
def test_a_limit_is_exact(limit, ticks, passed):
    limits = parse_limits({"ticks": limit}, ["ticks"])
    assert Verdict([RunDiff(make_run(1000), make_run(ticks))], limits).passed is passed


def test_other_patterns_fail_at_any_cost():
    verdict = Verdict([RunDiff(make_run(checksum="1"), make_run(checksum="2"))], parse_limits(None, ["ticks"]))
    assert not verdict
    assert "the patterns differ" in str(verdict)


@pytest.mark.parametrize("limits", [{"tick": "1%"}, {"ticks": "-1%"}, {"ticks": "0.01"}, {"ticks": "much"}])
def test_a_faulty_limit_is_refused(limits):
    with pytest.raises(InputError, match="ticks"):
        parse_limits(limits, ["ticks"])
