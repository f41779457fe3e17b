"""Prefetchers, one to a file.

A prefetcher is a NamedTuple with one kernel. Its cache calls it on each miss, and on the first use of a prefetched
line:

    propose(address, cell) -> (address, step, count)   the run of addresses to fetch, if they are absent

The cache stops the run at the edge of the page. A field, `active`, lets the caches that have none skip their books.
"""

from typing import Any

from costsim.machine.schema import Cache
from costsim.sim.prefetchers import next_line, none, stream, stride

_PREFETCHERS: dict[str, Any] = {"none": none, "next-line": next_line, "stream": stream, "stride": stride}


def new_prefetcher(cache: Cache, site_addresses: Any, line_type: Any) -> Any:
    """`site_addresses` has a length that is a power of two, and the low bits of a cell index it."""
    return _PREFETCHERS[cache.prefetch.kind].new(cache.prefetch, cache.line, site_addresses, line_type)
