"""How a miner and its options are declared."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from costsim.errors import InputError
from costsim.mining.writers import WRITERS
from costsim.trace.kernel import Kernel

# An option's strings are compile-time values, so a switch that is off costs nothing.
Switch = Literal["on", "off"]

TARGETS = ("all", "closed", "maximal")
ORDERS = ("ascending", "descending")
_SWITCH_WORDS = {"true": "on", "yes": "on", "1": "on", "false": "off", "no": "off", "0": "off"}


@dataclass(frozen=True)
class Option:
    default: Any
    values: tuple[str, ...] | range | type  # the choices, or bool, int or float
    help: str

    def describe(self) -> str:
        if isinstance(self.values, range):
            return f"{self.values[0]} to {self.values[-1]}"
        if isinstance(self.values, tuple):
            return ", ".join(self.values)
        return {bool: "on, off", int: "a whole number", float: "a number"}[self.values]

    def parse(self, value: object) -> Any:
        """The value meant by what was typed. Raises ValueError if the option has no such value."""
        text = str(value).strip()
        switch = _SWITCH_WORDS.get(text.lower(), text.lower())
        if isinstance(self.values, tuple):
            return self.values[self.values.index(text if text in self.values else switch)]
        if self.values is bool:
            return bool(("off", "on").index(switch))
        if self.values is float:
            if not math.isfinite(float(text)):
                raise ValueError(text)
            return float(text)
        if int(text) not in (self.values if isinstance(self.values, range) else range(-(2**63), 2**63)):
            raise ValueError(text)
        return int(text)


@dataclass(frozen=True)
class Miner:
    """A kernel `(db, support, out)` that reports frequent itemsets, and what it can be asked for.

    `options` is a NamedTuple of defaults, which the kernel takes as a fourth argument. Each field is a bool,
    an int, a float or a Literal of strings; `Annotated` may add a line of help and an int's `range`. `order`
    is the default numbering of the items by support, and `orders` those that the kernel allows.
    `attach` makes the fourth argument from the options, for a miner that drives an automata board.
    """

    kernel: Callable[..., Any]
    summary: str = ""
    options: Any = None
    targets: tuple[str, ...] = ("all",)
    order: str = "ascending"
    orders: tuple[str, ...] = ORDERS
    attach: Callable[[Any], Any] | None = None
    default_support: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.kernel, Kernel):
            raise InputError(f"a miner is a function under @costsim.kernel, not {self.kernel!r}")
        wanted = ("db", "support", "out", "options")[: 3 if self.options is None else 4]
        try:
            inspect.signature(self.kernel).bind(*wanted)
        except TypeError:
            raise InputError(f"the miner {self.kernel.function.__name__} must take ({', '.join(wanted)})") from None
        if not self.targets or not set(self.targets) <= set(TARGETS):
            raise InputError(f"a miner's targets are a tuple of {', '.join(TARGETS)}, not {self.targets!r}")
        if self.order not in self.orders or not set(self.orders) <= set(ORDERS):
            raise InputError(f"a miner's order is one of its orders, which are among {', '.join(ORDERS)}")
        self.declared_options()

    def shared_options(self) -> dict[str, Option]:
        return {
            "order": Option(self.order, self.orders, "how items are numbered by support"),
            "writer": Option("df-cache", tuple(WRITERS), "how patterns are rendered"),
        }

    def declared_options(self) -> dict[str, Option]:
        """The miner's own options, then those that every miner of its kind has."""
        shared = self.shared_options()
        if self.options is None:
            return shared
        if not isinstance(self.options, tuple) or not hasattr(self.options, "_fields"):
            raise InputError(f"a miner's options are an instance of a NamedTuple, not {self.options!r}")
        hints = get_type_hints(type(self.options), include_extras=True)
        own = {}
        for name, default in zip(self.options._fields, self.options, strict=True):
            if name in shared or name == "support":
                raise InputError(f"every miner has {name!r} already: give the option another name")
            own[name] = _option(name, hints.get(name, type(default)), default)
        return own | shared


def _option(name: str, hint: Any, default: Any) -> Option:
    kind, *notes = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    help = next((note for note in notes if isinstance(note, str)), "")
    if get_origin(kind) is Literal and all(isinstance(value, str) for value in get_args(kind)):
        return Option(default, get_args(kind), help)
    if kind not in (bool, int, float):
        raise InputError(f"the option {name!r} must be a bool, an int, a float or a Literal of strings")
    return Option(default, next((note for note in notes if isinstance(note, range)), kind), help)
