import ast
import shutil
from pathlib import Path

import pytest

import stilo
from stilo import versions

PACKAGE = Path(stilo.__file__).parent


@pytest.mark.parametrize(
    ("file", "counts"),
    [("transcription/beats.py", True), ("weights/key.npz", True), ("formats/midi.py", True), ("cli/output.py", False)],
)
def test_code_and_weights_of_the_analysis_change_its_version(tmp_path, monkeypatch, file, counts):
    copy = shutil.copytree(PACKAGE, tmp_path / "stilo", ignore=shutil.ignore_patterns("*.stilo", "__pycache__"))
    before = versions.analysis_version()
    monkeypatch.setattr(versions, "__file__", str(copy / "versions.py"))
    monkeypatch.setattr(versions, "code_version", versions.code_version.__wrapped__)
    assert versions.analysis_version() == before
    (copy / file).write_bytes((copy / file).read_bytes() + b" ")
    assert (versions.analysis_version() != before) == counts


def imported(file):
    """The files of the package that this one imports, by any form of the statement."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                top, *rest = f"{getattr(node, 'module', '')}.{alias.name}".strip(".").split(".")
                places = (PACKAGE.joinpath(*rest[:depth]) for depth in range(len(rest), -1, -1))
                files = (file for place in places for file in (place.with_suffix(".py"), place / "__init__.py"))
                if top == "stilo":
                    yield next(filter(Path.is_file, files))


def test_the_version_covers_all_that_the_analysis_imports():
    covered = {file for pattern in versions._ANALYSIS for file in PACKAGE.glob(pattern) if file.suffix == ".py"}
    outside = {
        file.relative_to(PACKAGE).as_posix() for each in covered for file in imported(each) if file not in covered
    }
    assert outside == {"display.py", "errors.py", "extensions.py", "files.py"}


def test_a_model_records_it_unless_it_learned_from_a_table(tunes, tmp_path, caplog):
    stilo.train(tunes, "style", learner="c45").save(tmp_path / "m.stilo")
    assert stilo.describe(tmp_path / "m.stilo")["analysis"] == versions.analysis_version()
    stilo.classify(tunes / "smooth", tmp_path / "m.stilo")
    assert "another version" not in caplog.text
    assert stilo.train(stilo.features(tunes, "frederico", target="style"), "style", learner="c45").analysis is None
