import io

import pandas as pd
import pytest
from click.testing import CliRunner

import costsim
from costsim.cli import main

RIGHT = [[[1], [2, 3], [1]], [[3]]]
COLUMNS = {"key": "who", "time": "when", "item": "what"}
TABLE = "who,when,what\na,{2},1\nb,{0},3\na,{1},3\na,{0},1\na,{1},2\n"


def read(tmp_path, name, text, **options):
    (tmp_path / name).write_text(text)
    return costsim.load(tmp_path / name, **options)


@pytest.mark.parametrize("name", ["a.spmf", "a.txt"])
@pytest.mark.parametrize("text", ["1 -1 3 2 2 -1 1 -1 -2\n3 -1 -2", "# c\n1 -1 -1 2 3 -1 1 -2\r\n\n3\t-1 -2 \n"])
def test_spmf(tmp_path, name, text):
    data = read(tmp_path, name, text)
    assert list(data) == RIGHT and data.transactions == 2
    assert data.sha256 == costsim.load(RIGHT, format="sequences").sha256


def test_names_and_empty_sequences(tmp_path):
    assert list(read(tmp_path, "a.spmf", "@ITEM=1=tea\n-2\n1 -1 -2\n")) == [[], [["tea"]]]


def test_the_hash_tells_whose_transactions_they_are():
    ways = [[[[1], [2]], [[3]]], [[[1]], [[2], [3]]]]
    assert len({costsim.load(way, format="sequences").sha256 for way in ways}) == 2


@pytest.mark.parametrize(
    ("times", "options"),
    [
        (["9", "10", "10.5"], {}),
        (["2023-12-31", "2024-01-01", "2024-01-01 08:00"], {}),
        (["31/12/2023", "01/02/2024", "02/02/2024"], {"time_format": "%d/%m/%Y"}),
    ],
)
def test_a_long_table_is_ordered_by_the_meaning_of_its_times(tmp_path, times, options):
    text = TABLE.format(*times)
    assert list(read(tmp_path, "a.csv", text, **COLUMNS, **options)) == RIGHT
    assert list(costsim.load(pd.read_csv(io.StringIO(text)), **COLUMNS, **options)) == RIGHT


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("a.spmf", "1 -1 -2\n1 -1 2\n", {}, "line 2"),
        ("a.spmf", "<0> 1 -1 -2\n", {}, "times or utilities"),
        ("a.spmf", "", {}, "holds no"),
        ("a.csv", TABLE.format("01/02/2024", 1, 2), COLUMNS, "--time-format"),
        ("a.csv", TABLE.format("2024-01-02", 1, 2), COLUMNS, "mixes"),
        ("a.csv", TABLE.format("", 1, 2), COLUMNS, "no time"),
        ("a.csv", TABLE.format(0, 1, 2), {"format": "sequences"}, "--time"),
        ("a.csv", TABLE.format(0, 1, 2), COLUMNS | {"time": "who"}, "both"),
    ],
)
def test_refusals(tmp_path, name, text, options, message):
    with pytest.raises(costsim.InputError, match=message):
        read(tmp_path, name, text, **options)


def test_generated_customers_have_the_shape_asked_for_and_survive_a_file(tmp_path):
    data = costsim.generate_sequences("DS2", customers=4000, seed=3)
    visits = len(data.starts) - 1
    assert data.transactions == 4000 and visits / 4000 == pytest.approx(10, rel=0.05)
    assert len(data.items) / visits == pytest.approx(5, rel=0.1)
    path = tmp_path / "ds2.spmf.gz"
    assert CliRunner().invoke(main, f"generate --preset DS2 -n 4000 --seed 3 -o {path}").exit_code == 0
    assert costsim.load(path).sha256 == data.sha256 != costsim.generate_sequences("DS2", customers=4000).sha256
