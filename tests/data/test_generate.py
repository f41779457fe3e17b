from collections import Counter
from itertools import combinations

import numpy as np
import pytest

import costsim


def test_a_seed_gives_the_recorded_baskets_natively_and_in_plain_python():
    recorded = "73e9d22212e93cdc"
    assert costsim.generate(300, patterns=50, seed=1).sha256[:16] == recorded
    with costsim.plain_python():
        assert costsim.generate(300, patterns=50, seed=1).sha256[:16] == recorded
    assert costsim.generate(300, patterns=50, seed=2).sha256[:16] != recorded


@pytest.mark.parametrize(("length", "pattern_length"), [(5, 2), (10, 4), (40, 10)])
def test_mean_length(length, pattern_length):
    data = costsim.generate(1000, length, pattern_length)
    assert data.name == f"T{length}I{pattern_length}D1K"
    assert data.transactions == 1000
    assert np.diff(data.starts).min() >= 1
    assert len(data.items) / 1000 == pytest.approx(length, rel=0.06)


def test_patterns_make_items_occur_together():
    baskets = list(costsim.generate(1000, patterns=100))
    singles = Counter(item for basket in baskets for item in basket)
    [((a, b), together)] = Counter(pair for basket in baskets for pair in combinations(basket, 2)).most_common(1)
    assert together > 2 * singles[a] * singles[b] / 1000


def test_ends_when_the_patterns_cannot_fill_a_transaction():
    data = costsim.generate(5, length=50, pattern_length=1, items=50, patterns=1)
    assert np.diff(data.starts).tolist() == [1] * 5


@pytest.mark.parametrize(
    "shape", [{"transactions": 0}, {"items": 2.5}, {"length": 2000}, {"length": float("nan")}, {"seed": -1}]
)
def test_bad_shapes_name_the_parameter(shape):
    with pytest.raises(costsim.InputError, match=f"^{next(iter(shape))} must be"):
        costsim.generate(**shape)


def test_too_much_is_refused_at_once():
    with pytest.raises(costsim.LimitError):
        costsim.generate(10**9)
