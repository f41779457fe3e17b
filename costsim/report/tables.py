"""The full profile as CSV, Markdown and LaTeX."""

import csv
import io
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from costsim.experiments.results import Run
from costsim.report.groups import comparisons
from costsim.report.profile import Rows, full_profile, records
from costsim.report.words import one_line

_LATEX_COLUMNS, _LATEX_ROWS = 4, 40  # what fits a page
_LATEX = str.maketrans(
    {
        **{c: "\\" + c for c in "#$%&_{}"},
        **{c: f"{{{c}}}" for c in "[]*"},  # after \\ they would be arguments
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "×": r"$\times$",
        "µ": r"$\mu$",
    }
)


def to_csv(runs: Sequence[Run]) -> str:
    columns, rows = records(runs)
    stream = io.StringIO()
    lines: list[list[Any]] = [columns, *([row.get(column) for column in columns] for row in rows)]
    csv.writer(stream).writerows(map(_inert, line) for line in lines)
    return stream.getvalue()


def _inert(cell: Any) -> Any:
    """Text that a spreadsheet would take for a formula gets an apostrophe."""
    return "'" + cell if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def to_markdown(runs: Sequence[Run]) -> str:
    lines = []
    for comparison in comparisons(runs):
        lines += [f"## {_markdown(comparison.title)}", ""]
        table = [["", *map(_markdown, comparison.runs)], [":--", *["--:"] * len(comparison.runs)]]
        for section, rows in full_profile(list(comparison.runs.values())).items():
            table.append([f"**{section}**", *[""] * len(comparison.runs)])
            table += [[_markdown(label).replace("  ", "&emsp;"), *cells] for label, *cells in rows]
        lines += [*(f"| {' | '.join(row)} |" for row in table), ""]
    return "\n".join(lines)


def _markdown(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]|$~#]", r"\\\g<0>", one_line(text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def to_latex(runs: Sequence[Run]) -> str:
    lines = [r"% Needs \usepackage{booktabs}."]
    for comparison in comparisons(runs):
        lines += ["", rf"\noindent\textbf{{{_latex(comparison.title)}}}\par\nopagebreak\smallskip"]
        names, pages = list(comparison.runs), list(_pages(full_profile(list(comparison.runs.values()))))
        for start in range(0, len(names), _LATEX_COLUMNS):
            for page in pages:
                lines += _tabular(names, page, slice(start, start + _LATEX_COLUMNS))
    return "\n".join(lines) + "\n"


def _pages(sections: dict[str, Rows]) -> Iterator[dict[str, Rows]]:
    page: dict[str, Rows] = {}
    for title, rows in sections.items():
        if page and sum(len(each) + 1 for each in (*page.values(), rows)) > _LATEX_ROWS:
            yield page
            page = {}
        page[title] = rows
    yield page


def _tabular(names: list[str], sections: dict[str, Rows], chosen: slice) -> Iterator[str]:
    heads = [r"\\".join(map(_latex, textwrap.wrap(one_line(name), 14))) for name in names[chosen]]
    yield rf"\noindent{{\footnotesize\begin{{tabular}}{{l{'r' * len(heads)}}}"
    yield r"\toprule"
    yield "".join(rf" & \shortstack[r]{{{head}}}" for head in heads) + r" \\"
    for title, rows in sections.items():
        yield rf"\midrule \multicolumn{{{len(heads) + 1}}}{{l}}{{\textit{{{title}}}}} \\"
        for label, *cells in rows:
            yield " & ".join([_latex(label).replace("  ", r"\quad "), *map(_latex, cells[chosen])]) + r" \\"
    yield r"\bottomrule"
    yield r"\end{tabular}}\par\medskip"


def _latex(text: str) -> str:
    return re.sub("-(?=-)", "-{}", one_line(text).translate(_LATEX))
