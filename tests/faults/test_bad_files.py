import bz2
import gzip
import lzma
from pathlib import Path

import pytest
from experiments.workspace import invoke
from faults.faulty import TASK, prepare_inputs

import costsim


def refusal(line):
    result = invoke(line, status=2)
    assert (result.stdout, result.stderr.count("Error")) == ("", 1)
    return result.stderr


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
@pytest.mark.parametrize("kept", [5, 100, -1])
def test_a_truncated_archive(workspace, suffix, module, kept):
    trace = "".join(f"0 {address * 40:x}\n" for address in range(3000)).encode()
    Path(f"cut.dat.{suffix}").write_bytes(module.compress(Path("data.dat").read_bytes())[:kept])
    Path(f"cut.din.{suffix}").write_bytes(module.compress(trace)[:kept])
    assert "cut short" in refusal(f"mine cut.dat.{suffix} -s 300")
    assert "cut short" in refusal(f"replay cut.din.{suffix}")
    with pytest.raises(costsim.InputError, match="cut short"):
        costsim.load(f"cut.dat.{suffix}")


@pytest.mark.parametrize(
    "line",
    [
        "report cut.json",
        "diff base.json cut.json",
        "check cut.json --update",
        "calibrate --counters cut.json -o m.yaml",
    ],
)
def test_truncated_json(workspace, line):
    prepare_inputs()
    for kept in (0, 500):
        Path("cut.json").write_bytes(Path("base.json").read_bytes()[:kept])
        assert "cut.json is not valid JSON" in refusal(line)


@pytest.mark.parametrize(
    "setting",
    ["L2.size=1TiB", "L1.size=1GiB", "TLB.entries=1000000000", "predictor.entries=1099511627776", "core.window=1e99"],
)
def test_an_absurd_size(workspace, setting):
    assert setting.partition("=")[0] in refusal(f"run {TASK} --set {setting}")


def test_an_alias_bomb_in_an_experiment(workspace):
    levels = [f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12)]
    Path("bomb.yaml").write_text("a0: &a0 [x]\n" + "".join(levels))
    assert "check its aliases" in refusal("bench bomb.yaml -o out")
    assert not Path("out").exists()
