"""The output formats: their punctuation, and how each keeps a label as text."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from costsim.mining.database import Array, Lists
from costsim.mining.writers import WRITERS, Style
from costsim.trace.kernel import Callback

_NUMBER = re.compile(r"0|[1-9][0-9]{0,17}")
_BARE = re.compile(r'[^\s"(),;]+')
_FORMULA_STARTS = ("=", "+", "-", "@")


def _quoted(label: object) -> str:
    """A JSON string that stays on its line and cannot steer a terminal."""
    text = json.dumps(str(label), ensure_ascii=False)
    return text if text.isprintable() else "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)


def _fimi_label(label: object) -> str:
    text = str(label)
    return text if _BARE.fullmatch(text) and text.isprintable() else _quoted(text)


def _csv_label(label: object) -> str:
    # Any label may come first in its cell, where a spreadsheet would run a formula.
    text = _quoted(label) if str(label).startswith(_FORMULA_STARTS) else _fimi_label(label)
    return text.replace('"', '""')


def _json_label(label: object) -> str:
    return str(label) if isinstance(label, Integral) and not isinstance(label, bool) else _quoted(label)


def _bytes(text: bytes) -> Array:
    return np.frombuffer(text, np.uint8).copy()


@dataclass(frozen=True)
class Format:
    spell: Callable[[object], str]
    opening: bytes
    separator: bytes
    middle: bytes
    closing: bytes
    header: bytes = b""

    def texts(self, labels: Sequence[object]) -> list[str]:
        return [self.spell(label) for label in labels]

    def style(self, labels: Sequence[object], writer: str, sink: Callable[[bytes], object]) -> Style:
        """What the named writer needs to pass lines in this format to `sink`."""
        texts = self.texts(labels)
        encoded = [text.encode() for text in texts]
        starts = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
        numbers = np.array([int(text) if _NUMBER.fullmatch(text) else -1 for text in texts], np.int64)

        def flush(buffer: Array) -> None:
            sink(buffer.tobytes())

        return Style(
            Lists(_bytes(b"".join(encoded)), starts),
            numbers,
            _bytes(self.opening),
            _bytes(self.separator),
            _bytes(self.middle),
            _bytes(self.closing),
            *WRITERS[writer],
            Callback(flush),
        )


@dataclass(frozen=True)
class ListingFormat(Format):
    """`roles` has a template of an item's text for each Role. They hold all the punctuation but a line's end."""

    roles: tuple[str, ...] = ()

    def texts(self, labels: Sequence[object]) -> list[str]:
        return [role % text for text in super().texts(labels) for role in self.roles]


def listing_format(
    spell: Callable[[object], str], roles: tuple[str, ...], middle: bytes, closing: bytes, header: bytes = b""
) -> ListingFormat:
    return ListingFormat(spell, b"", b"", middle, closing, header, roles)


def _step_label(label: object) -> str:
    return _quoted(label) if str(label) in ("-1", "-2") else _fimi_label(label)


FORMATS = {
    "fimi": Format(_fimi_label, b"", b" ", b" (", b")\n"),
    "csv": Format(_csv_label, b'"', b" ", b'",', b"\n", header=b"items,support\n"),
    "jsonl": Format(_json_label, b'{"items": [', b", ", b'], "support": ', b"}\n"),
}
FORMATS_BY_KIND: dict[str, Mapping[str, Format]] = {
    "itemsets": FORMATS,
    "sequences": {
        "fimi": listing_format(_step_label, ("%s", " %s", " -1 %s", "%s"), b" (", b")\n"),
        "csv": listing_format(_csv_label, ('"%s', " %s", " -1 %s", "%s"), b'",', b"\n", b"sequence,support\n"),
        "jsonl": listing_format(_json_label, ('{"sequence": [[%s', ", %s", "], [%s", "%s"), b']], "support": ', b"}\n"),
    },
    "per-item": {
        "fimi": listing_format(_fimi_label, ("%s", " %s", "%s", "%s: "), b" (", b")\n"),
        "csv": listing_format(_csv_label, ('"%s', " %s", "%s", '"%s",'), b'",', b"\n", b"item,items,support\n"),
        "jsonl": listing_format(
            _json_label, ('"items": [%s', ", %s", "%s", '{"item": %s, '), b'], "support": ', b"}\n"
        ),
    },
}
