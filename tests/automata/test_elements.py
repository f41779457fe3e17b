"""The element-level simulator, the macro and their export."""

from xml.etree.ElementTree import fromstring

import numpy as np
import pytest

import costsim
from costsim.automata.anml import to_anml
from costsim.automata.macro import Design, build
from costsim.automata.network import Counter, Network, Ste
from costsim.automata.simulator import simulate
from costsim.automata.stream import encode, symbol_width, threshold
from costsim.mining.database import recode

BREAD, MILK, DIAPER, BEER, COKE, EGGS = range(6)
BASKETS = [
    [BREAD, MILK],
    [BREAD, DIAPER, BEER, EGGS],
    [MILK, DIAPER, BEER, COKE],
    [BREAD, MILK, DIAPER, BEER, COKE],
    [BREAD, MILK, DIAPER, COKE],
]
STREAM = bytes.fromhex("ff 0001 ff 00020305 ff 01020304 ff 0001020304 ff 00010204 ff ff fe")


def test_the_slides_example_is_their_stream():
    data = costsim.load(BASKETS)
    db, _ = recode(costsim.Lists(data.items, data.starts), 6, 1, True)
    assert bytes(encode(db.transactions, 6, 1, 0)) == STREAM


def test_the_slides_example_symbol_by_symbol():
    network = build([[BREAD, DIAPER]], Design(1, 2), threshold(3))
    fired = [set() for _ in STREAM]
    for cycle, name in simulate(network, STREAM, everything=True):
        fired[cycle].add(name.removeprefix("m0_").removesuffix("_0"))
    expected = [
        "entry0",
        *["hold0 item0", "hold0 hold1", "entry0"],
        *["hold0 item0", "hold0 hold1 item1", "hold0 hold1 rest", "hold0 hold1 rest", "entry0 matched low"],
        *["hold0 carry", "hold0", "hold0", "hold0", "entry0"],
        *["hold0 item0", "hold0 hold1", "hold0 hold1 item1", *["hold0 hold1 rest"] * 2, "entry0 matched low"],
        *["hold0 item0 carry", "hold0 hold1", "hold0 hold1 item1", "hold0 hold1 rest", "entry0 matched low"],
        *["entry0 carry high", "high report"],
    ]
    assert fired == [set(names.split()) for names in expected]


@pytest.mark.parametrize(("support", "macros"), [(1, [0, 1]), (3, [0, 1]), (4, [])])
def test_the_slides_sets_report_at_the_last_symbol(support, macros):
    network = build([[BREAD, DIAPER], [MILK, DIAPER], [MILK, BEER, EGGS]], Design(1, 40), threshold(support))
    assert simulate(network, STREAM) == [(len(STREAM) - 1, f"m{macro}_report") for macro in macros]


@pytest.mark.parametrize(("mode", "cycles"), [("pulse", [1, 8]), ("latch", [1, 2, 3, 4, 5, 8, 9]), ("roll", [1, 4, 8])])
def test_counter_modes_and_reset(mode, cycles):
    network = Network()
    network.add("step", Ste(frozenset(b"ab"), "all-input"))
    network.add("twin", Ste(frozenset(b"a"), "all-input"))  # two inputs at once count once
    network.add("clear", Ste(frozenset(b"b"), "all-input"))
    network.add("counter", Counter(2, mode, reports=True))
    network.connect(["step", "twin"], ["counter"])
    network.connect(["clear"], ["counter"], reset=True)
    assert [cycle for cycle, _ in simulate(network, b"aa.aaabaa.")] == cycles


def test_start_of_data_is_the_first_symbol_only():
    network = Network()
    network.add("a", Ste(frozenset(b"a"), "start-of-data", reports=True))
    assert simulate(network, b"aaa") == [(0, "a")]


def test_what_the_hardware_cannot_do_is_refused():
    network = Network()
    network.add("a", Counter(4095))
    network.add("b", Counter(1))
    with pytest.raises(costsim.InputError, match="put an STE between"):
        network.connect(["a"], ["b"])
    with pytest.raises(costsim.InputError, match="from 1 to 4,095"):
        Counter(4096)


@pytest.mark.parametrize(("width", "longest"), [(1, 40), (2, 24)])
def test_every_size_has_the_same_wires(width, longest):
    macros = [build([range(size)], Design(width, longest), threshold(2)) for size in range(2, longest + 1)]
    assert all(macro.wires == macros[0].wires for macro in macros)
    whole = costsim.Lists(np.tile(np.arange(longest), 2), np.array([0, longest, 2 * longest]))
    assert all(simulate(macro, encode(whole, longest, width, 0)) for macro in macros)


@pytest.mark.parametrize("support", [1, 4095, 4096, 4099, 44142, 1_000_003, 4095**2 - 1, 4095**2])
def test_any_support_is_exact(support):
    low, high, padding = threshold(support)
    assert low * high - padding == support and max(low, high) <= 4095 and 0 <= padding < low


def test_the_limits_of_the_encodings_and_counters():
    assert [symbol_width(items) for items in (254, 255, 64516)] == [1, 2, 2]
    with pytest.raises(costsim.LimitError, match="16,769,025"):
        threshold(4095**2 + 1)


def test_anml_has_every_element_and_wire():
    network = build([[1, 3], [4, 5, 25]], Design(1, 4), threshold(4099))
    nodes = {node.get("id"): node for node in fromstring(to_anml(network)).find("automata-network")}
    assert nodes.keys() == network.elements.keys()
    for name, node in nodes.items():
        targets = [child.get("element").split(":")[0] for child in node if child.tag.startswith("activate")]
        assert targets == [target for target, _ in network.wires[name]]
    sets = [nodes[name].get("symbol-set") for name in ("m1_item3_0", "m1_rest", "m1_carry")]
    assert sets == [r"[\x19]", r"[\x00-\xfd]", "*"]
    assert nodes["m0_entry2"].attrib == {"id": "m0_entry2", "symbol-set": r"[\xff]", "start": "all-input"}
    assert nodes["m0_high"].attrib == {"id": "m0_high", "target": "2050", "at-target": "latch"}
    assert nodes["m0_carry"].find("activate-on-match").get("element") == "m0_high:cnt"
    assert nodes["m1_report"].find("report-on-match").get("reportcode") == "1"
