import numpy as np
import pandas as pd
import pytest

import stilo
from stilo.corpus.loading import load_dataset
from stilo.tables import FORMATS, read_table, write_rows

AWKWARD = ["=SUM(A1)", "'=quoted", "<b>&amp;</b>", 'it\'s, "so" 100% \\ {é}', "-1 flat", "?x"]


@pytest.mark.parametrize("extension", FORMATS)
def test_a_feature_table_reads_back_as_data(run, tunes, tmp_path, extension):
    assert run("features", tunes / "manifest.csv", "-o", tmp_path / f"table.{extension}")[0] == 0
    table, pieces = (
        load_dataset(data, ["style"]) for data in (tmp_path / f"table.{extension}", tunes / "manifest.csv")
    )
    assert table.names == pieces.names
    np.testing.assert_array_equal(table.values, pieces.values)
    assert table.column("work").tolist() == pieces.column("work").tolist()


@pytest.mark.parametrize("extension", FORMATS)
def test_text_stays_text(tmp_path, extension):
    with (path := tmp_path / f"table.{extension}").open("wb") as stream:
        write_rows([{"title": title, "n": -1.5} for title in AWKWARD], ["title", "n"], stream, extension)
    assert read_table(path).columns == {"title": AWKWARD, "n": ["-1.5"] * len(AWKWARD)}
    if extension == "csv":
        assert path.read_text().splitlines()[1] == "'=SUM(A1),-1.5"


def test_any_table_of_numbers_is_data():
    frame = pd.DataFrame({"x": [1, np.nan, 3], "note": list("abc"), "class": ["p", "q", None]})
    dataset = load_dataset(frame, ["class"])
    assert dataset.names == ("x",)
    np.testing.assert_array_equal(dataset.table.ravel(), [1, np.nan])
    assert dataset.left_out[1:] == (1, ("Columns of text, which are no features: note.",))


def test_a_word_among_numbers_is_pointed_out(tmp_path):
    (tmp_path / "t.csv").write_text("x,class\n1,a\n2,b\nl0,a\n")
    with pytest.raises(stilo.ReadError, match="line 4: 'l0' in x is not a number"):
        load_dataset(tmp_path / "t.csv", ["class"])


def test_a_comma_that_may_mark_thousands_is_not_guessed_at(tmp_path):
    (path := tmp_path / "t.csv").write_text("x;class\n1,065;a\n980;b\n")
    with pytest.raises(stilo.ReadError, match=r"may be 1065 or 1\.065"):
        load_dataset(path, ["class"])
    path.write_text("x;class\n1,065;a\n0,98;b\n")
    assert load_dataset(path, ["class"]).table.ravel().tolist() == [1.065, 0.98]
