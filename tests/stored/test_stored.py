"""What users stored with any release opens whole, and gives the answers that it gave then."""

import json
import re
import shutil
import zipfile

import numpy as np
import pandas as pd
import pytest

import stilo
from stilo.corpus.loading import load_dataset
from stilo.model import storage
from stilo.retrieval import index
from tests.stored.store import EXAMPLES, HERE, MODELS, index_answers, model_answers


def stored(pattern):
    return pytest.mark.parametrize("path", sorted(HERE.glob(pattern)), ids=lambda p: f"{p.parent.name}/{p.name}")


def answers(path):
    return json.loads(path.with_name("answers.json").read_text())


def roughly(value):
    if isinstance(value, dict):
        return {key: roughly(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(roughly, value))
    return pytest.approx(value, abs=1e-3) if isinstance(value, float) else value


def test_every_format_version_is_kept():
    for kind, newest in (("model", storage.FORMAT_VERSION), ("index", index.FORMAT_VERSION)):
        assert all((HERE / f"{kind}-{number}" / "answers.json").is_file() for number in range(1, newest + 1))


def test_every_part_of_a_model_is_in_a_stored_one():
    documents = (zipfile.Path(path, "model.json").read_text() for path in MODELS.glob("*.stilo"))
    assert set(re.findall(r'"kind": "(\w+)"', "".join(documents))) == set(storage.KINDS)


@stored("model-*/*.stilo")
def test_a_model(path):
    assert model_answers(path) == roughly(answers(path)[path.name])


@stored("held-out-*/*.stilo")
def test_a_model_loses_at_most_two_points_with_todays_analysis(path, shared):
    """Its release trained it on other works, and measured these scores, sequenced files and performances."""
    then = answers(path)
    pieces = pd.read_csv(shared / "corpus" / "manifest.csv", index_col="path").loc[then["paths"]]
    now = stilo.classify([shared / "corpus" / name for name in pieces.index], path)
    assert set(pieces.kind) == {"score", "sequenced", "performed"}
    for target, accuracy in then["accuracy"].items():
        assert np.mean(now[target].to_numpy() == pieces[target].to_numpy()) >= accuracy - 0.02


@stored("model-*/*.stilo")
def test_a_model_of_another_analysis_says_so(path, caplog):
    stilo.classify(EXAMPLES[0], path)
    assert stilo.describe(path)["analysis"] == "0.1"
    assert "another version of the analysis" in caplog.text


@stored("index-*/*.index")
def test_an_index_answers_and_grows(path, tmp_path):
    copy = shutil.copy(path, tmp_path)
    assert index_answers(copy) == roughly(answers(path))
    assert stilo.index(EXAMPLES[0], copy).action.tolist() == ["added"]
    assert len(stilo.similar(EXAMPLES[1], copy)) == len(EXAMPLES) + 1


@stored("table-*/*")
def test_a_table_has_the_values_that_the_pieces_have_today(path):
    windowing = stilo.Windowing("rich", step=20) if path.stem == "windows" else None
    then = load_dataset(path, ["texture"], default_set="frederico" if path.stem == "frederico" else "all")
    now = load_dataset(HERE / "examples.csv", ["texture"], names=then.names, windowing=windowing)
    assert len(then.names) == {"frederico": 64, "all": 1409, "windows": 141}[path.stem]
    assert then.column("texture").tolist() == now.column("texture").tolist()
    np.testing.assert_allclose(then.table, now.with_features(then.names).table, atol=1e-6)
