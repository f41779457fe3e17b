"""Counts recorded on one host. Another host, Python or Numba must give exactly these.

If the model or a miner has changed on purpose, raise COST_RULES for the model, and record them again by running
this file.
"""

import json
from pathlib import Path

import pytest

import costsim

RECORD = Path(__file__).with_name("recorded.json")
CASES = [f"{miner} on pentium4" for miner in ("eclat-cover", "nonordfp-sparse", "td-fp-classic")]
CASES.append("eclat-cover on xeon-e5-1650")


def counters(case):
    miner, machine = case.split(" on ")
    data = costsim.generate(transactions=3000, length=8, items=80, patterns=100, seed=1)
    return costsim.run(data, "2%", miner, machine, {"L2.size": "64KiB"}).counters


@pytest.mark.parametrize("case", CASES)
def test_no_drift(case):
    assert counters(case) == json.loads(RECORD.read_text())[case]


if __name__ == "__main__":
    RECORD.write_text(json.dumps({case: counters(case) for case in CASES}, indent=1) + "\n")
