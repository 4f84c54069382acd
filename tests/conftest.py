import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, max_examples=30, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["STILO_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def own_features_are_forgotten(monkeypatch):
    from stilo.descriptors import BUILT_IN
    from stilo.descriptors.declaration import DECLARED

    monkeypatch.setattr("sys.path", list(sys.path))
    yield
    for name in DECLARED.keys() - BUILT_IN.keys():
        del DECLARED[name]


@pytest.fixture(scope="session")
def shared():
    data = (ROOT / os.environ.get("STILO_SHARED", "../shared") / "data").resolve()
    if not data.is_dir():
        assert not os.environ.get("CI"), "CI must have the shared data"
        pytest.skip("needs the shared data folder")
    return data


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def tunes(tmp_path_factory):
    """A folder with eight stepwise and eight leaping tunes, a subfolder for each kind, and a manifest."""
    from scores import tune

    folder = tmp_path_factory.mktemp("tunes")
    lines = ["path,style,work"]
    for style, moves in (("smooth", (-1, 1)), ("jumpy", (-4, -3, 3, 4))):
        (folder / style).mkdir()
        for number in range(8):
            (folder / style / f"{style}{number}.krn").write_bytes(tune(moves, seed=number))
            lines.append(f"{style}/{style}{number}.krn,{style},{style}{number // 2}")
    (folder / "manifest.csv").write_text("\n".join(lines) + "\n")
    return folder


@pytest.fixture
def run(monkeypatch, capfd):
    """Run the command in this process, and give its exit status, output and messages."""
    from stilo.cli import main

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["stilo", *map(str, arguments)])
        monkeypatch.setenv("STILO_DEBUG", "1")
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capfd.readouterr()

    return run


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        assert not os.environ.get("CI"), "CI must have Chromium"
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A page that must raise no error and ask nothing of the internet."""
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on(
        "console", lambda message: faults.append(message.text) if "Content Security Policy" in message.text else None
    )
    page.on(
        "request",
        lambda request: (
            None if request.url.startswith(("http://127.0.0.1:", "file:", "blob:")) else faults.append(request.url)
        ),
    )
    yield page
    page.close()
    assert faults == []
