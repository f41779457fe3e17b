"""toppi and tfp against a full listing of the closed sets."""

import csv
import json
from collections import Counter, defaultdict

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import costsim
from costsim.cli import main
from costsim.mining.verify import brute_force

VARIANTS = [
    f"toppi:layout={layout}{rules}"
    for layout in ("vectors", "tables")
    for rules in ("", ",threshold=fixed", ",shortcut=off", ",threshold=fixed,shortcut=off")
] + ["toppi", "tfp"]
BASKETS = st.lists(st.sets(st.integers(0, 7)), max_size=16).map(lambda rows: [*map(sorted, rows), [0]])


def expected_lists(baskets, support, k):
    """By the documented order: support, and then the lack of the rarest item in which two sets differ."""
    counts = Counter(item for basket in baskets for item in basket)
    ranked = sorted(counts, key=lambda item: (-counts[item], item))
    closed = brute_force(baskets, support, "closed")
    closed.sort(key=lambda found: (-found.support, sum(1 << ranked.index(item) for item in found.items)))
    return [(item, *found) for item in ranked for found in [each for each in closed if item in each.items][:k]]


def with_k(spec, k):
    return f"{spec}{',' if ':' in spec else ':'}k={k}"


@pytest.mark.parametrize("spec", VARIANTS)
@settings(max_examples=50)
@given(BASKETS, st.integers(1, 3), st.integers(1, 7), st.integers(1, 3))
def test_lists_agree_with_brute_force(spec, baskets, support, k, jobs):
    with costsim.plain_python():
        assert list(costsim.mine(baskets, support, with_k(spec, k), jobs=jobs)) == expected_lists(baskets, support, k)


def test_vectors_of_several_words_agree_with_tables(plain):
    data = costsim.generate(transactions=300, length=4, items=14, patterns=6)
    assert list(costsim.mine(data, miner="toppi:layout=vectors,k=40")) == list(costsim.mine(data, miner="tfp:k=40"))


def test_traced_lists_agree_with_brute_force():
    baskets = list(costsim.generate(transactions=150, length=4, items=20, patterns=8))
    expected = expected_lists(baskets, 2, 5)
    assert costsim.run(baskets, miner="toppi:k=5").result == {
        "patterns": len(expected),
        "sum_support": sum(support for *_, support in expected),
        "sum_length": sum(len(items) for _, items, _ in expected),
    }


def test_each_format_names_the_item(plain, tmp_path):
    patterns = costsim.mine([["=a", "b c"], ["=a", "b c"], ["=a"]], miner="toppi:k=1")
    for name in ("out.txt", "out.csv", "out.jsonl"):
        assert patterns.write(tmp_path / name) == 2
    assert (tmp_path / "out.txt").read_text() == '=a: =a (3)\n"b c": =a "b c" (2)\n'
    rows = list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))
    assert rows == [["item", "items", "support"], ['"=a"', '"=a"', "3"], ['"b c"', '"=a" "b c"', "2"]]
    last = json.loads((tmp_path / "out.jsonl").read_text().splitlines()[1])
    assert last == {"item": "b c", "items": ["=a", "b c"], "support": 2}
    assert list(patterns.to_dataframe().columns) == ["item", "items", "support"]


def test_only_these_miners_have_a_default_support(plain):
    found = CliRunner().invoke(main, ["mine", "-", "-m", "tfp"], input="1 2\n1\n")
    assert (found.exit_code, found.stdout) == (0, "1: 1 (2)\n")
    refused = CliRunner().invoke(main, ["mine", "-"], input="1 2\n1\n")
    assert refused.exit_code == 2 and "--support" in refused.stderr


@pytest.mark.full
def test_different_questions_are_not_compared_and_equal_ones_agree():
    data = costsim.generate(transactions=200, length=5, items=30, patterns=10)
    runs = costsim.sweep(data, 2, ["toppi", "tfp", "lcm"], vary={"k": [2, 4]}, jobs=1)
    assert len({run.checksum for run in runs}) == 3


@pytest.mark.full
def test_retail(public_data):
    data = costsim.load(public_data / "retail.dat.gz")
    expected, found = defaultdict(list), defaultdict(list)
    for items, support in costsim.mine(data, 2, target="closed"):
        for item in items:
            expected[item].append(support)
    lists = list(costsim.mine(data, miner="toppi:k=50", jobs=1))
    for item, _, support in lists:
        found[item].append(support)
    assert found == {item: sorted(supports, reverse=True)[:50] for item, supports in expected.items()}
    assert list(costsim.mine(data, miner="toppi:k=50", jobs=5)) == lists
    assert list(costsim.mine(data, miner="tfp:k=50", jobs=2)) == lists
