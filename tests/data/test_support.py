import numpy as np
import pytest

from costsim import InputError
from costsim.data.support import resolve_support


@pytest.mark.parametrize(
    ("value", "count"),
    [
        (0.07, 7), ("0.07", 7), ("7%", 7), (" 7 % ", 7), (np.float32(0.07), 7), ("7.01%", 8), (".5", 50),
        (1, 1), ("1", 1), (1.0, 100), ("1.0", 100), ("100%", 100), (1e-9, 1), (570, 570), (np.int64(3), 3),
    ],
)  # fmt: skip
def test_support_of_a_hundred_transactions(value, count):
    assert resolve_support(value, 100) == count


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (0, "too low"), (-3, "too low"), ("0%", "too low"), (-0.1, "too low"), (1.5, "more than all"),
        ("101%", "more than all"), ("1e999", "more than all"), ("0,5", "not a count"), ("", "not a count"),
        (float("nan"), "not a count"), (True, "not a count"), (None, "not a count"),
    ],
)  # fmt: skip
def test_bad_support_names_the_cause(value, cause):
    with pytest.raises(InputError, match=cause):
        resolve_support(value, 100)
