"""A real scheduler with worker processes, on the loopback address."""

import logging
import os
import signal

import pytest
from distributed import Client, LocalCluster
from sklearn.datasets import load_wine

import stilo
from stilo.batch import cache


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=50
    ) as cluster:
        yield cluster


def test_results_equal_the_local_ones_without_a_shared_disk_and_with_a_worker_killed(cluster, tunes, monkeypatch):
    monkeypatch.chdir(tunes)  # The workers stand elsewhere, so these paths lead nowhere for them.
    paths = ["smooth", "jumpy", "missing.krn"] * 6
    with Client(cluster, set_as_default=False) as client:
        victim = next(iter(client.run(os.getpid).values()))

    def kill_one(items, total, doing):
        for number, item in enumerate(items):
            if number == 3:
                os.kill(victim, signal.SIGKILL)
            yield item

    remote = stilo.features(paths, batch=stilo.Batch(cache=False, progress=kill_one, cluster=cluster.scheduler_address))
    assert remote.equals(stilo.features(paths, batch=stilo.Batch(jobs=1)))
    with pytest.raises(ProcessLookupError):
        os.kill(victim, 0)


def test_an_experiment_on_the_cluster_equals_the_local_one(cluster):
    wine = load_wine(as_frame=True).frame
    local, remote = (
        stilo.evaluate(wine, "target", learner="forest", batch=stilo.Batch(cluster=at))
        for at in (None, cluster.scheduler_address)
    )
    assert remote.predicted.tolist() == local.predicted.tolist()


def when_waiting(action):
    """A log handler that acts once Stilo says that it has no worker."""

    class Handler(logging.Handler):
        def emit(self, record):
            if "has no worker" in record.getMessage():
                action()

    return [Handler()]


@pytest.fixture
def idle_cluster():
    with LocalCluster(
        n_workers=0, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=50
    ) as idle:
        yield idle


def test_a_worker_that_joins_late_with_other_code_is_refused(idle_cluster, tunes, tmp_path, monkeypatch):
    monkeypatch.setenv("STILO_CACHE", str(tmp_path))
    monkeypatch.setattr("stilo.batch.cluster.code_version", lambda *_: b"only in this process")
    monkeypatch.setattr(logging.getLogger("stilo"), "handlers", when_waiting(lambda: idle_cluster.scale(1)))
    with pytest.raises(stilo.StiloError, match="same version"):
        stilo.features(tunes, "frederico", batch=stilo.Batch(cluster=idle_cluster.scheduler_address))
    assert cache.status()["entries"] == 0


def test_a_lost_scheduler_is_named(idle_cluster, tunes, monkeypatch):
    monkeypatch.setattr("stilo.batch.cluster._CONNECT_SECONDS", 2)
    monkeypatch.setattr(logging.getLogger("stilo"), "handlers", when_waiting(idle_cluster.close))
    with pytest.raises(stilo.StiloError, match=r"scheduler at .* was lost"):
        stilo.features(tunes, batch=stilo.Batch(cache=False, cluster=idle_cluster.scheduler_address))
