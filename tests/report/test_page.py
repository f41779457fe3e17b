"""The page in a real browser: Chromium on the PATH, or the one that COSTSIM_BROWSER names."""

import os
import shutil

import pytest
from report.samples import NAMES, awkward, detailed_run, everything

from costsim import Results


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("COSTSIM_BROWSER") or shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report, which must ask for no other file and raise no error or dialog."""
    page, path, events = browser.new_page(), tmp_path / "report.html", []
    page.on("request", lambda request: events.append(request.url))
    page.on("pageerror", lambda error: events.append(error))
    page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))

    def open_report(results):
        results.report(path)
        page.goto(path.as_uri())
        return page

    yield open_report
    page.close()
    assert events == [path.as_uri()]


def test_a_table_sorts_by_value_and_a_source_opens(show):
    page = show(Results(runs=[detailed_run("b", 9000), detailed_run("c", 200), detailed_run("a", 20000)]))
    for column, order in (("time", "cba"), ("time", "abc"), ("uops", "cba"), ("miner", "abc")):
        page.locator("#runs").get_by_role("button", name=column).click()
        assert page.locator("#runs td:first-child").all_inner_texts() == list(order)
    line = page.locator("#source tr", has_text="if a < b:").first
    assert not line.is_visible()
    page.locator("#source > details > summary").first.click()
    assert line.is_visible()
    assert line.locator("td").all_inner_texts() == ["3", "3.2%", "    if a < b:", "300", "", "", "15"]


def test_names_stay_text(show):
    page = show(awkward())
    assert page.locator("#runs td:first-child").all_inner_texts() == NAMES
    assert page.locator("script").count() == 1


def test_nothing_is_wider_than_the_window_or_its_figure(show):
    page = show(everything([f"a_long_folder/miner_{n}.py:mine:pairs=on,early_stop=on" for n in range(9)]))
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    spilled = """[...document.querySelectorAll('svg text')].filter(text => {
        const inner = text.getBoundingClientRect(), outer = text.closest('svg').getBoundingClientRect();
        return inner.left < outer.left - 1 || inner.right > outer.right + 1;
    }).map(text => text.textContent)"""
    for width in (360, 1400):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(spilled) == []
