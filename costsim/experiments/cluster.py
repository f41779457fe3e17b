"""Running batches on a Dask cluster that shares no disk with this computer."""

import threading
import warnings
from collections.abc import Generator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from costsim.data.dataset import Dataset
from costsim.errors import CostsimError
from costsim.experiments.batch import Batch, Outcome, attempt_remotely, explain
from costsim.experiments.parcel import Parcel
from costsim.experiments.plan import miner_file
from costsim.experiments.watcher import Watcher
from costsim.experiments.workers import died
from costsim.mining.volunteers import connect

_one_at_a_time = threading.Lock()  # a miner's modules are loaded into the whole process


def run_on_cluster(
    work: Sequence[tuple[Batch, Dataset]], address: str, watcher: Watcher
) -> Generator[tuple[int, Outcome]]:
    """Each batch's index and outcome, as it finishes."""
    with connect(address, watcher.note) as client:
        from distributed import KilledWorker, as_completed

        for future, index in _submit(client, work, as_completed):
            if future.status == "cancelled":
                raise CostsimError(f"lost the scheduler at {address}; run the command again to resume")
            try:
                outcome = future.result()
            except KilledWorker:
                outcome = died()
            except Exception as error:
                outcome = CostsimError(f"the worker failed ({explain(error)}); is costsim installed there?")
            yield index, outcome


def _submit(client: Any, work: Sequence[tuple[Batch, Dataset]], as_completed: Any) -> Any:
    datasets = {dataset.sha256: dataset for _, dataset in work}
    with warnings.catch_warnings():
        # As a task, a dataset stays with the scheduler. Scattered, it would be lost with its worker.
        warnings.filterwarnings("ignore", "Sending large graph")
        sent = {digest: client.submit(_hold, dataset, pure=False) for digest, dataset in datasets.items()}
    files = {file for batch, _ in work if (file := miner_file(str(batch.miner)))}
    parcels = {file: Parcel.pack(Path(file).expanduser()) for file in files}
    futures = {
        client.submit(
            _work, batch, sent[dataset.sha256], parcels.get(miner_file(str(batch.miner)) or ""), pure=False
        ): index
        for index, (batch, dataset) in enumerate(work)
    }
    return ((future, futures[future]) for future in as_completed(futures, loop=client.loop))


def _hold(dataset: Dataset) -> Dataset:
    return dataset


def _work(batch: Batch, dataset: Dataset, parcel: Parcel | None) -> Outcome:
    with _one_at_a_time:
        if parcel is None:
            return attempt_remotely(batch, dataset)
        typed = miner_file(str(batch.miner)) or ""
        with parcel.unpacked() as file:
            spec = str(file) + str(batch.miner).removeprefix(typed)
            outcome = attempt_remotely(replace(batch, miner=spec), dataset)
        if isinstance(outcome, Exception):
            message = str(outcome).replace(f"{file.parent}/", f"{parcel.folder}/")
            return type(outcome)(message)
        return outcome
