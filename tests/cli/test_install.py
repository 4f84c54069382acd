"""What an installed Stilo offers around its commands."""

import re
import subprocess
import sys
import tomllib
from importlib import metadata, resources

import pytest

import stilo
from stilo import descriptors
from stilo.cli import options
from stilo.learning.learners import LEARNERS

WITHOUT_EXTRAS = """
import sys
for name in "dask distributed fastapi matplotlib pyarrow requests scipy sklearn uvicorn verovio".split():
    sys.modules[name] = None
import stilo, stilo.cli
"""


def without_extras(code, *arguments, folder=None):
    command = [sys.executable, "-c", WITHOUT_EXTRAS + code, *arguments]
    return subprocess.run(command, capture_output=True, text=True, cwd=folder, check=False)


def test_the_core_classifies_explains_sorts_searches_and_reports(examples, tmp_path):
    code = """
folder, piece = sys.argv[1:]
print(len(stilo.classify(folder)), stilo.explain(piece).label, len(stilo.sort(folder, "sorted", by="genre")))
print(len(stilo.index(folder, "i")), len(stilo.similar(piece, "i")), len(stilo.report(folder, "r.html")))
print("prelude" in stilo.classify(piece)._repr_html_(), stilo.timeline(piece).label[0], len(stilo.describe()["labels"]))
"""
    done = without_extras(code, examples, examples / "bach-prelude.mid", folder=tmp_path)
    assert (done.stdout, done.stderr) == ("4 prelude 4\n4 3 4\nTrue prelude 4\n", "")


@pytest.mark.parametrize(
    ("arguments", "extra"),
    [
        ("train . --target style -o m.stilo", "lab"),
        ("reproduce buzzanca . -o study", "lab"),
        ("duplicates .", "lab"),
        ("show --plot tree.svg", "lab"),
        ("corpus fetch --mirror MIRROR", "lab"),
        ("serve", "web"),
        ("features --list -o list.parquet", "parquet"),
        ("classify EXAMPLES --cluster MIRROR", "cluster"),
    ],
)
def test_a_missing_extra_names_the_command_that_installs_it(examples, tmp_path, arguments, extra):
    arguments = [{"EXAMPLES": examples, "MIRROR": "nowhere"}.get(word, word) for word in arguments.split()]
    done = without_extras("stilo.cli.main()", *arguments, folder=tmp_path)
    assert done.returncode == 1
    assert re.fullmatch(rf'stilo: .*{re.escape(sys.executable)}"? -m pip install "stilo\[{extra}\]"\n', done.stderr)
    assert list(tmp_path.iterdir()) == []


def test_in_python_a_missing_extra_spoils_no_help_and_is_an_import_error():
    done = without_extras("help(stilo)\ntry: stilo.train('.', 'style')\nexcept ImportError as e: sys.exit(str(e))")
    assert "Label music with the built-in model" in done.stdout
    assert done.stderr.endswith('pip install "stilo[lab]"\n')


def test_every_public_name_exists_and_is_typed():
    assert [getattr(stilo, name).__name__ for name in stilo.__all__] == list(stilo.__all__)
    stub = resources.files("stilo").joinpath("__init__.pyi").read_text()
    assert re.findall(r'"(\w+)"', stub) == list(stilo.__all__)
    assert resources.files("stilo").joinpath("py.typed").is_file()


def test_the_version_is_the_same_everywhere(run, examples):
    root, version = examples.parent, metadata.version("stilo")
    assert run("--version")[:2] == (0, f"stilo {version}\n")
    assert tomllib.loads((root / "pyproject.toml").read_text())["project"]["version"] == version
    assert f"\nversion: {version}\n" in (root / "CITATION.cff").read_text()
    assert f"\n## {version}\n" in (root / "CHANGELOG.md").read_text()


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("stilo cla", "classify"),
        ("stilo corpus f", "fetch"),
        ("stilo sort --dry", "--dry-run"),
        ("stilo train --learner svm-g", "svm-gaussian"),
        ("stilo features --set fr", "frederico"),
    ],
)
def test_the_shell_completes(run, monkeypatch, line, offered):
    monkeypatch.setenv("_STILO_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", line)
    monkeypatch.setenv("COMP_CWORD", str(line.count(" ")))
    assert run()[1].split() == [offered]


def test_the_help_knows_every_learner_and_set():
    """It lists them itself, because importing them would make it slow."""
    assert tuple(LEARNERS) == options.LEARNERS
    assert {*options.FEATURE_SETS, *options.WINDOW_SETS} == {*descriptors.SETS, "plugins", "all"}
