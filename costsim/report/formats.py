"""Writing a report in the format that its file's name asks for."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from costsim.errors import InputError
from costsim.experiments.results import Results, Run
from costsim.files import atomic_write
from costsim.report.callgrind import to_callgrind
from costsim.report.groups import select
from costsim.report.tables import to_csv, to_latex, to_markdown

_TEXTS = {"csv": to_csv, "md": to_markdown, "tex": to_latex, "callgrind": to_callgrind}
FORMATS = ("html", "pdf", "svg", "png", *_TEXTS)


def format_of(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix[1:].lower()
    if suffix in FORMATS:
        return suffix
    if Path(path).name.startswith("callgrind.out"):
        return "callgrind"
    raise InputError(f"cannot tell the format of {path}; end its name with one of .{', .'.join(FORMATS)}")


def chosen_runs(results: Results, where: Mapping[str, Any] | None) -> list[Run]:
    if not results.runs:
        reason = f"all failed, the first with: {results.failures[0].error}" if results.failures else "the list is empty"
        raise InputError(f"there are no runs to report on: {reason}")
    return select(results.runs, where or {})


def write_report(
    results: Results, path: str | os.PathLike[str], figure: str | None = None, where: Mapping[str, Any] | None = None
) -> str:
    """Write the file, and return a note on the figures that it holds, if there are others."""
    format, runs, note = format_of(path), chosen_runs(results, where), ""
    if format in _TEXTS:
        if figure:
            raise InputError(f"{path} holds no figures; leave out the figure, or write .html, .pdf, .svg or .png")
        content = _TEXTS[format](runs).encode(errors="backslashreplace")
    elif format == "html":
        from costsim.report.page import to_html

        content = to_html(runs, results.failures, figure).encode()
    else:
        from costsim.report.figures import charts, choose, to_pdf

        if figure == "all" and format != "pdf":
            raise InputError(f"{path} holds one figure; write a .pdf or .html file for all of them")
        available = charts(runs)
        chosen = choose(available, figure)[: None if format == "pdf" else 1]
        content = to_pdf(chosen) if format == "pdf" else chosen[0].render(format)
        if len(chosen) < len(available):
            note = f"{chosen[0].name if len(chosen) == 1 else len(chosen)} of {len(available):,} figures"
    with atomic_write(path) as stream:
        stream.write(content)
    return note
