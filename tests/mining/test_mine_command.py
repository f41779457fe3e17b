import json

import pytest
from click.testing import CliRunner
from costsim.miners import BUILT_IN

import costsim
from costsim.cli.mine import mine, miners

pytestmark = pytest.mark.usefixtures("plain")


def invoke(command, *args, input="a b\na b\na\n\n"):
    return CliRunner().invoke(command, list(map(str, args)), input=input, catch_exceptions=False)


def test_patterns_go_to_standard_output_and_notes_do_not():
    result = invoke(mine, "-", "-s", "50%", "--output-format", "jsonl", "--target", "maximal")
    assert json.loads(result.stdout) == {"items": ["a", "b"], "support": 2}
    assert "3 transactions" in result.stderr
    assert "1 maximal itemset at support 2" in result.stderr


def test_writing_a_file(tmp_path):
    result = invoke(mine, "-", "-s", 3, "-m", "apriori", "-o", tmp_path / "p.csv")
    assert (result.stdout, (tmp_path / "p.csv").read_text()) == ("", 'items,support\n"a",3\n')


def test_counting():
    assert invoke(mine, "-", "-s", 2, "--count").stdout == "3\n"
    with pytest.raises(costsim.InputError, match="--count"):
        invoke(mine, "-", "-s", 2, "--count", "-o", "patterns")


def test_the_pattern_limit_can_be_set():
    with pytest.raises(costsim.LimitError, match="--max-patterns"):
        invoke(mine, "-", "-s", 2, "--max-patterns", 2)


def test_the_input_is_not_overwritten(tmp_path):
    path = tmp_path / "data.dat"
    path.write_text("1 2\n")
    with pytest.raises(costsim.InputError, match="is an input"):
        invoke(mine, path, "-s", 1, "-o", path)
    assert path.read_text() == "1 2\n"


def test_the_list_of_miners():
    listing = invoke(miners).stdout
    assert all(f"{name}:" in listing for name in BUILT_IN)
    one = invoke(miners, "lcm").stdout
    assert "c=16" in one and "all, closed, maximal" in one and "apriori" not in one
