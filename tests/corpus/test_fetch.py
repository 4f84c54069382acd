import csv
import hashlib
import lzma
import re
import time
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from mirror import at_their_origins, serving
from scores import tune

import stilo
from stilo.corpus import public
from stilo.corpus.public import download
from tools.list_corpus import LIST, read, write_list, write_wide_list

ONE, TWO = (public.Source(f"makers/{name}", "c0ffee", "its encoders", "CC0 1.0") for name in ("one", "two"))


@pytest.fixture
def waits(monkeypatch):
    waited = []
    for module in ("stilo.corpus.public.download", "urllib3.util.retry"):
        monkeypatch.setattr(f"{module}.time", SimpleNamespace(sleep=waited.append, time=lambda: 1000))
    return waited


@pytest.fixture
def server(monkeypatch, waits):
    """Eight tunes in one repository and two in another, in place of the real list. `paths` are their addresses."""
    listed, served = [], {}
    for number in range(10):
        data, source, origin = tune((-1, 1), number), ONE if number < 8 else TWO, f"Études/no. #{number} [a]?.krn"
        row = {"path": f"{number}.krn", "style": "ab"[number % 2]}
        digest = hashlib.sha256(data).hexdigest()
        listed.append(public.PublicFile(f"styles7/{number}.krn", source, origin, len(data), digest, row))
        served[f"{source.source}/c0ffee/{origin}"] = data
    monkeypatch.setattr(public, "files", lambda name: listed)
    with serving(served) as server:
        server.paths = list(served)
        yield server


@pytest.fixture
def fetch(run, server, tmp_path):
    def fetch():
        server.asked.clear()
        status, out, err = run("corpus", "fetch", "styles7", "-o", tmp_path, "--mirror", server.url, "--format", "csv")
        return status, list(csv.DictReader(out.splitlines())), err

    return fetch


def status(code, **headers):
    return lambda request, data: request.reply(code, headers={k.replace("_", "-"): v for k, v in headers.items()})


def cut_off(request, data):
    request.reply(200, data[:50], {"Content-Length": len(data)})
    request.close_connection = True


def silent(request, data):
    request.rfile.read(1)  # Until the client hangs up.
    request.close_connection = True


def trickling(request, data):
    request.reply(200, b"", {"Content-Length": len(data)})
    for start in range(0, len(data), 20):
        time.sleep(0.02)
        request.wfile.write(data[start : start + 20])


def endless(request, data):
    request.reply(200, b"", {"Content-Length": 2**50})
    request.close_connection = True
    while True:
        request.wfile.write(data)


def test_it_names_the_terms_and_writes_a_manifest_to_train_on(fetch, server, tmp_path):
    code, rows, err = fetch()
    assert (code, [row["action"] for row in rows]) == (0, ["fetched"] * 10)
    assert "[2/2] makers/two (2 files), by its encoders. Terms: CC0 1.0." in err
    assert (tmp_path / "styles7" / "3.krn").read_bytes() == server.files[server.paths[3]]
    assert stilo.train(tmp_path / "styles7" / "manifest.csv", "style", learner="c45").about["pieces"] == 10
    code, rows, _ = fetch()
    assert (code, {row["action"] for row in rows}, server.asked) == (0, {"already there"}, [])


@pytest.mark.parametrize(
    ("faults", "expected"),
    [
        ([trickling], []),
        ([cut_off, status(500), status(503)], [1]),
        ([status(429, Retry_After=7)], [7]),
        ([status(403, x_ratelimit_remaining=0, x_ratelimit_reset=1300)], [301]),
        ([status(429), status(403), status(429)], [60, 120, 240]),
    ],
)
def test_it_outlasts_a_slow_or_busy_server(fetch, server, waits, faults, expected):
    server.faults[server.paths[1]] = list(faults)
    assert fetch()[0] == 0
    assert waits == expected


def test_a_server_that_falls_silent_is_asked_again(fetch, server, monkeypatch):
    monkeypatch.setattr(download, "SILENCE", 1)
    server.faults[server.paths[1]] = [silent]
    assert fetch()[0] == 0
    assert server.asked.count(server.paths[1]) == 2


