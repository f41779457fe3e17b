"""apriori-ap on a model of a board."""

import csv
from collections import Counter

import pytest
from click.testing import CliRunner

import costsim
from costsim.automata.estimates import busiest_share, eclat_tasks, multicore_seconds, phase_seconds
from costsim.automata.layout import layouts
from costsim.cli import main
from costsim.machine.load import load_board
from costsim.mining.verify import brute_force

SIX = [list("abcdef")] * 5  # levels of 15, 20, 15, 6 and 1 candidates
SYMBOLS = 5 * 7 + 3
EIGHT_MACROS = {"chips": 2, "chip.counters": 8}
MILLISECOND = 3_200_000


def counters(data=SIX, support=2, **overrides):
    return costsim.run(data, support, "apriori-ap", "ap-d480", overrides).counters


def test_the_capacity_is_the_slides():
    found = [(layout.longest, layout.per_chip, layout.capacity) for layout in layouts(load_board("ap-d480"))]
    assert found == [(40, 384, 18432), (24, 384, 18432)]


@pytest.mark.parametrize(
    ("overrides", "per_chip"),
    [({"node": "25nm"}, 1536), ({"chip.stes": 1230}, 10), ({"macro.items_8bit": 80}, 49152 // 243)],
)
def test_the_capacity_follows_from_the_elements(overrides, per_chip):
    assert layouts(load_board("ap-d480", overrides))[0].per_chip == per_chip


def test_the_time_is_the_sum_of_its_parts():
    run = costsim.run(SIX, 2, "apriori-ap", "ap-d480", EIGHT_MACROS)
    found = run.counters
    assert (found["ap.passes"], found["ap.symbols"], found["ap.candidates"]) == (8, 8 * SYMBOLS, 57)
    assert found["ticks.streaming"] == 8 * SYMBOLS * 24
    assert found["ticks.symbol_replacement"] == 8 * 45 * MILLISECOND
    assert found["ticks.reporting"] == found["ap.report_vectors"] * 40 * 24 > 0
    assert found["ticks"] == sum(count for name, count in found.items() if name.startswith("ticks."))
    assert run.seconds == found["ticks"] / 3.2e9
    for parts in (run.phases.values(), run.arrays.values(), [line.counters for line in run.lines]):
        assert sum(map(Counter, parts), Counter()) == +Counter(found)


def test_each_point_of_a_sweep_equals_its_own_run():
    vary = {"symbol_replacement": "10ms..20ms", "node": "50nm,25nm", "host.L2.size": "128KiB,256KiB"}
    runs = costsim.sweep(SIX, 2, "apriori-ap", "ap-d480", EIGHT_MACROS, vary=vary, jobs=1)
    assert len({run.counters["ticks.streaming"] + run.counters["ticks.symbol_replacement"] for run in runs}) == 4
    assert all(run.counters == counters(**run.overrides) for run in runs)


def test_boards_and_cpus_each_get_their_own_miners_and_parameters():
    vary = {"symbol_replacement": "1ms,2ms"}
    runs = costsim.sweep(SIX, 2, ["apriori-ap", "apriori"], ["ap-d480", "pentium4"], {"L2.ways": 4}, vary=vary, jobs=1)
    assert [(run.miner, run.machine, run.point, list(run.overrides)) for run in runs] == [
        (miner, machine, {"symbol_replacement": time}, [path])
        for miner, machine, path in [("apriori-ap", "ap-d480", *vary), ("apriori", "pentium4", "L2.ways")]
        for time in (0.001, 0.002)
    ]


@pytest.mark.full
def test_each_optimisation_saves_what_it_should():
    data = costsim.generate(300, 6, 4, 12, 10)
    on = counters(data, 100)
    assert counters(data, 100, engine="elements") == on
    assert counters(data, 100, concurrent="off")["ap.passes"] > on["ap.passes"]
    assert counters(data, 100, delayed="off")["ap.report_vectors"] > on["ap.report_vectors"]
    assert counters(data, 100, prune="off")["ap.candidates"] > on["ap.candidates"]
    rerouted = counters(data, 100, multi_entry="off")
    assert (on["ticks.reconfiguration"], rerouted["ticks.symbol_replacement"]) == (0, 0)
    assert rerouted["ticks.reconfiguration"] == on["ap.passes"] * 50 * MILLISECOND


@pytest.mark.parametrize("items", [12, 400])
def test_the_patterns_are_exact_in_both_encodings(items):
    data = costsim.generate(1500, 4, 3, items, 400)
    assert sorted(costsim.mine(data, 3, "apriori-ap")) == brute_force(data, 3)


@pytest.mark.parametrize(
    ("data", "miner", "machine", "overrides", "message"),
    [
        (
            [[item] for item in range(64517)],
            "apriori-ap",
            "ap-d480",
            {},
            "64,517 items are frequent.*raise the support",
        ),
        ([range(25), *([item] for item in range(300))], "apriori-ap", "ap-d480", {}, "25 items.*holds 24 with 16-bit"),
        (SIX, "apriori-ap", "ap-d480", {"macro.items_8bit": 5}, "6 items.*holds 5 with 8-bit"),
        (SIX, "apriori-ap", "ap-d480", {"chip.stes": 100}, "too small for one macro"),
        (SIX, "apriori-ap", "pentium4", {}, "give --machine ap-d480"),
        (SIX, "lcm", "ap-d480", {}, "lcm runs on a CPU"),
        (SIX, "lcm", "pentium4", {"symbol_replacement": "1ms"}, "parameter of an automata board"),
        (SIX, "apriori-ap", "ap-d480", {"L2.size": "1MiB"}, "write host.L2.size"),
    ],
    ids=["items", "length", "short macro", "small chip", "cpu", "board", "board's path", "cpu's path"],
)
def test_what_cannot_run_is_refused(data, miner, machine, overrides, message):
    with pytest.raises(costsim.CostsimError, match=message):
        costsim.run([list(basket) for basket in data], 1, miner, machine, overrides)


def test_more_transactions_scale_only_what_reads_them():
    run = costsim.run(SIX, 2, "apriori-ap", "ap-d480")
    once, twice = phase_seconds(run), phase_seconds(run, 2)
    assert sum(once.values()) == pytest.approx(run.seconds)
    assert {part for part in once if twice[part] != once[part]} == {"prepare", "build", "streaming"}


def test_tasks_are_scheduled_on_the_first_free_core():
    assert eclat_tasks(costsim.mine([list("abcd")], 1)) == [7, 3, 1, 0]
    assert busiest_share([7, 3, 1, 0], 2) == 7 / 11
    assert busiest_share([1] * 12, 6) == 1 / 6
    run = costsim.run(SIX, 2, "apriori")
    alone, shared = phase_seconds(run), multicore_seconds(run, run, 0.5)
    assert (shared["prepare"], shared["mine"]) == (alone["prepare"], alone["mine"] / 2)


def test_the_commands():
    def invoke(line):
        return CliRunner().invoke(main, ["automata", *line.split()])

    assert invoke("capacity").stdout.count("18,432") == 2
    exported = invoke("anml 0,2 1,3,5 -s 4099")
    assert exported.stdout.count("<counter ") == 4 and "1 more transaction" in exported.stderr
    for line in ("anml 0,x -s 1", "anml 0,254 -s 1", "anml 1 -s 1", "anml 1,2 -s 0", "capacity --machine zen3"):
        assert invoke(line).exit_code == 2


@pytest.mark.full
@pytest.mark.parametrize(("name", "support"), [("pumsb", 44142), ("chess", 2000), ("retail", 89)])
def test_the_public_answers_on_the_board(public_data, name, support):
    with open(public_data / "itemset-answers.csv") as file:
        (row,) = (row for row in csv.DictReader(file) if list(row.values())[:3] == [name, str(support), "all"])
    result = costsim.run(public_data / f"{name}.dat.gz", support, "apriori-ap", "ap-d480").result
    assert result == {key: int(row[key]) for key in ("patterns", "sum_support", "sum_length")}
