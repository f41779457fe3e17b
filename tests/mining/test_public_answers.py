"""The known answers for the public datasets."""

import csv

import pytest
from costsim.miners import CPU_ITEMSET_MINERS

import costsim
from costsim.mining.job import make_job
from costsim.mining.registry import find_miner

pytestmark = pytest.mark.full
READ_OPTIONS = {"groceries-long": {"format": "long", "key": ["Member_number", "Date"]}}


@pytest.mark.parametrize("miner", CPU_ITEMSET_MINERS)
def test_every_answer(public_data, miner):
    with open(public_data / "itemset-answers.csv") as file:
        rows = [row for row in csv.DictReader(file) if row["target"] in CPU_ITEMSET_MINERS[miner].targets]
    datasets, found, expected = {}, {}, {}
    for row in rows:
        name, support, target = row.pop("dataset"), int(row.pop("support")), row.pop("target")
        if name not in datasets:
            datasets[name] = costsim.load(next(public_data.glob(f"{name}.*")), **READ_OPTIONS.get(name, {}))
        job = make_job(find_miner(miner), datasets[name], support, target)
        found[name, support, target] = job.summary(job.kernel(*job.args))
        expected[name, support, target] = {key: int(value) for key, value in row.items()}
    assert expected and found == expected
