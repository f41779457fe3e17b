import re

import pytest

from costsim.errors import InputError
from costsim.machine.load import load_machine

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(9))


@pytest.fixture
def write(tmp_path):
    def write(content, name="mine.yaml"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def test_a_model_extends_another_from_its_own_folder(write):
    write("extends: pentium4\nL2: {size: 1 MiB}\n", "models/base.yaml")
    machine = load_machine(write("extends: base.yaml\nL2.ways: 16\n", "models/wide.yaml"))
    assert (machine.name, machine.description) == ("wide", "A variant of base")
    assert (machine.L2.size, machine.L2.ways, machine.L2.latency) == (1 << 20, 16, 18)


def test_yaml_never_guesses_a_type(write):
    text = "extends: pentium4\nname: no\ncore: {window: 0512}\nL2: {paired: off, prefetch: off}\n"
    machine = load_machine(write(text))
    assert (machine.name, machine.core.window) == ("no", 512)
    assert (machine.L2.paired, machine.L2.prefetch.kind) == (False, "none")


def test_anchors_and_merges_work(write):
    machine = load_machine(write("extends: zen3\nL2: &a {ways: 4, replacement: fifo}\nL3: {<<: *a, ways: 8}"))
    assert (machine.L3.ways, machine.L3.replacement) == (8, "fifo")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_load(write, encoding):
    assert load_machine(write("extends: zen3\r\nname: é\r\n".encode(encoding))).name == "é"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("extends: pentium4\nL2:\n  ways: 4\n  ways: 8\n", "line 4: L2.ways is given twice"),
        ("extends: pentium4\nL2: {ways: 4}\nL2.ways: 8\n", "L2.ways is given twice"),
        ("extends: pentium4\nL2:\n  wayz: 4\n", "unknown key L2.wayz; did you mean ways?"),
        ("extends: pentium4\nL2:\n\tways: 4\n", "indent with spaces"),
        ("extends:\xa0pentium4\nclock: 1 GHz\n", "no-break spaces"),
        ("extends: pentium4\nL2:\n", "L2 is empty"),
        ("extends: pentium4\nL2:\n  prefetch:\n", "prefetch is empty"),
        ("extends: pentium4\nL2: {size: }\n", "L2.size"),
        ("extends: pentium5\n", "did you mean pentium4?"),
        ("extends: [zen3, pentium4]\n", "extends takes one"),
        ("extends: mine.yaml\n", "cannot extend itself: mine.yaml extends mine.yaml"),
        ("extend: pentium4\n", "did you mean extends?"),
        ("clock: 1 GHz\n", "core is missing"),
        ("", "is empty"),
        ("- a\n", "must hold `key: value` lines"),
        ("a: 1\n---\nb: 2\n", "not valid YAML"),
        (b"\x00\x01\xff", "not UTF-8 text"),
        pytest.param(BOMB, "check its aliases", id="alias bomb"),
        ("a: &a [*a]\n", "check its aliases"),
        pytest.param("a: " + "[" * 5000, "levels", id="deep"),
        pytest.param("extends: zen3\n" + "a." * 400 + "a: 1", "levels", id="long path"),
        pytest.param("#" * (2 << 20), "larger than", id="huge"),
    ],
)
def test_a_faulty_file_is_explained(write, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load_machine(write(content))


def test_a_cycle_of_two_files_is_named(write):
    write("extends: b.yaml", "a.yaml")
    with pytest.raises(InputError, match=re.escape("b.yaml extends a.yaml extends b.yaml")):
        load_machine(write("extends: a.yaml", "b.yaml"))


def test_a_missing_file_is_named():
    with pytest.raises(InputError, match=re.escape("there is no machine model file gone.yaml")):
        load_machine("gone.yaml")
