from itertools import product

import pytest
from music21 import key, roman

from stilo.analysis.chords import KINDS, NAMES
from stilo.analysis.numerals import Chord, figure, numeral

MAJOR, MINOR = False, True


def chord(root, kind, inversion=0, minor=MAJOR):
    return Chord(root, NAMES.index(kind), inversion, minor)


@pytest.mark.parametrize(
    ("this", "following", "written", "short"),
    [
        (chord(2, "dominant seventh", 1), chord(1, "major"), "V65/V", "II7"),
        (chord(3, "major"), chord(2, "minor"), "V/ii", "VI"),
        (chord(0, "dominant seventh", 3, MINOR), None, "V42/iv", "I7"),
        (chord(6, "diminished seventh"), chord(1, "dominant seventh"), "viio7/V", "#ivo7"),
        (chord(5, "diminished seventh", 2, MINOR), None, "viio43", "viio7"),
        (chord(-5, "major", 1, MINOR), None, "N6", "bII"),
        (chord(6, "German", 1, MINOR), None, "Ger65", "#iv+6"),
        (chord(6, "Italian", 1), None, "It6", "#iv+6"),
        (chord(2, "French", 2), None, "Fr43", "II+6"),
        (chord(0, "cadential major", 2), chord(1, "major"), "Cad64", "I"),
        (chord(0, "cadential major", 2), chord(-1, "major"), "I64", "I"),
        (chord(0, "major", 0, MINOR), None, "I", "I"),
        (chord(-4, "major"), None, "bVI", "bVI"),
        (chord(-4, "major", 0, MINOR), None, "VI", "VI"),
    ],
)
def test_chords_have_their_textbook_names(this, following, written, short):
    assert (figure(this, following), numeral(this)) == (written, short)


@pytest.mark.parametrize("name", NAMES)
def test_music21_reads_every_figure_as_the_same_notes(name):
    kind, cautionary = KINDS[name], roman.Minor67Default.CAUTIONARY
    inversions = (2,) if kind.cadential else range(len(kind.tones))
    for number, (root, minor) in enumerate(product(range(-6, 11), (MAJOR, MINOR))):
        inversion = inversions[number // 2 % len(inversions)]
        for goal in (root - 1, root + 1) if name.endswith(("major", "minor")) else (root - 5,):
            written = figure(chord(root, name, inversion, minor), chord(goal, "minor", 0, minor))
            read = roman.RomanNumeral(
                written, key.Key("c" if minor else "C"), sixthMinor=cautionary, seventhMinor=cautionary
            )
            tones = [(7 * root + tone) % 12 for tone in kind.tones]
            heard = {pitch.pitchClass for pitch in read.pitches}, read.root().pitchClass, read.bass().pitchClass
            assert heard == (set(tones), tones[0], tones[inversion]), (written, root, minor)
