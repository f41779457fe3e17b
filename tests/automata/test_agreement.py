"""The automata, the fast path and brute force give the same answers."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import costsim
from costsim.automata.counting import Index
from costsim.automata.layout import Layout
from costsim.automata.macro import Design, build
from costsim.automata.session import Session
from costsim.automata.simulator import simulate
from costsim.automata.stream import encode, threshold

# Among the 16-bit items, some share a high byte, some a low one, and some have them swapped.
ITEMS = {254: [0, 1, 2, 100, 252, 253], 600: [0, 1, 2, 254, 255, 508, 509, 599]}
LAYOUTS = [Layout(longest=5, per_chip=2, chips=2, regions=2)] * 2


def count(baskets, item_count, support, sets, longer, **options):
    session, answer = Session(LAYOUTS, options), np.zeros(4, np.int64)
    session.begin(item_count, support, answer)
    items = np.array([item for basket in baskets for item in basket], np.int32)
    transactions = costsim.Lists(items, np.cumsum([0, *map(len, baskets)]))
    session.load(encode(transactions, item_count, int(answer[0]), int(answer[1])))
    supports = np.zeros(len(sets) + len(longer), np.int32)
    session.count(np.array(sets, np.int32), np.array(longer, np.int32).reshape(-1, len(sets[0]) + 1), supports)
    return supports.tolist(), session.tally


@pytest.mark.parametrize("item_count", ITEMS)
@pytest.mark.parametrize("supports", [[1, 2, 3, 7, 64, 65], [4095, 4096, 4099, 4100, 5003, 8191]], ids=["low", "high"])
@settings(max_examples=40)
@given(data=st.data())
def test_all_three_agree(item_count, supports, data):
    def itemsets(low, high):
        return st.sets(st.sampled_from(ITEMS[item_count]), min_size=low, max_size=high).map(sorted)

    support, size = data.draw(st.sampled_from(supports)), data.draw(st.integers(2, 4))
    sets = data.draw(st.lists(itemsets(size, size), min_size=1, max_size=6))
    longer = data.draw(st.lists(itemsets(size + 1, size + 1), max_size=3))
    baskets = data.draw(st.lists(itemsets(1, 5), max_size=12))
    # One set ends just short of the support, on it, or just past it.
    edge = data.draw(st.sampled_from(sets + longer))
    copies = support + data.draw(st.integers(-1, 1)) - sum(set(edge) <= set(basket) for basket in baskets)
    at = data.draw(st.integers(0, len(baskets)))
    baskets[at:at] = [edge] * copies
    options = {name: data.draw(st.sampled_from(["on", "off"])) for name in ("delayed", "multi_entry")}

    exact = [sum(map(set(itemset).issubset, baskets)) for itemset in sets + longer]
    elements = count(baskets, item_count, support, sets, longer, engine="elements", **options)
    assert elements[0] == [each if each >= support else 0 for each in exact]
    assert count(baskets, item_count, support, sets, longer, engine="fast", **options) == elements


@pytest.mark.parametrize("width", [1, 2])
def test_both_name_the_same_cycle_for_an_immediate_report(width):

    data, targets = costsim.generate(20_000, 6, 3, 8, 20), threshold(4099)
    stream = encode(costsim.Lists(data.items, data.starts), 8, width, targets.padding)
    sets = np.array([(low, high) for high in range(8) for low in range(high)], np.int32)
    index = Index(stream, 8, width)
    reached = np.flatnonzero(index.supports(sets) >= 4100)
    fast = zip(index.cycles_reached(sets[reached], 4100).tolist(), [f"m{macro}_high" for macro in reached], strict=True)
    reports = simulate(build(sets.tolist(), Design(width, 3, delayed=False), targets), stream)
    assert reports and set(reports) == set(fast)
