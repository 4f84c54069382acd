"""`sort` and `index` when they are killed, run twice at once, or meet a disk that is not there."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from scores import humdrum, tune

import stilo
from stilo.retrieval import sorting
from tools.kill_runs import folder_state

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals and file names")

DYING = """
import os, signal, sys, stilo
real, calls = getattr(os, sys.argv[1]), []
def dying(*arguments):
    calls.append(1)
    if len(calls) == 3:
        os.kill(os.getpid(), signal.SIGKILL)
    return real(*arguments)
setattr(os, sys.argv[1], dying)
stilo.sort(sys.argv[2], sys.argv[3], by=sys.argv[4], threshold=0)
"""


@pytest.fixture
def music(tunes, tmp_path):
    return Path(shutil.copytree(tunes, tmp_path / "music"))


@linux
@pytest.mark.parametrize("call", ["fsync", "replace"])
@pytest.mark.parametrize("by", ["genre", "period/genre"])
def test_a_sort_that_is_killed_in_mid_copy_is_mended_by_the_next(music, tmp_path, call, by):
    stilo.sort(music, tmp_path / "calm", by=by, threshold=0)
    killed = subprocess.run([sys.executable, "-c", DYING, call, music, tmp_path / "out", by])
    assert killed.returncode == -signal.SIGKILL
    mended = stilo.sort(music, tmp_path / "out", by=by, threshold=0)
    assert mended.action.value_counts().to_dict() == {"already there": 2, "copied": 14}
    assert folder_state(tmp_path / "out") == folder_state(tmp_path / "calm")
    assert not list((tmp_path / "out").rglob(".*"))


def test_two_sorts_at_once_copy_each_file_once(music, tmp_path):
    command = [sys.executable, "-m", "stilo", "sort", music, "-o", tmp_path / "out", "--no-cache"]
    assert [process.wait() for process in [subprocess.Popen(command) for _ in range(2)]] == [0, 0]
    assert sum(path.is_file() for path in (tmp_path / "out").rglob("*")) == 16


def test_a_sort_waits_for_the_one_that_is_under_way(music, tmp_path):
    """Two that merely start together seldom meet."""
    command = [sys.executable, "-m", "stilo", "sort", music, "-o", out := tmp_path / "out"]
    with sorting.opened(out, dry_run=False) as first:
        second = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        waited = any("Waiting for it to finish" in line for line in second.stderr)
        first.put((music / "jumpy" / "jumpy0.krn").read_bytes(), ["first"], "copy.krn")
    second.communicate()
    assert waited and second.returncode == 0
    assert sum(path.is_file() for path in out.rglob("*")) == 16


def test_names_of_the_greatest_length_may_clash(tmp_path):
    name = "\xe9" * 125 + "x.krn"
    for seed in range(2):
        (tmp_path / str(seed)).mkdir()
        (tmp_path / str(seed) / name).write_bytes(humdrum("4c|" * seed + "4d"))
    copies = stilo.sort([tmp_path / "0", tmp_path / "1"], tmp_path / "out", threshold=1)
    assert [Path(to).name for to in copies.to] == [name, "\xe9" * 123 + " (2).krn"]


def test_sort_reads_no_file_that_cannot_be_a_copy(music, tmp_path, monkeypatch):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "video.mp4").write_bytes(bytes(100_000))
    opened, real = [], Path.open
    monkeypatch.setattr(
        Path, "open", lambda path, *more, **named: opened.append(path.name) or real(path, *more, **named)
    )
    stilo.sort(music, tmp_path / "out")
    assert "jumpy0.krn" in opened and "video.mp4" not in opened


def test_a_copy_in_the_bin_or_a_link_is_not_already_there(music, tmp_path):
    (tmp_path / "out" / ".Trash").mkdir(parents=True)
    shutil.copy(score := music / "jumpy" / "jumpy0.krn", tmp_path / "out" / ".Trash")
    (tmp_path / "out" / "link.krn").symlink_to(score)
    assert stilo.sort(score, tmp_path / "out").action.tolist() == ["copied"]


def removed(*arguments):
    return sorted(Path(row.path).name for row in stilo.index(*arguments).itertuples() if row.action == "removed")


@pytest.mark.parametrize("named", ["jumpy", "", "manifest.csv"])
def test_an_empty_mount_point_costs_no_piece(music, tmp_path, named, caplog):
    stilo.index(music / named, index := tmp_path / "i")
    (music / "jumpy").rename(tmp_path / "unplugged")
    (music / "jumpy").mkdir()
    assert removed(music / named, index) == []
    assert "its 8 pieces stay" in caplog.text
    (music / "jumpy").rmdir()
    if named:  # Many systems take the mount point away too.
        assert removed([music / named, music / "smooth"], index) == []
    assert len(removed(music, index)) == 8


def test_a_file_is_followed_through_a_linked_folder(music, tmp_path):
    (music / "jumpy").rename(tmp_path / "elsewhere")
    (music / "jumpy").symlink_to(tmp_path / "elsewhere")
    stilo.index(music, index := tmp_path / "i")
    (music / "jumpy" / "jumpy0.krn").unlink()
    assert removed(music, index) == ["jumpy0.krn"]


def test_a_file_with_a_labels_name_is_no_obstacle(music, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "_doubtful").write_text("mine")
    assert {Path(to).parent.name for to in stilo.sort(music, tmp_path / "out", threshold=1).to} == {"_doubtful (2)"}


@linux
def test_results_name_files_in_latin_1_so_that_they_are_found_again(run, tmp_path):
    (tmp_path / os.fsdecode(b"caf\xe9.krn")).write_bytes(humdrum("4c|4d"))
    run("classify", tmp_path, "-o", table := tmp_path / "results.csv")
    assert "caf\xe9.krn" in table.read_text(encoding="utf-8")
    assert stilo.features(table, "frederico").duration.tolist() == [2]


def test_pieces_that_moved_out_of_a_folder_are_followed(music, tmp_path):
    stilo.index(music, index := tmp_path / "i")
    for path in list((music / "jumpy").iterdir()):
        path.rename(music / path.name)
    assert len(removed(music, index)) == 8


def test_a_manifest_removes_nothing_that_it_does_not_list(music, tmp_path):
    (music / "book.abc").write_text("X:1\nK:C\nCDE|\n\nX:2\nK:C\nCEG|\n\nX:3\nK:C\nCFA|\n")
    (music / "excerpt.csv").write_text("path,end_s\njumpy/jumpy1.krn,5\n")
    stilo.index([music, music / "excerpt.csv"], index := tmp_path / "i")
    (music / "jumpy" / "jumpy0.krn").unlink()
    (music / "list.csv").write_text("path\nbook.abc#1\njumpy/jumpy1.krn\n")
    assert removed(music / "list.csv", index) == []
    (music / "book.abc").write_text("X:1\nK:C\nCDE|\n\nX:2\nK:C\nCEG|\n")
    assert removed(music, index) == ["book.abc#3", "jumpy0.krn"]


def test_a_file_that_does_not_open_stays_in_the_index(music, tmp_path, monkeypatch):
    stilo.index(music, index := tmp_path / "i")

    def failing(path, *_):
        raise stilo.ReadError(f"{path}: Input/output error")

    with monkeypatch.context() as patch:
        patch.setattr("stilo.sources.entry.read_bytes", failing)
        changes = stilo.index(music, index)
    assert changes.error.str.endswith("Input/output error").tolist() == [True] * 16
    assert changes.action.isna().all()
    assert stilo.index(music, index).empty


@linux
@pytest.mark.parametrize(
    "command",
    [
        "sort MUSIC -o OUT",
        "report MUSIC -o OUT.html",
        "duplicates MUSIC",
        "classify MUSIC -o OUT.parquet",
        "features MUSIC --target kind -o OUT.arff",
        "similar FILE --index INDEX",
        "explain FILE --format json",
        "inspect FILE",
        "train MUSIC --target kind --learner c45 -o OUT.stilo",
        "evaluate MUSIC --target kind --learner c45 --plot OUT.svg",
    ],
)
def test_names_in_latin_1(run, music, tmp_path, command):
    folder = (music / "jumpy").rename(music / os.fsdecode(b"saut\xe9"))
    for name in (b"caf\xe9.krn", b"caf\xe8.krn"):
        (file := folder / os.fsdecode(name)).write_bytes(tune((1, -1, 2), 0))
    assert run("index", music, "-o", tmp_path / "i")[0] == 0
    places = {"MUSIC": music, "FILE": file, "INDEX": tmp_path / "i"}
    assert run(*(places.get(word, word.replace("OUT", str(tmp_path / "out"))) for word in command.split()))[0] == 0
    assert str(file) in stilo.classify(music).path.tolist()
