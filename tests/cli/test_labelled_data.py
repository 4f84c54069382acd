"""Labelled data as people bring it to train and evaluate."""

import json

import pytest

import stilo


def test_a_list_of_files_is_not_taken_for_a_table_of_years(run, tunes, tmp_path):
    rows = [f"{path};{path.parent.name};{1700 + n}" for n, path in enumerate(sorted(tunes.glob("*/*.krn")))]
    (table := tmp_path / "list.csv").write_text("\n".join(["File;Style;Year", *rows]))
    status, _, message = run("evaluate", table, "--target", "style")
    assert status == 1
    assert "'File' lists music; name it path" in message and "from Year alone" in message


def test_a_spreadsheets_unicode_text_is_a_manifest_and_stray_labels_show(run, tunes, tmp_path):
    rows = [f"{path}\t{path.parent.name}" for path in sorted(tunes.glob("*/*.krn"))]
    (table := tmp_path / "list.txt").write_text("\r\n".join(["path\tstyle", *rows]) + "e", encoding="utf-16")
    message = run("train", table, "--target", "style", "--learner", "c45", "-o", tmp_path / "m.stilo")[2]
    assert "64 features of 16 pieces" in message and "jumpy 8, smooth 7, smoothe 1" in message


def test_a_folders_labels_go_into_a_table_on_request(run, tunes, tmp_path):
    run("features", tunes, "-o", table := tmp_path / "f.csv")
    assert "measure them with --target style" in run("rank", table, "--target", "style")[2]
    run("features", tunes, "--target", "style", "-o", table)
    assert stilo.rank(table, "style").equals(stilo.rank(tunes, "style"))


@pytest.mark.parametrize(("asked", "count"), [(None, 63), ("frederico", 63), ("all", None)])
def test_a_table_from_before_a_feature_was_added_still_has_its_set(tunes, asked, count):
    table = stilo.features(tunes, target="style").drop(columns="rlofcog")
    assert len(stilo.rank(table, "style", feature_set=asked)) == (count or len(stilo.feature_list()) - 1)


def test_a_table_of_windows_gives_a_model_that_can_be_used(run, tunes, tmp_path):
    run("windows", tunes / "manifest.csv", "-o", table := tmp_path / "w.csv")
    train = "train", table, "--target", "style", "--learner", "naive-bayes", "-o", tmp_path / "m.stilo"
    assert "add --windows --set buzzanca" in run(*train)[2]
    assert run(*train, "--windows", "--set", "buzzanca")[0] == 0
    assert stilo.classify(tunes / "jumpy" / "jumpy0.krn", tmp_path / "m.stilo").style == "jumpy"


def test_labels_that_a_model_lacks_are_named(run, examples, tmp_path):
    (table := tmp_path / "list.csv").write_text(f"path,genre\n{examples}/bach-prelude.mid,Preludes\n")
    record = json.loads(run("evaluate", table, "--target", "genre", "--model", "builtin", "--format", "json")[1])
    assert record["remarks"][-1].endswith("it cannot get right: Preludes (did you mean prelude?).")


def test_each_file_counts_once_when_windows_are_pooled(tunes, tmp_path):
    """The one smooth tune is tested in every fold. Of the jumpy ones, the mislabelled one is wrong."""
    rows = ["smooth/smooth0.krn,smooth", "smooth/smooth1.krn,jumpy", *(f"jumpy/jumpy{n}.krn,jumpy" for n in range(8))]
    (table := tmp_path / "list.csv").write_text("\n".join(["path,style", *(f"{tunes}/{row}" for row in rows)]))
    result = stilo.evaluate(table, "style", learner="least-distance", windows=stilo.Windowing("rich"), folds=2)
    assert result.details["pooled_accuracy"] == pytest.approx(0.9)


def test_a_target_may_be_typed_with_underscores_for_spaces(tunes, tmp_path):
    rows = [f"{path},{path.parent.name}" for path in sorted(tunes.glob("*/*.krn"))]
    (table := tmp_path / "list.csv").write_text("\n".join(["path,Tune type", *rows]))
    assert stilo.rank(table, "tune_type").equals(stilo.rank(tunes, "style"))
