"""The script behind reports/automata.md, on small data."""

import runpy
from pathlib import Path

import pytest
import yaml

REPORTS = Path(__file__).parents[2] / "reports"


@pytest.mark.full
def test_the_report_has_every_task_and_labels_what_is_extrapolated(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(REPORTS)
    (tmp_path / "dense.dat").write_text("1 2 3 4\n1 2 3\n2 3 4\n" * 10)
    shape = {"length": 40, "pattern_length": 15, "items": 100}
    config = yaml.safe_load((REPORTS / "automata.yaml").read_text())
    config["datasets"] = [
        {"path": "dense.dat", "supports": "50%"},
        *({"generate": shape | {"transactions": size}, "supports": "40%"} for size in (1000, 2000)),
    ]
    (tmp_path / "small.yaml").write_text(yaml.safe_dump(config))
    script = runpy.run_path(str(REPORTS / "automata.py"))
    cases = script["simulate"](tmp_path / "small.yaml", tmp_path, 1)
    text = script["write_up"](cases)
    assert "| T40D500K at 40% (extrapolated from 2K) |" in text and "| T40D1K at 40% |" in text
    for case in cases:
        assert case.speedup("Eclat") == pytest.approx(case.run("eclat-bitset").seconds / case.run("apriori-ap").seconds)
