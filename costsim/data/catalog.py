"""The public datasets of the FIMI repository."""

import os
from pathlib import Path
from typing import NamedTuple

from costsim.errors import InputError

REPOSITORY = "https://fimi.uantwerpen.be/data/"
TIMEOUT = 30  # seconds of silence

_QUEST = "IBM Almaden Quest generator"
_UCI = "UCI, prepared by Roberto Bayardo"
_CENSUS = "US census, prepared by Roberto Bayardo"


class Entry(NamedTuple):
    file: str
    transactions: int
    credit: str


CATALOG = {
    "accidents": Entry("accidents.dat", 340_183, "Karolien Geurts"),
    "chess": Entry("chess.dat", 3_196, _UCI),
    "connect": Entry("connect.dat", 67_557, _UCI),
    "kosarak": Entry("kosarak.dat", 990_002, "Ferenc Bodon"),
    "mushroom": Entry("mushroom.dat", 8_124, _UCI),
    "pumsb": Entry("pumsb.dat", 49_046, _CENSUS),
    "pumsb_star": Entry("pumsb_star.dat", 49_046, _CENSUS),
    "retail": Entry("retail.dat", 88_162, "Tom Brijs, KDD 1999"),
    "T10I4D100K": Entry("T10I4D100K.dat", 100_000, _QUEST),
    "T40I10D100K": Entry("T40I10D100K.dat", 100_000, _QUEST),
    "webdocs": Entry("webdocs.dat.gz", 1_692_082, "Lucchese, Orlando, Perego and Silvestri"),
}


def find(name: str) -> Entry:
    for known, entry in CATALOG.items():
        if name.lower() in (known.lower(), entry.file.lower()):
            return entry
    raise InputError(f"there is no dataset {name!r}: choose from {', '.join(CATALOG)}")


def download(entry: Entry, folder: str | os.PathLike[str], repository: str = REPOSITORY) -> Path:
    """Fetch a dataset into `folder`, unless it is there. A download that fails leaves no file."""
    import pooch

    url = f"{repository.rstrip('/')}/{entry.file}"
    target = Path(folder, entry.file)

    def fetch(url: str, draft: str, owner: object) -> None:
        pooch.HTTPDownloader(timeout=TIMEOUT, chunk_size=1 << 16)(url, draft, owner)
        _verify(entry, url, draft)

    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(url, None, entry.file, folder, downloader=fetch)
    except OSError as error:
        if not hasattr(error, "response"):  # the disk, not the network
            raise
        cause = type(error).__name__ if error.response is None else f"HTTP {error.response.status_code}"
        raise InputError(f"cannot download {url} ({cause}): check the network, or name a --mirror") from error
    return target


def _verify(entry: Entry, url: str, draft: str) -> None:
    """The repository publishes no checksums, but a sign-in page or part of a file has too few lines."""
    from costsim.data.text import read_chunks, suffixes

    try:
        lines = sum(chunk.count("\n") for chunk in read_chunks(draft, None, suffixes(entry.file)[1]))
    except InputError:
        lines = 0
    if lines < entry.transactions:
        raise InputError(f"{url} does not hold {entry.transactions:,} transactions: try again, or name a --mirror")
