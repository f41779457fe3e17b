"""A machine model. Sizes are bytes, latencies are ticks from load to use, and unused parameters are 0."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from costsim.errors import InputError
from costsim.machine import units
from costsim.machine.fields import (
    Strict,
    bounded,
    byte_size,
    choice,
    count,
    parse_switch,
    power_of_two,
    ticks,
    word,
)

LEVELS = tuple(f"L{number}" for number in range(1, 9))
MAX_WAYS = 1024
MAX_L1_LINES = 1 << 18
MAX_LINES = 1 << 24
MAX_TAGE_ENTRIES = 1 << 14

# The parameters of each kind, with their defaults.
PREDICTORS: dict[str, dict[str, int]] = {
    "static": {},
    "bimodal": {"entries": 4096},
    "gshare": {"entries": 4096, "history": 12},
    "concatenated": {"entries": 4096, "history": 8},
    "tage": {"entries": 1024, "history": 128},
}
PREFETCHERS: dict[str, dict[str, int]] = {
    "none": {},
    "next-line": {"degree": 1, "page_limit": 4096},
    "stream": {"degree": 2, "distance": 8, "entries": 16, "threshold": 256, "page_limit": 4096},
    "stride": {"degree": 1, "distance": 4, "entries": 64, "threshold": 2048, "page_limit": 4096},
}

_PowerOfTwo = AfterValidator(power_of_two)
Switch = Annotated[bool, BeforeValidator(parse_switch)]
Clock = Annotated[int, bounded(units.parse_frequency, 10**6, 10**12, "{:,} Hz".format)]


def _with_defaults(kinds: Mapping[str, Mapping[str, int]], given: Any) -> Any:
    return {**kinds.get(word(given.get("kind")), {}), **given} if isinstance(given, dict) else given


class Core(Strict):
    width: Annotated[int, count(1, 64)]
    window: Annotated[int, count(1, 1 << 14)]
    load_ports: Annotated[int, count(1, 64)]
    store_ports: Annotated[int, count(1, 64)]
    store_buffer: Annotated[int, count(1, 1024)]
    forward_latency: Annotated[int, ticks(0)]
    outstanding_misses: Annotated[int, count(1, 1024)]
    mispredict_penalty: Annotated[int, ticks(0)]
    refill: Annotated[int, ticks(0)]
    multiply_latency: Annotated[int, ticks(1)]
    divide_latency: Annotated[int, ticks(1)]
    float_latency: Annotated[int, ticks(1)]
    float_divide_latency: Annotated[int, ticks(1)]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.refill > self.mispredict_penalty:
            raise InputError(
                f"refill ({self.refill}) is a part of mispredict_penalty ({self.mispredict_penalty}), "
                "so it cannot be longer"
            )
        return self


class Predictor(Strict):
    kind: Annotated[str, choice(*PREDICTORS)]
    entries: Annotated[int, count(2, 1 << 20), _PowerOfTwo] = 0
    history: Annotated[int, count(1, 256)] = 0

    @model_validator(mode="before")
    @classmethod
    def _fill(cls, given: Any) -> Any:
        filled = _with_defaults(PREDICTORS, given)
        if isinstance(given, dict) and "history" in filled and "history" not in given:
            filled["history"] = min(filled["history"], longest_history(filled))
        return filled

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.kind == "tage" and self.entries > MAX_TAGE_ENTRIES:
            raise InputError(f"tage has at most {MAX_TAGE_ENTRIES:,} entries in each table")
        if self.kind == "tage" and self.history < 8:
            raise InputError("the longest history of tage must be from 8 to 256 bits")
        if self.history > (longest := longest_history(dict(self))):
            raise InputError(f"{self.entries:,} entries hold at most {longest} bits of history, not {self.history}")
        return self


def longest_history(predictor: Mapping[str, Any]) -> int:
    """The most bits of history that a predictor's table can use."""
    if word(predictor["kind"]) == "tage":
        return 256
    return max(1, units.parse_count(predictor["entries"]).bit_length() - 1)


