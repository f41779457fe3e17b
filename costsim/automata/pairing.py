"""Which miner runs on which kind of machine, and which parameter belongs to which."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from costsim.errors import InputError
from costsim.machine.board import Board
from costsim.machine.load import MachineSpec, Model, is_board, load_model
from costsim.mining.registry import MinerChoice

Changes = dict[str, Any]


def needs_board(choice: MinerChoice) -> bool:
    return choice.miner.attach is not None


class Pairing:
    """Boards run the miners that drive one, and CPUs the others. Nothing may be left without a partner."""

    def __init__(self, choices: Sequence[MinerChoice], machines: Sequence[MachineSpec], folder: Path) -> None:
        self._folder = folder
        self._kinds = {is_board(spec, folder): spec for spec in reversed(machines)}
        for choice in choices:
            if needs_board(choice) and True not in self._kinds:
                raise InputError(f"{choice.name} runs on an automata board, not on a CPU: give --machine ap-d480")
            if not needs_board(choice) and False not in self._kinds:
                raise InputError(
                    f"{choice.name} runs on a CPU, not on an automata board: give a CPU too, as in "
                    "--machine xeon-e5-1650, or use the board's miner, apriori-ap"
                )
        if idle := self._kinds.keys() - set(map(needs_board, choices)):
            kind, miner = ("an automata board", "apriori-ap") if True in idle else ("a CPU", "apriori")
            raise InputError(f"none of the miners runs on {kind}: drop that machine, or add a miner such as {miner}")

    @staticmethod
    def suits(choice: MinerChoice, model: Model) -> bool:
        return needs_board(choice) == isinstance(model, Board)

    def load(self, spec: MachineSpec, changes: Mapping[str, Any]) -> tuple[Model, Changes]:
        """The model with those changes that are meant for its kind, and those changes."""
        own = dict(changes)
        if len(self._kinds) > 1:
            board = is_board(spec, self._folder)
            own = {path: value for path, value in own.items() if (path.split(".")[0] in Board.model_fields) == board}
        return load_model(spec, own, folder=self._folder), own

    def load_other(self, spec: MachineSpec, changes: Mapping[str, Any]) -> tuple[Model, Changes]:
        """As `load`, for a machine of the other kind if there is one."""
        return self.load(self._kinds.get(not is_board(spec, self._folder), spec), changes)
