import json
import shutil

import numpy as np
import pandas as pd
import pytest
from scores import tune

import stilo
from stilo.experiments.attribution.strength import ACCEPTED, Scale
from stilo.experiments.attribution.verifier import _RIDGE, Files, Verifier, _kernel


def files(random, composers, offset=0):
    """Two to a work."""
    directions = random.normal(size=(len(composers), 12)) + offset
    return Files(directions, directions, np.arange(len(composers)) // 2, np.array(composers))


def test_a_score_left_out_is_that_of_a_fit_without_the_work_or_the_composer():
    random = np.random.default_rng(0)
    composers = ["a"] * 10 + ["b"] * 6 + ["c"] * 4
    known = files(random, composers, (np.array(composers) == "a")[:, None])
    verifier = Verifier.fit(known, "a", files(random, ["x", "y"] * 20))
    places, wanted = verifier.places, np.arange(len(verifier.places)) < 10

    def refitted(out):
        kernel = _kernel(places[~out], places[~out]) + np.diag(_RIDGE * (2.0 - wanted[~out]))
        return (_kernel(places[out], places[~out]) @ np.linalg.solve(kernel, wanted[~out])).mean()

    assert verifier.own_scores.score[0] == pytest.approx(refitted(np.arange(len(places)) < 2))
    of_b = np.append(np.zeros(10, bool), verifier.neighbours.composer == "b")
    scores, by = verifier.rival_scores
    assert scores[by == "b"].mean() == pytest.approx(refitted(np.pad(of_b, (0, len(places) - len(of_b)))))


def test_few_works_cannot_give_overwhelming_odds():
    scale = Scale(np.linspace(0.8, 1, 5), np.linspace(0, 0.2, 30), np.ones(30))
    assert 10 ** scale.strength(np.array([-5, 0.5, 5])) == pytest.approx([1 / 7, 1, 27.4], rel=0.05)


def test_a_candidate_who_cannot_be_told_from_others_is_given_nothing():
    scale = Scale(np.linspace(0, 0.4, 20), np.linspace(0.1, 0.5, 30), np.ones(30))
    assert np.abs(scale.strength(np.linspace(-1, 2))).max() < ACCEPTED / 10


@pytest.fixture(scope="module")
def questioned(tmp_path_factory, examples):
    folder = tmp_path_factory.mktemp("questioned")
    (folder / "suite").mkdir()
    for number in (1, 2):
        (folder / "suite" / f"{number}.krn").write_bytes(tune((-1, 1), 50 + number))
    (folder / "leaps.krn").write_bytes(tune((-4, -3, 3, 4), 50))
    shutil.copy(examples / "chopin-prelude.musicxml", folder)
    return folder


def test_a_verdict_for_each_work(run, tunes, questioned):
    status, out, _ = run("attribute", tunes, "--target", "style", "--questioned", questioned, "--format", "json")
    chopin, leaps, suite = json.loads(out)
    assert (status, chopin["verdict"], leaps["verdict"], suite["verdict"]) == (0, "other", "jumpy", "smooth")
    assert [movement["verdict"] for movement in suite["movements"]] == ["smooth", "smooth"]
    assert [suite[name] for name in ("own_works", "other_works", "others_from")] == [
        7,
        8,
        "data",
    ]  # Two tunes are alike.
    assert suite["false_rejection"] == suite["false_acceptance"] == 0
    for reason in suite["features_for"]:
        assert abs(reason["value"] - reason["others_median"]) > abs(reason["value"] - reason["candidate_median"])
    assert len(suite["features_for"]) == 4
    assert any("in file format" in caution for caution in chopin["cautions"])


def test_one_candidate_is_enough(run, tunes, questioned, tmp_path):
    shutil.copytree(tunes / "smooth", tmp_path / "smooth")
    paths = questioned / "suite" / "1.krn", questioned / "chopin-prelude.musicxml"
    status, out, _ = run("attribute", tmp_path, "--target", "style", "--questioned", *paths)
    first, second = (" ".join(part.split()) for part in out.split("\n\n"))
    assert (status, first.startswith("1: smooth, on"), "none of the candidates" in second) == (0, True, True)
    assert "others in Stilo's corpus" in first


def test_a_questioned_work_is_left_out_of_the_data(tunes):
    found = stilo.attribute(tunes, "style", (tunes / "smooth" / "smooth1.krn").read_bytes())
    assert (found.verdict.tolist(), found.own_works.tolist()) == (["smooth"], [6])
    assert "of questioned works, and so left out: 2" in str(found.attrs["left_out"])


def test_too_few_works_or_features_are_refused(tunes, questioned):
    few = pd.DataFrame({"path": sorted(map(str, tunes.glob("smooth/*")))[:4], "style": "smooth"})
    with pytest.raises(stilo.UsageError, match="at least 5 works"):
        stilo.attribute(few, "style", questioned)
    with pytest.raises(stilo.UsageError, match="at least 20 features"):
        stilo.attribute(tunes, "style", questioned, feature_set="melody_up_min2")


def test_the_bars_of_a_foreign_passage_speak_against(tunes):
    smooth, jumpy = (tune(moves, 70).decode().split("=\n") for moves in ((-1, 1), (-4, -3, 3, 4)))
    more = [bar for seed in (71, 72, 73) for bar in tune((-1, 1), seed).decode().split("=\n")[1:-1]]
    bars = smooth[1:-1] + more + jumpy[1:-1] + more[::-1]
    text = smooth[0] + "".join(f"={number}\n{bar}" for number, bar in enumerate(bars, 1)) + "*-\n"
    (row,) = stilo.attribute(tunes, "style", text.encode()).to_dict("records")
    against = row["bars_against"][0]
    assert (row["candidate"], against["first"] < 50 < against["last"]) == ("smooth", True)


def test_chopins_mazurkas_against_other_piano_music(shared):
    pieces = pd.read_csv(shared / "corpus" / "manifest.csv").drop_duplicates("work")
    pieces["path"] = [str(shared / "corpus" / path) for path in pieces.path]
    mazurkas, rags = (pieces[pieces.source == f"craigsapp/{name}"] for name in ("chopin-mazurkas", "joplin"))
    doubted = pd.concat((mazurkas[15:20], rags[:5]))[["path", "work"]]
    found = stilo.attribute(mazurkas[:15], "composer", doubted)
    assert (found.verdict[:5] == "Chopin").sum() >= 4
    assert found.verdict[5:].tolist() == ["other"] * 5
