import json
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scores import line, tune
from sklearn.pipeline import make_pipeline

import stilo
from stilo.learning.calibration import HeldOut, calibrated, uncalibrated
from stilo.learning.learners import EnsembleLearner
from stilo.learning.training_set import TrainingSet


@pytest.fixture(scope="module")
def model(tunes):
    return stilo.train(tunes, "style")


def test_a_model_learns_from_subfolders_and_labels_new_pieces(model):
    assert stilo.classify(tune((-1, 1), seed=99), model).style == "smooth"
    assert stilo.classify(tune((-4, -3, 3, 4), seed=99), model).style == "jumpy"


def test_a_piece_that_lacks_what_all_training_pieces_have_is_unfamiliar(model):
    """Its missing values count as average, so it can lie nearer to them than they do to one another."""
    metered = tune((-1, 1), seed=99)
    assert not stilo.classify(metered, model).unfamiliar
    assert "such as a meter" in stilo.classify(metered.replace(b"*M4/4\n", b""), model).doubt


def test_a_saved_model_gives_the_same_answers_and_keeps_no_folder_names(model, tunes, tmp_path):
    model.save(path := tmp_path / "m.stilo")
    assert stilo.classify(tunes, path).equals(stilo.classify(tunes, model))
    with zipfile.ZipFile(path) as archive:
        assert all(name.endswith((".json", ".npy")) for name in archive.namelist())
        assert tunes.name not in archive.read("model.json").decode()
    assert stilo.load(path).exemplars.titles[0] == "jumpy0.krn"


def test_training_repeats_exactly(model, tunes, tmp_path):
    model.save(tmp_path / "a.stilo")
    # From the cache, it would get the first run's random variants of each piece.
    stilo.train(tunes, "style", batch=stilo.Batch(jobs=1, cache=False)).save(tmp_path / "b.stilo")
    assert (tmp_path / "a.stilo").read_bytes() == (tmp_path / "b.stilo").read_bytes()


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"version": 99}, "version 99.*upgrade"),
        ({"version": 1, "model": {"kind": "Popen", "fields": {}}}, "not a Stilo model"),
    ],
)
def test_a_newer_or_foreign_model_file_is_refused(tmp_path, document, message):
    with zipfile.ZipFile(tmp_path / "m.stilo", "w") as archive:
        archive.writestr("model.json", json.dumps(document))
    with pytest.raises(stilo.ReadError, match=message):
        stilo.load(tmp_path / "m.stilo")


def test_a_single_label_is_nothing_to_learn(tunes, tmp_path):
    (tmp_path / "one.csv").write_text(f"path,style\n{tunes}/smooth/smooth0.krn,a\n{tunes}/smooth/smooth1.krn,a\n")
    with pytest.raises(stilo.UsageError, match="at least two labels"):
        stilo.train(tmp_path / "one.csv", "style")


def test_the_extractor_and_the_learner_make_a_pipeline(tunes):
    paths = sorted(tunes.glob("*/*.krn"))
    pipeline = make_pipeline(stilo.FeatureExtractor(), EnsembleLearner(networks=1))
    labels = [path.parent.name for path in paths]
    assert pipeline.fit(paths[::2], labels[::2]).score(paths[1::2], labels[1::2]) == 1


def test_there_is_no_renaissance_chopin():
    periods, composers = np.array(["renaissance", "romantic"] * 2), np.array(["Josquin", "Chopin", "Josquin", "Liszt"])
    calibration = uncalibrated(TrainingSet.of(np.zeros((4, 1, 1)), [periods, composers], None, ["x"]))
    probabilities = calibration.probabilities(np.array([[25.0, 0, 24, 0, 0]]), np.zeros(1))  # Renaissance, and Chopin.
    assert calibration.choose(probabilities).tolist() == [[0, 1]]


def test_calibration_takes_back_overconfidence():
    random = np.random.default_rng(0)
    truth = random.integers(2, size=1000)
    scores = 9 * np.eye(2)[np.where(random.random(1000) < 0.7, truth, 1 - truth)]
    neutral = uncalibrated(TrainingSet.of(np.zeros((2, 1, 1)), [np.array(["a", "b"])], None, ["x"]))
    fitted = calibrated(neutral, HeldOut(scores, np.zeros(1000), truth[:, None], np.ones((1000, 1)), np.zeros(1000)))
    assert fitted.probabilities(scores, np.zeros(1000))[0].max(axis=1).mean() == pytest.approx(0.7, abs=0.04)


def test_a_second_target_may_be_known_of_one_work_only():
    table = pd.DataFrame({"x": [0.1, 5.2] * 6, "kind": ["a", "b"] * 6, "rare": ["u", "v"] + [""] * 10})
    model = stilo.train(table.assign(work=["w", "w", *"abcdefghij"]), ["kind", "rare"], learner="ensemble:networks=1")
    assert [result.kind + result.rare for result in model.judge(np.array([[0.1], [5.2]]), ["", ""])] == ["au", "bv"]


def test_a_test_of_familiarity_can_be_left_out(tunes):
    model = stilo.train(tunes, "style", feature_set="portable", learner="naive-bayes")
    tests, few = model.familiarity, line("4c 4e 4g")
    fewer = tests.without(model.features.index("length_in_notes"))
    assert set(tests.reasons) - set(fewer.reasons) == {stilo.classify(few, model).doubt}
    assert stilo.classify(few, replace(model, familiarity=fewer)).doubt == "it has too few different notes to judge"
