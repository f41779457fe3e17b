"""The examples in the README and the manual. Each page's run in order, in a folder of small stand-in files."""

import gzip
import os
import random
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import click
import pytest
from click.testing import CliRunner

import costsim
from costsim.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# The other pages compile miners that the quick tests do not.
QUICK = {"README", "kernels", "machines", "reports", "results", "traces"}
NOT_RUN = {
    r"^pip install": "needs the network",
    r"^make ": "installs, and runs these tests",
    r"^costsim datasets \w": "downloads",
    r"^dask |--scheduler": "needs a cluster",
    r"^perf |^mkfifo |--perf-stat": "needs perf and hardware counters",
    r"^valgrind ": "needs Valgrind and the reader's program",
    r"^costsim calibrate": "takes minutes, and needs a quiet host",
}
BLOCK = re.compile(r"^(?:<!-- not run: ([^\n]+) -->\n+)?```(\w*)\n(.*?)^```\n(?:\n```\n(.*?)^```\n)?", re.M | re.S)
FILE_NAME = re.compile(r"# (\w+\.(?:py|yaml))\n")
SHELL_SYNTAX = re.compile(r" (?:[|<>;]|&&) ")


class Block(NamedTuple):
    excuse: str
    language: str
    text: str
    shown: str  # the plain block after it, if there is one


def blocks(page):
    return [Block(*found) for found in BLOCK.findall(page.read_text())]


def python_of(page):
    return next(block.text for block in blocks(ROOT / page) if block.language == "python")


def commands(block):
    lines = block.text.replace("\\\n", " ").splitlines() if block.language == "sh" else []
    return [line for line in lines if shlex.split(line, comments=True)]


def has_examples(page):
    return any(block.language in ("sh", "python") for block in blocks(page))


def write_stand_ins():
    rng = random.Random(1)
    baskets = [rng.sample(range(12), rng.randint(1, 6)) for _ in range(2500)]
    dense = [[item for item in range(8) if rng.random() < 0.97] for _ in range(100)]
    bought = [(n, item) for n, basket in enumerate(baskets[:200]) for item in basket[:2]]

    def text(rows, separator):
        return "".join(separator.join(map(str, row)) + "\n" for row in rows)

    files = {
        "DATA": text(baskets, " "),
        "retail.dat": text(baskets, " "),
        "pumsb.dat": text(dense, " "),
        "orders.csv": "order,product,products\n" + text([(n, item, f"{item}|tea") for n, item in bought], ","),
        "sales.csv": "customer,date,product\n" + text([(n // 2, f"2020-01-0{n % 2 + 1}", i) for n, i in bought], ","),
        "visits.csv": "customer,date,product\n1,30/01/2020,tent\n1,02/02/2020,gas\n",
        "survey.csv": "respondent,tea,milk\n1,yes,no\n2,yes,yes\n",
        "trace.txt": "I  0023C790,2\n L BE80199C,4\n S BE80199C,4\n",
        "host.yaml": "extends: pentium4\n",
        "my_miner.py": python_of("docs/tutorial.md"),
    }
    for name, content in files.items():
        Path(name).write_text(content)
    Path("retail.dat.gz").write_bytes(gzip.compress(files["retail.dat"].encode()))


def run_command(line):
    words = shlex.split(line, comments=True)
    if words[0] == "costsim" and not SHELL_SYNTAX.search(line):  # in this process, which saves a second
        result = CliRunner().invoke(main, words[1:], catch_exceptions=False)
        assert result.exit_code == 0, f"{line}\n{result.output}"
    else:
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        subprocess.run(line, shell=True, check=True, env=os.environ | {"PATH": path})


def run_python(text, path, names, monkeypatch):
    """Run a block from a file, as kernels need their source, and then any tests that it defines."""
    path.write_text(text)
    defined = runpy.run_path(str(path), names)
    for name in re.findall(r"^def (test_\w+)\(\)", text, re.M):
        for update in ("1", ""):
            monkeypatch.setenv("COSTSIM_UPDATE", update)
            defined[name]()
    return defined


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.stem, marks=() if page.stem in QUICK else pytest.mark.full)
        for page in filter(has_examples, PAGES)
    ],
)
def test_the_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_stand_ins()
    names = {"costsim": costsim}
    if page.stem == "measuring":  # it times the README's kernel
        names = run_python(python_of("README.md"), tmp_path / "readme.py", names, monkeypatch)
    for number, block in enumerate(blocks(page)):
        if block.excuse:
            continue
        if saved := FILE_NAME.match(block.text):
            Path(saved[1]).write_text(block.text)
        elif block.language == "python":
            capsys.readouterr()
            names = run_python(block.text, tmp_path / f"example_{number}.py", names, monkeypatch)
            assert not block.shown or capsys.readouterr().out == block.shown
        for line in commands(block):
            if not any(re.search(pattern, line) for pattern in NOT_RUN):
                run_command(line)


def parse(command, words):
    """Check a command's words against its options, without running it."""
    while isinstance(command, click.Group):
        command, words = command.commands[words[0]], words[1:]
    command.make_context(command.name, words)


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.stem)
def test_every_example_parses(page):
    for block in blocks(page):
        if block.language == "python":
            compile(block.text, page.name, "exec")
        for line in commands(block):
            for part in SHELL_SYNTAX.split(line):
                if "costsim" in (words := shlex.split(part, comments=True)):
                    parse(main, words[words.index("costsim") + 1 :])


def test_a_wrong_option_is_noticed():
    with pytest.raises(click.NoSuchOption):
        parse(main, ["automata", "anml", "0,2", "--bytes", "2"])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_no_example_is_overlooked(page):
    assert 2 * sum(1 + bool(block.shown) for block in blocks(page)) == page.read_text().count("```")
    assert {block.language for block in blocks(page)} <= {"", "sh", "python", "yaml", "toml", "json"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []
