"""Naming miners and options, and users' own miners."""

import ast
import re
from pathlib import Path

import pytest

import costsim
from costsim.mining.registry import find_miner, miner_names

pytestmark = pytest.mark.usefixtures("plain")
ROOT = Path(__file__).parents[2]
FIRST, SECOND = re.findall(r"```python\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)[:2]
ROWS = [[1, 2, 3], [1, 2], [2, 3], [2]]


@pytest.fixture
def source(tmp_path):
    """Writes a miner's file, and returns its path."""

    def write(text):
        (tmp_path / "my_miner.py").write_text(text)
        return tmp_path / "my_miner.py"

    return write


def test_options_are_resolved_and_can_be_changed():
    choice = find_miner("lcm:c=4")
    assert (choice.label, choice.source_file) == ("lcm:c=4", None)
    assert choice.options == {"c": 4, "reorder": "on", "order": "descending", "writer": "df-cache"}
    assert choice.with_options({"c": "0"}).options["c"] == 0


@pytest.mark.parametrize("value", ["on", "ON", "true", "yes", "1", True])
def test_a_switch_takes_the_usual_words(value):
    assert find_miner("eclat-cover").with_options({"early-stop": value}).options["early_stop"] == "on"


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("eclat-covr", "Did you mean eclat-cover"),
        ("lcm:prune=on", "Miners that have it: apriori"),
        ("lcm:c=21", "0 to 20"),
        ("lcm:c=1.5", "0 to 20"),
        ("apriori:edges=hashed", "sorted, indexed"),
        ("lcm:c", "option=value"),
        ("lcm:c=1,c=2", "twice"),
        ("nowhere.py:mine", "no miner file"),
    ],
)
def test_a_bad_name_or_option(spec, message):
    with pytest.raises(costsim.InputError, match=message):
        find_miner(spec)


def test_a_missing_target_names_a_miner_that_has_it():
    with pytest.raises(costsim.InputError, match="use lcm"):
        costsim.mine(ROWS, 1, "apriori", target="closed")


@pytest.mark.parametrize("as_python", [True, False])
def test_the_tutorials_miner(source, as_python):
    path = source(FIRST)
    assert find_miner(f"{path}:scan").source_file == path
    with costsim.plain_python(as_python):
        assert dict(costsim.mine(ROWS, 2, f"{path}:scan")) == dict(costsim.mine(ROWS, 2))


@pytest.mark.parametrize("lookup", ["linear", "binary"])
def test_the_tutorials_option(source, lookup):
    assert costsim.count(ROWS, 2, f"{source(SECOND)}:SCAN:lookup={lookup}") == 5


def test_a_miner_can_be_passed_as_an_object(source):
    miner = find_miner(f"{source(FIRST)}:scan").miner
    assert costsim.count(ROWS, 2, miner) == costsim.count(ROWS, 2, miner.kernel) == 5


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("size >= support", "size > support", "misses {a}"),
        ("size >= support", "size >= 1", "which is not one of the patterns"),
        ("out.pop()", "out.pop(2)", "popped more items"),
        ("out.push(item)", "out.push(item - 1)", "negative item"),
        ("out.report(size)", "out.report(size + 1)", "gives {a} the support 2, not 1"),
        ("out.report(size)", "out.report(size); out.report(size)", "reports {a} twice"),
    ],
)
def test_a_wrong_miner_is_refused_with_an_example(source, right, wrong, message):
    with pytest.raises(costsim.InputError, match=re.escape(message)):
        costsim.count(ROWS, 2, f"{source(FIRST.replace(right, wrong))}:scan")


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        (FIRST, "", "name the miner.*scan"),
        (FIRST, ":scam", "has no 'scam'.*scan"),
        (FIRST, ":contains", r"must take \(db, support, out\)"),
        ("def scan(db, support, out): pass", ":scan", "put @costsim.kernel on it"),
        ("x = 1\nx / 0", ":scan", r"my_miner.py:2: ZeroDivisionError"),
        ("def (", ":scan", "SyntaxError.*line 1"),
    ],
)
def test_a_file_without_a_usable_miner(source, text, name, message):
    with pytest.raises(costsim.InputError, match=message):
        find_miner(f"{source(text)}{name}")


def test_an_entry_point(source, monkeypatch):
    folder = source(FIRST).parent / "my_miner-1.0.dist-info"
    folder.mkdir()
    (folder / "METADATA").write_text("Name: my-miner\nVersion: 1.0\n")
    (folder / "entry_points.txt").write_text("[costsim.miners]\nscan = my_miner:scan\nbroken = absent:scan\n")
    monkeypatch.syspath_prepend(folder.parent)
    assert miner_names()[-2:] == ["broken", "scan"]
    assert costsim.count(ROWS, 2, "scan:order=descending") == 5
    with pytest.raises(costsim.InputError, match="does not load"):
        find_miner("broken")


def test_built_in_miners_use_only_public_names():
    imports = [
        node
        for path in (ROOT / "miners").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("costsim")
    ]
    assert {node.module for node in imports} == {"costsim"}
    assert {alias.name for node in imports for alias in node.names} <= set(costsim.__all__)
