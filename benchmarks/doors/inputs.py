"""The inputs of the doors, made on first use in the working folder. `scale` is 1 for a large one."""

import gzip
from itertools import product
from pathlib import Path

import numpy as np

import costsim
from costsim.data.write import write_numbers

SEED = 20_270_104  # used by no test and no other benchmark
REPORTED = ["apriori", "eclat-cover", "nonordfp-sparse", "lcm"]


def support(scale: float) -> str:
    """A small input takes a higher share, or a few transactions would make a pattern."""
    return "1%" if scale >= 1 else "5%"


def baskets(count: float) -> costsim.Dataset:
    return costsim.generate(int(count), length=12, pattern_length=5, items=700, patterns=400, seed=SEED)


def histories(count: float) -> costsim.Sequences:
    return costsim.generate_sequences("DS2", int(count), items=3000, patterns=5000, sequences=1000, seed=SEED)


def _lines(path: Path, lines) -> None:
    path.write_text("".join(f"{line}\n" for line in lines))


def _named(count: float):
    return ([f"item{item}" for item in basket] for basket in baskets(count))


def _dense(path: Path, scale: float) -> None:
    """Some 200,000 patterns for each unit of scale."""
    _lines(path, (" ".join(map(str, range(12 * i, 12 * i + 12))) for i in [*range(int(50 * scale))] * 2))


def _onehot(path: Path, scale: float) -> None:
    cells = np.random.default_rng(SEED).random((int(20_000 * scale), 100)) < 0.1
    np.savetxt(path, cells, "%d", ",", header=",".join(f"item{i}" for i in range(100)), comments="")


def _timed(path: Path, scale: float) -> None:
    rows = (
        f"c{customer},2026-{1 + day // 28 % 12:02}-{1 + day % 28:02},item{item}"
        for customer, history in enumerate(histories(4000 * scale))
        for day, visit in enumerate(history)
        for item in visit
    )
    _lines(path, ["customer,date,product", *rows])


def _trace(path: Path, scale: float, forms: tuple[str, ...]) -> None:
    rng = np.random.default_rng(SEED)
    addresses = rng.zipf(1.2, int(1_000_000 * scale)) % (1 << 24) * 8
    _lines(path, (forms[i % len(forms)].format(address) for i, address in enumerate(addresses.tolist())))


def _results(path: Path, scale: float) -> None:
    """Four miners' runs, with all their lines and sources, copied over a grid of 25 points for each unit of scale."""
    simulated, runs = costsim.sweep(baskets(2000), "1%", REPORTED), []
    for size, latency in product(range(max(1, int(scale))), range(1, 1 + min(25, max(2, int(25 * scale))))):
        point = {"L2.size": 1 << (16 + size), "memory.latency": 20 * latency}
        for rank, run in enumerate(simulated, 1):
            seconds = run.seconds * (1 + rank * latency / (1 + size))
            runs.append(run.model_copy(update={"point": point, "overrides": point, "seconds": seconds}))
    costsim.Results(runs=runs).save(path)


MAKERS = {
    "simulated.dat": lambda path, scale: write_numbers(baskets(max(200, 3000 * scale)), str(path)),
    "mined.dat": lambda path, scale: write_numbers(baskets(30_000 * scale), str(path)),
    "dense.dat": _dense,
    "simulated.spmf": lambda path, scale: write_numbers(histories(max(200, 1000 * scale)), str(path)),
    "mined.spmf": lambda path, scale: write_numbers(histories(max(200, 10_000 * scale)), str(path)),
    "read.dat": lambda path, scale: write_numbers(baskets(200_000 * scale), str(path)),
    "read.dat.gz": lambda path, scale: path.write_bytes(gzip.compress(made("read.dat", scale).read_bytes(), 1)),
    "words.txt": lambda path, scale: _lines(path, map(" ".join, _named(30_000 * scale))),
    "baskets.csv": lambda path, scale: _lines(path, map(",".join, _named(30_000 * scale))),
    "long.csv": lambda path, scale: _lines(
        path, ["order,product", *(f"o{tid},{item}" for tid, row in enumerate(_named(15_000 * scale)) for item in row)]
    ),
    "onehot.csv": _onehot,
    "timed.csv": _timed,
    "lackey.txt": lambda path, scale: _trace(path, scale, ("I  {:08X},4", " L {:08X},8", " S {:08X},4")),
    "dinero.txt": lambda path, scale: _trace(path, scale, ("i {:x} 4", "r {:x} 8", "w {:x} 4")),
    "results.json": _results,
    "baseline.json": lambda path, scale: costsim.sweep(made("simulated.dat", scale), support(scale)).save(path),
    "experiment.yaml": lambda path, scale: path.write_text(
        f"datasets: [{made('simulated.dat', scale).name}]\nsupports: [{support(scale)}, 10%]\n"
        "miners: [lcm, eclat-cover]\n"
    ),
}


def made(name: str, scale: float) -> Path:
    path = Path(f"x{scale:g}-{name}".replace("0.0", "0_0"))
    if not path.exists():
        MAKERS[name](path, scale)
    return path
