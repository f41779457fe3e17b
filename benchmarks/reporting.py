"""Writing the reports that the validation scripts make."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from costsim.files import atomic_write

ROOT = Path(__file__).parent.parent


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headers, ["---", *["---:"] * (len(headers) - 1)], *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def write_report(name: str, *paragraphs: str) -> None:
    text = "\n\n".join(paragraphs) + "\n"
    with atomic_write(ROOT / "reports" / name) as stream:
        stream.write(text.encode())
    print(text)
