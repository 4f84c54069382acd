import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import stilo
from stilo.experiments.results import Evaluation, calibration_error, error_coefficients
from stilo.learning.splits import split


@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 12), st.integers(0, 4)), min_size=2, max_size=60),
    st.integers(2, 6),
)
def test_every_piece_is_tested_once_and_no_work_or_source_is_on_both_sides(rows, folds):
    labels, works, sources = np.array(rows).T
    for groups in (works, sources):
        made = split(labels, groups, works, folds, seed=0)
        assert sorted(np.concatenate([test for _, test in made])) == list(range(len(rows)))
        assert all(set(column[train]).isdisjoint(column[test]) for train, test in made for column in (works, groups))


def test_folds_are_stratified():
    labels, pieces = np.repeat([0, 1], [40, 10]), np.arange(50)
    assert [np.bincount(labels[test]).tolist() for _, test in split(labels, pieces, pieces, 5, seed=0)] == [[8, 2]] * 5


def test_grouping_by_work_takes_away_what_movements_give_away():
    random = np.random.default_rng(0)
    table = pd.DataFrame(np.repeat(random.normal(size=(40, 12)), 4, axis=0) + random.normal(0, 0.01, (160, 12)))
    table["work"], table["class"] = np.repeat(np.arange(40), 4), np.repeat(["a", "b"], 80)
    assert stilo.evaluate(table, "class", group="none").accuracy > 0.95
    assert stilo.evaluate(table, "class").accuracy < 0.7


def test_the_figures():
    truth, predicted, each = np.array(list("aaab")), np.array(list("aabb")), np.arange(4)
    record = Evaluation("t", "", truth, predicted, each, each, each).record()
    assert [record[key] for key in ("n", "accuracy", "baseline")] == [4, 0.75, 0.75]
    assert record["balanced_accuracy"] == pytest.approx((2 / 3 + 1) / 2)
    assert record["macro_f1"] == pytest.approx((0.8 + 2 / 3) / 2)
    assert record["confusion"].tolist() == [[2, 1], [0, 1]]
    assert record["accuracy_interval"] == pytest.approx((0.3006, 0.9544), abs=1e-3)  # Wilson's, for 3 of 4.


def test_the_error_coefficient_of_the_studys_mazurkas_and_waltzes():
    assert error_coefficients(np.array([[50, 1], [9, 4]]))[0, 1] == pytest.approx(0.185, abs=1e-3)


def test_calibration_error():
    assert calibration_error(np.array([0.95, 0.95, 0.5, 0.5]), np.array([1, 0, 1, 0])) == pytest.approx(0.225)


def test_other_is_right_for_a_composer_outside_the_list(examples, tmp_path):
    (tmp_path / "m.csv").write_text(
        f"path,composer\n{examples}/victimae-paschali.krn,Wipo\n{examples}/bach-prelude.mid,bach\n"
    )
    record = stilo.evaluate(tmp_path / "m.csv", "composer", model="builtin").record()
    assert [record[key] for key in ("accuracy", "n_known", "accuracy_known")] == [1, 1, 1]


@pytest.mark.parametrize("learner", ["ensemble:networks=1", "svm-poly", "c45", "least-distance"])
def test_each_held_out_answer_has_its_probability(run, tunes, tmp_path, learner):
    arguments = "--target", "style", "--learner", learner, "--folds", "2", "--format", "json"
    status, out, _ = run("evaluate", tunes / "manifest.csv", *arguments, "--answers", tmp_path / "answers.csv")
    answers = pd.read_csv(tmp_path / "answers.csv")
    assert (status, len(answers), answers.right.mean()) == (0, 16, json.loads(out)["accuracy"])
    assert all(truth in path for truth, path in zip(answers.truth, answers.path, strict=True))
    assert (answers.groupby("work").fold.nunique() == 1).all()
    assert answers.p.between(0.5, 0.97).all()
