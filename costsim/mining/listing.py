"""Patterns that a miner can only give once it has finished: sequences, and the best itemsets of each item."""

from typing import NamedTuple

import numpy as np

from costsim.mining.database import Array, Lists
from costsim.mining.output import MODULUS_MASK, Limit, scramble
from costsim.mining.writers import BUFFER_BYTES, MAX_DIGITS, Style, put, put_number
from costsim.trace.kernel import kernel


class _Roles(NamedTuple):
    """What an item is to its line. A token is `item * Role.COUNT + role`."""

    FIRST: int = 0  # begins the pattern
    NEXT: int = 1  # joins the itemset before it
    LATER: int = 2  # begins a later itemset of a sequence
    OWNER: int = 3  # the item in whose list the pattern is
    COUNT: int = 4


Role = _Roles()


class Listing(NamedTuple):
    """A line of tokens for each pattern."""

    lines: Lists
    supports: Array


@kernel(phase="output", checked=False)
def write_listing(listing: Listing, limit: Limit, style: Style | None) -> tuple[int, int, int, int]:
    """Render the lines, if there is a style. Returns the same totals as an Output does."""
    lines, supports = listing
    if len(supports) > limit.patterns:
        limit.refuse(0)
    sum_support = sum_length = checksum = 0
    for line, support in enumerate(supports):
        code = 0
        for token in lines.row(line):
            code = code * 0x1E3779B1 + int(token) + 1 & MODULUS_MASK
            sum_length += int(token % Role.COUNT != Role.OWNER)
        sum_support += int(support)
        checksum = checksum + scramble(code) * int(support) & MODULUS_MASK
    if style is not None:
        _render(listing, style)
    return len(supports), sum_support, sum_length, checksum


@kernel(checked=False)
def _longest(lists: Lists) -> int:
    longest = 0
    for i in range(lists.length()):
        longest = max(longest, len(lists.row(i)))
    return longest


@kernel(checked=False)
def _render(listing: Listing, style: Style) -> None:
    room = _longest(listing.lines) * _longest(style.labels) + len(style.middle) + MAX_DIGITS + len(style.closing)
    buffer = np.empty(BUFFER_BYTES + room, np.uint8)
    at = 0
    for line, support in enumerate(listing.supports):
        for token in listing.lines.row(line):
            at = put(buffer, at, style.labels.row(token))
        at = put_number(buffer, put(buffer, at, style.middle), int(support))
        at = put(buffer, at, style.closing)
        if at >= BUFFER_BYTES:
            style.flush(buffer[:at])
            at = 0
    style.flush(buffer[:at])
