"""Things going wrong around a run."""

import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from scores import humdrum

import stilo
from stilo.batch import cache
from stilo.descriptors.extraction import Extractor
from stilo.sources import collect

STILO = [sys.executable, "-m", "stilo"]
TALLY = """
import stilo
from stilo.descriptors.extraction import Extractor
from stilo.descriptors.extraction import Extractor

@stilo.feature("Leaves a mark for each piece.")
def tally(analysis):
    with open({!r}, "a") as file:
        return file.write(".")
"""
posix = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals and devices")


@pytest.fixture
def long_batch(examples):
    return [*STILO, "features", *[examples] * 400, "--no-cache", "--jobs", "2"]


@posix
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interruption_leaves_the_old_output_and_no_traceback(long_batch, tmp_path, how):
    (out := tmp_path / "out.csv").write_text("old")
    # A shell's background job ignores SIGINT, and nohup SIGHUP, and each would pass that on.
    own = {"start_new_session": True, "preexec_fn": lambda: signal.signal(how, signal.SIG_DFL)}
    with subprocess.Popen([*long_batch, "-o", out], stderr=subprocess.PIPE, **own) as process:
        while process.poll() is None and not any(draft.stat().st_size > 300_000 for draft in tmp_path.glob(".*")):
            time.sleep(0.05)
        (os.killpg if how == signal.SIGINT else os.kill)(process.pid, how)
        assert process.communicate()[1].strip() == b""
    assert process.returncode == 130
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.csv", "old")]


@posix
def test_a_closed_pipe_ends_the_run_quietly(long_batch, tmp_path):
    (plugin := tmp_path / "tally.py").write_text(TALLY.format(str(tally := tmp_path / "tally")))
    command = [*long_batch, "--format", "csv", "--plugin", plugin]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert len(process.stdout.read(100_000)) == 100_000
        process.stdout.close()
        assert process.stderr.read() == b""
    assert 0 < tally.stat().st_size < 800  # Of 1,600 pieces.


@posix
def test_a_full_disk_is_named(run, examples):
    status, _, message = run("features", examples, "--format", "csv", "-o", "/dev/full")
    assert (status, message) == (1, "stilo: /dev/full: cannot be written: No space left on device\n")


def test_two_runs_at_once_share_a_cache_and_an_output(examples, tmp_path, monkeypatch):
    monkeypatch.setenv("STILO_CACHE", str(tmp_path / "cache"))
    command = [*STILO, "features", examples, "-o", tmp_path / "out.csv"]
    assert [process.wait() for process in [subprocess.Popen(command) for _ in range(2)]] == [0, 0]
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 5
    assert cache.status()["entries"] == 4


def test_a_crashed_worker_costs_one_file():
    @dataclass
    class Fatal:
        effort: float = 99
        extractor = Extractor(())

        def __call__(self, piece):
            if len(piece) == 2:
                os._exit(9)
            return np.array([len(piece)])

    entries = collect([humdrum("4c|" * count + "4r") for count in (1, 3, 2, 4, 5)])
    results = list(stilo.Batch(2, cache=False).compute(entries, Fatal()))
    assert [result.values.ravel().tolist() for result in results] == [[1], [3], [], [4], [5]]
    assert "died" in results[2].error


def test_an_output_never_overwrites_a_score(run, examples, tmp_path):
    (score := tmp_path / "score.xml").write_bytes(before := (examples / "chopin-prelude.musicxml").read_bytes())
    status, _, message = run("duplicates", tmp_path, "-o", score)
    assert status == 2 and "looks like a score" in message
    assert score.read_bytes() == before


