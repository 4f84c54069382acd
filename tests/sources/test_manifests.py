import unicodedata

import pytest
from scores import humdrum

import stilo
from stilo.corpus.loading import load_dataset
from stilo.sources import collect

CLEAN = "path,genre,end_s\nsub/été.krn,fugue,0.75\nb.krn,fugue,\nc.krn,waltz,\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("sub/été.krn", "b.krn", "c.krn", ".hidden.krn"):
        (tmp_path / name).write_bytes(humdrum("4c|4d|4e|4f"))
    return tmp_path


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace("0.75", "0,75").replace("\n", "\r\n").encode(),
        ("My scores, 2020\n\n" + CLEAN.replace("\nb", "\n,,\n\nb")).encode(),
        ("sep=;\n" + CLEAN.replace(",", ";")).encode(),
        CLEAN.replace("path,genre", " Path , GENRE").encode(),
        CLEAN.replace("b.krn,fugue", "b.krn,Fugue ").encode(),
        CLEAN.replace("end_s", "End S").encode(),
        CLEAN.replace("/", "\\").encode(),
        unicodedata.normalize("NFD", CLEAN).encode(),
    ],
)
def test_a_manifest_as_people_save_it(folder, saved):
    (folder / "list.csv").write_bytes(saved)
    dataset = load_dataset(folder / "list.csv", ["genre"], names=["length_in_notes"])
    assert dataset.column("genre").tolist() == ["fugue", "fugue", "waltz"]
    assert dataset.table.ravel().tolist() == [2, 4, 4]


def test_rows_without_a_label_or_a_file_are_accounted_for(folder):
    (folder / "list.csv").write_text("path,genre\nb.krn,fugue\nc.krn,\ngone.krn,waltz\n,waltz\n")
    left_out = load_dataset(folder / "list.csv", ["genre"]).left_out
    assert left_out.unlabelled == 1
    assert [error.split(": ", 1)[1] for _, error in left_out.failures] == [
        "No such file or directory",
        "line 5: the path is empty",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("path,genre\nb.krn,fugue,in C\n", "line 2: 3 cells under 2 columns"),
        ("path,genre,Genre\nb.krn,a,b\n", "2 columns are named 'genre'"),
        ("path,genres\nb.krn,a\n", "did you mean 'genres'"),
    ],
)
def test_an_ambiguous_manifest_is_refused(folder, text, message):
    (folder / "list.csv").write_text(text)
    with pytest.raises(stilo.StiloError, match=message):
        load_dataset(folder / "list.csv", ["genre"])


def test_a_folder_is_searched_in_order_without_hidden_files(folder):
    (folder / "sub" / "loop").symlink_to(folder)
    assert [entry.path for entry in collect(folder)] == [
        str(folder / name) for name in ("b.krn", "c.krn", "sub/été.krn")
    ]
