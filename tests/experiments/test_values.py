import pytest

from costsim.errors import InputError, LimitError
from costsim.experiments.values import expand_values


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ("lru, fifo", ["lru", "fifo"]),
        ("256KiB..1MiB", ["256KiB", "512KiB", "1024KiB"]),
        ("256 KiB .. 1 MiB", ["256KiB", "512KiB", "1024KiB"]),
        ("1.5M..6M", ["1.5M", "3M", "6M"]),
        ("100..700", ["100", "200", "400"]),
        ("0,1..4", ["0", "1", "2", "4"]),
        ("0..16:8", ["0", "8", "16"]),
        ("50ns..0.15us:50ns", ["50ns", "100ns", "150ns"]),
        ("1%..0.25%", ["1%", "0.5%", "0.25%"]),
        ("0.25..1.0", ["0.25", "0.5", "1.0"]),
        ("0.1..0.3:0.1", ["0.1", "0.2", "0.3"]),
        ("none,{size: 8M, ways: 8}", ["none", "{size: 8M, ways: 8}"]),
        ([4, "8..16"], [4, "8", "16"]),
        (range(1, 3), [1, 2]),
        (7, [7]),
    ],
)
def test_values_expand(values, expected):
    assert expand_values("x", values) == expected


@pytest.mark.parametrize("values", ["", "1,,2", [], "a..b", "1..", "0..8", "1..8:0", "50..200ns", "1..2..4", "1..5%"])
def test_faulty_values_are_refused(values):
    with pytest.raises(InputError, match=r"^x"):
        expand_values("x", values)


def test_a_huge_range_is_refused():
    with pytest.raises(LimitError, match="10,000 runs"):
        expand_values("x", "1..1e30:1")
