from dataclasses import replace

import numpy as np
import pytest
from scores import line, midi, waltz

import stilo
from stilo.analysis import Analysis
from stilo.analysis.passages import HARMONY, TUNE, Passages, passages

TUNE_NOTES = "4c 4g 4e 4cc 4b 4f 4a 4d 4g 4B 4c 4a 4f 4dd 4g 4e 4d 4c"


def heard(piece):
    return Passages.unpacked(passages(Analysis(piece)))


def of_kind(piece, kind):
    return {key for key in heard(piece).key.tolist() if key % 4 == kind}


def test_key_and_note_values_make_no_difference():
    piece = line(TUNE_NOTES)
    numbers = passages(Analysis(piece))
    assert numbers.dtype == np.uint32 and len(numbers)
    for other in (replace(piece, midi=piece.midi + 5), line(TUNE_NOTES.replace("4c", "2c").replace("4", "8"))):
        assert np.array_equal(passages(Analysis(other)), numbers)


def test_a_bass_moved_by_an_octave_leaves_the_harmony():
    piece = stilo.read(midi([(n, 1, key) for n, top in enumerate(line(TUNE_NOTES).midi) for key in (top, 48 + n % 5)]))
    lowered = replace(piece, midi=np.where(piece.midi < 55, piece.midi - 12, piece.midi))
    assert of_kind(piece, HARMONY) == of_kind(lowered, HARMONY) != set()


def test_the_tune_is_heard_through_a_low_accompaniment():
    tune = [(n, 0.5, key) for n, key in enumerate((72, 76, 74, 79, 77, 72, 74, 77, 76, 72, 79, 74, 72))]
    offbeats = [(n + 0.5, 0.5, 43) for n in range(len(tune))]
    assert of_kind(stilo.read(midi(tune, offbeats)), TUNE) == of_kind(stilo.read(midi(tune)), TUNE) != set()


def test_a_scale_needs_more_notes_than_a_leaping_theme():
    assert not len(heard(line("4c 4d 4e 4f 4g 4a")).key)
    assert len(heard(line("4c 4a 4d 4b 4e 4cc")).key)


@pytest.mark.parametrize("notes", ["4c", "4c+4e+4g", "4c 4c"])
def test_a_note_or_two_hold_no_passage(notes):
    assert heard(line(notes)).length == 0


def test_the_numbers_survive_a_row_of_features():
    numbers = passages(Analysis(stilo.read(midi(waltz()))))
    assert np.array_equal(Passages.unpacked(numbers.astype(float)).key, Passages.unpacked(numbers).key)


def test_a_repeat_is_not_new_music():
    once, twice = (heard(stilo.read(midi(notes))) for notes in (waltz(), waltz() + waltz(start=48)))
    assert twice.length == pytest.approx(2 * once.length, rel=0.1)
    assert twice.new_music() == pytest.approx(once.new_music(), rel=0.2)
