import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
from scores import humdrum

import stilo
from stilo.batch import cache
from stilo.batch.jobs import Features
from stilo.files import replacing


def test_all_cores_and_the_cache_give_the_rows_of_one_core(tunes, tmp_path, monkeypatch):
    monkeypatch.setenv("STILO_CACHE", str(tmp_path))
    stilo.feature(("process", "", "The process that measures it."))(lambda _: os.getpid())
    paths = [tunes, tunes]
    alone = stilo.features(paths, batch=stilo.Batch(jobs=1, cache=False))
    shared = stilo.features(paths, batch=stilo.Batch(jobs=2))
    assert alone.process.tolist() == [os.getpid()] * 32
    assert os.getpid() not in set(shared.process)
    assert alone.drop(columns="process").equals(shared.drop(columns="process"))
    cached = stilo.features(paths, batch=stilo.Batch(jobs=1))
    assert os.getpid() not in set(cached.process)
    assert alone.drop(columns="process").equals(cached.drop(columns="process"))


def test_a_changed_file_is_not_served_from_the_cache(tmp_path):
    for text, quarters in (("4c|4d", 2), ("2c|4d", 3)):
        (tmp_path / "a.krn").write_bytes(humdrum(text))
        assert stilo.features(tmp_path).duration[0] == quarters


def test_an_unusable_cache_is_no_obstacle(tunes, tmp_path, monkeypatch):
    (tmp_path / "cache.db").write_bytes(b"not a database" * 100)
    monkeypatch.setenv("STILO_CACHE", str(tmp_path))
    assert stilo.features(tunes, "frederico").duration.tolist() == [48] * 16


def test_a_bad_piece_costs_one_row():
    table = stilo.features([humdrum("4c"), b"junk", humdrum("4r")], "frederico")
    assert table.error.notna().tolist() == [False, True, True]
    assert np.isnan(table.duration[1:]).all()


def test_an_output_is_replaced_whole_or_not_at_all(tmp_path):
    (path := tmp_path / "out.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.csv", "old")]


def test_a_run_resumes_from_the_cache_until_that_is_cleared(run, tunes, tmp_path, monkeypatch):
    monkeypatch.setenv("STILO_CACHE", str(tmp_path))
    first = stilo.features(tunes / "smooth")
    assert json.loads(run("cache", "--format", "json")[1])["entries"] == 8
    monkeypatch.setattr(Features, "__call__", lambda *_: 1 / 0)
    assert stilo.features(tunes / "smooth").equals(first)
    assert json.loads(run("cache", "--clear", "--format", "json")[1])["entries"] == 0
    assert stilo.features(tunes / "smooth").error.str.contains("a fault in Stilo").all()


def test_other_code_is_not_served_this_codes_values(tunes, monkeypatch):
    stilo.features(tunes / "smooth")
    monkeypatch.setattr(Features, "__call__", lambda *_: 1 / 0)
    monkeypatch.setattr(cache, "analysis_version", lambda: "changed")
    assert stilo.features(tunes / "smooth").error.notna().all()


@pytest.mark.parametrize("opened_before", [False, True])
def test_a_locked_cache_is_waited_for_once(tunes, tmp_path, monkeypatch, caplog, opened_before):
    monkeypatch.setenv("STILO_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "_PATIENCE", 0.01)
    cache.status()
    if not opened_before:
        cache._store.cache_clear()
    with closing(sqlite3.connect(tmp_path / "cache.db")) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert stilo.features(tunes, "frederico").duration.tolist() == [48] * 16
    assert caplog.text.count("Going on without the cache") == caplog.text.count("locked.") == 1


@pytest.mark.skipif(os.name != "posix", reason="only there does an orphan get another parent")
def test_a_worker_ends_if_its_run_was_killed_while_it_started():
    gone = "from stilo.batch.workers import _serve; import time; _serve(-1); time.sleep(20)"
    ended = subprocess.run([sys.executable, "-c", gone], capture_output=True, check=False)
    assert (ended.returncode, ended.stderr) == (1, b"")