class Prefetch(Strict):
    kind: Annotated[str, choice(*PREFETCHERS)] = "none"
    degree: Annotated[int, count(1, 64)] = 0
    distance: Annotated[int, count(1, 1024)] = 0
    entries: Annotated[int, count(1, 4096)] = 0
    threshold: Annotated[int, byte_size(1, 1 << 30)] = 0
    page_limit: Annotated[int, byte_size(0, 1 << 30), _PowerOfTwo] = 0

    @model_validator(mode="before")
    @classmethod
    def _fill(cls, given: Any) -> Any:
        return _with_defaults(PREFETCHERS, given)


class _Geometry(Strict):
    size: Annotated[int, byte_size(8, 1 << 36)]
    ways: Annotated[int, count(1, MAX_WAYS)]
    line: Annotated[int, byte_size(8, 4096), _PowerOfTwo]

    @property
    def sets(self) -> int:
        return self.size // (self.ways * self.line)

    @model_validator(mode="after")
    def _check_sets(self) -> Self:
        one_set = self.ways * self.line
        if self.size % one_set:
            fits = " or ".join(units.format_size(sets * one_set) for sets in (self.sets, self.sets + 1) if sets)
            raise InputError(
                f"{units.format_size(self.size)} is not a whole number of sets of {self.ways} ways × "
                f"{self.line} B; change the ways, or the size to {fits}"
            )
        return self


class Cache(_Geometry):
    latency: Annotated[int, ticks(1)]
    replacement: Annotated[str, choice("lru", "fifo", "plru", "random")] = "lru"
    seed: Annotated[int, count(0, 2**32 - 1)] = 0
    write: Annotated[str, choice("back", "through")] = "back"
    write_allocate: Switch = True
    combining_buffers: Annotated[int, count(0, 64)] = 0
    inclusion: Annotated[str, choice("non-inclusive", "inclusive", "victim")] = "non-inclusive"
    paired: Switch = False
    transfer: Annotated[int, ticks(0)] = 0
    prefetch: Prefetch = Field(default_factory=Prefetch)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if 0 < self.prefetch.page_limit <= self.line:
            raise InputError("prefetch.page_limit must be larger than a line, or 0 for no limit")
        if self.paired and self.inclusion == "victim":
            raise InputError("a victim cache is not filled from memory, so it cannot be paired")
        return self


class InstructionCache(_Geometry):
    """Only traces fetch instructions. It is LRU."""


class _Translations(Strict):
    entries: Annotated[int, count(1, 1 << 16)]
    ways: Annotated[int, count(1, 1 << 16)]

    @property
    def sets(self) -> int:
        return self.entries // self.ways

    @model_validator(mode="before")
    @classmethod
    def _fully_associative(cls, given: Any) -> Any:
        return {"ways": given["entries"], **given} if isinstance(given, dict) and "entries" in given else given

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.ways > MAX_WAYS:
            raise InputError(f"a set has at most {MAX_WAYS:,} ways, not {self.ways:,}; give fewer `ways`")
        if self.entries % self.ways:
            raise InputError(f"{self.entries} entries are not a whole number of sets of {self.ways} ways")
        return self


class Tlb(_Translations):
    page: Annotated[int, byte_size(64, 1 << 30), _PowerOfTwo] = 4096
    miss_latency: Annotated[int, ticks(0)] = 30


class SecondTlb(_Translations):
    latency: Annotated[int, ticks(0)]


class Memory(Strict):
    latency: Annotated[int, ticks(1)]
    bandwidth: Annotated[int, bounded(units.parse_rate, 10**6, 10**15, "{:,} B/s".format)]


