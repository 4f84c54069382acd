import json
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.request import ProxyHandler, build_opener

import pytest
from fastapi.testclient import TestClient
from scores import chord, humdrum, musescore, voice

import stilo
from stilo.web import app


@pytest.fixture
def client():
    with TestClient(app.make_app(stilo.load(), 8470), base_url="http://127.0.0.1:8470") as client:
        yield client


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.org:8470"},
        {"Origin": "http://example.org"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
    ],
)
def test_other_hosts_and_origins_are_refused(client, headers):
    assert client.post("/api/classify", content=humdrum("4c"), headers=headers).status_code == 403


def test_a_name_is_never_read_as_a_path(client, examples):
    (piece,) = client.post("/api/classify", params={"name": str(examples / "bach-prelude.mid")}, content=b"").json()
    assert piece["row"]["error"].endswith("the file is empty")
    assert client.get("/..%2Ftemplating.py").status_code == 404


def test_a_musescore_file_is_classified_and_engraved(client):
    score = musescore([voice(*map(chord, (60, 64, 67, 72)))])
    assert client.post("/api/classify", content=score).json()[0]["row"]["error"] is None
    assert client.post("/api/engrave", content=score).text.count('class="note"') == 4


def test_uploads_are_limited(client, monkeypatch):
    monkeypatch.setattr(app, "UPLOAD_BYTES", 10)
    assert client.post("/api/classify", content=b"x" * 11).status_code == 413
    assert client.post("/api/classify", content=iter([b"x"])).status_code == 411


def test_a_slow_file_holds_up_no_other(client, monkeypatch):
    started, release, real = threading.Event(), threading.Event(), app.piece_page

    def piece_page(model, notes, entry):
        if entry.path == "slow":
            started.set()
            assert release.wait(60)
        return real(model, notes, entry)

    monkeypatch.setattr(app, "piece_page", piece_page)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(client.post, "/api/classify?name=slow", content=humdrum("4c"))
        assert started.wait(60)
        assert client.post("/api/classify", content=humdrum("4c")).status_code == 200
        assert not slow.done()
        release.set()


def test_made_up_results_are_refused(client):
    assert client.post("/api/overview", json=[{"row": {"path": 1}}]).status_code == 422


def test_the_api_is_documented(address):
    assert address.startswith("http://127.0.0.1:")
    paths = json.load(build_opener(ProxyHandler({})).open(f"{address}openapi.json"))["paths"]
    assert list(paths) == ["/api/classify", "/api/engrave", "/api/overview", "/api/csv"]
