"""What users stored with any release opens whole.

Nothing here holds the analysis still: `descriptors/pins` watches that.
"""

import json
import re
import shutil
import zipfile

import numpy as np
import pandas as pd
import pytest
from scores import tune

import stilo
from stilo.analysis.turns import Turns, turns
from stilo.batch.jobs import Heard
from stilo.corpus.loading import load_dataset
from stilo.descriptors import BUILT_IN
from stilo.model import storage
from stilo.model.explanation import explain
from stilo.retrieval import index
from tests.stored.store import EXAMPLES, HERE, MODELS, MOVES, index_answers


def stored(pattern):
    return pytest.mark.parametrize("path", sorted(HERE.glob(pattern)), ids=lambda p: f"{p.parent.name}/{p.name}")


def answers(path):
    return json.loads(path.with_name("answers.json").read_text())


def test_every_format_version_is_kept():
    for kind, newest in (("model", storage.FORMAT_VERSION), ("index", index.FORMAT_VERSION)):
        assert all((HERE / f"{kind}-{number}" / "answers.json").is_file() for number in range(1, newest + 1))


def test_every_part_of_a_model_is_in_a_stored_one():
    documents = (zipfile.Path(path, "model.json").read_text() for path in MODELS.glob("*.stilo"))
    assert set(re.findall(r'"kind": "(\w+)"', "".join(documents))) == set(storage.KINDS)


@stored("held-out-*/*.stilo")
def test_a_model_loses_at_most_two_points_with_todays_analysis(path, shared):
    """Its release trained it on other works, and measured these scores, sequenced files and performances."""
    then = answers(path)
    pieces = pd.read_csv(shared / "corpus" / "manifest.csv", index_col="path").loc[then["paths"]]
    now = stilo.classify([shared / "corpus" / name for name in pieces.index], path)
    assert set(pieces.kind) == {"score", "sequenced", "performed"}
    for target, accuracy in then["accuracy"].items():
        assert np.mean(now[target].to_numpy() == pieces[target].to_numpy()) >= accuracy - 0.02


@stored("model-1/*.stilo")
def test_a_model_of_another_analysis_says_so(path, caplog):
    stilo.classify(EXAMPLES[0], path)
    assert stilo.describe(path)["analysis"] == "0.1"
    assert "another version of the analysis" in caplog.text


@stored("model-*/*.stilo")
def test_a_model_gives_the_answers_that_it_gave_on_the_values_of_its_day(path):
    """`tunes.csv` has the tunes as 0.1 measured them: the chords that a random line implies depend on the analysis."""
    model, then = stilo.load(path), answers(path)[path.name]
    assert (model.labels_by_target, len(model.features)) == (then["labels"], then["features"])
    if model.windowing:
        now = [stilo.classify(tune(moves, 99), path).style for moves in MOVES.values()]
        assert now == [max(odds["style"], key=odds["style"].get) for odds in then["probabilities"][: len(MOVES)]]
    elif not model.vocabulary:
        table = pd.read_csv(HERE / "table-1" / "all.csv").sort_values("path")
        table = pd.concat((pd.read_csv(HERE / "tunes.csv"), table))
        results = model.judge(table[list(model.features)].to_numpy(), table.path.tolist())
        assert [result.doubt for result in results] == then["doubts"]
        for result, odds in zip(results, then["probabilities"], strict=True):
            assert {t: result[t].probabilities for t in odds} == {t: pytest.approx(odds[t], abs=1e-3) for t in odds}
        why = explain(model, Heard(table[list(model.features)].to_numpy()[:1]), results[0], against="jumpy")
        assert why.similar[0].title[:6] == then["nearest"][:6]


@stored("model-*/built-in-parts.stilo")
def test_a_stored_vocabulary_still_knows_the_turns_of_its_tune(path):
    used = Turns.unpacked(turns(stilo.Analysis(stilo.read(tune(MOVES["smooth"], 100)))))
    assert np.isin(used.key, stilo.load(path).vocabulary.keys).mean() > 0.9


@stored("index-*/*.index")
def test_an_index_keeps_its_pieces_answers_and_grows(path, tmp_path):
    copy = shutil.copy(path, tmp_path)
    for now, then in zip(index_answers(copy), answers(path), strict=True):
        assert (now[0]["path"], len(now)) == (then[0]["path"], len(then))
        assert now[0]["distance"] < 0.2 * now[1]["distance"]
    assert stilo.index(EXAMPLES[0], copy).action.tolist() == ["added"]
    assert len(stilo.similar(EXAMPLES[1], copy)) == len(EXAMPLES) + 1


@stored("table-*/*")
def test_a_table_opens_whole_and_all_its_features_still_exist(path):
    table = load_dataset(path, ["texture"], default_set="frederico" if path.stem == "frederico" else "all")
    written = pd.read_csv(path.with_suffix(".csv"))
    assert len(table.names) == {"frederico": 64, "all": 1409, "windows": 141}[path.stem]
    assert BUILT_IN.keys() >= set(table.names)
    assert table.column("texture").tolist() == written.texture.tolist()
    np.testing.assert_allclose(table.table, written[list(table.names)], atol=1e-9)
