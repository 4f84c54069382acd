import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import stilo


@pytest.fixture
def table():
    """`size` tells the label, and so does whether `gap` is missing."""
    random, label = np.random.default_rng(0), np.arange(100) % 2
    gap = np.where(label, np.nan, 1.5)
    return pd.DataFrame({"size": 6 * label + random.normal(size=100), "gap": gap, "label": np.array(["a", "b"])[label]})


@pytest.mark.parametrize(
    "learner",
    [
        LogisticRegression(class_weight={"a": 1, "b": 2}),
        make_pipeline(StandardScaler(), LinearSVC()),
        make_pipeline(make_column_transformer((StandardScaler(), ["size"])), LogisticRegression()),
    ],
)
def test_any_classifier_is_evaluated_whatever_is_missing(table, learner):
    assert stilo.evaluate(table, "label", learner=learner).accuracy > 0.97
    assert not hasattr(learner, "classes_")


@pytest.mark.parametrize(
    "learner",
    [HistGradientBoostingClassifier(), make_pipeline(SimpleImputer(add_indicator=True), LogisticRegression())],
)
def test_one_that_deals_with_missing_values_gets_them(table, learner):
    assert stilo.evaluate(table.drop(columns="size"), "label", learner=learner).accuracy == 1


def test_a_pipeline_is_fitted_inside_the_fold_and_repeats():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 1500))).add_prefix("x").assign(label=["a", "b"] * 30)
    learner = make_pipeline(SelectKBest(k=10), RandomForestClassifier(10))
    first, second = (stilo.evaluate(noise, "label", learner=learner) for _ in range(2))
    assert first.accuracy < 0.7
    assert first.predicted.tolist() == second.predicted.tolist()


def test_beside_stilos_learners_and_after_its_extractor(table, tunes):
    assert stilo.compare(table, "label", [DummyClassifier(), "c45"]).against.tolist() == ["DummyClassifier()"]
    lost = stilo.featurometre(table, "label", learner=LogisticRegression()).set_index("subset").usefulness
    assert lost["size"] > 0.4 > lost["gap"]
    piped = stilo.evaluate(tunes, "style", learner=make_pipeline(stilo.FeatureExtractor("melody_*_min2"), LinearSVC()))
    assert piped.accuracy > 0.9 and piped.details["features"] == 2


def test_what_cannot_be_done_is_refused(table, tunes):
    pipelines = [make_pipeline(stilo.FeatureExtractor(name), LinearSVC()) for name in ("fifths", "melody")]
    with pytest.raises(stilo.UsageError, match="the same features"):
        stilo.compare(tunes, "style", pipelines)
    with pytest.raises(stilo.UsageError, match="take its FeatureExtractor out"):
        stilo.evaluate(tunes, "style", learner=GridSearchCV(pipelines[0], {"linearsvc__C": [1]}))
    with pytest.raises(stilo.UsageError, match="plain data"):
        stilo.train(table, "label", learner=LogisticRegression())
    with pytest.raises(stilo.UsageError, match="classifier or pipeline"):
        stilo.evaluate(table, "label", learner=LinearRegression())
