"""The automaton that counts one itemset."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from costsim.automata.network import Counter, Network, Ste
from costsim.automata.stream import DIGITS, END, SEPARATOR, Threshold, spell
from costsim.errors import InputError, LimitError

SHORTEST = 2
_ANY_DIGIT = frozenset(range(DIGITS))
_ANY = frozenset(range(256))


class Design(NamedTuple):
    """All that decides a macro's routing."""

    width: int  # bytes an item
    longest: int
    delayed: bool = True  # it reports at the end symbol, not on reaching the threshold
    multi_entry: bool = True  # it has a position for each of `longest` items, whatever its set

    def check_length(self, length: int) -> None:
        if length > self.longest:
            bits = 8 * self.width
            raise LimitError(
                f"a set of {length} items must be counted, and the board's macro holds {self.longest} with {bits}-bit "
                f"symbols: raise the support, or simulate a longer macro with --set macro.items_{bits}bit=N"
            )


def build(itemsets: Iterable[Sequence[int]], design: Design, threshold: Threshold) -> Network:
    """A macro for each ascending set. The elements of the n-th are named `mN_...`, and one of them reports."""
    network = Network()
    for number, itemset in enumerate(itemsets):
        design.check_length(len(itemset))
        items = list(itemset)
        if len(items) < SHORTEST or items != sorted(set(items)) or items[0] < 0 or items[-1] >= DIGITS**design.width:
            raise InputError(
                f"a macro counts {SHORTEST} or more different items, in ascending order, from 0 to "
                f"{DIGITS**design.width - 1:,} with {8 * design.width}-bit symbols; not {items}"
            )
        matched = _add_matcher(network, f"m{number}_", itemset, design)
        _add_counters(network, f"m{number}_", matched, threshold, design.delayed)
    return network


def _add_matcher(network: Network, prefix: str, itemset: Sequence[int], design: Design) -> str:
    """Returns the STE that fires at the separator after each transaction that holds the set.

    The set fills the last positions. Only the entry before its first item answers to the separator, so another
    size needs other symbols, but the same wires.
    """
    positions = design.longest if design.multi_entry else len(itemset)
    first = positions - len(itemset)

    def chain(name: str, symbols: Iterable[frozenset[int]]) -> list[str]:
        names = [network.add(f"{prefix}{name}_{byte}", Ste(each)) for byte, each in enumerate(symbols)]
        network.connect(names[:-1], names[1:])
        return names

    before: list[str] = []
    for position in range(positions):
        if position == first or (design.multi_entry and position <= positions - SHORTEST):
            entry = Ste(frozenset([SEPARATOR if position == first else END]), "all-input")
            before.append(network.add(f"{prefix}entry{position}", entry))
        digits = spell(itemset[position - first], design.width) if position >= first else [END] * design.width
        holder = chain(f"hold{position}", [_ANY_DIGIT] * design.width)
        item = chain(f"item{position}", [frozenset([digit]) for digit in digits])
        network.connect([*before, holder[-1]], [holder[0], item[0]])
        before = [item[-1]]
    rest = network.add(f"{prefix}rest", Ste(_ANY_DIGIT))
    matched = network.add(f"{prefix}matched", Ste(frozenset([SEPARATOR])))
    network.connect([*before, rest], [rest, matched])
    return matched


def _add_counters(network: Network, prefix: str, matched: str, threshold: Threshold, delayed: bool) -> None:
    low = network.add(f"{prefix}low", Counter(threshold.low, "roll"))
    carry = network.add(f"{prefix}carry", Ste(_ANY))
    high = network.add(f"{prefix}high", Counter(threshold.high, "latch" if delayed else "pulse", reports=not delayed))
    for source, target in ((matched, low), (low, carry), (carry, high)):
        network.connect([source], [target])
    if delayed:
        network.connect([high], [network.add(f"{prefix}report", Ste(frozenset([END]), reports=True))])