def test_an_archive_is_read_in_memory_and_other_files_are_counted(run, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "scores.zip", "w") as archive:
        for name in (
            "a/one.krn",
            "../../two.KRN",
            "__MACOSX/a/._one.krn",
            ".hidden/three.krn",
            "Thumbs.db",
            "notes.pdf",
        ):
            archive.writestr(name, humdrum("4c|4d"))
    status, out, err = run("classify", tmp_path, "--format", "csv")
    assert [line.split(",")[0] for line in out.splitlines()[1:]] == [f"{path}/../../two.KRN", f"{path}/a/one.krn"]
    assert (status, err) == (0, "Files of other kinds, passed over: 1 (notes.pdf)\n")
    assert len(stilo.notes(f"{path}/a/one.krn")) == 2
    assert [Path(to).name for to in stilo.sort(path, tmp_path / "out", by="genre").to] == ["two.KRN", "two.KRN"]


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("train TUNES --target style", "labels.csv"),
        ("train TUNES --target style", "my-index"),
        ("report TUNES", "mine.stilo"),
        ("classify TUNES --format csv", "mine.stilo"),
        ("classify TUNES --format json", "labels.csv"),
        ("classify mistyped", "labels.csv"),
        ("report mistyped", "report.html"),
    ],
)
def test_a_slip_of_the_hand_destroys_no_file(run, tunes, tmp_path, command, name):
    (precious := tmp_path / name).write_text("a week's work")
    assert run(*(tunes if word == "TUNES" else word for word in command.split()), "-o", precious)[0]
    assert precious.read_text() == "a week's work"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("labels.csv", "path,genre\nbach-prelude.mid,mine\n"),
        ("labels.csv", "My scores\n\nFile;Style\nbach-prelude.mid;mine\n"),
        ("labels.csv", "path,genre,genre_p,checked,error\nbach-prelude.mid,prelude,0.9,yes,\n"),
        ("labels.json", '[{"path": "bach-prelude.mid", "genre": "mine"}]'),
        ("labels.json", '{"bach-prelude.mid": "mine"}'),
        ("labels.csv", "title,genre\nPrelude in C,mine\n"),
        ("labels.csv", "path,genre,title\nbach-prelude.mid,mine,Ave, Maria\n"),
        ("labels.csv", "path,rpcf0,genre,error\nbach-prelude.mid,0.5,mine,\n"),
        ("labels.txt", "piece\tgenre\nop. 7  no. 5\tmazurka\n"),
        ("labels.txt", "a,b,y\n1,2,mine\n"),
        ("labels.txt", "path\tgenre\nbach-prelude.mid\tmine\n"),
    ],
)
def test_results_never_replace_the_users_labels(run, examples, tmp_path, name, text):
    shutil.copytree(examples, tmp_path / "music")
    (tmp_path / name).write_text(text)
    status, _, message = run("classify", tmp_path / "music", "-o", tmp_path / name)
    assert (status, (tmp_path / name).read_text()) == (2, text)
    assert "Write to another file" in message


@pytest.mark.parametrize("ending", ["csv", "json", "arff", "xml", "parquet", "txt"])
def test_results_replace_earlier_results_of_any_command(run, examples, tunes, tmp_path, ending, monkeypatch):
    monkeypatch.setattr("stilo.tables._OPENING", 300_000)
    stilo.index(tunes, tmp_path / "i")
    places = {"FILE": examples / "bach-prelude.mid", "TUNES": tunes, "INDEX": tmp_path / "i"}
    commands = (
        "classify FILE, features TUNES, features --list, inspect FILE, inspect FILE --notes, explain FILE, notes FILE, "
        "beats FILE, cadences FILE, "
        "harmony FILE, timeline FILE, windows FILE, duplicates FILE, similar FILE --index INDEX, show, corpus sources, "
        "rank TUNES, rank TUNES --correlated 0.5, rank TUNES --correlated 1, evaluate TUNES --learner c45, "
        "compare TUNES --learner c45 --learner naive-bayes, featurometre TUNES --learner c45 --lowest 3, notes FILE"
    )
    for command in commands.split(", "):
        labelled = ["--target", "style"] * ("TUNES" in command and not command.startswith("features"))
        words = (places.get(word, word) for word in command.split())
        assert run(*words, *labelled, "-o", tmp_path / f"out.{ending}")[0] == 0, command


def test_a_report_replaces_a_report_but_no_other_page(run, examples, tmp_path):
    command = ("report", examples / "victimae-paschali.krn", "-o", page := tmp_path / "index.html")
    assert [run(*command)[0] for _ in range(2)] == [0, 0]
    page.write_text("<html><title>My scores</title>")
    assert (run(*command)[0], page.read_text()) == (2, "<html><title>My scores</title>")


@pytest.mark.parametrize("command", ["classify", "features", "windows", "duplicates", "report"])
@pytest.mark.parametrize("source", ["empty", "broken.krn"])
def test_a_run_that_read_nothing_leaves_earlier_results(run, examples, tmp_path, command, source):
    (tmp_path / "empty").mkdir()
    (tmp_path / "broken.krn").write_text("junk")
    (out := tmp_path / ("out.html" if command == "report" else "out.csv")).write_text("earlier")
    status, _, message = run(command, tmp_path / source, "-o", out)
    assert (status, out.read_text()) == (1, "earlier")
    assert "left as it was" in message
    assert run(command, tmp_path / source, examples / "victimae-paschali.krn", "-o", out)[0] == 1
    assert source in out.read_text()
