"""Every example in a docstring runs and prints what it shows, and every public name is described in full."""

import ast
import doctest
import hashlib
import inspect
import re
import shutil
from dataclasses import fields, is_dataclass
from operator import attrgetter
from pathlib import Path

import pytest
from mirror import serving
from scores import tune

import stilo
from stilo.corpus import public
from stilo.performance.windows import Windows

ROOT, PACKAGE = Path(__file__).parents[1], Path(stilo.__file__).parent
METHODS = (
    "Piece.words", "Piece.excerpt", "Piece.seconds", "Piece.ticks", "Piece.select", "Piece.without_ficta",
    "Model.save", "FeatureExtractor.transform",
)  # fmt: skip
PUBLIC = (*stilo.__all__, *METHODS)
TOO_SLOW = ("reproduce_buzzanca", "reproduce_frederico")


def docstrings_with_examples():
    """From the source, so that no module has to be imported to find them."""
    for file in sorted(PACKAGE.rglob("*.py")):
        if ">>>" in (source := file.read_text(encoding="utf-8")):
            for node in ast.walk(ast.parse(source)):
                documented = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
                if documented and ">>>" in (text := ast.get_docstring(node) or ""):
                    name = f"{file.relative_to(PACKAGE).as_posix()}:{getattr(node, 'name', 'module')}"
                    test = doctest.DocTestParser().get_doctest(text, {}, name, str(file), node.body[0].lineno - 1)
                    yield pytest.param(test, id=name)


def section(described, title):
    """The lines under a title, without their indentation."""
    found = re.search(rf"(?m)^{title}:\n((?:    .*\n)+)", inspect.getdoc(described) + "\n")
    return [line[4:] for line in found[1].splitlines()] if found else []


def entries(described, title):
    return [entry[1] for line in section(described, title) if (entry := re.match(r"([\w.]+): \S", line))]


@pytest.fixture
def folder(tmp_path, monkeypatch, examples, tunes):
    shutil.copytree(examples, tmp_path / "examples")
    shutil.copytree(tunes, tmp_path / "tunes", ignore=shutil.ignore_patterns("*.csv"))
    (tmp_path / "docs").mkdir()
    shutil.copy(ROOT / "docs" / "leaps.py", tmp_path / "docs")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def stand_in(monkeypatch):
    """One tune on this computer, in place of the public music on GitHub."""
    data, source = tune((-1, 1), seed=0), next(iter(public.sources().values()))
    digest = hashlib.sha256(data).hexdigest()
    file = public.PublicFile("styles7/tune.krn", source, "tune.krn", len(data), digest, {"path": "tune.krn"})
    with serving({file.address: data}) as server:
        monkeypatch.setattr(public, "files", lambda name: [file])
        monkeypatch.setattr("stilo.corpus.public.download.GITHUB", server.url)
        yield


@pytest.mark.parametrize("test", list(docstrings_with_examples()))
def test_an_example_prints_what_it_shows(test, folder, request):
    if any("fetch_corpus" in example.source for example in test.examples):
        request.getfixturevalue("stand_in")
    test.globs, report = {"stilo": stilo, "__name__": "__main__"}, []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    if runner.run(test, out=report.append).failed:
        pytest.fail("".join(report), pytrace=False)


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_has_a_summary_and_an_example(name):
    text = inspect.getdoc(attrgetter(name)(stilo))
    assert re.match(r"[A-Z].*\.\n\n", text), "the first line must be a whole sentence"
    shown = doctest.DocTestParser().get_examples(text.partition("\nExample:\n")[2])
    assert any(name in TOO_SLOW or not example.options.get(doctest.SKIP) for example in shown)


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_describes_its_parameters_and_its_result(name):
    described = attrgetter(name)(stilo)
    if is_dataclass(described):
        listed = entries(described, "Args") + entries(described, "Attributes")
        assert {field.name for field in fields(described)} <= set(listed)
    elif not (inspect.isclass(described) and issubclass(described, Exception)):
        signature = inspect.signature(described)
        assert entries(described, "Args") == [parameter for parameter in signature.parameters if parameter != "self"]
        assert bool(section(described, "Returns")) == (signature.return_annotation not in (None, "None"))


@pytest.mark.parametrize("file", ["chopin-prelude.musicxml", "bach-prelude.mid"])
def test_all_that_a_feature_may_rely_on_exists(file, examples):
    piece = stilo.read(examples / file)
    for subject in (stilo.Analysis(piece), stilo.Analysis(piece).plain, Windows.of(piece, stilo.Windowing())):
        names = entries(type(subject), "Attributes")
        assert len(names) == len(section(type(subject), "Attributes")) > 0, "each must be one line, as `name: text`"
        attrgetter(*names)(subject)
