"""Writers, formats and streaming."""

import csv
import gzip
import json
import threading
from itertools import islice

import pytest

import costsim
from costsim.mining.writers import BUFFER_BYTES, WRITERS

pytestmark = pytest.mark.usefixtures("plain")
AWKWARD = ["007", "NA", "crème fraîche", "milk, whole", 'a "b"', "=1+1", "-2", "@x", "(3)", "x\ny", "\x1b[2J"]


def written(path, baskets, support, miner="lcm", format=None):
    costsim.mine(baskets, support, miner).write(path, format)
    return path.read_text(encoding="utf-8")


def test_the_three_formats(tmp_path):
    baskets = [[1, 2], [1, 2], [1], [2]]
    assert written(tmp_path / "p.txt", baskets, 2) == "1 (3)\n2 (3)\n2 1 (2)\n"
    assert written(tmp_path / "p.csv", baskets, 2) == 'items,support\n"1",3\n"2",3\n"2 1",2\n'
    lines = '{"items": [1], "support": 3}\n{"items": [2], "support": 3}\n{"items": [2, 1], "support": 2}\n'
    assert written(tmp_path / "p.jsonl", baskets, 2) == lines
    assert written(tmp_path / "q.csv", baskets, 2, format="jsonl") == lines


def test_a_compressed_name_compresses(tmp_path):
    assert costsim.mine([["a"]], 1).write(tmp_path / "p.csv.gz") == 1
    assert gzip.decompress((tmp_path / "p.csv.gz").read_bytes()) == b'items,support\n"a",1\n'


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("labels", [[0, 9, 10, -1, 2**40, 10**18 - 1, 10**18], ["0", "007", "12", "a b", "é"]])
def test_every_writer_gives_the_same_bytes(tmp_path, writer, labels):
    baskets = [labels] * 9 + [labels[1:]]
    text = written(tmp_path / "p.jsonl", baskets, 1, f"lcm:writer={writer}")
    assert text == written(tmp_path / "q.jsonl", baskets, 1)
    assert {item for line in text.splitlines() for item in json.loads(line)["items"]} == set(labels)


def test_labels_survive_json(tmp_path):
    lines = written(tmp_path / "p.jsonl", [[label] for label in AWKWARD], 1).splitlines()
    assert sorted(json.loads(line)["items"][0] for line in lines) == sorted(AWKWARD)


def test_fimi_quotes_only_labels_that_would_be_misread(tmp_path):
    lines = written(tmp_path / "p", [[label] for label in AWKWARD], 1).splitlines()
    cells = [line.removesuffix(" (1)") for line in lines]
    assert sorted(json.loads(cell) if cell[0] == '"' else cell for cell in cells) == sorted(AWKWARD)
    assert {"007", "NA", "-2", '"milk, whole"', '"(3)"', '"\\u001b[2J"'} <= set(cells)


def test_no_csv_cell_is_a_formula(tmp_path):
    _, *rows = csv.reader(written(tmp_path / "p.csv", [[label] for label in AWKWARD], 1).splitlines())
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell, _ in rows)
    assert sorted(json.loads(cell) if cell[0] == '"' else cell for cell, _ in rows) == sorted(AWKWARD)


def test_a_line_may_be_longer_than_the_buffer(tmp_path):
    label = "x" * (2 * BUFFER_BYTES)
    assert sorted(map(len, written(tmp_path / "p", [[label, "y"]], 1).splitlines())) == [
        len("y (1)"),
        len(f"{label} (1)"),
        len(f"{label} y (1)"),
    ]


@pytest.mark.parametrize("as_python", [True, False])
def test_iteration_is_lazy_and_stops_the_miner_when_abandoned(as_python):
    before = set(threading.enumerate())
    with costsim.plain_python(as_python):
        patterns = iter(costsim.mine([range(32)], 1))  # four thousand million of them
        assert len(set(islice(patterns, 3000))) == 3000
    workers = set(threading.enumerate()) - before
    del patterns
    for worker in workers:
        worker.join(60)
    assert workers and not any(worker.is_alive() for worker in workers)


def test_patterns_can_be_used_more_than_once():
    patterns = costsim.mine([["b", "a"], ["a"]], 1)
    assert dict(patterns) == dict(patterns) == {("a",): 2, ("b",): 1, ("a", "b"): 1}
    assert patterns.count() == 3


def test_a_dataframe_has_its_columns_even_when_empty():
    assert costsim.mine([["a"], ["a"]], 2).to_dataframe().to_dict("records") == [{"items": ("a",), "support": 2}]
    empty = costsim.mine([["a"]], 2).to_dataframe()
    assert (len(empty), list(empty), empty["support"].dtype) == (0, ["items", "support"], "int64")
