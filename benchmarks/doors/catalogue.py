"""Every way into costsim.

`<name>` stands for an input, and `scale` is 1 for a large one. `{support}` suits the scale.
"""

from typing import NamedTuple

from costsim.machine.load import machine_names
from costsim.mining.formats import FORMATS
from costsim.mining.registry import find_miner, miner_names
from costsim.mining.writers import WRITERS
from costsim.report.formats import FORMATS as REPORTS


class Door(NamedTuple):
    text: str  # a command's words after `costsim`, or a statement of Python
    setup: str | None = None  # for Python: what comes before the statement, untimed
    cold: bool = False  # whether its first run has an empty compile cache

    @property
    def scales(self) -> bool:
        return any(mark in self.text + (self.setup or "") for mark in ("<", "scale", "{count}"))


def _task(miner: str, use: str) -> str:
    kind = find_miner(miner).kind
    data = f"<{use}.spmf> -s 5%" if kind == "sequences" else f"<{use}.dat>" + " -s {support}" * (kind == "itemsets")
    return f"{data} -m {miner}" + " --machine ap-d480" * (miner == "apriori-ap" and use == "simulated")


_CPUS = [name for name in machine_names() if name not in ("ap-d480", "pentium4")]
_MINED = "data = costsim.load('<mined.dat>')"
_DENSE = "data = costsim.load('<dense.dat>')"
_SIMULATED = "data = costsim.load('<simulated.dat>')"
_FRAME = "import pandas; frame = pandas.read_csv"
_KERNEL = "from kernels import total, gather; args = gather(scale)"
_RESULTS = "results = costsim.read_results('<results.json>')"

DOORS = {
    "Starting": [
        *map(Door, ("--help", "miners", "machines", "machines zen3", "datasets", "automata capacity")),
        Door("automata anml 0,2 1,3,5 -s 3 -o out.anml"),
        Door("costsim.load_machine('zen3'), costsim.load_model('ap-d480')", ""),
    ],
    "Simulating each miner": [Door(f"run {_task(miner, 'simulated')}", cold=True) for miner in miner_names()],
    "Simulating each model and target": [
        *(Door(f"run <simulated.dat> -s {{support}} --machine {model}") for model in _CPUS),
        *(Door(f"run <simulated.dat> -s {{support}} --target {target}") for target in ("closed", "maximal")),
    ],
    "Mining": [
        *(Door(f"mine {_task(miner, 'mined')} --count") for miner in miner_names()),
        *(Door(f"mine <mined.dat> -s {{support}} --target {target} --count") for target in ("closed", "maximal")),
        Door("mine <mined.spmf> -s 5% -m apriori-all --target maximal --count"),
        Door("costsim.count(data, '{support}')", _MINED),
    ],
    "Writing patterns": [
        *(Door(f"mine <dense.dat> -s 2 -m lcm:writer={writer} -o out.txt") for writer in WRITERS),
        *(Door(f"mine <dense.dat> -s 2 -o out.{name}") for name in (*sorted(FORMATS.keys() - {"fimi"}), "txt.gz")),
        Door("list(costsim.mine(data, 2))", _DENSE),
        Door("costsim.mine(data, 2).to_dataframe()", _DENSE + "; import pandas"),
    ],
    "Reading and generating": [
        *(Door(f"costsim.load('<{name}>')", "") for name in ("read.dat", "read.dat.gz", "words.txt", "mined.spmf")),
        *(Door(f"costsim.load('<{name}>')", "") for name in ("baskets.csv", "onehot.csv")),
        Door("costsim.load('<long.csv>', key='order', item='product')", ""),
        Door("costsim.load('<timed.csv>', key='customer', time='date', item='product')", ""),
        Door("costsim.load(lists)", "lists = list(costsim.load('<words.txt>'))"),
        Door("costsim.load(onehot)", f"{_FRAME}('<onehot.csv>'); onehot = frame"),
        Door("costsim.load(frame, key='order', item='product')", f"{_FRAME}('<long.csv>')"),
        Door("costsim.generate(int(100_000 * scale))", ""),
        Door("costsim.generate_sequences('DS3', int(10_000 * scale))", ""),
        Door("generate -n {count} -o out.dat"),
        Door("replay <lackey.txt>"),
        Door("costsim.replay('<dinero.txt>', 'zen3')", ""),
    ],
    "Experiments": [
        Door("costsim.run(data, '{support}')", _SIMULATED),
        Door("costsim.sweep(data, '{support}', vary={{'L2.size': '128KiB..4MiB'}})", _SIMULATED),
        Door("run <simulated.dat> -s {support} -m lcm -m eclat-cover --by line --sensitivity 30% --json out.json"),
        Door("sweep <simulated.dat> -s {support} --vary core.window=32..256"),
        Door("bench <experiment.yaml> -o {folder}"),
        Door("costsim.bench('<experiment.yaml>', folder)", ""),
        Door("check <baseline.json>"),
        Door("costsim.check('<baseline.json>')", ""),
        Door("diff <results.json> <results.json>"),
        Door("costsim.diff(results, results)", _RESULTS),
        Door("costsim.curves(results)", _RESULTS),
        Door("demo"),
    ],
    "Kernels": [
        Door("total(*args)", _KERNEL, cold=True),
        Door("costsim.profile(total, *args)", _KERNEL, cold=True),
        Door("costsim.gate(folder + '/gate.json', total, *args)", f"{_KERNEL}; os.environ['COSTSIM_UPDATE'] = '1'"),
        Door("costsim.measure(total, *args)", _KERNEL),
        Door("measure <simulated.dat> -s {support}"),
        Door("calibrate -o host.yaml"),
        Door("costsim.calibrate('host.counters.json')", ""),
    ],
    "Reports": [
        Door("report <results.json>"),
        *(Door(f"report <results.json> -o out.{name}") for name in REPORTS),
        Door("costsim.read_results('<results.json>')", ""),
        Door("results.to_frame(), results.explain()", _RESULTS + "; import pandas"),
    ],
}
