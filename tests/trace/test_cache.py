"""The compile cache and the host leave no mark on results. Each case needs processes of its own."""

import json
import linecache
import os
import subprocess
import sys

import numpy as np
import pytest

import costsim

HELPER = """
import costsim
STEP = 1
@costsim.kernel
def bump(a, i):
    a[i * 17 % len(a)] += STEP
"""
MAIN = """
import json, sys, numpy as np, costsim
from helper import bump
@costsim.kernel
def walk(a, depth):
    scratch = np.zeros(depth * 100 + 1)
    for i in range(500):
        if a[i] % 3:
            bump(a, i)
    return a.sum() + len(scratch) if depth == 3 else walk(a, depth + 1)
@costsim.kernel
def start(a):
    return walk(a, 0)
result = {"native": start(np.arange(9000))}
if sys.argv[1:]:
    profile = costsim.profile(start, np.arange(9000))
    result |= {"traced": profile.value, "counters": profile.counters}
print(json.dumps(result | {"compiled": "numba" in sys.modules}))
"""


def launch(folder, cache, *args, helper=HELPER, main=MAIN, **environment):
    folder.mkdir(exist_ok=True)
    (folder / "helper.py").write_text(helper)
    (folder / "main.py").write_text(main)
    environment = os.environ | {"COSTSIM_CACHE": str(cache)} | environment
    return subprocess.Popen(
        [sys.executable, "-B", "main.py", *args], cwd=folder, env=environment, stdout=subprocess.PIPE
    )


def finish(process):
    output, _ = process.communicate()
    assert process.returncode == 0
    result = json.loads(output)
    return result.pop("compiled"), result


def test_counters_owe_nothing_to_the_cache_the_host_or_the_layout_of_the_source(tmp_path):
    cache = tmp_path / "cache"
    racers = [launch(tmp_path / name, cache, "traced", PYTHONHASHSEED=name) for name in "12"]
    (_, cold), (_, other) = map(finish, racers)
    assert cold == other
    assert cold["native"] == cold["traced"]
    edited = "# moved\n\n" + MAIN.replace("@costsim", "@costsim.kernel\ndef unrelated(): pass\n@costsim", 1)
    warm = launch(
        tmp_path / "moved", cache, "traced", main=edited, helper=HELPER.replace("    a[", "    # why\n    a[")
    )
    assert finish(warm) == (False, cold)
    assert finish(launch(tmp_path / "1", cache, "traced", NUMBA_CPU_NAME="generic")) == (True, cold)


def test_edits_are_seen_and_damage_is_mended(tmp_path):
    cache = tmp_path / "cache"
    _, first = finish(launch(tmp_path, cache))
    for old, new in [("STEP = 1", "STEP = 4"), ("+=", "-=")]:
        assert finish(launch(tmp_path, cache, helper=HELPER.replace(old, new)))[1] != first
    for path in cache.rglob("*.bin"):
        path.write_bytes(path.read_bytes()[:-100])
    assert finish(launch(tmp_path, cache)) == (True, first)
    assert finish(launch(tmp_path, cache)) == (False, first)
    assert finish(launch(tmp_path, tmp_path / "main.py" / "unwritable")) == (True, first)


def test_notebook_cells_and_redefinition():
    names = {"costsim": costsim, "__name__": "__main__"}

    def cell(number, text):
        name = f"<cell {number}>"
        linecache.cache[name] = len(text), None, text.splitlines(True), name  # as IPython does
        exec(compile(text, name, "exec"), names)

    cell(1, "SCALE = 2\n@costsim.kernel\ndef inner(a):\n    return a[0] * SCALE\n")
    cell(2, "@costsim.kernel\ndef outer(a):\n    return inner(a)\n")
    array = np.array([5, 7])
    assert names["outer"](array) == 10
    cell(3, "SCALE = 3")
    assert names["outer"](array) == 15
    cell(4, "@costsim.kernel\ndef inner(a):\n    return a[1]\n")
    assert costsim.profile(names["outer"], array).value == names["outer"](array) == 7


def test_a_kernel_with_no_source():
    names = {"costsim": costsim}
    exec("@costsim.kernel\ndef lost():\n    return 1", names)
    with pytest.raises(costsim.KernelError, match="cannot read the source"):
        names["lost"]()
