"""What the report scripts share."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from costsim.files import atomic_write

FOLDER = Path(__file__).parent


def write_report(name: str, *paragraphs: str) -> None:
    with atomic_write(FOLDER / name) as stream:
        stream.write(("\n\n".join(paragraphs) + "\n").encode())


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table with names in its first column, and figures in the others."""
    lines = [headers, ["---", *["--:"] * (len(headers) - 1)], *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
