import pickle
import re

import pytest

from costsim.errors import InputError
from costsim.machine.describe import to_yaml
from costsim.machine.documents import bundled
from costsim.machine.load import is_board, load_machine, load_model, machine_names, parameter, to_document

KiB, MiB = 1 << 10, 1 << 20


@pytest.mark.parametrize("name", machine_names())
def test_a_printed_model_loads_back_as_the_same_model(name, tmp_path):
    machine = load_model(name)
    path = tmp_path / "printed.yaml"
    path.write_text(to_yaml(machine), encoding="utf-8")
    for copy in (load_model(path), load_model(to_document(machine)), pickle.loads(pickle.dumps(machine))):
        assert copy == machine
        assert hash(copy) == hash(machine)


@pytest.mark.parametrize("name", machine_names())
def test_every_cited_source_is_listed(name):
    head, body = bundled("costsim.models")[name].read_text(encoding="utf-8").split("\ndescription:")
    assert set(re.findall(r"\[[\w-]+\]", body)) == set(re.findall(r"^#   (\[[\w-]+\])", head, re.MULTILINE))


@pytest.mark.parametrize(
    ("path", "text", "value"),
    [
        *[("L2.size", text, 524288) for text in ("512K", "512KB", "512 KiB", "524288", "0.5mb", 524288)],
        *[("clock", text, 2_800_000_000) for text in ("2.8e9", "2.8 GHz", "2800MHz", 2.8e9)],
        ("memory.latency", "80ns", 224),
        ("memory.latency", "0.1 us", 280),
        ("memory.latency", "300 cycles", 300),
        ("memory.bandwidth", "3.2 GB/s", 3_200_000_000),
        ("memory.bandwidth", "1 GiB/s", 1 << 30),
        ("core.window", "0512", 512),
        ("core.width", "4", 4),
        ("predictor.entries", "16K", 16384),
        ("L2.paired", "off", False),
        ("L2.replacement", "FIFO", "fifo"),
        ("L2.prefetch.kind", "off", "none"),
        ("L2.prefetch.kind", "next_line", "next-line"),
    ],
)
def test_values_are_read_as_people_write_them(path, text, value):
    assert parameter(load_machine("pentium4", {path: text}), path) == value


def test_any_number_of_sets_is_allowed():
    machine = load_machine("pentium4", {"L1.size": 192, "L1.ways": 1, "L2.size": "12MiB", "L2.ways": 16})
    assert [cache.sets for cache in machine.caches] == [3, 12288]


def test_a_latency_given_as_a_time_follows_the_clock():
    assert load_machine("pentium4", {"clock": "1 GHz"}).memory.latency == 80


@pytest.mark.parametrize("name", [name for name in machine_names() if not is_board(name)])
@pytest.mark.parametrize(
    ("path", "values"),
    [
        ("predictor.kind", ["static", "bimodal", "gshare", "concatenated", "tage"]),
        ("predictor.entries", [16, 8192]),
        ("L1.prefetch.kind", ["none", "next-line", "stream", "stride"]),
        ("L2.prefetch.kind", ["none", "next-line", "stream", "stride"]),
        ("L2.replacement", ["lru", "fifo", "plru", "random"]),
        ("L1.write", ["back", "through"]),
        ("L2.inclusion", ["inclusive", "non-inclusive", "victim"]),
        ("core.mispredict_penalty", [0, 5, 100]),
        ("TLB.entries", [48, 192]),
        ("TLB", ["none"]),
        ("L3", ["none"]),
    ],
)
def test_one_setting_is_enough_on_any_model(name, path, values):
    for start in (name, load_machine(name)):
        assert [parameter(load_machine(start, {path: value}), path) for value in values] == values


def test_a_new_kind_keeps_only_the_parameters_that_mean_the_same():
    assert load_machine("athlon64", {"predictor.kind": "bimodal"}).predictor.entries == 16384
    assert load_machine("zen3", {"predictor": "gshare"}).predictor == load_machine("pentium4").predictor
    assert load_machine("pentium4", {"L2.prefetch": "stride"}).caches[1].prefetch.threshold == 2048


def test_a_fully_associative_tlb_stays_so():
    assert load_machine(load_machine("pentium4"), {"TLB.entries": 128}).tlb.ways == 128
    assert load_machine("xeon-e5-1650", {"TLB.entries": 128}).tlb.ways == 4


