import csv
import html
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from experiments.sample_runs import make_run
from experiments.workspace import invoke
from markdown_it import MarkdownIt
from report.samples import NAMES, awkward, detailed_run, everything

from costsim import InputError, Results
from costsim.experiments.results import Failure
from costsim.report.formats import FORMATS


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "300")


def written(results, name, **options):
    results.report(name, **options)
    return Path(name).read_text()


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


@pytest.mark.parametrize("format", FORMATS)
def test_a_bare_run_gives_the_same_bytes_every_time(format):
    run = make_run(0, support=None, target=None)
    for name in "ab":
        run.report(f"{name}.{format}")
    assert Path(f"a.{format}").read_bytes() == Path(f"b.{format}").read_bytes() != b""


def test_csv_has_every_counter_and_no_formula():
    results = awkward()
    rows = list(csv.DictReader(written(results, "out.csv").splitlines()))
    assert [row["miner"] for row in rows] == ["'=1+1" if name == "=1+1" else name for name in NAMES]
    for row, run in zip(rows, results, strict=True):
        assert {name: int(row[name]) for name in run.counters} == run.counters


def test_names_stay_text_in_markdown():
    rendered = MarkdownIt("commonmark").enable("table").render(written(awkward(), "out.md"))
    heads = re.findall(r"<th [^>]*>([^<]*)</th>", rendered)
    assert list(map(html.unescape, heads)) == ["", *NAMES]


def test_names_stay_text_in_latex():
    text = written(awkward(), "out.tex")
    escaped = (
        r"\textless{}script\textgreater{}",
        r"\$x\textasciicircum{}2\$ \& \$y",
        r"\_a\_b",
        r"100\% \#1",
        "{[}bold",
    )
    assert all(name in text for name in escaped)


@needs("pdflatex")
def test_the_latex_compiles_and_fits_the_page():
    Results(runs=[detailed_run(name) for name in NAMES if name.isascii()]).report("out.tex")
    Path("paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{out}\end{document}"
    )
    log = subprocess.check_output(["pdflatex", "-interaction=nonstopmode", "paper.tex"], text=True)
    assert "Output written" in log and "Overfull" not in log


def test_names_stay_text_in_a_figure_the_terminal_and_a_notebook():
    results = awkward()
    results.save("out.json")
    drawn = "".join(ElementTree.fromstring(written(results, "out.svg")).itertext())
    shown = invoke("report out.json").stdout
    for name, run in zip(NAMES, results, strict=True):
        assert f"{name.encode('ascii', 'backslashreplace').decode()}: " in drawn
        assert f"{name} takes" in shown or f"{name} is fastest" in shown
        for fragment in (results._repr_html_(), run._repr_html_()):
            assert "<script" not in fragment and name in html.unescape(fragment)


def test_a_counter_of_any_name_is_reported():
    run = make_run(counters={"ticks": 7, "ticks.cooling_down": 7, "fan.turns": 12345})
    assert "| fan turns | 12,345 |" in written(run, "out.md")
    assert "cooling down" in written(run, "out.svg")


@needs("callgrind_annotate")
@pytest.mark.parametrize("runs", [[detailed_run()], [*awkward(), make_run(17, miner="(1) no\nlines")]])
def test_callgrind_annotate_finds_the_totals(runs):
    text = written(Results(runs=runs), "out.callgrind")
    # Without the stated totals it must add up the lines itself.
    Path("bare.callgrind").write_text(re.sub(r"(?m)^(summary|totals):.*\n", "", text))
    for name in ("out.callgrind", "bare.callgrind"):
        shown = subprocess.check_output(["callgrind_annotate", "--show-percs=no", name], text=True)
        totals = re.search(r"(?m)^(.*)PROGRAM TOTALS", shown)[1].replace(",", "").split()
        assert list(map(int, totals)) == [sum(run.counters.get(c, 0) for run in runs) for c in runs[0].counters]
        assert "merge.py:merge" in shown


def test_frames_have_a_row_for_each_run_or_part():
    results = everything(["a", "b"])
    frame = results.to_frame()
    assert frame["ticks"].tolist() == [run.counters["ticks"] for run in results]
    assert (frame["L2.size"][0], frame["native.seconds"].count()) == (1 << 18, 2)
    assert results.to_frame("line")["ticks"].sum() == frame["ticks"].sum()
    assert results[0].to_frame("array")["array"].tolist() == ["tids"]
    with pytest.raises(InputError, match="line, array or phase"):
        results.to_frame("lines")


def test_where_chooses_runs():
    everything(["a", "b"]).save("in.json")
    invoke("report in.json -o out.csv --where miner=b --where L2.size=1MiB")
    rows = csv.DictReader(Path("out.csv").read_text().splitlines())
    assert [(row["miner"], row["L2.size"]) for row in rows] == [("b", "1048576")] * 2


def test_failures_are_not_hidden():
    run = detailed_run()
    Results(runs=[run], failures=[Failure(miner="b", machine="m", dataset=run.dataset, error="it broke")]).save(
        "in.json"
    )
    assert "it broke" in invoke("report in.json -o out.html").stderr
    assert "it broke" in Path("out.html").read_text()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("in.json -o out.doc", "end its name with one of .html"),
        ("in.json -o in.json", "is an input"),
        ("in.json -o out.svg --figure heatmap", "needs a sweep with two --vary"),
        ("in.json -o out.svg --figure pie", "these results have friendliness, causes"),
        ("in.json -o out.svg --figure all", "holds one figure"),
        ("in.json -o out.csv --figure causes", "holds no figures"),
        ("in.json --figure causes", "add -o"),
        ("in.json -o out.csv --where miner=z", "the values are a"),
        ("in.json -o out.csv --where minr=a", "did you mean miner"),
        ("empty.json -o out.html", "no runs"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(line, message):
    detailed_run().save("in.json")
    Results(runs=[]).save("empty.json")
    assert message in invoke(f"report {line}", status=2).stderr
    assert not list(Path().glob("out.*"))