def test_a_repository_that_moved_is_followed(fetch, server):
    server.files["moved"] = server.files[server.paths[0]]
    server.faults[server.paths[0]] = [status(301, Location="/moved")]
    assert fetch()[0] == 0
    assert server.asked[1] == "moved"


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        ([lambda request, data: request.reply(200, data.replace(b"4", b"8"))], "checksum"),
        ([lambda request, data: request.reply(200, b"<html>Sign in to use this network</html>")], "checksum"),
        ([endless], "checksum"),
        ([status(404)], "404 Not Found"),
        ([status(500)] * 6, "500 Internal"),
    ],
)
def test_a_wrong_reply_costs_one_file_and_is_never_kept(fetch, server, tmp_path, faults, cause):
    server.faults[server.paths[1]] = list(faults)
    code, rows, _ = fetch()
    assert (code, [bool(row["error"]) for row in rows]) == (1, [False, True] + [False] * 8)
    assert cause in rows[1]["error"]
    assert len(list((tmp_path / "styles7").iterdir())) == 9 + 1
    assert "No such file" in stilo.features(tmp_path / "styles7" / "manifest.csv", "frederico").error[1]
    assert (fetch()[0], server.asked) == (0, [server.paths[1]])


def test_a_repository_that_is_gone_is_not_asked_for_every_file(fetch, server):
    server.faults |= {path: [status(404)] for path in server.paths[:8]}
    code, rows, _ = fetch()
    assert (code, [row["action"] for row in rows]) == (1, [""] * 8 + ["fetched"] * 2)
    assert server.asked == server.paths[:5] + server.paths[8:]


@pytest.mark.parametrize("faults", [[status(429)] * 6, [status(429, Retry_After=86400)]])
def test_it_stops_when_the_server_says_so_and_goes_on_from_there(fetch, server, tmp_path, faults):
    server.faults[server.paths[4]] = list(faults)
    code, _, err = fetch()
    assert (code, server.asked[-1]) == (1, server.paths[4])
    assert "no more requests" in err and "run the same again" in err
    assert not (tmp_path / "styles7" / "manifest.csv").exists()
    assert (fetch()[0], server.asked) == (0, server.paths[4:])


def test_without_a_connection_it_stops_soon(fetch, server, waits):
    server.shutdown()
    server.server_close()
    code, _, err = fetch()
    assert (code, sum(waits)) == (1, 9)
    assert "fetching from 127.0.0.1 stopped: the connection failed" in err


def test_a_changed_file_is_fetched_again_and_the_change_is_kept(fetch, server, tmp_path):
    fetch()
    for name in ("2.krn", "manifest.csv"):
        (tmp_path / "styles7" / name).write_text("mine")
    assert "kept as 2.krn.changed-1" in fetch()[2]
    assert server.asked == [server.paths[2]]
    assert [file.read_text() for file in tmp_path.glob("styles7/*.changed-1")] == ["mine", "mine"]


@pytest.fixture
def wide(server, monkeypatch):
    """All ten tunes as `wide`, by their hashes in git, and the first four as every other set."""
    listed = public.files("styles7")
    renamed = [
        replace(file, path=f"wide/tune/{file.row['path']}", checksum=public.git_hash(server.files[address]))
        for file, address in zip(listed, server.paths, strict=True)
    ]
    monkeypatch.setattr(public, "files", lambda name: renamed if name == "wide" else listed[:4])

    def fetch(folder, sets):
        server.asked.clear()
        return stilo.fetch_corpus(folder, sets, mirror=server.url)

    return fetch


def test_what_another_set_has_is_copied_unless_it_was_changed(wide, server, tmp_path):
    wide(tmp_path, "styles7")
    (tmp_path / "styles7" / "1.krn").write_text("mine")
    assert wide(tmp_path, "wide").action.tolist() == ["copied", "fetched", "copied", "copied"] + ["fetched"] * 6
    assert server.asked == [server.paths[1], *server.paths[4:]]
    assert [file.read_bytes() for file in sorted(tmp_path.glob("wide/tune/*"))] == list(server.files.values())
    assert (wide(tmp_path, "styles7").action[1], server.asked) == ("copied", [])


