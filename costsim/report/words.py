"""What counters are called, and how numbers are written."""

from costsim.machine.schema import LEVELS

# The counters of the short comparison, in its order.
HEADLINES = {
    "ticks": "ticks",
    "ticks.work": "  working",
    "ticks.branch": "  after mispredicts",
    **{f"ticks.{level}": f"  waiting for {level}" for level in LEVELS},
    "ticks.memory": "  waiting for memory",
    "ticks.store_buffer": "  store buffer full",
    "ticks.streaming": "  board: streaming",
    "ticks.symbol_replacement": "  board: symbol replacement",
    "ticks.reconfiguration": "  board: reconfiguration",
    "ticks.reporting": "  board: reporting",
    "uops": "uops",
    "bogus_uops": "bogus uops",
    "loads": "loads",
    "stores": "stores",
    "branches": "branches",
    "mispredicts": "mispredicts",
    **{f"{level}.{kind}_misses": f"{level} {kind} misses" for level in LEVELS for kind in ("read", "write")},
    "L1I.read_misses": "L1I misses",
    **{f"{level}.fetch_misses": f"{level} fetch misses" for level in LEVELS},
    "TLB.misses": "TLB misses",
    "memory.demand_reads": "bus reads, demand",
    "memory.prefetch_reads": "bus reads, prefetch",
    "memory.writes": "bus writes",
    "memory.peak_bytes": "peak bytes",
    "ap.passes": "board passes",
    "ap.candidates": "candidates on the board",
    "ap.symbols": "symbols streamed",
}


def counter_label(counter: str) -> str:
    """Any counter in words. The parts of `ticks` are indented."""
    if counter in HEADLINES:
        return HEADLINES[counter]
    return ("  " + counter[6:] if counter.startswith("ticks.") else counter).replace(".", " ").replace("_", " ")


def time_unit(seconds: float) -> tuple[float, str]:
    """A unit that suits `seconds`, and how many of it make a second."""
    return (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")


def format_seconds(seconds: float) -> str:
    scale, unit = time_unit(seconds)
    return f"{seconds * scale:,.3f} {unit}"


def short_seconds(seconds: float) -> str:
    scale, unit = time_unit(float(f"{seconds:.3g}"))
    return f"{three_digits(seconds * scale)} {unit}"


def three_digits(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 999.5 else f"{number:.3g}"


def short_count(count: float) -> str:
    scale, prefix = next(((10**n, p) for n, p in ((12, "T"), (9, "G"), (6, "M"), (3, "k")) if count >= 10**n), (1, ""))
    return three_digits(count / scale) + prefix


def one_line(text: str) -> str:
    """`text` with line breaks and control characters spelled out."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
