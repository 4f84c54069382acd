import pandas as pd
import pytest
from scores import tune

import stilo
from stilo.corpus.works import catalogue_number, in_one_spelling


@pytest.fixture
def write(tmp_path):
    def write(name, seed, **records):
        (path := tmp_path / "scores" / name).parent.mkdir(parents=True, exist_ok=True)
        header = "".join(f"!!!{key}: {value}\n" for key, value in records.items())
        path.write_bytes(header.encode() + tune((-2, -1, 1, 3), seed))

    return write


def works(folder):
    draft = stilo.manifest(folder / "scores")
    return sorted("".join(sorted(path[-5] for path in paths)) for _, paths in draft.groupby("work").path)


@pytest.mark.parametrize(
    ("header", "name", "number"),
    [
        ({"catalogue": "BWV846a"}, "x", "BWV 846"),
        ({"title": "Sonata KV 331"}, "x", "K 331"),
        ({"title": "Quartet, Hob.III:77"}, "x", "HOB III:77"),
        ({"opus": "18", "number": "No. 4"}, "x", "op. 18 no. 4"),
        ({"title": "Prelude Op.28/7"}, "x", "op. 28 no. 7"),
        ({}, "Jos0301b-Missa.krn", "Jos0301"),
        ({"title": "Sonata in d 3 voices"}, "x", ""),
    ],
)
def test_catalogue_numbers_have_one_spelling(header, name, number):
    assert catalogue_number(header, name) == number


def test_composers_have_one_spelling():
    names = ["Josquin des Prez", "Prez, Josquin des", "Josquin des Prez", "Josquin", "Anonymous"]
    assert in_one_spelling(names) == ["Josquin des Prez"] * 4 + [""]
    assert in_one_spelling(bachs := ["Bach", "Johann Sebastian Bach", "Johann Christian Bach"]) == bachs


def test_movements_and_copies_are_one_work(write, tmp_path):
    write("a.krn", 1, COM="Josquin", OPR="Missa Pange lingua", OTL="Kyrie")
    write("b.krn", 2, COM="Josquin", OPR="Missa Pange lingua", OTL="Gloria")
    write("c.krn", 2)
    write("d.krn", 3, SCT="K. 331", OMV="1")
    write("e.krn", 4, OTL="Alla turca, KV331")
    assert works(tmp_path) == ["abc", "de"]


def test_a_title_a_book_or_a_bare_opus_makes_no_work(write, tmp_path):
    write("a.krn", 1, COM="Josquin", OPR="Missa L'homme armé", OTL="Kyrie")
    write("b.krn", 2, COM="La Rue", OPR="Missa L'homme armé", OTL="Kyrie")
    for seed, name in enumerate("cd", 3):
        write(f"{name}.krn", seed, COM="Josquin", OTL="Ave Maria", OPR="Motetti libro primo")
    for seed, name in enumerate("ef", 5):
        write(f"{name}.krn", seed, COM="Chopin", OTL="Mazurka", OPS="Op. 7")
    assert works(tmp_path) == list("abcdef")


def test_the_draft_opens_from_where_it_is_written_and_is_never_replaced(run, write, tmp_path):
    write("a.krn", 1, COM="Josquin", OTL="=1+1", AGN="Motet; sacred", **{"attribution-level": "4b"})
    (tmp_path / "scores" / "broken.krn").write_text("**kern\n4c\t4d\n")
    (tmp_path / "study").mkdir()
    status, _, err = run("manifest", tmp_path / "scores", "-o", draft := tmp_path / "study" / "pieces.csv")
    row = pd.read_csv(draft).iloc[0]
    assert (status, "broken.krn" in err) == (1, True)
    assert [row.path, row.title, row.genre, row.attribution] == ["../scores/a.krn", "'=1+1", "motet", "4b"]
    assert stilo.features(draft, "frederico").error.isna().tolist() == [True]
    before = draft.read_bytes()
    assert (run("manifest", tmp_path / "scores", "-o", draft)[0], draft.read_bytes()) == (2, before)


def test_what_a_manifest_has_filled_in_prevails(write, tmp_path):
    write("a.krn", 1, COM="Josquin", OTL="Credo")
    given = pd.DataFrame({"path": [str(tmp_path / "scores" / "a.krn")], "Composer": "Brumel", "year": "1505"})
    assert stilo.manifest(given).loc[0, ["composer", "title", "year"]].tolist() == ["Brumel", "Credo", "1505"]
