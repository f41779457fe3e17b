"""Files, compressed or not, as pieces of text."""

import bz2
import gzip
import io
import lzma
import sys
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import PurePath
from typing import Any

from costsim.errors import InputError, LimitError
from costsim.files import atomic_write

CHUNK = 1 << 17  # characters read at a time; with more, malloc gives each temporary array fresh pages
MAX_LINE = 1 << 26

# Each wraps an open binary file. A gzip file gets no name or time, so the same content is the same bytes.
COMPRESSORS: dict[str, Callable[[Any, str], Any]] = {
    ".gz": lambda stream, mode: gzip.GzipFile("", mode, 6, stream, mtime=0),
    ".bz2": bz2.open,
    ".xz": lzma.open,
}


def suffixes(path: str) -> tuple[str, str]:
    """The endings that tell a file's format and its compression: `.csv` and `.gz`. Either may be empty."""
    name = PurePath(path.lower())
    if name.suffix in COMPRESSORS:
        return name.with_suffix("").suffix, name.suffix
    return name.suffix, ""


def read_chunks(path: str, encoding: str | None, compression: str) -> Iterator[str]:
    """The text of a file, or of standard input for `-`, in runs of whole lines that end in a line feed."""
    encoding = encoding or "utf-8"
    try:
        with ExitStack() as stack:
            stream = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
            if compression:
                stream = stack.enter_context(COMPRESSORS[compression](stream, "rb"))
            text = io.TextIOWrapper(stream, encoding)
            stack.callback(text.detach)  # or it would close standard input
            while chunk := text.read(CHUNK):
                yield _whole_lines(path, chunk, text.readline(MAX_LINE))
    except LookupError:
        raise InputError(f"there is no encoding {encoding!r}: try utf-8, utf-16 or cp1252") from None
    except UnicodeError:
        raise InputError(
            f"{path} is not {encoding} text. If it is text, name its encoding, such as --encoding cp1252 or "
            "--encoding utf-16; if it is a workbook or an archive, save it as CSV or unpack it"
        ) from None
    except (EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"{path} is cut short or damaged: {error}") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from error


@contextmanager
def writing(path: str) -> Iterator[Any]:
    """A binary stream to a file, written atomically and compressed as its name says, or to standard output for `-`."""
    compression = suffixes(path)[1]
    with ExitStack() as stack:
        stream = sys.stdout.buffer if path == "-" else stack.enter_context(atomic_write(path))
        if compression:
            stream = stack.enter_context(COMPRESSORS[compression](stream, "wb"))
        yield stream
        stream.flush()


def _whole_lines(path: str, chunk: str, rest: str) -> str:
    if "\0" in chunk or "\0" in rest:
        raise InputError(f"{path} is a binary file, not text. If it is UTF-16, add --encoding utf-16-le")
    if len(rest) == MAX_LINE:
        raise LimitError(f"{path} has a line of over {MAX_LINE:,} characters: put one transaction on a line")
    chunk = (chunk + rest).replace("\ufeff", "")  # files joined with `cat` have a mark at each joint
    return chunk if chunk.endswith("\n") else chunk + "\n"


def tidy(name: str) -> str:
    """One spelling for names that look the same: `é` may be saved as one character or as two."""
    return unicodedata.normalize("NFC", name.strip().replace("\xa0", " "))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def skipped(number: int, noun: str) -> list[str]:
    """A note on lines that were no transactions, if there were any."""
    return [f"skipped {counted(number, noun)}"] if number else []
