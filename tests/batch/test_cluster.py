"""A real scheduler with worker processes, on the loopback address."""

import logging
import os
import signal
import sys
from importlib.util import find_spec
from types import SimpleNamespace

import pytest
from distributed import Client, LocalCluster
from sklearn.datasets import load_wine

import stilo
from stilo.batch import cache
from stilo.batch.cluster import Cluster


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=50
    ) as cluster:
        yield cluster


@pytest.fixture
def client(cluster):
    with Client(cluster, set_as_default=False) as client:
        client.wait_for_workers(2)
        yield client


def workers(client):
    return set(client.run(os.getpid).values()) - {os.getpid()}


def on(cluster):
    """Without the cache, which would leave the workers nothing to do."""
    return stilo.Batch(cache=False, cluster=cluster.scheduler_address)


def test_a_users_feature_is_computed_on_the_workers(cluster, client, tunes):
    wide = 3

    @stilo.feature(("leaps", "share", "Leaps."), ("process", "", "The process that measures it."))
    def both(analysis):
        return (abs(analysis.melody.intervals) >= wide).mean(), os.getpid()

    table = stilo.features(tunes, "mine", batch=on(cluster))
    assert set(table.process) <= workers(client)
    assert (table.leaps > 0.5).tolist() == [True] * 8 + [False] * 8


PLUGIN = """
import os, stilo
from limits_for_the_cluster import step

@stilo.feature(("skips", "share", "Skips."), ("process", "", "The process that measures it."))
def both(analysis):
    return (abs(analysis.melody.intervals) > step()).mean(), os.getpid()
"""


def test_a_feature_from_a_file_that_the_workers_cannot_import_is_computed_on_them(cluster, client, tunes, tmp_path):
    (helper := tmp_path / "limits_for_the_cluster.py").write_text("def step(): return 2\n")
    (plugin := tmp_path / "far.py").write_text(PLUGIN)
    stilo.load_plugin(plugin)
    try:
        plugin.unlink()
        helper.unlink()
        table = stilo.features(tunes, "mine", batch=on(cluster))
    finally:
        del sys.modules[helper.stem]
    for module in (helper.stem, plugin.stem, "plugin_far"):
        assert set(client.run(find_spec, module).values()) == {None}
    assert table.error.isna().all() and set(table.process) <= workers(client)
    assert (table.skips > 0.5).tolist() == [True] * 8 + [False] * 8


def test_an_experiment_on_the_cluster_equals_the_local_one(cluster):
    wine, before = load_wine(as_frame=True).frame, cluster.scheduler.n_tasks
    remote = stilo.evaluate(wine, "target", learner="forest", folds=5, batch=on(cluster))
    assert cluster.scheduler.n_tasks - before >= 5
    assert remote.predicted.tolist() == stilo.evaluate(wine, "target", learner="forest", folds=5).predicted.tolist()


def test_results_equal_the_local_ones_without_a_shared_disk_and_with_a_worker_killed(
    cluster, client, tunes, tmp_path, monkeypatch
):
    monkeypatch.chdir(tunes)  # The workers stand elsewhere, so these paths lead nowhere for them.
    paths, victim, killed = ["smooth", "jumpy", "missing.krn"] * 6, min(workers(client)), tmp_path / "killed"

    @stilo.feature("The process that measures it. One worker dies in the middle of a piece.")
    def process(_):
        if os.getpid() == victim:
            killed.touch()
            os.kill(victim, signal.SIGKILL)
        return os.getpid()

    remote, local = (stilo.features(paths, batch=batch) for batch in (on(cluster), stilo.Batch(jobs=1, cache=False)))
    assert killed.exists()
    assert remote.process.count() == 96 and set(remote.process).isdisjoint({victim, os.getpid()})
    assert remote.drop(columns="process").equals(local.drop(columns="process"))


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


def test_a_scheduler_is_lost_whatever_asyncio_makes_of_that():
    def expire():
        raise RuntimeError("Cannot change state of expiring Timeout")

    pool = Cluster("tcp://127.0.0.1:1")
    vars(pool)["_client"] = SimpleNamespace(status="running", nthreads=expire, close=expire)
    with pytest.raises(stilo.StiloError, match="was lost"):
        pool.result(SimpleNamespace(done=expire))
    pool.close(finished=False)