@pytest.mark.parametrize(
    "level",
    [{"L3.size": "8MiB", "L3.ways": 16, "L3.latency": 40}, {"L3": "{size: 8MiB, ways: 16, latency: 40}"}],
)
def test_a_new_last_level_takes_over_the_line_and_the_pairing(level):
    _, second, third = load_machine("pentium4", level).caches
    assert (third.size, third.line, third.paired, second.paired) == (8 * MiB, 64, True, False)


def test_levels_can_be_removed():
    assert [cache.paired for cache in load_machine("xeon-e5-1650", {"L3": "none"}).caches] == [False, True]
    assert [cache.size for cache in load_machine("pentium4", {"L2": None}).caches] == [8 * KiB]


def test_overrides_leave_the_bundled_model_alone():
    before = load_machine("xeon-e5-1650")
    load_machine("xeon-e5-1650", {"L3": "none", "L2.prefetch": "none"})
    assert load_machine("xeon-e5-1650") == before


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"L2.wayz": 4}, "unknown key L2.wayz; did you mean ways"),
        ({"l2.size": "1M"}, "unknown key l2; did you mean L2"),
        ({"L2.prefetch.degre": 4}, "L2.prefetch.degre; did you mean degree"),
        ({"L2.replacement": "lur"}, "L2.replacement: 'lur' is not known"),
        ({"L2.size": "1 TB"}, "L2.size: must be from"),
        ({"L2.size": "2 GiB"}, "L2.size: at most 16,777,216 lines"),
        ({"L1.size": "32 MiB"}, "L1.size: at most 262,144 lines"),
        ({"L2.size": "1e99"}, "L2.size: must be from"),
        ({"L2.size": "nan"}, "L2.size: 'nan' is not"),
        ({"L2.size": -512}, "L2.size: must be from"),
        ({"L2.size": 1000}, "512 B or 1 KiB"),
        ({"L2.size": "80 ns"}, "not a whole number of bytes"),
        ({"L2.ways": True}, "L2.ways"),
        ({"L2.ways": 2.5}, "L2.ways"),
        ({"L2.line": 96}, "power of two, such as 64 or 128"),
        ({"L1.line": 128}, "shorter than L1.line"),
        ({"L2.latency": 2}, "longer than L1.latency"),
        ({"memory.latency": 10}, "longer than L2.latency"),
        ({"memory.bandwidth": "51.2 Gb/s"}, "bits a second"),
        ({"clock": 2.8}, "clock: must be from"),
        ({"clock": "fast"}, "clock: 'fast' is not a frequency"),
        ({"core.refill": 25}, "part of mispredict_penalty"),
        ({"predictor.history": 13}, "at most 12 bits"),
        ({"predictor.entries": "many"}, "predictor.entries"),
        ({"predictor.kind": "tage", "predictor.entries": "32K"}, "at most 16,384"),
        ({"L2.seed": 1}, "L2.seed does nothing unless replacement is random"),
        ({"L1.prefetch.degree": 2}, "L1.prefetch.degree does nothing with kind none"),
        ({"L2.prefetch.kind": "next-line", "L2.prefetch.distance": 2}, "does nothing with kind next-line"),
        ({"predictor.kind": "static", "predictor.entries": 16}, "does nothing with kind static"),
        ({"L1.paired": True}, "does nothing in L1"),
        ({"L2.combining_buffers": 2}, "does nothing except in an L1"),
        ({"L2.inclusion": "victim", "L2.paired": True}, "cannot be paired"),
        ({"L3.size": "8M"}, "L3.ways is missing"),
        ({"L4": {"size": "8M", "ways": 8, "latency": 50}}, "an L4 but no L3"),
        ({"L9.size": "8M"}, "unknown key L9"),
        ({"L1": "none"}, "L1: expected"),
        ({"L2": "none", "L2.size": "1M"}, "contradict"),
        ({"L2.size.x": 1}, "L2.size"),
        ({"TLB": "none", "TLB2": {"entries": 8, "latency": 1}}, "a TLB2 but no TLB"),
        ({"TLB.entries": 2048}, "at most 1,024 ways"),
    ],
)
def test_a_faulty_setting_is_named(overrides, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load_machine("pentium4", overrides)
