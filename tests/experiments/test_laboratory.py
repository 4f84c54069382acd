import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import stilo
from stilo.descriptors.selection import select
from stilo.experiments import frederico
from stilo.experiments.comparison import corrected_difference

RANDOM = np.random.default_rng(0)
GENRES = np.repeat(["waltz", "mazurka", "fugue"], 20)
TABLE = pd.DataFrame(
    {
        "signal": (GENRES == "fugue") * 8 + RANDOM.normal(size=60),
        "noise1": RANDOM.normal(size=60),
        "noise2": RANDOM.normal(size=60),
        "genre": GENRES,
    }
)


def test_featurometre_finds_the_feature_that_matters():
    table = stilo.featurometre(TABLE[20:], "genre", by="feature", lowest=[2], subsets={"both": ["noise*"]}).set_index(
        "subset"
    )
    assert table.index.tolist() == ["signal", "noise1", "noise2", "lowest 2", "both"]
    assert table.low["signal"] > 0.1
    assert table.usefulness[1:].abs().max() < 0.06
    assert (table.accuracy + table.usefulness).tolist() == pytest.approx(table.complete_accuracy.tolist())
    assert table.time_saved.notna().tolist() == [False, False, False, True, False]


@pytest.mark.parametrize(("subset", "message"), [("nois1", "did you mean 'noise1'"), ("*", "but not all")])
def test_a_subset_that_makes_no_sense(subset, message):
    with pytest.raises(stilo.UsageError, match=message):
        stilo.featurometre(TABLE, "genre", subsets={"x": [subset]})


@pytest.mark.parametrize("groups", ["periods", "dance=Waltz+mazurka", {"waltz": "dance", "mazurka": "dance"}])
def test_collapsing_forgives_mistakes_within_a_group(groups):
    assert stilo.evaluate(TABLE, "genre", learner="two-stage").accuracy < 0.85
    assert stilo.evaluate(TABLE, "genre", learner="two-stage", collapse=groups).accuracy == 1


def test_the_corrected_test_is_more_cautious_than_the_plain_one():
    differences = np.array([0.02, 0.01, 0.03, 0.0, 0.04])
    t = stats.ttest_1samp(differences, 0).statistic * np.sqrt((1 / 5) / (1 / 5 + 1 / 4))
    assert corrected_difference(differences, np.ones(5), 5).p_value == pytest.approx(2 * stats.t.sf(t, 4))


def test_compare_tells_a_real_difference():
    table = stilo.compare(TABLE[20:], "genre", ["c45:min_leaf=50", "naive-bayes", "svm-poly"], repeats=2)
    assert table.against.tolist().count("c45:min_leaf=50") == 2
    assert (table.p_adjusted < 0.05).tolist() == (table.against == "c45:min_leaf=50").tolist()


def test_a_class_with_fewer_pieces_than_folds_is_tested_and_pointed_out():
    record = stilo.evaluate(TABLE[19:], "genre", learner="forest").record()
    assert record["n"] == 41
    assert record["remarks"] == ["Too few pieces to appear in every fold: waltz."]


def test_a_single_class_is_refused():
    for experiment in (stilo.evaluate, stilo.rank, stilo.featurometre):
        with pytest.raises(stilo.UsageError, match="all are 'fugue'"):
            experiment(TABLE[40:], "genre")


def test_the_commands(run, tmp_path):
    TABLE.rename(columns={"signal": "$ignal$"}).to_csv(data := tmp_path / "t.csv", index=False, sep=";", decimal=",")
    assert run("rank", data, "--target", "genre", "--format", "csv")[1].splitlines()[1].startswith("$ignal$,1,")
    assert "usefulness" in run("featurometre", data, "--target", "genre", "--folds", 3)[1]
    assert "p_adjusted" in run("compare", data, "--target", "genre", "--learner", "c45", "--learner", "forest")[1]
    assert (
        "chosen"
        in run("evaluate", data, "--target", "genre", "--learner", "svm-poly", "--search", "grid", "--folds", 2)[1]
    )
    for learner, words in (("c45", "$ignal$ <="), ("bayes-net", "$ignal$ <- genre")):
        assert run("train", data, "--target", "genre", "--learner", learner, "-o", tmp_path / "m.stilo")[0] == 0
        assert words in run("show", tmp_path / "m.stilo", "--plot", tmp_path / "m.png")[1]
        assert (tmp_path / "m.png").read_bytes().startswith(b"\x89PNG")


def test_the_draw_has_the_studys_counts_or_all_there_are():
    labels = np.repeat(["scherzo", "fugue", "rag"], [12, 30, 7])
    assert dict(zip(*np.unique(labels[frederico.draw(labels, 0)], return_counts=True), strict=True)) == {
        "scherzo": 5,
        "fugue": 30,
        "rag": 7,
    }


def test_reproduce_resumes_after_an_interruption(tmp_path, monkeypatch):
    table = pd.DataFrame(0.0, range(60), select("frederico")).assign(duration=TABLE.signal, rpcf0=TABLE.noise1)
    table["genre"], table["work"] = np.where(GENRES == "mazurka", "<script>", GENRES), np.arange(60) // 2
    monkeypatch.setattr(frederico, "SHORT", frederico.Effort(1, 2, 1, 1))
    real, calls = frederico._run, []

    def interrupted(*arguments):
        calls.append(None)
        if len(calls) == 6:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(frederico, "_run", interrupted)
    with pytest.raises(KeyboardInterrupt):
        stilo.reproduce_frederico(table, tmp_path, batch=stilo.Batch(jobs=1))
    results = stilo.reproduce_frederico(table, tmp_path, batch=stilo.Batch(jobs=1))
    assert len(calls) == 20 + 1
    assert sorted(file.name for file in tmp_path.iterdir()) == ["report.html", "results.json"]
    assert json.loads((tmp_path / "results.json").read_text()) == results
    assert results["grouped"]["genre"]["forest"]["per_class"][1]["recall"] == 1
    page = (tmp_path / "report.html").read_text()
    assert "<script>" not in page and "&lt;script&gt;" in page and "84.10%" in page
