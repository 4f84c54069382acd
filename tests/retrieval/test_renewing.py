"""An index under a new analysis."""

import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest
from scores import tune

import stilo
from stilo.retrieval.index import opened


def stored(path):
    with closing(sqlite3.connect(path)) as connection:
        return dict(connection.execute("SELECT name, levels FROM pieces JOIN features USING (id)"))


@pytest.fixture
def library(tmp_path, tunes):
    """Files, members of an archive, tunes of a book and an excerpt, in an index that an earlier analysis made."""
    folder = shutil.copytree(tunes / "smooth", tmp_path / "music")
    with zipfile.ZipFile(folder / "more.zip", "w") as archive:
        archive.writestr("in/jumpy.krn", tune((-4, 3), 1))
    (folder / "book.abc").write_text("X:1\nK:C\nCDEF GABc|\n\nX:2\nK:C\ncGEC EGce|\n")
    (tmp_path / "excerpts.csv").write_text("path,start_s,end_s\nmusic/smooth0.krn,2.5,12\nmusic/smooth1.krn,3,\n")
    stilo.index([folder, tmp_path / "excerpts.csv"], path := tmp_path / "music.index")
    today = stored(path)
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE features SET levels = zeroblob(length(levels))")
        connection.execute("DROP TABLE analyses")
    assert len(today) == 13
    return folder, path, today


def test_any_run_renews_all_that_is_at_hand_once(library, examples):
    _, path, today = library
    assert stilo.index(examples / "bach-prelude.mid", path).action.tolist() == ["added"] + ["updated"] * 13
    assert stored(path).items() > today.items()
    assert stilo.index(examples / "bach-prelude.mid", path).empty


def test_a_query_renews_it_and_keeps_what_is_absent_or_changed(library, examples, caplog):
    folder, path, today = library
    moved = (folder / "smooth5.krn").rename(folder.parent / "away")
    (folder / "smooth6.krn").write_text("something else")
    assert len(stilo.similar(examples / "bach-prelude.mid", path, top=20)) == 13
    assert sorted(name[-11:] for name in today if stored(path)[name] != today[name]) == [b"smooth5.krn", b"smooth6.krn"]
    assert "not at hand: 2." in caplog.text
    moved.rename(folder / "smooth5.krn")
    stilo.similar(examples / "bach-prelude.mid", path)
    with opened(path) as index:
        assert [name[-11:] for name in index.outdated()] == ["smooth6.krn"]


def test_a_piece_that_the_new_analysis_fails_on_stays(library, monkeypatch, caplog):
    folder, path, today = library
    monkeypatch.setattr("stilo.batch.jobs.fingerprint", lambda _: 1 / 0)
    stilo.index(folder, path, batch=stilo.Batch(jobs=1, cache=False))
    assert "Measuring 13 pieces" in caplog.text
    assert stored(path) == {name: bytes(len(levels)) for name, levels in today.items()}


def test_an_index_that_cannot_be_written_still_answers(library, examples, monkeypatch, caplog):
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda path, **_: connect(f"file:{path}?mode=ro", uri=True))
    assert len(stilo.similar(examples / "bach-prelude.mid", library[1], batch=stilo.Batch(cache=False))) == 10
    assert "used as it is" in caplog.text


def test_the_next_analysis_is_noticed(library, monkeypatch):
    folder, path, _ = library
    stilo.index(folder, path)
    monkeypatch.setattr("stilo.retrieval.index.analysis_version", lambda: "next")
    assert stilo.index(folder, path).action.tolist() == ["updated"] * 13
