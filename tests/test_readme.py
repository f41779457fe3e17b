import re
import runpy
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from costsim.cli import main

ROOT = Path(__file__).parent.parent
README = (ROOT / "README.md").read_text()


def test_the_python_example_prints_what_is_shown(tmp_path, capsys):
    code, shown = re.search(r"```python\n(.*?)```\n\n```\n(.*?)```", README, re.DOTALL).groups()
    (tmp_path / "example.py").write_text(code)
    runpy.run_path(str(tmp_path / "example.py"))
    assert capsys.readouterr().out == shown


@pytest.mark.full
def test_the_commands_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for command in re.findall(r"(?m)^costsim ((?:generate|run|sweep|mine) .*)", README):
        assert CliRunner().invoke(main, shlex.split(command)).exit_code == 0
    assert (tmp_path / "patterns.csv").read_text().startswith("items,support")


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
