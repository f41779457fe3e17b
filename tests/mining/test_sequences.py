"""apriori-all and dpa against brute force."""

import csv
import json
import math
from collections import Counter
from itertools import combinations, product

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import costsim
from costsim.cli import main

HISTORIES = st.lists(st.sets(st.integers(0, 3), min_size=1, max_size=3).map(sorted), max_size=4)
CUSTOMERS = st.lists(HISTORIES, max_size=9).map(lambda customers: [*customers, [[0]]])
TARGETS = st.sampled_from(["all", "maximal"])
# The example of Agrawal and Srikant's paper.
SHOP = [[[30], [90]], [[10, 20], [30], [40, 60, 70]], [[30, 50, 70]], [[30], [40, 70], [90]], [[90]]]


def subsequences(history):
    choices = [[part for size in range(len(items) + 1) for part in combinations(items, size)] for items in history]
    return {tuple(filter(None, choice)) for choice in product(*choices)} - {()}


def frequent(customers, support):
    counts = Counter(sequence for history in customers for sequence in subsequences(history))
    return {sequence: count for sequence, count in counts.items() if count >= support}


def listed(found, target):
    hidden = {part for whole in found for part in subsequences(whole) - {whole}} if target == "maximal" else ()
    return sorted(pair for pair in found.items() if pair[0] not in hidden)


def mined(customers, support, miner, target, **options):
    with costsim.plain_python():
        return sorted(costsim.mine(customers, support, miner, target=target, **options))


@settings(max_examples=120)
@given(CUSTOMERS, st.integers(1, 4), TARGETS)
def test_apriori_all_agrees_with_brute_force(customers, support, target):
    assert mined(customers, support, "apriori-all", target) == listed(frequent(customers, support), target)


@settings(max_examples=120)
@given(CUSTOMERS, st.integers(1, 3), st.integers(2, 5), TARGETS, st.sampled_from([0, 0, 0.3, 0.6, 1]))
def test_dpa_is_exact_or_the_vote_or_refused(customers, partitions, support, target, beta):
    size, spec = len(customers), f"dpa:partitions={partitions},beta={beta}"
    parts = [customers[i * size // partitions : (i + 1) * size // partitions] for i in range(partitions)]
    shares = [math.ceil(support * len(part) / size) for part in parts]
    if partitions > 1 and min(shares) <= 1:
        with pytest.raises(costsim.InputError, match="one customer"):
            mined(customers, support, spec, target)
        return
    expected = frequent(customers, support)
    if beta:
        ballots = list(map(frequent, parts, shares))
        votes, counts = (
            Counter(sequence for ballot in ballots for sequence in ballot),
            sum(map(Counter, ballots), Counter()),
        )
        expected = {sequence: counts[sequence] for sequence in votes if votes[sequence] >= beta * partitions}
    assert mined(customers, support, spec, target, jobs=2) == listed(expected, target)


@pytest.mark.parametrize("miner", ["apriori-all", "dpa:partitions=2"])
def test_each_miner_runs_traced(miner):
    expected = listed(frequent(SHOP * 3, 6), "maximal")
    assert expected == [(((30,), (40, 70)), 6), (((30,), (90,)), 6)]
    run = costsim.run(SHOP * 3, "40%", miner, target="maximal")
    assert run.result == {"patterns": 2, "sum_support": 12, "sum_length": 5}


def test_each_format_keeps_itemsets_and_labels_apart(plain, tmp_path):
    patterns = costsim.mine([[["-1", "a b"], ["=c"]]], 1, "apriori-all", target="maximal")
    for name in ("out.txt", "out.csv", "out.jsonl"):
        assert patterns.write(tmp_path / name) == 1
    assert (tmp_path / "out.txt").read_text() == '"-1" "a b" -1 =c (1)\n'
    rows = list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))
    assert rows == [["sequence", "support"], ['"-1" "a b" -1 "=c"', "1"]]
    assert json.loads((tmp_path / "out.jsonl").read_text()) == {"sequence": [["-1", "a b"], ["=c"]], "support": 1}


def test_a_vote_is_labelled_and_scored(plain):
    text = "1 -1 -2\n" * 2 + "2 -1 -2\n" * 3 + "3 -1 -2\n" * 3
    done = CliRunner().invoke(main, "mine - -s 3 -m dpa:partitions=2,beta=0.5 --accuracy", input=text)
    assert done.stdout == "1 (2)\n2 (2)\n3 (3)\n"
    assert "approximate" in done.stderr and "recall 100.0% (2 of 2); false positives 33.3% (1 of 3)" in done.stderr


@pytest.mark.parametrize(
    ("data", "miner", "options", "message"),
    [
        (costsim.load(SHOP, format="sequences"), "lcm", {}, "apriori-all"),
        (costsim.load([[1, 2]]), "apriori-all", {}, "--time"),
        (SHOP, "apriori-all", {"target": "closed"}, "all or maximal"),
        (SHOP, "apriori-all", {"scheduler": "tcp://127.0.0.1:1"}, "dpa"),
        (SHOP, "dpa:beta=60", {}, "0.6"),
        (SHOP, "apriori-all", {"max_patterns": 10}, "limit of 10 "),
        ([[[item] for item in range(40)]], "apriori-all", {"target": "maximal"}, r"2\^40"),
    ],
)
def test_refusals(plain, data, miner, options, message):
    with pytest.raises(costsim.CostsimError, match=message):
        costsim.count(data, 1, miner, **options)


@pytest.mark.full
@pytest.mark.parametrize("miner", ["apriori-all", "dpa:partitions=3"])
def test_every_public_answer(public_data, miner):
    with open(public_data / "sequence-answers.csv") as file:
        rows = list(csv.DictReader(file))
    assert rows
    for row in rows:
        path = public_data / f"{row['dataset']}.spmf.gz"
        found = list(costsim.mine(path, row["support"], miner, target=row["target"]))
        totals = [len(found), sum(each.support for each in found), sum(len(sum(each.sequence, ())) for each in found)]
        assert totals == [int(row[name]) for name in ("patterns", "sum_support", "sum_length")], row
