import pytest

import costsim


@pytest.mark.parametrize(
    ("name", "transactions", "items", "length"),
    [
        ("chess.dat", 3196, 75, 37),
        ("BMS-WebView-1.dat", 59602, 497, 2.51),
        ("groceries.csv", 9835, 169, 4.41),
        pytest.param("retail.dat", 88162, 16470, 10.31, marks=pytest.mark.full),
        pytest.param("BMS-POS-275k.dat", 275000, 1515, 6.57, marks=pytest.mark.full),
        pytest.param("pumsb.dat", 49046, 2113, 74, marks=pytest.mark.full),
    ],
)
def test_published_sizes(public_data, name, transactions, items, length):
    data = costsim.load(public_data / f"{name}.gz")
    assert (data.transactions, len(data.labels)) == (transactions, items)
    assert round(len(data.items) / transactions, 2) == length


def test_long_groceries_load_with_the_flags_shown(public_data):
    path = public_data / "groceries-long.csv.gz"
    with pytest.raises(costsim.InputError, match="--key Member_number --key Date --item itemDescription"):
        costsim.load(path)
    assert costsim.load(path, key=["Member_number", "Date"], item="itemDescription").transactions == 14963
