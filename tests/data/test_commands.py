import functools
import http.server
import threading

import click
import pytest
from click.testing import CliRunner

import costsim
from costsim.cli.data import data_options, datasets, generate
from costsim.data import write

CHESS = "1 2 3\n" * 3196


def run(command, *args, **kwargs):
    return CliRunner().invoke(command, list(map(str, args)), catch_exceptions=False, **kwargs)


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A folder, and the address of a server on this computer that offers it."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    folder = tmp_path / "served"
    folder.mkdir()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("name", ["a.dat", "a.dat.gz", "a.tsv.xz", "a.csv.bz2"])
def test_a_generated_file_reads_back(tmp_path, monkeypatch, name):
    monkeypatch.setattr(write, "BLOCK", 7)
    run(generate, "-n", 100, "--patterns", 20, "-o", tmp_path / name)
    assert costsim.load(tmp_path / name).sha256 == costsim.generate(100, patterns=20).sha256


def test_generate_prints_only_baskets():
    lines = run(generate, "-n", 3, "--patterns", 20).stdout.splitlines()
    assert [list(map(int, line.split())) for line in lines] == list(costsim.generate(3, patterns=20))


def test_reading_flags_reach_load():
    @click.command()
    @click.argument("path")
    @data_options
    def show(path, read_options):
        click.echo(list(costsim.load(path, **read_options)))

    assert run(show, "-", input="1 2\n").stdout == "[[1, 2]]\n"
    assert run(show, "-", "--key", "a", "--key", "b", input="a,b,c\n1,1,5\n1,1,6\n").stdout == "[[5, 6]]\n"


def test_datasets_are_listed_with_credit():
    assert any("retail" in line and "Tom Brijs" in line for line in run(datasets).stdout.splitlines())


def test_a_download_is_made_once(mirror, tmp_path):
    folder, url = mirror
    (folder / "chess.dat").write_text(CHESS)
    for _ in range(2):
        result = run(datasets, "Chess", "--mirror", url, "-o", tmp_path / "got")
        assert costsim.load(result.stdout.strip()).transactions == 3196
        (folder / "chess.dat").unlink(missing_ok=True)


@pytest.mark.parametrize(
    ("name", "cause"), [("retail", "HTTP 404"), ("chess", "3,196 transactions"), ("go", "no dataset 'go'")]
)
def test_a_failed_download_leaves_nothing(mirror, tmp_path, name, cause):
    folder, url = mirror
    (folder / "chess.dat").write_text("<html>Please sign in</html>")
    with pytest.raises(costsim.InputError, match=cause):
        run(datasets, name, "--mirror", url, "-o", tmp_path / "got")
    assert not list(tmp_path.glob("got/*"))
