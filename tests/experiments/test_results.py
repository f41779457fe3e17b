import json
import re

import pytest
from experiments.sample_runs import make_run, run_of_lines

import costsim
from costsim import InputError, Results, read_results
from costsim.mining.job import make_job
from costsim.mining.registry import find_miner
from costsim.profiling import code_hash
from costsim.sim.predictors import PREDICTORS


def test_a_saved_file_reads_back_the_same(tmp_path):
    results = Results(runs=[run_of_lines(('é = "\\"', 2**62)), make_run(overrides={"L3": "none", "c": 0.5})])
    results.save(tmp_path / "r.json")
    assert read_results(tmp_path / "r.json") == results
    assert json.loads(results.to_json())["format"] == 1


def with_run(**fields):
    return json.dumps({"format": 1, "runs": [make_run().model_dump() | fields]})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not valid JSON"),
        ('{"format": 1, "runs": [', "not valid JSON"),
        ("[]", "not a result file"),
        ('{"format": 2, "runs": []}', "has format 2"),
        ('{"format": 1}', "runs is missing"),
        (with_run(counters={"ticks": 1.5}), "runs[1].counters.ticks: must be a valid integer"),
        (with_run(seconds=float("nan")), "runs[1].seconds"),
        (with_run(countres={}), "did you mean counters?"),
    ],
)
def test_a_faulty_file_is_explained(tmp_path, text, message):
    (tmp_path / "r.json").write_text(text)
    with pytest.raises(InputError, match=re.escape(message)):
        read_results(tmp_path / "r.json")


def test_the_hash_of_the_code_is_the_same_for_every_predictor():
    job = make_job(find_miner("eclat-cover"), costsim.load([[1, 2]]), 1)
    machines = [costsim.load_machine("pentium4", {"predictor": kind}) for kind in PREDICTORS]
    assert len({code_hash(job.kernel, job.args, machine) for machine in machines}) == 1
