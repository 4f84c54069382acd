import pandas as pd
import pytest

from tools.catalogue import CORRECTIONS, catalogue, corrected, read
from tools.work_names import names

COLUMNS = ["collection", "composer", "genre", "title", "catalogue", "work"]


def named(*rows):
    return names(pd.DataFrame([dict(zip(COLUMNS, row.split("|"), strict=False)) for row in rows]).fillna(""))


@pytest.mark.parametrize(
    ("row", "name"),
    [
        ("piano-e-competition|Chopin|mazurka|ChopinMazurOp17 4", "Chopin: Mazurka, op. 17 no. 4"),
        ("web-misc|Chopin|mazurka|chpn_xq|op17-4", "Chopin: Mazurka, op. 17 no. 4"),
        ("web-misc|Scarlatti|sonata|98|k98", "Scarlatti: Sonata, K. 98"),
        ("web-misc|Haydn|sonata|format0|hob-xvi-52", "Haydn: Sonata, Hob. XVI:52"),
        ("web-misc|Beethoven|symphony|Symphony op93 n8 4mov", "Beethoven: Symphony no. 8, op. 93, movement 4"),
        ("kuhmann|Brahms|waltz|BRAHMS Johannes - Waltz Op-39 No-07 (seq Carlson)", "Brahms: Waltz, op. 39 no. 7"),
        ("asap|Bach|fugue|Fugue bwv 846", "Bach: Well-Tempered Clavier I, Fugue no. 1 in C major, BWV 846"),
        ("dcml|Debussy||l075-03 suite clair", "Debussy: Suite bergamasque, L. 75 no. 3, Clair de lune"),
        ("openscore|Schubert|lied|Winterreise, D.911, 4 Erstarrung", "Schubert: Winterreise, D. 911 no. 4, Erstarrung"),
        ("jrp|La Rue|mass|Rue1015c-Missa De virginibus-Credo|rue1015", "La Rue: Missa De virginibus, Credo"),
        ("ragtime-web||rag|Cat &amp; Mouse Rag, The (Smith)", "The Cat & Mouse Rag"),
        ("web-misc|Verdi||ajsalz00", "Verdi: Unnamed piece"),
    ],
)
def test_a_file_is_named_as_a_musician_would(row, name):
    assert named(row) == [name]


def test_a_title_is_shared_by_catalogue_number_but_a_movement_is_not():
    assert named(
        "dcml|Mozart|sonata|Piano Sonata no. 11 in A major, Menuetto (K331-2)|k331|mozart-k331",
        "web-misc|Mozart|sonata|98||mozart-k331",
    ) == [
        "Mozart: Piano Sonata no. 11 in A major, K. 331, movement 2, Menuetto",
        "Mozart: Piano Sonata no. 11 in A major, K. 331",
    ]


def test_a_work_that_joins_two_pieces_lends_no_number():
    titles = ("Prelude op11 n1", "Prelude op11 n2", "Prelude")
    assert named(*(f"web-misc|Scriabin|prelude|{title}||scriabin-op11-1" for title in titles))[1:] == [
        "Scriabin: Prelude, op. 11 no. 2",
        "Scriabin: Prelude",
    ]


def test_corrections_reach_their_own_paths_only(tmp_path):
    fix = read(CORRECTIONS).query("target == 'genre'").iloc[0]
    rows = pd.DataFrame({"path": ["other.mid", fix.path], "genre": "", "title": ["NA", "Air"]})
    rows.to_csv(tmp_path / "manifest.csv", index=False)
    assert corrected(rows).genre.tolist() == ["", fix.label]
    assert rows.genre.tolist() == ["", ""]
    found = catalogue(tmp_path / "manifest.csv")
    assert found.drop(columns="name").equals(corrected(rows))
    assert found.name[1] == "Air"


def test_each_correction_is_listed_once_with_its_evidence():
    listed = read(CORRECTIONS)
    assert not listed.duplicated(["path", "target"]).any()
    assert set(listed.target) <= {"genre", "period", "composer", "title", "catalogue", "work"}
    assert all(listed.evidence)
