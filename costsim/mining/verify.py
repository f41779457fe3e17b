"""Checking a miner against brute force."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations

from costsim.data.load import load
from costsim.errors import InputError
from costsim.mining.job import make_job
from costsim.mining.patterns import ID_LINES, Pattern, read_patterns
from costsim.mining.registry import MinerChoice

# Transactions of one-letter items, and a support. Between them: nothing frequent, one path, an item in every
# transaction, duplicates, ties, supports exactly at the threshold, and more transactions than bits in a word.
_CASES = [
    ("a", 1),
    ("a b", 2),
    ("ab ac a", 1),
    ("wxyz", 1),
    ("abc abc ab bc ac d", 2),
    ("abde bce abde abce abcde bcd", 3),
    ("acdfg abcfl bfh bck acefl dg cdg abcdefg e", 2),
    (" ".join(["ab", "bcd", "acd", "d", "abce"] * 14 + ["ef", "cef"]), 15),
]


def brute_force(baskets: Iterable[Iterable[int | str]], support: int, target: str = "all") -> list[Pattern]:
    """The patterns by their definition, sorted. It tries every subset of every basket."""
    counts: Counter[tuple[int | str, ...]] = Counter()
    for basket in baskets:
        items = sorted(set(basket))
        for length in range(1, len(items) + 1):
            counts.update(combinations(items, length))
    frequent = {items: count for items, count in counts.items() if count >= support}
    absorbed = {
        subset
        for items, count in frequent.items()
        for subset in combinations(items, len(items) - 1)
        if target == "maximal" or (target == "closed" and frequent.get(subset) == count)
    }
    return sorted(Pattern(items, count) for items, count in frequent.items() if items not in absorbed)


def verify(choice: MinerChoice) -> None:
    for target in choice.miner.targets:
        for text, support in _CASES:
            baskets = [list(basket) for basket in text.split()]
            dataset = load(baskets)
            chunks: list[bytes] = []
            ids = range(len(dataset.labels))
            job = make_job(choice, dataset, support, target, sink=chunks.append, output_format=ID_LINES, labels=ids)
            job.kernel(*job.args)
            fault = _fault(list(read_patterns(chunks, dataset.labels)), brute_force(baskets, support, target))
            if fault:
                shown = " / ".join(" ".join(basket) for basket in baskets)
                task = f"mining {target} sets at support {support} from {shown}"
                raise InputError(f"{choice.label} is wrong: it {fault}, {task}")


def _fault(found: Sequence[Pattern], expected: Sequence[Pattern]) -> str | None:
    unseen = dict(expected)
    for items, support in found:
        name = "{" + " ".join(map(str, items)) + "}"
        if items not in dict(expected):
            return f"reports {name}, which is not one of the patterns"
        if items not in unseen:
            return f"reports {name} twice"
        right = unseen.pop(items)
        if support != right:
            return f"gives {name} the support {support}, not {right}"
    return next(("misses {" + " ".join(map(str, items)) + "}" for items in unseen), None)
