"""What counts as one work when data is split."""

import zipfile

import numpy as np
import pandas as pd
import pytest
from scores import midi, triples, tune

import stilo
from stilo.corpus.loading import load_dataset
from stilo.learning import splits

MOVES = (-4, -2, -1, 1, 3, 5)


def works(data, **options):
    """The file names in each group."""
    dataset = load_dataset(data, ["coin"], feature_set="frederico", find_copies=True, **options)
    found = {}
    for group, path in zip(splits.groups(dataset), dataset.column("path"), strict=True):
        found.setdefault(group, []).append(path.rpartition("/")[2])
    return sorted(found.values())


@pytest.fixture
def folder(tmp_path):
    """Twelve tunes with labels that mean nothing, each also as MIDI in another key under another name."""
    for number in range(12):
        (place := tmp_path / "music" / ("heads", "tails")[number % 2]).mkdir(parents=True, exist_ok=True)
        (place / f"{number:02}.krn").write_bytes(score := tune(MOVES, number))
        (place / f"{number:02}_score.mid").write_bytes(midi([(o, d, k + 5) for o, d, k in triples(stilo.read(score))]))
    return tmp_path / "music"


PAIRS = [[f"{number:02}.krn", f"{number:02}_score.mid"] for number in range(12)]


def test_no_fold_has_a_copy_of_what_it_tests(folder):
    result = stilo.evaluate(folder, "coin", learner="forest")
    fold = dict(zip(result.piece.tolist(), result.fold.tolist(), strict=True))
    assert "grouped by work" in result.protocol
    assert len(set(fold.values())) == 5
    assert all(fold[row] == fold[row + 1] for row in range(0, 24, 2))


def test_a_table_of_features_is_grouped_by_its_files_and_says_if_they_are_gone(folder, tmp_path):
    table = stilo.features(folder, "frederico", target="coin")
    assert works(table) == works(table.set_index("path")) == works(table.rename(columns={"path": "file"})) == PAIRS
    folder.rename(tmp_path / "away")
    assert "not at hand" in stilo.evaluate(table, "coin", learner="c45").record()["remarks"][0]


def test_excerpts_stay_with_their_file_and_its_copies(folder):
    rows = ["heads/00.krn,a,0,5", "heads/../heads/00.krn,a,5,10", "heads/00_score.mid,b,15,20", "tails/01.krn,b,0,5"]
    (folder / "list.csv").write_text("\n".join(["path,coin,start_s,end_s", *rows]))
    assert works(folder / "list.csv") == [["00.krn", "00.krn", "00_score.mid"], ["01.krn"]]


def test_a_movement_stays_with_the_file_that_has_them_all(folder):
    movements = [triples(stilo.read(tune(MOVES, seed))) for seed in (0, *range(100, 108))]
    whole = [(48 * index + onset, *rest) for index, notes in enumerate(movements) for onset, *rest in notes]
    (folder / "tails" / "whole.mid").write_bytes(midi(whole))
    assert works(folder)[0] == ["00.krn", "00_score.mid", "whole.mid"]


def test_a_book_of_tunes_or_an_archive_is_not_one_work(tmp_path):
    for label in ("heads", "tails"):
        (tmp_path / label).mkdir()
    (tmp_path / "heads" / "book.abc").write_text("X:1\nK:C\nCDE|\n\nX:2\nK:C\nCEGc|\n")
    with zipfile.ZipFile(tmp_path / "tails" / "all.zip", "w") as archive:
        for seed, name in enumerate(("all/a.krn", "all/b.krn", "all/sonata/1.krn", "all/sonata/2.krn")):
            archive.writestr(name, tune(MOVES, seed))
    assert works(tmp_path) == [["1.krn", "2.krn"], ["a.krn"], ["b.krn"], ["book.abc#1"], ["book.abc#2"]]


def test_recordings_of_a_labels_only_work_are_tested_on_each_other(folder):
    rows = [f"{path},{path.name[:2]}" for path in sorted(folder.glob("*/0[01]*"))]
    (folder / "list.csv").write_text("\n".join(["path,coin", *rows]))
    dataset = load_dataset(folder / "list.csv", ["coin"], windowing=stilo.Windowing(), find_copies=True)
    groups = dataset.testable(dataset.column("coin"), splits.groups(dataset))
    assert len(set(groups)) == len(set(zip(groups, dataset.column("path"), strict=True))) == 4


def test_an_exact_copy_is_no_other_recording(folder):
    (folder / "copy.krn").write_bytes((folder / "heads" / "00.krn").read_bytes())
    (folder / "list.csv").write_text("path,coin\nheads/00.krn,a\ncopy.krn,a\n")
    dataset = load_dataset(folder / "list.csv", ["coin"], windowing=stilo.Windowing(), find_copies=True)
    original, copy = dataset.testable(dataset.column("coin"), splits.groups(dataset)).reshape(2, -1)
    assert original.tolist() == copy.tolist() and len(set(copy)) > 1


@pytest.mark.parametrize(("values", "groups"), [(1000, 12), (3, 48)])
def test_equal_rows_of_any_table_stay_together_unless_they_may_be_a_coincidence(values, groups):
    rows = pd.DataFrame(np.random.default_rng(0).integers(values, size=(12, 2)) / 7, columns=["a", "b"])
    dataset = load_dataset(pd.concat([rows.assign(coin=["heads", "tails"] * 6)] * 4), ["coin"])
    assert len(set(splits.groups(dataset))) == groups
