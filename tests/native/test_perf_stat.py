import pytest

import costsim
from costsim.native.perf_stat import read_perf_stat

EXPECTED = {"task-clock": 1_250_500_000, "cycles": 4_000_123, "branch-misses": 999}
FORMS = {
    "plain": """# started on Monday
 Performance counter stats for 'cycles 5':

          1,250.50 msec task-clock:u              #    1.000 CPUs utilized
         4,000,123      cycles:u                  #    1.197 GHz          ( +-  0.31% )
               999      branch-misses:u
   <not supported>      LLC-load-misses:u

       1.251690210 seconds time elapsed
""",
    "german": "  1.250,50 msec task-clock\n  4.000.123  cpu-cycles\n  999  branch-misses\n"
    " <not counted> LLC-load-misses\n",
    "french": "1\u202f250,50 msec task-clock\n4 000 123 cycles\n999 branch-misses\n<not counted> LLC-load-misses\n",
    "csv": "1250.50,msec,task-clock,1.1%,9,100.00,,\n4000123,,cycles,2.0%,9,100.00,,\n"
    "999,,branch-misses,0.1%,9,100.00,,\n"
    "<not supported>,,LLC-load-misses,0.00%,0,100.00,,\n,,,,,87.9,%  tma_bad_speculation\n",
    "semicolons": "1250,50;msec;task-clock;9;100,00;;\r\n4000123;;cycles;9;100,00;;\r\n"
    "999;;branch-misses;9;100,00;;\r\n"
    "<not counted>;;LLC-load-misses;0;0,00;;\r\n",
    "intervals": "1.000000001,1250.50,msec,task-clock,9,100.00\n1.000000001,4000000,,cycles,9,100.00\n"
    "2.000000002,123,,cycles,9,100.00\n2.000000002,999,,branch-misses,9,100.00\n"
    "1.000000001,<not counted>,,LLC-load-misses,0,0\n",
    "json": '{"counter-value": "1250.500000", "unit": "msec", "event": "task-clock", "pcnt-running": 100.00}\n'
    '{"interval": 1.0, "counter-value": "4000000.000000", "unit": "", "event": "cycles:u", "pcnt-running": 100.00}\n'
    '{"interval": 1.0, "metric-value": 0.07, "metric-unit": "stalled cycles per insn"}\n'
    '{"interval": 2.0, "counter-value": "123.000000", "unit": "", "event": "cycles:u", "pcnt-running": 100.00}\n'
    '{"counter-value": "999.000000", "unit": "", "event": "branch-misses", "pcnt-running": 100.00}\n'
    '{"counter-value": "<not counted>", "unit": "", "event": "LLC-load-misses", "pcnt-running": 0.00}\n',
}


def read(tmp_path, text):
    (tmp_path / "perf").write_bytes(text.encode())
    return read_perf_stat(str(tmp_path / "perf"))


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_counts_and_missing_is_not_zero(tmp_path, form):
    assert read(tmp_path, FORMS[form]) == (EXPECTED, ["perf did not count LLC-load-misses"])


def test_hybrid_rows_are_weighted_and_not_added(tmp_path):
    text = "1,000 cpu_atom/cycles/u (10.00%)\n2,000 cpu_core/cycles/u (90.00%)\n"
    text += "<not counted> cpu_atom/branches/u (0.00%)\n500 cpu_core/branches/u (60.00%)\n"
    counts, notes = read(tmp_path, text)
    assert counts == {"cycles": 1900, "branches": 500}
    assert "branches was counted for as little as 60%" in notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FORMS["plain"] * 2, "twice"),
        ("hello\n", "no counts"),
        ("{oops", "not a line"),
        ('"4,000,123",,cycles,9,100.00', "cannot read the numbers"),
    ],
)
def test_refusals(tmp_path, text, cause):
    with pytest.raises(costsim.InputError, match=cause):
        read(tmp_path, text)


def test_public_samples(public_data):
    def cycles(name):
        return read_perf_stat(str(public_data / "perf" / name))[0]["cycles"]

    assert cycles("plain-hybrid-both-scaled.txt") == pytest.approx(11.26e9, rel=0.001)
    assert cycles("csv-amd-repeat-multiplexed.csv") == 6482066
    assert cycles("csv-hybrid-topdown.csv") == 775564
    assert cycles("json-interval.jsonl") == 143761
    with pytest.raises(costsim.InputError, match="twice"):
        cycles("plain-intel-three-runs.txt")
