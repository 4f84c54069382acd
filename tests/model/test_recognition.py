import random

import numpy as np
import pytest
from scores import midi

import stilo
from stilo.analysis import Analysis
from stilo.analysis.passages import passages
from stilo.learning.repertoire import fit_repertoire
from stilo.model.recognition import Recognised, Repertoire

SCALE = [key for key in range(36, 96) if key % 12 in (0, 2, 4, 5, 7, 9, 11)]


def hymn(tune, harmony=0, length=160):
    """Chords of three notes. Hymns with the same `tune` have the same top line."""
    melody, lower = random.Random(tune), random.Random(f"{tune} {harmony}")
    tops = [melody.randrange(17, 26) for _ in range(length)]
    return [(SCALE[lower.randrange(2, 11)], SCALE[top - lower.choice((2, 3, 5))], SCALE[top]) for top in tops]


def heard(chords):
    return of_notes([(beat, 1, key) for beat, chord in enumerate(chords) for key in chord])


def of_notes(notes):
    return passages(Analysis(stilo.read(midi(notes))))


def stored(*pieces):
    """Each is its chords, work, name, genre and composer."""
    chords, works, names, genres, composers = zip(*pieces, strict=True)
    labels = {"genre": np.array(genres), "composer": np.array(composers)}
    return fit_repertoire([heard(piece) for piece in chords], works, names, labels)


FIRST = Recognised("Hymn 1", {"genre": "chorale"})


@pytest.fixture(scope="module")
def hymnal():
    return stored(*((hymn(n), n, f"Hymn {n}", "chorale", "") for n in range(6)))


def test_a_piece_is_named_with_the_labels_that_are_known(hymnal):
    assert hymnal.recognise(heard(hymn(1))) == FIRST


@pytest.mark.parametrize(
    "chords",
    [
        pytest.param([[key + 3 for key in chord] for chord in hymn(1)], id="transposed"),
        pytest.param(hymn(1)[70:120], id="an excerpt"),
        pytest.param(hymn(1) * 4, id="four verses"),
        pytest.param([(bass - 12, bass, *upper) for bass, *upper in hymn(1)], id="the bass doubled"),
    ],
)
def test_another_version_is_the_same_piece(hymnal, chords):
    assert hymnal.recognise(heard(chords)) == FIRST


def test_a_performance_with_rubato_and_slips_is_the_same_piece(hymnal):
    player, time, notes = random.Random(0), 0.1, []
    for chord in hymn(1):
        notes += [(time + player.uniform(0, 0.05), 0.8, key + (player.random() < 0.03)) for key in chord]
        time += player.uniform(0.9, 1.3)
    assert hymnal.recognise(of_notes(notes)) == FIRST


@pytest.mark.parametrize(
    "chords",
    [
        pytest.param(hymn(9), id="another piece"),
        pytest.param(hymn(1, harmony=1), id="another harmonisation"),
        pytest.param([chord[-1:] for chord in hymn(1)], id="the tune alone"),
        pytest.param([(a[0], *b[1:]) for a, b in zip(hymn(1), hymn(9), strict=True)], id="the same ground bass"),
        pytest.param(hymn(8) + hymn(1)[:50] + hymn(9), id="a quotation"),
        pytest.param(hymn(1) + [chord for n in range(1, 5) for chord in hymn(1, n)], id="a theme with variations"),
        pytest.param(hymn(1)[:10], id="a few chords"),
        pytest.param([(60,)], id="one note"),
    ],
)
def test_borrowing_from_a_piece_does_not_make_it_that_piece(hymnal, chords):
    assert hymnal.recognise(heard(chords)) is None


def test_most_files_decide_a_label_and_a_tie_decides_nothing():
    known = stored(
        (hymn(1), "a", "Handel: Chorale in C major, from an old book", "", "Handel"),
        (hymn(1), "b", "Bach: Chorale", "chorale", "Bach"),
        (hymn(1), "b", "Bach: Chorale, BWV 1", "cantata", "Bach"),
    )
    assert known.recognise(heard(hymn(1))) == Recognised("Bach: Chorale, BWV 1", {"composer": "Bach"})


def test_a_file_of_all_the_movements_takes_the_name_of_the_work():
    known = stored(*((hymn(n), "suite", f"Suite, op. 1, movement {n}", "suite", "") for n in range(4)))
    assert known.recognise(heard(hymn(2))).name == "Suite, op. 1, movement 2"
    assert known.recognise(heard([chord for n in range(4) for chord in hymn(n)])).name == "Suite, op. 1"


def test_a_piece_is_not_taken_for_the_set_that_holds_it():
    known = stored((hymn(0) + hymn(1) + hymn(2), "a", "Three hymns", "suite", ""), (hymn(1), "b", "Hymn 1", "", ""))
    assert known.recognise(heard(hymn(1))) == Recognised("Hymn 1", {})


def test_a_formula_that_many_works_share_names_none_of_them():
    formula = hymn(99, length=60)
    known = stored(*((hymn(n) + formula, n, f"Psalm {n}", "", "") for n in range(6)))
    assert known.recognise(heard(formula)) is None
    assert known.recognise(heard(hymn(3) + formula)).name == "Psalm 3"


def test_a_piece_too_short_to_store_does_not_disturb_the_others():
    short = ([(60,)], "a", "A note", "", "")
    assert stored(short).recognise(heard(hymn(1))) is None
    assert stored(short, (hymn(1), "b", "Hymn 1", "chorale", ""), short).recognise(heard(hymn(1))) == FIRST


def test_a_saved_repertoire_answers_the_same(hymnal, tmp_path):
    hymnal.save(tmp_path / "hymnal.npz")
    assert Repertoire.load(tmp_path / "hymnal.npz").recognise(heard(hymn(1)).astype(float)) == FIRST
