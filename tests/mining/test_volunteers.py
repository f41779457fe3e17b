"""dpa on a loopback cluster whose workers come and go."""

import os
import signal

import pytest

import costsim

pytestmark = pytest.mark.full
distributed = pytest.importorskip("distributed")


@pytest.mark.parametrize("placement", ["part", "whole"])
def test_the_result_outlives_a_worker_and_a_newcomer_takes_its_place(tmp_path, placement):
    class Leave(distributed.WorkerPlugin):
        """The first worker to start a third job is killed. Its nanny starts a new one, which has no data."""

        started = 0

        def transition(self, key, start, finish, **_):
            self.started += finish == "executing"
            if self.started == 3 and not (tmp_path / "killed").exists():
                (tmp_path / "killed").touch()
                os.kill(os.getpid(), signal.SIGKILL)

    data = costsim.generate_sequences(customers=2000, items=300, patterns=200, sequences=50)
    miner = f"dpa:partitions=8,placement={placement}"
    expected = list(costsim.mine(data, "8%", "apriori-all"))
    assert len(expected) > 100 and list(costsim.mine(data, "8%", miner)) == expected
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with distributed.LocalCluster(n_workers=2, **options) as cluster, cluster.get_client() as client:
        client.register_plugin(Leave())
        founders = set(client.nthreads())
        patterns = costsim.mine(data, "8%", miner, scheduler=cluster.scheduler_address)
        assert list(patterns) == expected
        client.wait_for_workers(2)
        assert (tmp_path / "killed").exists() and len(set(client.nthreads()) - founders) == 1

        def kept():
            return {name: plugin for name, plugin in cluster.scheduler.worker_plugins.items() if "costsim" in name}

        before = kept()
        client.retire_workers(list(founders & set(client.nthreads())), close_workers=True)
        assert list(patterns) == expected  # by the newcomer alone
        assert len(before) == (placement == "whole") and all(kept()[name] is before[name] for name in before)
