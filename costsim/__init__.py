"""Run array algorithms written in plain Python on simulated CPUs, and see why one is faster."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from costsim.automata.link import BoardLink as BoardLink
    from costsim.automata.link import attach_board as attach_board
    from costsim.data.dataset import Dataset as Dataset
    from costsim.data.dataset import Sequences as Sequences
    from costsim.data.generate import generate as generate
    from costsim.data.generate_sequences import generate_sequences as generate_sequences
    from costsim.data.load import load as load
    from costsim.errors import CostsimError as CostsimError
    from costsim.errors import InputError as InputError
    from costsim.errors import KernelError as KernelError
    from costsim.errors import LimitError as LimitError
    from costsim.experiments.api import run as run
    from costsim.experiments.api import sweep as sweep
    from costsim.experiments.bench import bench as bench
    from costsim.experiments.check import check as check
    from costsim.experiments.curves import curves as curves
    from costsim.experiments.differences import diff as diff
    from costsim.experiments.gate import gate as gate
    from costsim.experiments.results import Results as Results
    from costsim.experiments.results import Run as Run
    from costsim.experiments.results import read_results as read_results
    from costsim.experiments.watcher import Watcher as Watcher
    from costsim.machine.board import Board as Board
    from costsim.machine.load import load_machine as load_machine
    from costsim.machine.load import load_model as load_model
    from costsim.machine.schema import Machine as Machine
    from costsim.mining.api import Patterns as Patterns
    from costsim.mining.api import count as count
    from costsim.mining.api import mine as mine
    from costsim.mining.customers import Customers as Customers
    from costsim.mining.database import Array as Array
    from costsim.mining.database import Database as Database
    from costsim.mining.database import Lists as Lists
    from costsim.mining.database import PairCounts as PairCounts
    from costsim.mining.listing import Listing as Listing
    from costsim.mining.listing import Role as Role
    from costsim.mining.listing_miner import ListingMiner as ListingMiner
    from costsim.mining.miner import Miner as Miner
    from costsim.mining.miner import Switch as Switch
    from costsim.mining.output import Output as Output
    from costsim.mining.patterns import Pattern as Pattern
    from costsim.mining.workers import Workers as Workers
    from costsim.native.calibration import calibrate as calibrate
    from costsim.native.measuring import Measurement as Measurement
    from costsim.native.measuring import measure as measure
    from costsim.profiling import Profile as Profile
    from costsim.profiling import profile as profile
    from costsim.replaying.replay import replay as replay
    from costsim.trace.arena import memory_limit as memory_limit
    from costsim.trace.kernel import Callback as Callback
    from costsim.trace.kernel import kernel as kernel
    from costsim.trace.kernel import plain_python as plain_python
    from costsim.trace.primitives import popcount as popcount
    from costsim.trace.primitives import select as select
    from costsim.trace.primitives import trailing_zeros as trailing_zeros

# Imported on first use, so that the command line starts quickly.
_EXPORTS = {
    "costsim.data.dataset": ["Sequences", "Dataset"],
    "costsim.data.generate": ["generate"],
    "costsim.data.load": ["load"],
    "costsim.errors": ["CostsimError", "InputError", "KernelError", "LimitError"],
    "costsim.experiments.api": ["run", "sweep"],
    "costsim.experiments.bench": ["bench"],
    "costsim.experiments.check": ["check"],
    "costsim.experiments.curves": ["curves"],
    "costsim.experiments.differences": ["diff"],
    "costsim.experiments.gate": ["gate"],
    "costsim.experiments.results": ["Results", "Run", "read_results"],
    "costsim.experiments.watcher": ["Watcher"],
    "costsim.machine.load": ["load_model", "load_machine"],
    "costsim.machine.schema": ["Machine"],
    "costsim.mining.database": ["Array", "Database", "Lists", "PairCounts"],
    "costsim.mining.miner": ["Miner", "Switch"],
    "costsim.mining.output": ["Output"],
    "costsim.profiling": ["Profile", "profile"],
    "costsim.replaying.replay": ["replay"],
    "costsim.trace.arena": ["memory_limit"],
    "costsim.mining.api": ["Patterns", "count", "mine"],
    "costsim.mining.patterns": ["Pattern"],
    "costsim.trace.kernel": ["Callback", "kernel", "plain_python"],
    "costsim.trace.primitives": ["popcount", "select", "trailing_zeros"],
    "costsim.machine.board": ["Board"],
    "costsim.automata.link": ["BoardLink", "attach_board"],
    "costsim.native.measuring": ["Measurement", "measure"],
    "costsim.native.calibration": ["calibrate"],
    "costsim.data.generate_sequences": ["generate_sequences"],
    "costsim.mining.customers": ["Customers"],
    "costsim.mining.listing": ["Listing", "Role"],
    "costsim.mining.listing_miner": ["ListingMiner"],
    "costsim.mining.workers": ["Workers"],
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'costsim' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
