import json
import re

import pytest
from experiments.sample_runs import make_run, run_of_lines

from costsim import InputError, Results, read_results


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
