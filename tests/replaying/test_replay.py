import gzip
import json
import shutil
import subprocess
from collections import Counter

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from reference.parts import Cache

import costsim
from costsim.cli import main

SIX = {
    "I1mr": "L1I.read_misses",
    "ILmr": "L2.fetch_misses",
    "D1mr": "L1.read_misses",
    "DLmr": "L2.read_misses",
    "D1mw": "L1.write_misses",
    "DLmw": "L2.write_misses",
}


def geometry(code, data, last):
    parts = {"L1I": code, "L1": data, "L2": last}
    return {
        f"{level}.{key}": value
        for level, part in parts.items()
        for key, value in zip(("size", "ways", "line"), part, strict=True)
    }


def by_cachegrinds_rules(references, shapes):
    code, data, last = (Cache(size // ways // line, ways, line) for size, ways, line in shapes)
    counts = Counter()

    def misses(cache, address, size):
        ends = dict.fromkeys(end // cache.size for end in (address, address + size - 1))
        return [cache.hits(line * cache.size) for line in ends].count(False) > 0

    for kind, address, size in references:
        names = {"I": ("I1mr", "ILmr"), "S": ("D1mw", "DLmw")}.get(kind, ("D1mr", "DLmr"))
        size = min(size, code.size, data.size)
        if misses(code if kind == "I" else data, address, size):
            counts[names[0]] += 1
            counts[names[1]] += misses(last, address, size)
    return {ours: counts[theirs] for theirs, ours in SIX.items()}


REFERENCES = st.lists(
    st.tuples(st.sampled_from("ILSM"), st.integers(0, 1500), st.sampled_from([1, 4, 8, 16, 100])),
    min_size=1,
    max_size=80,
)


@given(REFERENCES, st.sampled_from([(64, 32, 64), (32, 64, 64), (32, 32, 128)]), st.sampled_from([0, 0x1FFEFFF000]))
def test_against_a_naive_model(tmp_path_factory, references, lines, base):
    path = tmp_path_factory.getbasetemp() / "naive.trace"
    references = [(kind, base + address, size) for kind, address, size in references]
    path.write_text("==1== Lackey\n" + "".join(f" {kind} {address:08x},{size}\n" for kind, address, size in references))
    shapes = [(256, 2, lines[0]), (256, 2, lines[1]), (1024, 2, lines[2])]
    counters = costsim.replay(path, overrides=geometry(*shapes)).counters
    assert {name: counters[name] for name in SIX.values()} == by_cachegrinds_rules(references, shapes)
    assert counters["loads"] == counters["L1.reads"] == sum(kind in "LM" for kind, _, _ in references)


SPELLINGS = {
    "lackey.out": "I  00400000,4\n L 00001000,4\n S 00002040,4\n L 00001004,4\n",
    "old.din": "2 400000\n0 1000 a comment\n1 2040\n0 1004",
    "new.din": "i 0x400000 4\r\nr 1000 4\r\n\r\nw\t0X2040\t4\r\nr 1004 4\r\n",
    "packed.din.gz": "\ufeff# by hand\n2 400000\n0 1000\n1 2040\n0 1004\n",
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_formats(tmp_path, name):
    text = SPELLINGS[name].encode()
    (tmp_path / name).write_bytes(gzip.compress(text) if name.endswith(".gz") else text)
    counters = costsim.replay(tmp_path / name).counters
    assert [counters[name] for name in ("instructions", "loads", "stores", *SIX.values())] == [1, 2, 1, *[1] * 6]


@pytest.mark.parametrize("line", ["hello", " L 12g4,4", " L 1000", "r 1000", "4 0", "0 1000,4", " L 10,999999", "1"])
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "bad").write_text(f" L 1000,4\n\n{line}\n")
    with pytest.raises(costsim.InputError, match="line 3"):
        costsim.replay(tmp_path / "bad")


def test_on_other_models_a_modify_also_writes_and_a_straddle_is_two_accesses():
    result = CliRunner().invoke(
        main, ["replay", "-", "--machine", "pentium4", "--json", "-"], input="I 0,1\n M 103e,4\n"
    )
    counters = json.loads(result.stdout)["runs"][0]["counters"]
    assert [counters[name] for name in ("loads", "stores", "L1.reads", "L1.writes", "L1.read_misses")] == [
        1,
        1,
        2,
        2,
        2,
    ]
    assert counters["L1I.read_misses"] == 0
    assert "L1I misses" in CliRunner().invoke(main, ["replay", "-"], input="I 0,1\n").stdout
    assert CliRunner().invoke(main, ["replay", "-"], input="==1== nothing\n").exit_code == 2


GEOMETRIES = [
    [(32768, 8, 64), (32768, 8, 64), (8 << 20, 16, 64)],
    [(8192, 4, 64), (8192, 4, 64), (65536, 8, 64)],
    [(4096, 1, 32), (12288, 3, 32), (131072, 2, 128)],
]
PROGRAMS = [["sort", "-r", "--parallel=1", __file__], ["gzip", "-c", __file__], ["sed", "s/[a-z]*e/&&/g", __file__]]


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("valgrind"), reason="needs valgrind")
@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program[0])
def test_real_programs_give_cachegrinds_counts(tmp_path, program):
    def valgrind(*options):
        # A fixed buffer for sort, which otherwise sizes one by the memory that is free just then.
        words = [shutil.which(program[0]), *["-S1M"] * (program[0] == "sort"), *program[1:]]
        subprocess.run(["valgrind", *options, *words], cwd=tmp_path, check=True, capture_output=True)

    valgrind("--tool=lackey", "--trace-mem=yes", "--vex-iropt-register-updates=sp-at-mem-access", "--log-file=trace")
    for shapes in GEOMETRIES:
        flags = [
            f"--{level}={size},{ways},{line}"
            for level, (size, ways, line) in zip(("I1", "D1", "LL"), shapes, strict=True)
        ]
        valgrind("--tool=cachegrind", "--cache-sim=yes", "--cachegrind-out-file=counts", *flags)
        rows = dict(line.split(": ", 1) for line in (tmp_path / "counts").read_text().splitlines() if ": " in line)
        theirs = dict(zip(rows["events"].split(), map(int, rows["summary"].split()), strict=True))
        ours = costsim.replay(tmp_path / "trace", overrides=geometry(*shapes)).counters
        assert {name: ours[counter] for name, counter in SIX.items()} == {name: theirs[name] for name in SIX}