def test_a_file_of_two_sets_is_asked_for_once(wide, server, tmp_path):
    wide(tmp_path, ["wide", "styles7"])
    assert server.asked == server.paths


def test_the_wide_corpus_comes_only_when_it_is_named(wide, tmp_path):
    assert len(wide(tmp_path, None)) == 4
    assert not (tmp_path / "wide").exists()


def test_a_hash_of_git_is_checked_too(wide, server, tmp_path):
    assert public.git_hash(b"") == "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
    server.files[server.paths[0]] = server.files[server.paths[0]].replace(b"4", b"8")
    assert "checksum" in wide(tmp_path, "wide").error[0]
    assert not (tmp_path / "wide" / "tune" / "0.krn").exists()


def test_the_credits_that_an_earlier_release_wrote_are_not_taken_for_an_edit(fetch, tmp_path, monkeypatch):
    (tmp_path / "sources.csv").write_bytes(b"earlier")
    monkeypatch.setattr("stilo.corpus.public.fetching._EARLIER_TABLES", {hashlib.sha256(b"earlier").hexdigest()})
    fetch()
    assert [len(read(file)) for file in tmp_path.glob("sources.*")] == [len(public.sources())]


def test_every_listed_file_is_pinned_credited_and_stays_in_its_folder():
    files = [*public.files("corpus"), *public.files("styles7"), *public.files("wide")]
    assert (len(files), len(public.files("thesis"))) == (3772 + 23 + 17997, 1471)
    assert len({file.path.casefold() for file in files}) == len(files)
    for file in files:
        assert re.fullmatch(r"((corpus|wide)/[\w-]+|styles7)/[\w-]+\.[a-z]+", file.path, re.ASCII)
        assert re.fullmatch(r"[\w.-]+/[\w.-]+/[0-9a-f]{40}/[\w%./~-]+", file.address, re.ASCII)
        assert file.source.makers and file.source.terms and len(file.checksum) in (40, 64)
    credited = stilo.corpus_sources().files
    assert (credited.sum(), credited.min() > 0) == (len({file.address for file in files}), True)
    assert {file.address for file in public.files("corpus")} < {file.address for file in public.files("wide")}


def test_the_list_is_what_the_manifests_give(shared, tmp_path):
    write_list(shared, tmp_path)
    assert [read(file).equals(read(LIST / file.name)) for file in tmp_path.iterdir()] == [True] * 3


def test_the_wide_list_is_its_manifest(shared):
    manifest = read(shared / "wide" / "manifest.csv")
    rows = [file.row for file in public.files("wide")]
    assert (list(rows[0]), rows) == (list(manifest.columns), manifest.to_dict("records"))


def test_a_file_that_its_repository_does_not_have_is_not_listed(tmp_path):
    (tmp_path / "manifest.csv").write_text(f"path,commit,blob\na.krn,c0ffee,{public.git_hash(b'4c')}\n")
    (tmp_path / "a.krn").write_bytes(b"4c")
    write_wide_list(tmp_path, tmp_path)
    assert lzma.decompress((tmp_path / "wide.csv.xz").read_bytes()).endswith(b",2\n")
    (tmp_path / "a.krn").write_bytes(b"4d")
    with pytest.raises(SystemExit, match="is not the file"):
        write_wide_list(tmp_path, tmp_path)


def test_the_real_list_brings_back_the_real_data(shared, tmp_path):
    with serving(at_their_origins(shared)) as server:
        files = stilo.fetch_corpus(tmp_path, mirror=server.url)
    assert set(files.action) == {"fetched"}
    assert all(Path(p).read_bytes() == (shared / Path(p).relative_to(tmp_path)).read_bytes() for p in files.path)
    for manifest in map(public.SETS.get, public.USUAL_SETS):
        theirs = read(shared / manifest)
        assert read(tmp_path / manifest)[theirs.columns].equals(theirs)
