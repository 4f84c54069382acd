"""What becomes of each column of a table."""

import numpy as np
import pandas as pd
import pytest

import stilo
from stilo.corpus.loading import load_dataset


def table(tmp_path, text, name="t.csv"):
    (tmp_path / name).write_text(text.replace("|", "\n"), encoding="utf-8")
    return load_dataset(tmp_path / name, ["y"])


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("x;z;y|1.081;0,5;a|987;1,25;b", [1081, 987]),
        ("x;z;y|1.081;0.5;a|987;1.25;b", [1.081, 987]),
        ("x;z;y|1.081;0,5;a|0.25;1,25;b", [1.081, 0.25]),
        ("x;y|1.081;a|1.234.567,5;b", [1081, 1234567.5]),
        ('x,z,y|"1,081",0.5,a|"1,234.5",1,b', [1081, 1234.5]),
        ("x,y|1.081,a|987,b", [1.081, 987]),
        ("x;y|1 081,5;a|\u22122,5E-1;b", [1081.5, -0.25]),
    ],
)
def test_the_table_tells_what_a_mark_means(tmp_path, text, values):
    assert table(tmp_path, text).table[:, 0].tolist() == values


@pytest.mark.parametrize("text", ["x;y|1.081;a|987;b", "x\ty|1.081\ta|987\tb", "x;v;w;y|1.081;0,5;0.5;a|987;1;1;b"])
def test_a_point_that_may_mark_thousands_is_not_guessed_at(tmp_path, text):
    with pytest.raises(stilo.ReadError, match=r"line 2: '1.081' in x may be 1081 or 1\.081"):
        table(tmp_path, text)


@pytest.mark.parametrize(
    "rows", ["0,1,waltz,{2}|{0 3,2 march}, {0.5}", "{1 1}|3,0,march% a comment", "0,1,'waltz' {1}|{0 3, 2 'march'}"]
)
def test_arff_as_weka_reads_it(tmp_path, rows):
    head = "@relation r|@attribute x numeric|@attribute z real|@attribute y {waltz,march} % the label|@data|"
    dataset = table(tmp_path, head + rows, "t.arff")
    assert (dataset.table.tolist(), dataset.column("y").tolist()) == ([[0, 1], [3, 0]], ["waltz", "march"])
    assert ("weights" in "".join(dataset.left_out.remarks())) == ("{2}" in rows)


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("id", [7, 3, 90, 4] * 3),
        ("pieceID", [7, 3, 90, 4] * 3),
        ("n", range(12)),
        ("piece", [0, 0, 1, 3, 4, 4, 7, 9, 12, 30, 31, 31]),
        ("id", [0.1, 7.2] * 6),
        ("n", range(120, 0, -10)),
        ("serial", [103, 100, 127, 109, 133, 106, 115, 112, 130, 118, 124, 121]),
        ("", range(12)),
    ],
)
def test_a_column_that_numbers_the_rows_is_no_feature(tmp_path, name, numbers):
    dataset = table(tmp_path, f"{name},x,y|" + "|".join(f"{n},{n % 3},{'ab'[n > 5]}" for n in numbers))
    assert dataset.names == ("x",)
    assert dataset.left_out.remarks()[0].endswith(f"{name or 'number 1'}.")


def test_columns_named_like_features_leave_a_manifest_a_manifest(tunes):
    listed = pd.read_csv(tunes / "manifest.csv").assign(duration=3, instruments=1, upbeat=0)
    dataset = load_dataset(
        listed.assign(path=[str(tunes / path) for path in listed.path]), ["style"], feature_set="all"
    )
    assert set(dataset.with_features(["duration"]).table.ravel()) == {48}
    assert "its columns: duration, instruments, upbeat." in dataset.left_out.remarks()[0]


@pytest.mark.parametrize("command", ["rank", "evaluate --learner c45", "train --learner c45 -o MODEL"])
def test_a_column_beside_the_features_is_named_and_can_be_used(run, tunes, tmp_path, command):
    measured = stilo.features(tunes, "frederico", target="style")
    measured.assign(mine=np.sin(np.arange(16))).to_csv(path := tmp_path / "t.csv", index=False)
    arguments = [*command.replace("MODEL", str(tmp_path / "m.stilo")).split(), path, "--target", "style"]
    assert "not used unless --set is columns: mine." in "".join(run(*arguments)[1:])
    everything = "".join(run(*arguments, "--set", "columns")[1:])
    assert "not used" not in everything
    assert ("mine" if command == "rank" else "65 features") in everything


def test_a_few_chosen_features_are_a_table(tunes):
    chosen = stilo.features(tunes, target="style")[["path", "rpcf0", "range_all", "style"]].assign(mine=0.5)
    assert load_dataset(chosen, ["style"]).names == ("rpcf0", "range_all", "mine")


def test_a_model_of_a_manifests_numbers_is_tested_on_them(tunes):
    listed = pd.read_csv(tunes / "manifest.csv").assign(year=range(16))
    model = stilo.train(listed, "style", learner="c45", feature_set="columns")
    assert (model.features, stilo.evaluate(listed, "style", model=model).accuracy) == (("year",), 1)


def test_the_signs_for_no_label_are_no_labels(tmp_path):
    dataset = table(tmp_path, "x,y|1,NA|2,?|3,1|4,1.0")
    assert (dataset.column("y").tolist(), dataset.left_out.unlabelled) == (["1", "1"], 2)


def test_the_shared_tables(shared):
    folder = shared / "formats" / "misread"
    assert load_dataset(folder / "thousands-points.csv", ["style"]).table[0].tolist() == [104.1, 1081, 0.421]
    assert len(load_dataset(folder / "catalogue.csv", ["dance"], feature_set="frederico").names) == 64
    for name, target in (("excerpts.csv", "coin"), ("id-column.csv", "y")):
        assert stilo.evaluate(folder / name, target, learner="forest").accuracy < 0.65


def test_an_accent_is_the_same_however_it_is_encoded(tmp_path):
    assert len(set(table(tmp_path, "x,y|1,\xe9tude|2,e\u0301tude").column("y"))) == 1