class Machine(Strict):
    """A resolved model of one core and its memory. Make one with `load_machine`."""

    name: str
    description: str = ""
    clock: Clock
    core: Core
    predictor: Predictor
    L1: Cache
    L1I: InstructionCache | None = None
    L2: Cache | None = None
    L3: Cache | None = None
    L4: Cache | None = None
    L5: Cache | None = None
    L6: Cache | None = None
    L7: Cache | None = None
    L8: Cache | None = None
    tlb: Tlb | None = Field(None, alias="TLB")
    tlb2: SecondTlb | None = Field(None, alias="TLB2")
    memory: Memory
    trace_rules: Annotated[str, choice("hardware", "cachegrind")] = "hardware"

    @property
    def caches(self) -> tuple[Cache, ...]:
        """The cache levels, from L1 outward."""
        return tuple(cache for level in LEVELS if (cache := getattr(self, level)))

    @model_validator(mode="after")
    def _check_levels(self) -> Self:
        for inner, outer in pairwise(LEVELS):
            if getattr(self, outer) and not getattr(self, inner):
                raise InputError(f"there is an {outer} but no {inner}; number the levels without gaps")
        levels = list(zip(LEVELS, self.caches, strict=False))
        for name, cache in levels:
            limit = MAX_L1_LINES if name == "L1" else MAX_LINES
            if cache.size > limit * cache.line:
                raise InputError(
                    f"{name}.size: at most {limit:,} lines ({units.format_size(limit * cache.line)}) "
                    f"can be simulated, not {units.format_size(cache.size)}"
                )
        if self.L1I and (self.L1I.size > MAX_L1_LINES * self.L1I.line or self.L1I.line > self.caches[-1].line):
            raise InputError(f"L1I has at most {MAX_L1_LINES:,} lines, none longer than the last level's")
        for inside, outside in pairwise(levels):
            _check_neighbours(*inside, *outside)
        name, last = levels[-1]
        if self.memory.latency <= last.latency:
            raise InputError(_not_slower("memory", self.memory.latency, name, last.latency))
        return self

    @model_validator(mode="after")
    def _check_translation(self) -> Self:
        if self.tlb2 and not self.tlb:
            raise InputError("there is a TLB2 but no TLB")
        if self.tlb and self.tlb.page < self.caches[-1].line:
            raise InputError("TLB.page must be at least as large as a cache line")
        return self


def _check_neighbours(inner_name: str, inner: Cache, name: str, cache: Cache) -> None:
    if cache.line < inner.line:
        raise InputError(f"{name}.line ({cache.line} B) is shorter than {inner_name}.line ({inner.line} B); set both")
    if cache.inclusion == "victim" and cache.line != inner.line:
        raise InputError(f"{name} is a victim cache, so its line must equal {inner_name}.line; set both")
    if cache.latency <= inner.latency:
        raise InputError(_not_slower(name, cache.latency, inner_name, inner.latency))
    if inner.paired:
        raise InputError(f"{inner_name}.paired: only the last level can be paired")


def _not_slower(name: str, latency: int, inner_name: str, inner_latency: int) -> str:
    return (
        f"{name}.latency ({latency} ticks) must be longer than {inner_name}.latency ({inner_latency}): "
        "each is the total from load to use"
    )


def idle_keys(name: str, section: Mapping[str, Any]) -> dict[str, str]:
    """The keys that would do nothing in the section called `name`, each with the reason."""
    if name in ("predictor", "prefetch"):
        kinds = PREDICTORS if name == "predictor" else PREFETCHERS
        kind = word(section.get("kind"))
        every = [key for parameters in kinds.values() for key in parameters]
        return {key: f"with kind {kind}" for key in every if key not in kinds.get(kind, every)}
    idle = {}
    if name in LEVELS:
        if word(section.get("replacement")) != "random":
            idle["seed"] = "unless replacement is random"
        if name != "L1" or word(section.get("write")) != "through":
            idle["combining_buffers"] = "except in an L1 with write: through"
        if name == "L1":
            idle |= dict.fromkeys(("inclusion", "paired", "transfer"), "in L1")
    return idle
