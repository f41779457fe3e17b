"""A folder with data and a small miner of the user's own, and a way to run the command in it."""

import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from costsim.cli import main

COMMAND = [sys.executable, "-c", "from costsim.cli import main; main()"]
HELPER = """\
import costsim


@costsim.kernel
def holds(items, item):
    for other in items:
        if other == item:
            return True
    return False
"""
MINER = """\
import numpy as np
from tiny_helper import holds

import costsim


@costsim.kernel
def extend(db, tids, first, support, out):
    for item in range(first, db.item_count()):
        kept = np.empty(len(tids), np.int64)
        size = 0
        for tid in tids:
            if holds(db.transaction(tid), item):
                kept[size] = tid
                size += 1
        if size >= support:
            out.push(item)
            out.report(size)
            extend(db, kept[:size], item + 1, support, out)
            out.pop()


@costsim.kernel
def tiny(db, support, out):
    tids = np.arange(db.transaction_count())
    extend(db, tids, 0, support, out)
"""


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """The working directory, holding data.dat, tiny.py and its neighbour."""
    rng = random.Random(1)
    baskets = [rng.sample(range(12), rng.randint(1, 6)) for _ in range(1500)]
    folder = tmp_path / "project"
    folder.mkdir()
    (folder / "data.dat").write_text("".join(" ".join(map(str, basket)) + "\n" for basket in baskets))
    (folder / "tiny.py").write_text(MINER)
    (folder / "tiny_helper.py").write_text(HELPER)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("COLUMNS", "80")
    yield folder
    sys.modules.pop("tiny_helper", None)


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def invoke(line, status=0):
    """Run a command line in this process."""
    result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def start(line, **environment):
    """Start a command line in a process group of its own."""
    pipe = subprocess.PIPE
    return subprocess.Popen(
        [*COMMAND, *line.split()],
        stdout=pipe,
        stderr=pipe,
        env=os.environ | environment,
        start_new_session=True,
    )
