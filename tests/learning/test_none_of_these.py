"""A model of a few labels does not take all other music for one of them."""

import numpy as np
import pandas as pd
import pytest
from scores import tune

import stilo
from stilo.learning.background import background_for


@pytest.mark.parametrize("learner", ["ensemble:networks=1", "forest", "naive-bayes"])
def test_other_music_is_unfamiliar_and_improbable(tunes, examples, learner):
    model = stilo.train(tunes, "style", learner=learner)
    own, foreign = (stilo.classify(piece, model) for piece in (tune((-1, 1), 99), examples / "clementi-sonatina.krn"))
    assert (own.style, own.unfamiliar, foreign.unfamiliar) == ("smooth", False, True)
    assert foreign.style_p < 0.2 < 0.5 < own.style_p < 0.97
    assert next(iter(foreign["style"].probabilities)) == "other"
    assert sum(foreign["style"].probabilities.values()) == pytest.approx(1)


def test_a_closed_model_shares_all_probability_among_its_labels(run, tunes, examples, tmp_path):
    run("train", tunes, "--target", "style", "--learner", "forest", "--closed", "-o", model := tmp_path / "m.stilo")
    odds = stilo.classify(examples / "clementi-sonatina.krn", model)["style"].probabilities
    assert (set(odds), sum(odds.values())) == ({"smooth", "jumpy"}, pytest.approx(1))


def test_numbers_of_ones_own_have_no_background_but_still_a_limit():
    values = np.random.default_rng(0).normal(size=(40, 3)) + np.repeat([0, 4], 20)[:, None]
    model = stilo.train(pd.DataFrame(values, columns=list("xyz")).assign(kind=np.repeat(["a", "b"], 20)), "kind")
    near, far = model.judge(np.array([[4, 4, 4], [40, -30, 9]]), ["", ""])
    assert (model.resemblance, near.kind, near.kind_p > 0.7, far.kind_p < 0.2) == (None, "b", True, True)


@pytest.fixture(scope="module")
def pieces(shared):
    rows = pd.read_csv(shared / "corpus" / "manifest.csv").drop_duplicates("work").sample(frac=1, random_state=0)
    return rows.assign(path=[str(shared / "corpus" / path) for path in rows.path])[["path", "genre", "period"]]


def test_ten_waltzes_and_ten_mazurkas(pieces):
    dances = pieces[pieces.genre.isin(["waltz", "mazurka"])].groupby("genre").head(20)
    model = stilo.train(taught := dances.groupby("genre").head(10), "genre")
    own = stilo.classify(dances.drop(taught.index).path.tolist(), model)
    rest = pieces[pieces.genre.isin(["symphony", "fugue", "mass", "chorale", "rag", "quartet", "chant"])]
    others = stilo.classify(rest.groupby("genre").head(3).path.tolist(), model)
    assert own.unfamiliar.mean() <= 0.2
    assert (others.genre_p.max() < 0.6, others.unfamiliar.mean() > 0.7) == (True, True)


def test_a_fair_background_lacks_the_tested_works(pieces):
    table = stilo.features(pieces[pieces.genre == "mazurka"][:30][["path"]], "portable").drop(columns=["path", "error"])
    whole = background_for(tuple(table))

    def nearest(background):
        gaps = background.inputs[:, None] - background.style.inputs(table.to_numpy())[:10]
        return np.sqrt((gaps**2).mean(axis=2)).min()

    apart = whole.apart_from(table.to_numpy())
    assert nearest(whole) < 0.3 < 0.5 < nearest(apart)
    assert (apart.scores, len(apart.inputs) > 0.95 * len(whole.inputs)) == (None, True)


def test_labels_that_cover_the_repertoire_have_no_rival(pieces):
    broad = pieces.dropna(subset="period").groupby("period").head(8)
    narrow = pieces[pieces.genre.isin(["chorale", "rag"])].groupby("genre").head(8)
    periods, genres = (
        stilo.train(data, target, learner="naive-bayes", feature_set="portable").resemblance.breadth[0]
        for data, target in ((broad, "period"), (narrow, "genre"))
    )
    assert (periods > 0.5, genres) == (True, 0)
