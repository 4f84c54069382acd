import numpy as np
import pytest
from scores import midi

import stilo
from stilo.corpus.loading import load_dataset
from stilo.experiments.protocol import Protocol
from stilo.learning.learners import LeastDistance, NaiveBayes
from stilo.performance.windows import Windowing

TOUCH = {"legato": 1.0, "staccato": 0.3}


def playing(style, seed, start=0):
    """Forty seconds, at one velocity throughout."""
    random = np.random.default_rng(seed)
    return [(start + n, TOUCH[style] * random.uniform(0.8, 1), random.integers(60, 72)) for n in range(80)]


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recordings")
    names = {"legato0": "legato", "staccato0": "staccato", "staccato1": "staccato"}
    for seed, (name, style) in enumerate(names.items()):
        (folder / f"{name}.mid").write_bytes(midi(playing(style, seed)))
    (folder / "list.csv").write_text("path,style\n" + "".join(f"{name}.mid,{style}\n" for name, style in names.items()))
    return folder / "list.csv"


@pytest.mark.parametrize(
    ("learner", "features"), [("naive-bayes", "buzzanca"), ("least-distance", "buzzanca"), ("ensemble", "rich")]
)
def test_a_few_recordings_teach_a_touch(recordings, tmp_path, learner, features):
    stilo.train(recordings, "style", learner=learner, windows=Windowing(features)).save(model := tmp_path / "m.stilo")
    assert stilo.classify(midi(playing("staccato", 9)), model).style == "staccato"
    line = stilo.timeline(midi(playing("legato", 8) + playing("staccato", 9, start=80)), model)
    assert line.label.tolist() == ["legato", "staccato"]
    assert line.start[1] == pytest.approx(40, abs=3)
    with pytest.raises(stilo.UsageError, match="learned from windows"):
        stilo.explain(midi(playing("legato", 1)), model)


@pytest.mark.parametrize("group", [None, "none", "block"])
@pytest.mark.parametrize("windowing", [Windowing(), Windowing(length=7, step=1)])
def test_overlapping_windows_are_never_on_both_sides(recordings, group, windowing):
    data = load_dataset(recordings, ["style"], windowing=windowing)
    (start, end), path = data.spans.T, data.column("path")
    for train, test in Protocol(group=group).splits(data, data.column("style")):
        assert not (
            (path[train, None] == path[test]) & (start[train, None] < end[test]) & (start[test] < end[train, None])
        ).any()


def test_evaluation_says_which_label_had_only_one_recording(recordings, run, tmp_path):
    run("windows", recordings, "-o", tmp_path / "windows.csv")
    for data, windows in ((recordings, Windowing()), (tmp_path / "windows.csv", None)):
        record = stilo.evaluate(data, "style", windows=windows, learner="naive-bayes").record()
        assert (record["accuracy"], record["pooled_accuracy"]) == (1, 1)
        assert record["remarks"][-1].endswith("only recording or work: legato.")


def test_a_model_of_whole_pieces_is_not_tested_on_windows(recordings):
    with pytest.raises(stilo.UsageError, match="whole pieces"):
        stilo.evaluate(recordings, "genre", model="builtin", windows=True)


def test_least_distance_favours_a_wide_class_where_bayes_does_not():
    table, labels = np.array([[-1.0], [1], [-10], [10]]), ["narrow", "narrow", "wide", "wide"]
    assert [rule().fit(table, labels).predict([[1]])[0] for rule in (NaiveBayes, LeastDistance)] == ["narrow", "wide"]


def test_the_built_in_timeline(run, examples):
    assert stilo.timeline(examples / "bach-prelude.mid", target="period").to_numpy()[:, :4].tolist() == [
        [0, 116.67, 1, "baroque"]
    ]
    assert run("timeline", examples / "bach-prelude.mid")[1].startswith("A" * 72)


def test_the_study_is_matched_at_every_size(shared, tmp_path):
    results = stilo.reproduce_buzzanca(shared / "styles7" / "manifest.csv", tmp_path)
    ours = results["random"]["naive-bayes"]
    assert [len(rows) for rows in ours["subsets"].values()] == [21, 35, 35, 21, 7, 1]
    assert all(ours["means"][size] >= printed for size, printed in results["printed"]["means"].items())
    assert max(row["from_the_others"] for row in results["beyond"]) >= 0.9
    assert "other performances" in (tmp_path / "report.html").read_text()
