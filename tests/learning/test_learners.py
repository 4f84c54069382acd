import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

import stilo
from stilo.batch import Batch
from stilo.learning.learners import (
    C45,
    LEARNERS,
    BayesianNetwork,
    GaussianSVM,
    PolynomialSVM,
    RandomForest,
    make_learner,
)
from stilo.model.svm import couple

WINE = load_wine(as_frame=True).frame
X, Y = WINE.drop(columns="target").to_numpy(), WINE.target.to_numpy()
ONE_CORE = Batch(jobs=1)
SINGLE_PRECISION = dict.fromkeys(
    ("check_methods_subset_invariance", "check_methods_sample_order_invariance"),
    "the seventh digit depends on a row's place in the batch",
)
EVERY = [*LEARNERS, "bayes-net:parents=2", "bayes-net:parents=3,search=annealing", "c45:reduced_error=true,min_leaf=5"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", LEARNERS)
def test_each_is_a_scikit_learn_classifier(name):
    learner = make_learner("ensemble:networks=1" if name == "ensemble" else name)
    results = check_estimator(
        learner, on_fail=None, expected_failed_checks=SINGLE_PRECISION if name == "ensemble" else None
    )
    assert [result["check_name"] for result in results if result["status"] == "failed"] == []


def test_the_ensemble_judges_a_row_alike_wherever_it_stands():
    learner = make_learner("ensemble:networks=1").fit(X, Y)
    some = np.random.default_rng(0).permutation(len(X))[:37]
    assert learner.predict_proba(X[some]) == pytest.approx(learner.predict_proba(X)[some], abs=1e-5)


@pytest.mark.parametrize("name", EVERY)
def test_each_copes_with_missing_constant_and_empty_columns(name):
    table = WINE.mask(np.random.default_rng(0).random(WINE.shape) < 0.08).assign(target=Y, constant=1, empty=np.nan)
    assert stilo.evaluate(table, "target", learner=name, folds=3, batch=ONE_CORE).accuracy > 0.8


@pytest.mark.parametrize("name", EVERY)
def test_with_shuffled_labels_each_falls_to_the_baseline(name):
    result = stilo.evaluate(
        WINE.assign(target=np.random.default_rng(1).permutation(Y)), "target", learner=name, batch=ONE_CORE
    )
    assert result.accuracy < result.baseline + 0.04


@pytest.mark.parametrize("name", LEARNERS)
def test_each_is_saved_loaded_and_used_on_music(name, tunes, tmp_path):
    model = stilo.train(tunes, "style", learner=name)
    model.save(tmp_path / "m.stilo")
    answers = stilo.classify(tunes, tmp_path / "m.stilo")
    assert answers.equals(stilo.classify(tunes, model))
    assert answers["style"].tolist() == ["jumpy"] * 8 + ["smooth"] * 8
    assert stilo.explain(tunes / "jumpy" / "jumpy0.krn", model).label == "jumpy"


@pytest.mark.parametrize("classes", [2, 3])
def test_the_stored_machines_and_forests_decide_as_scikit_learns_do(classes):
    x, y = X[classes > Y], Y[classes > Y]
    for ours, theirs in (
        (PolynomialSVM(), SVC(kernel="poly", degree=2, gamma=1)),
        (GaussianSVM(sigma=0.5), SVC(gamma=2)),
    ):
        expected = make_pipeline(MinMaxScaler(), theirs).fit(x[::2], y[::2]).predict(x[1::2])
        assert (ours.fit(x[::2], y[::2]).predict(x[1::2]) != expected).sum() <= classes - 2  # Coupling is not voting.
    forest = RandomForestClassifier(35, criterion="entropy", max_features=7, random_state=0).fit(x[::2], y[::2])
    np.testing.assert_allclose(
        RandomForest(features=7).fit(x[::2], y[::2]).predict_proba(x[::2]), forest.predict_proba(x[::2]), atol=0.04
    )


def test_pairwise_coupling_recovers_consistent_probabilities():
    p = np.array([0.5, 0.3, 0.2])
    assert couple(np.log([[p[0] / p[1], p[0] / p[2], p[1] / p[2]]]) / 4)[0] == pytest.approx(p, abs=1e-4)


@pytest.mark.parametrize("search", ["hill-climbing", "annealing"])
def test_the_structure_search_links_a_feature_to_its_copy(search):
    parents = BayesianNetwork(2, search).fit(X[:, [0, 6, 12, 6]], Y).predictor_.parents
    assert parents[1] == (3,) or parents[3] == (1,)


def test_auto_search_mends_bad_settings():
    options = {"learner": "svm-gaussian:sigma=0.01", "folds": 3, "batch": ONE_CORE}
    assert stilo.evaluate(WINE, "target", **options).accuracy < 0.5
    assert stilo.evaluate(WINE, "target", search="auto", inner_folds=3, **options).accuracy > 0.9


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("forrest", "did you mean 'forest'"),
        ("forest:tree=3", "did you mean 'trees'"),
        ("forest:trees=0", "whole number above 0"),
        ("c45:reduced_error=1", "true or false"),
    ],
)
def test_a_mistyped_learner(name, message):
    with pytest.raises(stilo.UsageError, match=message):
        make_learner(name)


@pytest.mark.parametrize("data", ["wine", "mixed"])
def test_c45_grows_wekas_tree(shared, data):
    folder = shared / "truth" / "ranking"
    table = pd.read_csv(folder / f"{data}.csv")
    tree = C45().fit(table.drop(columns="class"), table["class"])
    printed = (folder / f"{data}-j48.txt").read_text().split("\n\n")[1].splitlines()
    assert list(tree.predictor_.lines(table.columns, tree.classes_)) == printed


WEKAS = {
    "J48": "c45",
    "BayesNet-HillClimber-P1": "bayes-net",
    "BayesNet-HillClimber-P2": "bayes-net:parents=2",
    "BayesNet-RepeatedHillClimber-P2": "bayes-net:parents=2",
    "SMO-poly-E1": "svm-poly:degree=1",
    "SMO-poly-E2": "svm-poly",
    "SMO-RBF-G0.01": f"svm-gaussian:sigma={50**0.5}",
    "SMO-RBF-G1": f"svm-gaussian:sigma={0.5**0.5}",
    "RandomForest": "forest:trees=100,features=4",
    "NaiveBayes": "naive-bayes",
}


def test_each_is_within_three_points_of_weka(shared):
    folder = shared / "truth" / "ranking"
    gaps = {}
    for row in pd.read_csv(folder / "classifiers.csv").itertuples():
        result = stilo.evaluate(
            folder / f"{row.data}.csv", "class", learner=WEKAS[row.learner], folds=10, repeats=3, batch=ONE_CORE
        )
        gaps[row.data, row.learner] = round(result.accuracy - row.accuracy, 3)
    assert {key: gap for key, gap in gaps.items() if abs(gap) > 0.03} == {}
