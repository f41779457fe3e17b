"""Inputs that go wrong in other tools, and the limits."""

import pytest
from costsim.miners import CPU_ITEMSET_MINERS

import costsim

pytestmark = pytest.mark.usefixtures("plain")


def baskets(text):
    return [row.split() for row in text.split("/")]


@pytest.mark.parametrize("miner", CPU_ITEMSET_MINERS)
@pytest.mark.parametrize(
    ("rows", "support", "expected"),
    [
        ([["a"]] * 7 + [["b"]] * 93, 0.07, {("a",): 7, ("b",): 93}),
        ([["a"]] * 7 + [["b"]] * 93, "7%", {("a",): 7, ("b",): 93}),
        (baskets("a a b / b / c"), 2, {("b",): 2}),
        (baskets("a b / a c / a"), 1, {("a",): 3, ("b",): 1, ("c",): 1, ("a", "b"): 1, ("a", "c"): 1}),
        ([[-1, 2**40], [0, 2**40], [-1]], 2, {(-1,): 2, (2**40,): 2}),
        ([range(5000), [0]], 2, {(0,): 2}),
        ([["a"], []], 1.0, {}),
        (baskets("a b / a"), 3, {}),
        (baskets("a b / a"), 10**12, {}),
    ],
)
def test_awkward_transactions(miner, rows, support, expected):
    assert dict(costsim.mine(rows, support, miner)) == expected


@pytest.mark.parametrize("miner", CPU_ITEMSET_MINERS)
def test_a_single_path(miner):
    assert costsim.count(baskets("w x y z"), 1, miner) == 15


@pytest.mark.parametrize("miner", CPU_ITEMSET_MINERS)
def test_a_long_frequent_set_is_refused_before_mining(miner):
    with pytest.raises(costsim.LimitError, match=r"4,294,967,296.*closed or maximal"):
        costsim.count([range(40)], 1, miner)


def test_a_long_frequent_set_is_found_among_other_rows():
    rows = [range(40), range(3, 45), range(100, 150), [7], [100]]
    with pytest.raises(costsim.LimitError, match="frequent set of"):
        costsim.count(rows, 2, "td-fp-classic")
    assert costsim.count(rows, 3, "td-fp-classic") == 1


@pytest.mark.parametrize("target", ["closed", "maximal"])
def test_a_long_row_is_one_closed_or_maximal_set(target):
    assert list(costsim.mine([range(2000)], 1, target=target)) == [(tuple(range(2000)), 1)]


def test_counting_does_not_list_sets_that_share_a_support():
    assert costsim.count([range(60)], 1, max_patterns=2**60) == 2**60 - 1


@pytest.mark.parametrize("miner", CPU_ITEMSET_MINERS)
def test_the_pattern_limit_is_exact(miner):
    rows = baskets("a b c / d e f / g")
    assert costsim.count(rows, 1, miner, max_patterns=15) == 15
    with pytest.raises(costsim.LimitError, match="more than 14 patterns"):
        costsim.count(rows, 1, miner, max_patterns=14)


@pytest.mark.parametrize("limit", [0, -1, 2.5, 2**62])
def test_a_senseless_pattern_limit(limit):
    with pytest.raises(costsim.InputError, match="pattern limit"):
        costsim.count([["a"]], 1, max_patterns=limit)


def test_a_refusal_leaves_the_old_file_alone(tmp_path):
    path = tmp_path / "patterns"
    path.write_text("old")
    with pytest.raises(costsim.LimitError):
        costsim.mine([range(12), range(20, 32)], 1, max_patterns=6000).write(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_refusal_reaches_whoever_is_iterating():
    with pytest.raises(costsim.LimitError, match="more than 2 patterns"):
        list(costsim.mine(baskets("a / b / c"), 1, target="closed", max_patterns=2))


def test_the_memory_limit():
    rows = [[item] for item in range(100_000)]
    with costsim.plain_python(False), costsim.memory_limit(1 << 20):
        assert costsim.count(rows[:100], 1) == 100
        with pytest.raises(costsim.LimitError, match="memory limit"):
            costsim.count(rows, 1)
